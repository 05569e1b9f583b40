//! The front end `sound`: learned filters on the logarithms of a window's mel bands.

mod augmentation;
pub(super) mod band_levels;
mod drawing;
mod fit;
mod jitter;
mod layout;
mod names;
mod negatives;
mod plan;
mod resynthesis;
mod section;
mod spectrogram;
mod spectrograms;
mod speech;
mod streams;
mod voice;

use plr_infer::format::{Fields, tag};

use super::traits::{Kind, Section, SharedPlan};
use crate::base::error::Error;
use crate::base::settings::{FrontEnd, Settings};
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Samples;
use plan::SoundPlan;
use section::SoundSection;

pub(super) struct Sounds;

impl Kind for Sounds {
    fn plan(&self, data: &Dataset, settings: &Settings) -> Option<Result<SharedPlan, Error>> {
        let Samples::Sounds(windows) = data.samples() else {
            let misplaced =
                Error::setting("--front-end sound", "is for WAV, FLAC, Ogg and MP3 files");
            return (settings.front_end == Some(FrontEnd::Sound)).then_some(Err(misplaced));
        };
        Some(SoundPlan::new(data, windows, settings).map(SharedPlan::new))
    }

    fn section(&self, fields: &Fields<'_>) -> Option<Box<dyn Section>> {
        let is_sound = fields.section.first() == Some(&tag::SOUND);
        is_sound.then(|| Box::new(SoundSection::new(fields.section.to_vec(), None)) as _)
    }
}
