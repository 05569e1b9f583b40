//! The features that a signal gets by default, and those that a search may try.

use super::layout::SignalLayout;
use crate::base::signal_features::SignalFeatures;
use crate::data::set::windows::Windows;
use crate::front_end::traits::Change;

/// The sizes of filters, from the best to the cheapest.
const FILTERS: [[usize; 2]; 5] = [[24, 56], [16, 40], [16, 24], [8, 16], [8, 8]];
/// No body moves so fast that it needs this rate: the readings are a machine's.
const VIBRATION_RATE: f32 = 800.0;
/// Without a rate, a window this long tells the same.
const VIBRATION_WINDOW: usize = 1024;
/// With fewer windows than these, filters are not the default, and not tried at all.
const FILTERS_BY_DEFAULT: usize = 3000;
const FILTERS_AT_ALL: usize = 500;
/// Pairs grow with the square of the channels, so they are left out beyond this many.
const PAIRED_CHANNELS: usize = 12;

/// What the recordings as a whole say about the features that suit them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct SignalTraits {
    pub is_vibration: bool,
    /// Whether a recording is hardly longer than a window, as one deliberate gesture is.
    is_clips: bool,
    windows: usize,
}

impl SignalTraits {
    pub fn of(all: &Windows<f32>) -> Self {
        let is_long = all.cut.window >= VIBRATION_WINDOW;
        let values: usize = all.recordings().iter().map(|one| one.values().len()).sum();
        let windows_long = values / (all.recordings().len() * all.cut.channels * all.cut.window);
        Self {
            is_vibration: all.cut.rate.map_or(is_long, |rate| rate >= VIBRATION_RATE),
            is_clips: windows_long < 2,
            windows: all.len(),
        }
    }
}

/// Makes feature sets that suit one way of cutting windows.
pub(super) struct FeatureSets {
    pub layout: SignalLayout,
    pub signal_traits: SignalTraits,
}

impl FeatureSets {
    fn summaries(&self) -> SignalFeatures {
        SignalFeatures { summaries: true, ..SignalFeatures::NONE }
    }

    fn suits(&self, features: &SignalFeatures) -> bool {
        self.layout.with(*features).checked().is_ok()
    }

    /// Summaries, and pairs where there can be any.
    fn basic(&self) -> SignalFeatures {
        let paired = SignalFeatures { pairs: true, ..self.summaries() };
        let is_few = self.layout.cut.channels <= PAIRED_CHANNELS;
        if is_few && self.suits(&paired) { paired } else { self.summaries() }
    }

    fn spectrum(&self) -> SignalFeatures {
        let most = if self.signal_traits.is_vibration { 192 } else { 64 };
        let bands = 1 << (most / self.layout.cut.channels).clamp(4, 64).ilog2();
        SignalFeatures { bands, ..self.summaries() }
    }

    fn points(&self) -> usize {
        (72 / self.layout.cut.channels).clamp(4, 16).min(self.layout.cut.window)
    }

    fn filtered(&self, units: [usize; 2]) -> SignalFeatures {
        SignalFeatures { filters: Some(units), ..self.basic() }
    }

    pub fn default_features(&self) -> SignalFeatures {
        let SignalTraits { is_vibration, is_clips, windows } = self.signal_traits;
        let choices = [
            (is_vibration, self.spectrum()),
            (windows >= FILTERS_BY_DEFAULT, self.filtered(FILTERS[1])),
            (is_clips, SignalFeatures { points: self.points(), ..self.basic() }),
        ];
        let chosen = choices.into_iter().find(|(applies, one)| *applies && self.suits(one));
        chosen.map_or(self.basic(), |(_, features)| features)
    }

    /// The default with what tells the order in time: the way round, and the readings themselves.
    /// Filters learn both, and vibration has neither.
    pub fn alternatives(&self) -> Vec<SignalFeatures> {
        let own = self.layout.features;
        if own.filters.is_some() || self.signal_traits.is_vibration {
            return Vec::new();
        }
        let rotating = SignalFeatures { rotation: own.pairs, ..own };
        // A few recordings are easily told apart by their strength and pace, which summaries show.
        let only_axes = SignalFeatures { summaries: !own.pairs, ..rotating };
        let choices = [rotating, only_axes, SignalFeatures { points: self.points(), ..own }];
        choices.into_iter().filter(|one| *one != own && self.suits(one)).collect()
    }

    /// Each list holds one kind of features in sizes from the best to the cheapest. The first is
    /// the most trusted. Filters get no more than about a third of a `budget`.
    pub fn starts(&self, budget: Option<usize>) -> Vec<Vec<SignalFeatures>> {
        let halving = |features: SignalFeatures| {
            let halved = |&last: &SignalFeatures| {
                let half =
                    SignalFeatures { bands: last.bands / 2, points: last.points / 2, ..last };
                (half.bands + half.points > 0).then_some(half)
            };
            std::iter::successors(Some(features), halved).collect::<Vec<_>>()
        };
        let is_affordable = |features: &SignalFeatures| {
            let bytes = || self.layout.with(*features).design().blank_bytes().len();
            self.suits(features) && budget.is_none_or(|budget| 8 * bytes() <= 3 * budget)
        };
        let mut filtered: Vec<_> = FILTERS.map(|units| self.filtered(units)).into();
        filtered.retain(|one| self.signal_traits.windows >= FILTERS_AT_ALL && is_affordable(one));
        let alone = filtered
            .last()
            .map(|one| SignalFeatures { filters: one.filters, ..SignalFeatures::NONE });
        let points = self.points();
        let mut starts = vec![
            vec![self.basic(), self.summaries()],
            filtered.into_iter().chain(alone).collect(),
            Vec::from_iter(
                self.basic().pairs.then(|| SignalFeatures { rotation: true, ..self.basic() }),
            ),
            halving(SignalFeatures { points, ..self.basic() }),
            halving(self.spectrum()),
            halving(SignalFeatures { points, ..SignalFeatures::NONE }),
        ];
        starts.iter_mut().for_each(|sizes| sizes.retain(|one| self.suits(one)));
        starts.retain(|sizes| !sizes.is_empty());
        let kind = |one: &SignalFeatures| {
            (one.bands > 0, one.points > 0, one.filters.is_some(), one.summaries, one.rotation)
        };
        starts.sort_by_key(|sizes| kind(&sizes[0]) != kind(&self.default_features()));
        starts
    }

    /// The layout's features, changed in one way.
    pub fn changes(&self, change: Change) -> Vec<SignalFeatures> {
        let now = self.layout.features;
        let mut changes = Vec::new();
        match (change, now.filters) {
            // Each candidate with filters is costly, so only their size is varied.
            (Change::Size, Some(units)) => {
                let smaller = FILTERS.into_iter().skip_while(|&other| other != units).nth(1);
                changes.extend(smaller.map(|units| SignalFeatures { filters: Some(units), ..now }));
            }
            (Change::Features, None) => {
                changes.push(SignalFeatures { summaries: !now.summaries, ..now });
                changes.push(SignalFeatures { rotation: now.pairs && !now.rotation, ..now });
                changes.push(SignalFeatures { pairs: !now.pairs, ..now });
            }
            (Change::Grid, None) => {
                let SignalFeatures { bands, points, .. } = now;
                changes.push(SignalFeatures { bands: bands / 2, points: points / 2, ..now });
                changes.push(SignalFeatures {
                    bands: (2 * bands).min(128),
                    points: 2 * points,
                    ..now
                });
            }
            _ => {}
        }
        changes.retain(|one| *one != now && self.suits(one));
        changes
    }
}
