//! The sizes of a sound's front end, and those that the search may try.

use std::sync::Arc;

use super::fit::{CLIPS_TO_JUNK, Classes, fit};
use super::layout::SoundLayout;
use super::section::SoundSection;
use super::spectrograms::Spectrograms;
use crate::base::error::Error;
use crate::base::settings::{FrontEnd, Settings};
use crate::base::signal_features::SignalFeatures;
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Samples;
use crate::data::set::windows::Windows;
use crate::front_end::filters::design::Design;
use crate::front_end::traits::{Fitting, Plan, Section, SharedPlan};

/// The units in the first and the last layer, from the best to the cheapest.
const SIZES: [[usize; 2]; 12] = [
    [48, 96],
    [32, 80],
    [32, 64],
    [24, 64],
    [24, 56],
    [24, 48],
    [16, 48],
    [16, 40],
    [16, 32],
    [8, 32],
    [8, 16],
    [8, 8],
];
const DEFAULT_SIZE: [usize; 2] = [24, 64];
/// With fewer clips of events than this, filters beyond the default size only take longer.
const MANY_CLIPS: usize = 1000;

#[derive(Clone, Debug)]
pub(super) struct SoundPlan {
    spectrograms: Arc<Spectrograms>,
    units: [usize; 2],
    classes: Classes,
}

impl PartialEq for SoundPlan {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.spectrograms, &other.spectrograms) && self.units == other.units
    }
}

impl SoundPlan {
    pub fn new(data: &Dataset, windows: &Windows<i16>, settings: &Settings) -> Result<Self, Error> {
        if settings.front_end.is_some_and(|front_end| front_end != FrontEnd::Sound) {
            return Err(Error::setting("--front-end", "must be sound, since the data is"));
        }
        if let Some(flag) = settings.picture_flag() {
            return Err(Error::setting(flag, "is for pictures, and the data is sound"));
        }
        let units = match settings.features {
            None => DEFAULT_SIZE,
            Some(given) => (given.filters.filter(|&units| given == only_filters(units)))
                .ok_or(Error::setting("--features", "can only be filters:AxB for sound"))?,
        };
        let spectrograms = Arc::new(Spectrograms::new(SoundLayout::new(windows.cut())?, windows));
        let is_background = data.background_classes(&settings.background, &settings.foreground);
        let events = data.labels().iter().filter(|&&class| !is_background[class]);
        let classes = Classes {
            has_many_clips: events.count() >= MANY_CLIPS,
            is_background,
            allows_negatives: settings.unknown,
        };
        Ok(Self { spectrograms, units, classes })
    }

    fn blank(&self) -> SoundSection {
        SoundSection::new(self.spectrograms.layout.section(&self.design().blank_bytes()), None)
    }

    fn design(&self) -> Design {
        self.spectrograms.layout.design(self.units, self.classes.has_many_clips)
    }
}

fn only_filters(units: [usize; 2]) -> SignalFeatures {
    SignalFeatures { filters: Some(units), ..SignalFeatures::NONE }
}

impl Plan for SoundPlan {
    fn features(&self) -> usize {
        self.units[1]
    }

    fn sample_bytes(&self) -> usize {
        4 * self.blank().input().workspace_words()
    }

    fn flags(&self) -> String {
        format!("--front-end sound --features {}", only_filters(self.units))
    }

    fn takes(&self, other: &Dataset) -> bool {
        let own = &self.spectrograms.windows;
        matches!(other.samples(), Samples::Sounds(other)
            if other.cut.window == own.cut.window && other.cut.rate == own.cut.rate)
    }

    fn outline(&self) -> Box<dyn Section> {
        Box::new(self.blank())
    }

    fn fit(
        &self,
        data: &Dataset,
        training: &[usize],
        how: &Fitting,
    ) -> Result<Box<dyn Section>, Error> {
        let design = self.design();
        Ok(Box::new(fit(&self.spectrograms, &design, &self.classes, data, training, how)?))
    }

    fn learns_from_labels(&self) -> bool {
        true
    }

    fn is_raw(&self) -> bool {
        false
    }

    fn is_conservative(&self) -> bool {
        true
    }

    /// Brief training favours small filters, so the largest that fit are taken untried.
    fn starts(&self, settings: &Settings) -> Vec<Vec<SharedPlan>> {
        if settings.features.is_some() {
            return Vec::new();
        }
        let sizes =
            SIZES.into_iter().filter(|&units| self.classes.has_many_clips || units <= DEFAULT_SIZE);
        vec![sizes.map(|units| SharedPlan::new(Self { units, ..self.clone() })).collect()]
    }

    fn default_jitter(&self) -> f32 {
        1.0
    }

    fn samples_to_junk(&self) -> usize {
        CLIPS_TO_JUNK
    }

    /// Filters keep little but what tells the classes apart, so distances add little to the margin.
    fn novelty_share(&self) -> usize {
        16
    }

    fn copy_cost(&self) -> usize {
        6
    }

    fn allows_synthetic_junk(&self, _: &Dataset, _: &[usize], _: &mut Vec<String>) -> bool {
        true
    }

    fn blind_spot(&self, settings: &Settings) -> Option<&'static str> {
        settings.jitter.is_none().then_some(
            "check the labels; if the classes differ only in loudness or slightly in pitch, pass \
             --jitter=0",
        )
    }
}
