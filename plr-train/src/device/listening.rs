//! What a running stream takes on a device.

use std::time::Duration;

use plr_infer::Timing;

use super::sample::Sample;

/// What a stream takes once it has its first window. A signal is pushed one reading at a time, and
/// sound 256 samples at a time.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Listening {
    /// The mean number of instructions from one prediction to the next.
    pub instructions_per_step: u64,
    /// Those in a second, if the model knows its rate.
    pub instructions_per_second: Option<u64>,
    /// The most instructions in one push.
    pub longest_call: u64,
}

impl Listening {
    pub(super) fn new(timing: Timing, instructions_per_step: u64, longest_call: u64) -> Self {
        let per_second = step_time(timing).map(|step| instructions_per_step as f64 / step);
        let instructions_per_second = per_second.map(|count| count.round() as u64);
        Self { instructions_per_step, instructions_per_second, longest_call }
    }
}

/// The share of its time that a board is busy if a step takes it `time`.
pub(super) fn share(timing: Timing, time: Duration) -> Option<f64> {
    step_time(timing).map(|step| time.as_secs_f64() / step)
}

/// The seconds from one prediction to the next.
fn step_time(timing: Timing) -> Option<f64> {
    (timing.rate > 0.0).then(|| f64::from(timing.step) / f64::from(timing.rate))
}

/// The mean cost of a whole sample, and that of a further step of a stream.
#[derive(Default)]
pub(super) struct Means {
    totals: [u64; 2],
    counts: [u64; 2],
}

impl Means {
    pub fn add(&mut self, sample: &Sample<'_>, cost: u64) {
        let kind = usize::from(sample.continues());
        self.totals[kind] += cost;
        self.counts[kind] += 1;
    }

    pub fn of_whole(&self) -> u64 {
        self.rounded(0)
    }

    pub fn of_step(&self) -> u64 {
        self.rounded(1)
    }

    pub fn has_steps(&self) -> bool {
        self.counts[1] > 0
    }

    fn rounded(&self, kind: usize) -> u64 {
        (self.totals[kind] + self.counts[kind] / 2) / self.counts[kind].max(1)
    }
}
