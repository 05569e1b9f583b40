//! Sound for a model of normal data, which has no labels to train filters on. Fixed filters give
//! each band's mean level over the window, and how much it rises from frame to frame.

use plr_infer::format::filters::{self, LayerFields, Pooling};

use super::layout::SoundLayout;
use super::section::SoundSection;
use crate::base::error::Error;
use crate::base::settings::{FrontEnd, Settings};
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Samples;
use crate::data::set::windows::{Cut, Windows};
use crate::front_end::traits::{Fitting, Plan, Section, SharedPlan};

/// The codes of four bits that stand for the weights −7.5, −0.5, 0.5 and 7.5. None stands for 0.
const CODES: [u8; 4] = [0, 7, 8, 15];
const SCALE_SHIFT: u8 = 10;
/// The scales that make a level the mean of two frames, and a rise nearly twice their difference.
const LEVEL_SCALE: i32 = 68;
const RISE_SCALE: i32 = 255;

#[derive(Clone, Debug, PartialEq)]
struct BandLevels {
    cut: Cut,
    section: Vec<u8>,
}

pub(crate) fn plan(windows: &Windows<i16>, settings: &Settings) -> Result<SharedPlan, Error> {
    let is_other = settings.front_end.is_some_and(|front_end| front_end != FrontEnd::Sound);
    let flags = [("--front-end", is_other), ("--features", settings.features.is_some())];
    let given = flags.into_iter().find(|flag| flag.1).map(|flag| flag.0);
    if let Some(flag) = given.or(settings.picture_flag()) {
        return Err(Error::setting(flag, "cannot apply to sound with --normal; leave it out"));
    }
    let layout = SoundLayout::new(windows.cut())?;
    if layout.analysis().frames(windows.cut.window) < 2 {
        return Err(Error::setting("--window", "must hold two frames of sound; make it longer"));
    }
    let section = layout.section(&fixed_filters(layout.analysis().edges.len() - 2));
    Ok(SharedPlan::new(BandLevels { cut: windows.cut(), section }))
}

/// One layer over two frames. Each unit weighs the other bands by a half, with opposite signs in
/// the two frames, so that they cancel over the window.
fn fixed_filters(bands: usize) -> Vec<u8> {
    let [lowest, below, above, highest] = CODES;
    let units = (2 * bands).next_multiple_of(8);
    let mut codes = Vec::new();
    for unit in 0..units {
        let own = [if unit < bands { highest } else { lowest }, highest];
        for (frame, own) in own.into_iter().enumerate() {
            let other = |band: usize| if (band + frame).is_multiple_of(2) { above } else { below };
            codes.extend(
                (0..bands).map(|band| if band == unit % bands { own } else { other(band) }),
            );
        }
    }
    let scale = |unit: usize| if unit < bands { LEVEL_SCALE } else { RISE_SCALE };
    let layer = LayerFields {
        length: 2,
        stride: 1,
        units: units as u8,
        bits: 4,
        sum_shift: 0,
        scale_shift: SCALE_SHIFT,
        words: &(0..units).map(scale).collect::<Vec<_>>(),
        codes: &codes,
    };
    let mut bytes = Vec::new();
    filters::write(&[layer], Pooling::Mean { shift: 0 }, &mut bytes);
    bytes
}

impl Plan for BandLevels {
    fn features(&self) -> usize {
        self.outline().features()
    }

    fn sample_bytes(&self) -> usize {
        4 * SoundSection::new(self.section.clone(), None).input().workspace_words()
    }

    fn flags(&self) -> String {
        "--front-end sound".into()
    }

    fn takes(&self, other: &Dataset) -> bool {
        matches!(other.samples(), Samples::Sounds(other)
            if (other.cut.window, other.cut.rate) == (self.cut.window, self.cut.rate))
    }

    fn outline(&self) -> Box<dyn Section> {
        Box::new(SoundSection::new(self.section.clone(), None))
    }

    fn fit(&self, _: &Dataset, _: &[usize], _: &Fitting) -> Result<Box<dyn Section>, Error> {
        Ok(self.outline())
    }

    fn is_raw(&self) -> bool {
        false
    }
}
