//! Turns a stream's predictions into events.

use crate::arch::Native;
use crate::arch::hints::keep_rolled;
use crate::arch::loops::Loops;
use crate::format::events::Events;
use crate::model::info::ModelInfo;
use crate::model::prediction::{Prediction, Verdict};

/// The most predictions that are averaged.
const MOST_SMOOTHING: usize = 8;

/// Something that happened once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Event<'a> {
    /// The class's index.
    pub class: usize,
    /// The class's name.
    pub label: &'a str,
    /// The class's highest confidence in the predictions that made it fire, in percent.
    pub confidence: u8,
}

/// Reports each gesture or word once, though many windows hold it. [`Stream`](crate::Stream) has
/// an example.
///
/// A class's score is its confidence, averaged over the last few predictions. One that names
/// another class, or is `unknown`, counts as 0. A class fires when its score reaches a threshold
/// and the verdict is `class`, unless it is background. Nothing then fires until that score has
/// fallen and a window's time has passed. The model holds the settings.
///
/// A model of normal data fires its class `anomaly`, once however long that lasts.
#[derive(Clone, Debug, Default)]
pub struct Detector {
    /// The class and the confidence of the last predictions, newest first.
    recent: [(u16, u8); MOST_SMOOTHING],
    /// The class that fired last, until its score has fallen.
    fired: Option<u16>,
    /// The predictions since then, that one included.
    age: u16,
    /// The predictions until the next event may come.
    held: u8,
    /// The score at which a class fires, or 0 for the model's.
    fire_at: u8,
}

impl Detector {
    /// A detector that has seen nothing.
    pub const fn new() -> Self {
        Self { recent: [(0, 0); MOST_SMOOTHING], fired: None, age: 0, held: 0, fire_at: 0 }
    }

    /// Fires at this score, from 1 to 100, in place of the model's. A higher one gives fewer false
    /// alarms and misses more.
    #[must_use]
    pub const fn with_threshold(self, percent: u8) -> Self {
        Self { fire_at: percent, ..self }
    }

    /// Forgets every prediction. The threshold stays.
    pub fn reset(&mut self) {
        *self = Self::new().with_threshold(self.fire_at);
    }

    /// While the last event goes on, as a repeated gesture does: its class, and the predictions
    /// that it has lasted. That is 1 when it fires, and stops at 65,535.
    pub fn lasting(&self) -> Option<(usize, u16)> {
        self.fired.map(|class| (class.into(), self.age))
    }

    /// Takes a stream's next prediction.
    pub fn update<'a>(
        &mut self,
        prediction: &Prediction<'a, impl AsRef<[i32]>>,
    ) -> Option<Event<'a>> {
        let class = prediction.class();
        let confidence =
            self.observe(prediction.info(), class, prediction.confidence(), prediction.verdict())?;
        Some(Event { class, label: prediction.label(), confidence })
    }

    /// The same for a prediction's parts. It gives the confidence of an event.
    #[doc(hidden)]
    pub fn observe(
        &mut self,
        info: &ModelInfo<'_>,
        class: usize,
        confidence: u8,
        verdict: Verdict,
    ) -> Option<u8> {
        let settings = settings(info);
        // An anomaly is what such a model is there to report.
        let verdict = if info.finds_anomalies() { Verdict::Class } else { verdict };
        let fire_at = or(self.fire_at, settings.fire_at);
        let mut carried = (class as u16, if verdict == Verdict::Unknown { 0 } else { confidence });
        for entry in &mut self.recent {
            core::mem::swap(entry, &mut carried);
            keep_rolled();
        }
        self.held = self.held.saturating_sub(1);
        self.age = self.age.saturating_add(1);
        let rearm_below = or(settings.rearm_below, fire_at.div_ceil(2)).min(fire_at);
        if self.fired.is_some_and(|fired| self.score(fired, settings.smoothing) < rearm_below) {
            self.fired = None;
        }
        let score = self.score(class as u16, settings.smoothing);
        let is_armed = self.fired.is_none() && self.held == 0;
        let counts = verdict == Verdict::Class && !settings.is_background(class);
        if !(is_armed && counts && score >= fire_at) {
            return None;
        }
        self.fired = Some(class as u16);
        self.age = 1;
        self.held = settings.hold;
        let mut highest = 0;
        for &(named, confidence) in self.recent.iter().take(settings.smoothing.into()) {
            highest = if named == class as u16 { highest.max(confidence) } else { highest };
            keep_rolled();
        }
        Some(highest)
    }

    #[inline(never)]
    fn score(&self, class: u16, smoothing: u8) -> u8 {
        let mut sum = 0;
        for &(named, confidence) in self.recent.iter().take(smoothing.into()) {
            sum += if named == class { u32::from(confidence) } else { 0 };
            keep_rolled();
        }
        Native::quotient(sum, smoothing.into()) as u8
    }
}

impl ModelInfo<'_> {
    /// The score in percent at which a [`Detector`] fires, unless it is given another.
    pub fn threshold(&self) -> u8 {
        settings(self).fire_at
    }
}

/// The model's settings, with the defaults in place of zeros. A quarter of a window is averaged.
fn settings<'a>(info: &ModelInfo<'a>) -> Events<'a> {
    const FIRE_AT: u8 = 60;
    let stored = info.events();
    let steps = info.timing().map_or(1, |timing| Native::quotient(timing.window, timing.step));
    let steps = steps.min(255) as u8;
    Events {
        smoothing: or(stored.smoothing, steps / 4).clamp(1, MOST_SMOOTHING as u8),
        fire_at: or(stored.fire_at, FIRE_AT),
        hold: or(stored.hold, steps),
        ..stored
    }
}

#[inline(always)]
fn or(setting: u8, default: u8) -> u8 {
    if setting == 0 { default } else { setting }
}
