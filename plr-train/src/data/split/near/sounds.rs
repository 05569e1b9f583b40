//! The distance between sounds: that of their autocorrelations, which neither gain nor a shift
//! changes, and faint noise hardly does.

use rayon::prelude::*;

use super::metric::{Metric, Sketches, dot};
use crate::base::vectors::vectorized;

/// In samples. The short ones show the timbre, and the long ones the pitch.
const LAGS: [usize; 24] =
    [1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 20, 25, 31, 39, 49, 61, 76, 95, 119, 149, 186, 233, 291, 364];
/// Distances below this are rounding.
const FLOOR: f32 = 1e-6;

pub(super) struct Sounds(Vec<[f32; LAGS.len()]>);

impl Sounds {
    pub fn new(sounds: Vec<&[i16]>) -> Self {
        Self(sounds.into_par_iter().map(sketch).collect())
    }
}

pub(super) fn sketch(sound: &[i16]) -> [f32; LAGS.len()] {
    let mean = sound.iter().map(|&it| i64::from(it)).sum::<i64>() as f32 / sound.len() as f32;
    let centred: Vec<f32> = sound.iter().map(|&sample| f32::from(sample) - mean).collect();
    let sums = LAGS.map(|lag| {
        let lag = lag.min(centred.len());
        vectorized(
            #[inline(always)]
            || dot(&centred[..centred.len() - lag], &centred[lag..]),
        )
    });
    let length = dot(&sums, &sums).sqrt().max(1.0);
    sums.map(|sum| sum / length)
}

impl Metric for Sounds {
    fn sketches(&self) -> Sketches {
        Sketches { width: LAGS.len(), values: self.0.concat() }
    }

    fn from(&self, sample: usize) -> Box<dyn FnMut(usize) -> f32 + '_> {
        Box::new(move |other| (1.0 - dot(&self.0[sample], &self.0[other])).max(0.0) + FLOOR)
    }

    /// Tones differ in little but their pitch.
    fn dimension(&self) -> usize {
        3
    }

    /// Many sounds that are all but equal are a machine at one speed.
    fn large_cluster_ratio(&self) -> f32 {
        0.0
    }
}
