//! A signal's layout as a plan for the trainer.

use super::fit::{TrainingWindows, fit};
use super::junk::Junk;
use super::layout::SignalLayout;
use super::search::{FeatureSets, SignalTraits};
use super::section::SignalSection;
use crate::base::error::Error;
use crate::base::settings::{FrontEnd, Settings};
use crate::base::signal_features::SignalFeatures;
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Samples;
use crate::data::set::windows::{Window, Windows};
use crate::front_end::confined;
use crate::front_end::traits::{Change, Fitting, Plan, Section, SharedPlan};

/// What a stream takes beside its workspace: its own state, and its deeper stack.
const STREAM_BYTES: usize = 400;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct SignalPlan {
    layout: SignalLayout,
    signal_traits: SignalTraits,
}

impl SignalPlan {
    pub fn new(all: &Windows<f32>, settings: &Settings) -> Result<Self, Error> {
        if settings.front_end.is_some_and(|front_end| front_end != FrontEnd::Signal) {
            return Err(Error::setting("--front-end", "must be signal for a sensor's recordings"));
        }
        if let Some(flag) = settings.picture_flag() {
            return Err(Error::setting(flag, "is for pictures, but the data is recordings"));
        }
        let summaries = SignalFeatures { summaries: true, ..SignalFeatures::NONE };
        let least = SignalLayout { cut: all.cut(), features: summaries }.checked()?;
        let signal_traits = SignalTraits::of(all);
        let feature_sets = FeatureSets { layout: least, signal_traits };
        let features = settings.features.unwrap_or_else(|| feature_sets.default_features());
        Ok(Self { layout: least.with(features).checked()?, signal_traits })
    }

    fn feature_sets(&self) -> FeatureSets {
        FeatureSets { layout: self.layout, signal_traits: self.signal_traits }
    }

    fn shared(&self, all: Vec<SignalFeatures>) -> Vec<SharedPlan> {
        let plan = |features| SharedPlan::new(Self { layout: self.layout.with(features), ..*self });
        all.into_iter().map(plan).collect()
    }
}

fn signals(data: &Dataset) -> &Windows<f32> {
    let Samples::Signals(all) = data.samples() else {
        unreachable!("a signal's plan is made for signals");
    };
    all
}

/// The windows at `indices`, and their labels.
fn labelled<'a>(data: &'a Dataset, indices: &[usize]) -> (Vec<Window<'a, f32>>, Vec<usize>) {
    let labels = indices.iter().map(|&index| data.labels()[index]).collect();
    (confined::windows(signals(data), data.labels(), indices), labels)
}

impl Plan for SignalPlan {
    fn features(&self) -> usize {
        self.layout.count()
    }

    fn sample_bytes(&self) -> usize {
        4 * SignalSection::outline(&self.layout).input().workspace_words() + STREAM_BYTES
    }

    fn flags(&self) -> String {
        format!("--front-end signal --features {}", self.layout.features)
    }

    fn takes(&self, other: &Dataset) -> bool {
        let cut = self.layout.cut;
        matches!(other.samples(), Samples::Signals(all)
            if (all.cut.channels, all.cut.window) == (cut.channels, cut.window))
    }

    fn outline(&self) -> Box<dyn Section> {
        Box::new(SignalSection::outline(&self.layout))
    }

    fn fit(
        &self,
        data: &Dataset,
        training: &[usize],
        how: &Fitting,
    ) -> Result<Box<dyn Section>, Error> {
        let (windows, labels) = labelled(data, training);
        let classes = data.classes().len();
        let source =
            TrainingWindows { windows: &windows, labels: &labels, classes, schema: data.schema() };
        Ok(Box::new(fit(&self.layout, &source, how)?))
    }

    fn learns_from_labels(&self) -> bool {
        self.layout.features.filters.is_some()
    }

    fn is_raw(&self) -> bool {
        false
    }

    fn is_conservative(&self) -> bool {
        true
    }

    fn starts(&self, settings: &Settings) -> Vec<Vec<SharedPlan>> {
        if settings.features.is_some() {
            return Vec::new();
        }
        self.feature_sets()
            .starts(settings.budget)
            .into_iter()
            .map(|sizes| self.shared(sizes))
            .collect()
    }

    fn alternatives(&self, settings: &Settings) -> Vec<SharedPlan> {
        if settings.features.is_some() {
            return Vec::new();
        }
        self.shared(self.feature_sets().alternatives())
    }

    fn changes(&self, change: Change, settings: &Settings) -> Vec<SharedPlan> {
        if settings.features.is_some() {
            return Vec::new();
        }
        self.shared(self.feature_sets().changes(change))
    }

    /// A machine's faults are told by their exact frequencies and strengths, which jitter blurs.
    fn default_jitter(&self) -> f32 {
        if self.signal_traits.is_vibration { 0.0 } else { 1.0 }
    }

    fn jitters(&self) -> &'static [f32] {
        &[0.0, 1.0]
    }

    fn samples_to_junk(&self) -> usize {
        6
    }

    fn copy_cost(&self) -> usize {
        if self.learns_from_labels() { 6 } else { 4 }
    }

    fn allows_synthetic_junk(
        &self,
        data: &Dataset,
        samples: &[usize],
        warnings: &mut Vec<String>,
    ) -> bool {
        let (windows, labels) = labelled(data, samples);
        let exists = Junk::new(&windows, &labels).exists();
        if !exists {
            warnings.push(
                "the classes look like stillness and like noise, so neither is trained as \
                 unknown; give other junk with --unknown"
                    .into(),
            );
        }
        exists
    }

    fn blind_spot(&self, _: &Settings) -> Option<&'static str> {
        Some("check the labels, and try a --window that holds one whole movement")
    }
}
