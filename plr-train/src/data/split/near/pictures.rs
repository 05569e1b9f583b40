//! The distance between pictures: one less their correlation, at the small shift that suits them
//! best. Brightness and contrast do not count, and a slight blur takes out most noise.

use std::borrow::Cow;
use std::f32::consts::{PI, TAU};

use rayon::prelude::*;

use super::metric::{Metric, Sketches, dot};
use crate::base::vectors::vectorized;
use crate::data::set::resize::resize;
use crate::data::set::samples::Shape;

/// Larger pictures shrink to at most this many pixels a side.
const SIDE: usize = 32;
/// A sketch holds the strengths of the waves with up to this many periods across and down.
const PERIODS: usize = 4;
const SKETCH_WIDTH: usize = 2 * PERIODS * (PERIODS + 1);
/// The longest shift that is tried, in pixels.
const MOST_SHIFT: usize = 3;
/// The values that vector instructions take in one turn of a loop, at most.
const VECTOR: usize = 64;
/// Distances below this are rounding.
const FLOOR: f32 = 5e-4;

pub(super) struct Pictures<'a> {
    /// Each picture, small and grey.
    greys: Vec<Cow<'a, [u8]>>,
    width: usize,
    height: usize,
}

/// A picture with each pixel added to three of its neighbours. Rows keep their length, so the
/// last row and the last column are of no use.
type Blurred = [i16; SIDE * SIDE + VECTOR];

impl<'a> Pictures<'a> {
    /// Gives `None` for pictures that are too small to be told apart by their structure.
    pub fn new(shape: Shape, pictures: Vec<&'a [u8]>) -> Option<Self> {
        let [width, height] = [shape.width, shape.height].map(|side| side / side.div_ceil(SIDE));
        let small = Shape { width, height, channels: 1 };
        let grey = |pixels: &'a [u8]| {
            if small == shape {
                return Some(Cow::Borrowed(pixels));
            }
            let mut grey = vec![0; small.values()];
            resize(shape, pixels, small, &mut grey).ok().map(|()| Cow::Owned(grey))
        };
        let greys = pictures.into_par_iter().map(grey).collect::<Option<_>>()?;
        (width.min(height) >= 6).then_some(Self { greys, width, height })
    }

    #[inline(always)]
    fn blurred(&self, sample: usize) -> Blurred {
        let (upper, lower) = (&self.greys[sample][..], &self.greys[sample][self.width..]);
        let corners = upper.iter().zip(&upper[1..]).zip(lower.iter().zip(&lower[1..]));
        let mut blurred = [0; SIDE * SIDE + VECTOR];
        for (out, ((&a, &b), (&c, &d))) in blurred.iter_mut().zip(corners) {
            *out = [a, b, c, d].into_iter().map(i16::from).fold(0, i16::wrapping_add);
        }
        blurred
    }

    /// The strengths of a picture's long waves, which a shift hardly changes.
    #[inline(always)]
    fn sketch(&self, sample: usize, across: &[Wave], down: &[Wave], out: &mut [f32]) {
        let grey = &self.greys[sample];
        let total = grey.iter().fold(0_u32, |sum, &pixel| sum.wrapping_add(pixel.into()));
        let mean = total as f32 / grey.len() as f32;
        let mut columns = [Wave::default(); PERIODS + 1];
        for (y, pixels) in grey.chunks(self.width).enumerate() {
            let mut row = [0.0; SIDE];
            row.iter_mut().zip(pixels).for_each(|(out, &pixel)| *out = f32::from(pixel) - mean);
            for (sums, wave) in columns.iter_mut().zip(down) {
                add_multiple(&mut sums.cosine, wave.cosine[y], &row);
                add_multiple(&mut sums.sine, wave.sine[y], &row);
            }
        }
        let mut places = out.iter_mut();
        for (down, sums) in columns.iter().enumerate() {
            for (across, wave) in across.iter().enumerate() {
                let [cc, cs] = [&wave.cosine, &wave.sine].map(|part| dot(&sums.cosine, part));
                let [sc, ss] = [&wave.cosine, &wave.sine].map(|part| dot(&sums.sine, part));
                // A slanted wave may lean either way. Short waves are weak, and so count more.
                let leanings = [(cc - ss, cs + sc), (cc + ss, cs - sc)];
                let distinct = usize::from(down > 0) + usize::from(across > 0);
                let weight = ((down * down + across * across) as f32).sqrt();
                for (&(real, imaginary), place) in leanings[..distinct].iter().zip(&mut places) {
                    *place = (weight * (real * real + imaginary * imaginary)).sqrt();
                }
            }
        }
        let length = out.iter().map(|value| value * value).sum::<f32>().sqrt().max(1e-3);
        out.iter_mut().for_each(|value| *value /= length);
    }
}

impl Metric for Pictures<'_> {
    fn sketches(&self) -> Sketches {
        let [across, down] = [self.width, self.height].map(Wave::all_over);
        let mut values = vec![0.0; SKETCH_WIDTH * self.greys.len()];
        let sketches = values.par_chunks_mut(SKETCH_WIDTH).enumerate().with_min_len(256);
        sketches.for_each(|(sample, out)| {
            vectorized(
                #[inline(always)]
                || self.sketch(sample, &across, &down, out),
            )
        });
        Sketches { width: SKETCH_WIDTH, values }
    }

    fn from(&self, sample: usize) -> Box<dyn FnMut(usize) -> f32 + '_> {
        let middle = Middle::of(self, sample);
        Box::new(move |other| {
            vectorized(
                #[inline(always)]
                || middle.distance(&self.blurred(other)),
            )
        })
    }

    fn dimension(&self) -> usize {
        self.width * self.height
    }

    fn large_cluster_ratio(&self) -> f32 {
        0.15
    }
}

/// A blurred picture without its margin, which can then slide over another.
struct Middle {
    /// Its values less their rounded mean, row after row, with zeros for the margins between.
    values: Vec<i16>,
    /// All bits set where `values` holds a pixel.
    mask: Vec<i16>,
    /// The distance between rows.
    stride: usize,
    /// The margins to the left and above, which are the longest shifts too.
    margins: [usize; 2],
    count: f64,
    sum: f64,
    spread: f64,
}

impl Middle {
    fn of(pictures: &Pictures<'_>, sample: usize) -> Self {
        let Pictures { width, height, .. } = *pictures;
        let [left, top] = [width, height].map(|side| (side / 7).clamp(1, MOST_SHIFT));
        let (columns, rows) = (width - 1 - 2 * left, height - 1 - 2 * top);
        let mut mask = vec![0; (rows - 1) * width + columns];
        mask.chunks_mut(width).for_each(|row| row[..columns].fill(-1));
        // Whole vectors leave no values to be added one by one.
        mask.resize(mask.len().next_multiple_of(VECTOR), 0);

        let blurred = &pictures.blurred(sample)[top * width + left..];
        let count = (columns * rows) as f64;
        let mean = (sums(blurred, &mask, &mask)[0] / count).round() as i16;
        let centred =
            blurred.iter().zip(&mask).map(|(value, mask)| value.wrapping_sub(mean) & mask);
        let values: Vec<i16> = centred.collect();
        let [sum, squares, _] = sums(&values, &mask, &mask);
        Self {
            values,
            mask,
            stride: width,
            margins: [left, top],
            count,
            sum,
            spread: squares - sum * sum / count,
        }
    }

    /// Tries every other shift, and then those around the best.
    #[inline(always)]
    fn distance(&self, other: &Blurred) -> f32 {
        let [left, top] = self.margins;
        let mut best = (f32::MIN, 0, 0);
        for y in (1..2 * top).step_by(2) {
            for x in (1..2 * left).step_by(2) {
                best = self.better(best, other, x, y);
            }
        }
        let (_, near_x, near_y) = best;
        for y in near_y - 1..near_y + 2 {
            for x in near_x - 1..near_x + 2 {
                best = self.better(best, other, x, y);
            }
        }
        (1.0 - best.0).max(0.0) + FLOOR
    }

    /// The correlation with the part of `other` that starts at this place, if it beats `best`.
    #[inline(always)]
    fn better(
        &self,
        best: (f32, usize, usize),
        other: &Blurred,
        x: usize,
        y: usize,
    ) -> (f32, usize, usize) {
        let [sum, squares, product] = sums(&other[y * self.stride + x..], &self.mask, &self.values);
        let spreads = self.spread * (squares - sum * sum / self.count);
        let correlation =
            ((product - self.sum * sum / self.count) / spreads.max(1.0).sqrt()) as f32;
        if correlation > best.0 { (correlation, x, y) } else { best }
    }
}

/// The sums of the masked values, of their squares, and of their products with `weights`.
///
/// None passes 1020² · 32², so wrapping only spares the checks that would prevent vector code.
#[inline(always)]
fn sums(values: &[i16], mask: &[i16], weights: &[i16]) -> [f64; 3] {
    // Only a loop with one sum becomes multiply-and-add instructions.
    #[inline(always)]
    fn total(pairs: impl Iterator<Item = (i16, i16)>) -> f64 {
        let mut sum = 0_i32;
        for (a, b) in pairs {
            sum = sum.wrapping_add(i32::from(a).wrapping_mul(b.into()));
        }
        sum.into()
    }
    [
        -total(values.iter().zip(mask).map(|(&value, &mask)| (value, mask))),
        total(values.iter().zip(mask).map(|(&value, &mask)| (value, value & mask))),
        total(values.iter().zip(weights).map(|(&value, &weight)| (value, weight))),
    ]
}

#[derive(Clone, Copy, Default)]
struct Wave {
    cosine: [f32; SIDE],
    sine: [f32; SIDE],
}

impl Wave {
    /// The waves with 0 to [`PERIODS`] periods over `length` pixels. They fade towards the
    /// borders, where a shift brings in something new.
    fn all_over(length: usize) -> [Self; PERIODS + 1] {
        std::array::from_fn(|periods| {
            let angle = |at: usize| TAU * (periods * at) as f32 / length as f32;
            let fade = |at: usize| libm::sinf(PI * (at as f32 + 0.5) / length as f32).abs().sqrt();
            Self {
                cosine: std::array::from_fn(|at| fade(at) * libm::cosf(angle(at))),
                sine: std::array::from_fn(|at| fade(at) * libm::sinf(angle(at))),
            }
        })
    }
}

#[inline(always)]
fn add_multiple(sums: &mut [f32; SIDE], factor: f32, values: &[f32; SIDE]) {
    sums.iter_mut().zip(values).for_each(|(sum, value)| *sum += factor * value);
}
