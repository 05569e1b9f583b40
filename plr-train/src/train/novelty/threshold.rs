//! Weighs distance against margin, and sets the threshold on samples that were not trained on.

use plr_infer::format::novelty::{Head, MARGIN_STEPS, squash};

use crate::base::error::Error;
use crate::base::statistics::quantile;

/// The strangeness between the median of familiar samples and their ninth decile.
const SPREAD: f64 = 4096.0;
/// A margin above this many median ones makes a sample no more familiar.
const WIDEST_MARGIN: f64 = 1.2;
/// Samples that are nearly all alike must not make the least difference look large.
const LEAST_LEVEL_SPREAD: f64 = 8.0;
const LEAST_STEP_SPREAD: f64 = 48.0;
/// With the mistakes, this many times the rate may lie beyond the threshold.
const WITH_MISTAKES: f64 = 1.5;

/// What a model found for a familiar sample that it was not trained on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HeldOut {
    /// The logarithm of its distance.
    pub level: i32,
    /// Its margin, in the units of the final model's scores.
    pub margin: f64,
    /// Whether it was given another class than its own.
    pub is_mistake: bool,
}

impl HeldOut {
    fn steps(&self, margin_step: u32) -> u32 {
        (self.margin as u32 / margin_step).min(MARGIN_STEPS)
    }

    fn strangeness(&self, head: &Head) -> i32 {
        head.strangeness(self.level, self.steps(head.margin_step))
    }
}

/// The weights and the threshold, and the samples that set them.
pub(crate) struct Threshold {
    pub head: Head,
    samples: Vec<HeldOut>,
}

/// The fewest held-out samples that can set a threshold for `rate`: a new sample then lies
/// beyond all of them no more often than that.
pub(crate) fn samples_needed(rate: f64) -> usize {
    (1.0 / rate - 1.0 - 1e-9).ceil() as usize
}

/// Says how many samples a threshold needs, and which rate those at hand allow.
pub(crate) fn too_few(rate: f64, found: usize) -> Error {
    let possible = (1000.0 / (found + 1) as f64).ceil() / 1000.0;
    let other_rate = if possible <= 0.5 {
        format!(", or pass --unknown-rate {possible}")
    } else {
        String::new()
    };
    Error::Unsuitable(format!(
        "a threshold for --unknown-rate {rate} needs at least {} samples that can be held out in \
         turn, but there are {found}; give more{other_rate}",
        samples_needed(rate)
    ))
}

/// The lowest of `values` that a new one like them exceeds with a chance of at most `rate`, or the
/// highest if they are too few for that.
fn exceeded_at(rate: f64, values: impl Iterator<Item = i32>) -> Option<i32> {
    let mut values: Vec<i32> = values.collect();
    let rank = (((values.len() + 1) as f64 * (1.0 - rate) - 1e-9).ceil() as usize).max(1);
    let place = rank.min(values.len()).checked_sub(1)?;
    Some(*values.select_nth_unstable(place).1)
}

impl Threshold {
    /// The lowest threshold that a new sample like these exceeds with a chance of at most `rate`, if
    /// it gets its own class. The folds' models saw less than the final one, and so make more
    /// mistakes. Those are measured from a wrong centre, and would use up the whole rate.
    pub fn fit(samples: Vec<HeldOut>, rate: f64) -> Result<Self, Error> {
        if samples.len() < samples_needed(rate) {
            return Err(too_few(rate, samples.len()));
        }
        let mut head = weights(&samples);
        let strangeness = |sample: &HeldOut| sample.strangeness(&head);
        let right = samples.iter().filter(|sample| !sample.is_mistake);
        let highest = exceeded_at(rate, right.map(strangeness))
            .max(exceeded_at(WITH_MISTAKES * rate, samples.iter().map(strangeness)));
        // Where all samples are nearly alike, the last few percent are no stranger than the rest.
        let median = quantile(samples.iter().map(|sample| strangeness(sample).into()), 0.5);
        let least = if rate < 0.1 { (median + 0.8 * SPREAD) as i32 } else { i32::MIN };
        head.bias = highest.map_or(least, |highest| least.max(highest + 1));
        Ok(Self { head, samples })
    }

    /// Raises the threshold above this `share` of `wanted`.
    pub fn let_through(&mut self, wanted: &[HeldOut], share: f64) {
        if !wanted.is_empty() {
            let excess = quantile(wanted.iter().map(|it| it.strangeness(&self.head).into()), share);
            self.head.bias += (excess as i32 + 1).max(0);
        }
    }

    /// The novelty of the samples that set it.
    pub fn novelties(&self) -> Vec<u8> {
        self.samples.iter().map(|sample| squash(sample.strangeness(&self.head))).collect()
    }
}

/// Weights under which distance and margin vary equally among `samples`.
fn weights(samples: &[HeldOut]) -> Head {
    let level_at = |share| quantile(samples.iter().map(|sample| sample.level.into()), share);
    let widest = WIDEST_MARGIN * quantile(samples.iter().map(|sample| sample.margin), 0.5);
    let margin_step = ((widest / f64::from(MARGIN_STEPS)).round() as u32).max(2) & !1;
    let steps_at = |share| quantile(samples.iter().map(|it| it.steps(margin_step).into()), share);
    let level_spread = (level_at(0.9) - level_at(0.5)).max(LEAST_LEVEL_SPREAD);
    let step_spread = (steps_at(0.5) - steps_at(0.1)).max(LEAST_STEP_SPREAD);
    Head {
        margin_step,
        margin_weight: (SPREAD / step_spread).round() as u16,
        distance_weight: (SPREAD / level_spread).round().max(1.0) as u16,
        ..Head::default()
    }
}

#[cfg(test)]
mod tests {
    use plr_infer::UNKNOWN_FROM;
    use rand::{Rng, SeedableRng};

    use super::*;

    fn at(level: i32) -> HeldOut {
        HeldOut { level, margin: 1.0, is_mistake: false }
    }

    #[test]
    fn mistakes_may_raise_the_rate_by_half() {
        let beyond = |mistakes: i32| {
            let sample = |level| HeldOut { is_mistake: level >= 1000 - mistakes, ..at(level) };
            let novelties =
                Threshold::fit((0..1000).map(sample).collect(), 0.1).unwrap().novelties();
            novelties.iter().filter(|&&novelty| novelty >= UNKNOWN_FROM).count()
        };
        assert_eq!([0, 20, 300, 1000].map(beyond), [99, 117, 149, 149]);
    }

    #[test]
    fn new_samples_exceed_the_threshold_at_the_stated_rate() {
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let mut draw = || at(rng.random_range(0..3000));
        // 33 is the fewest, at which the threshold is the highest of them all.
        for (count, least) in [(33, 0.025), (200, 0.025)] {
            let mut beyond = 0;
            for _ in 0..4000 {
                let samples: Vec<_> = (0..count).map(|_| draw()).collect();
                let head = Threshold::fit(samples, 0.03).unwrap().head;
                let is_beyond = |_: &u8| squash(head.strangeness(draw().level, 0)) >= UNKNOWN_FROM;
                beyond += (0..50).filter(is_beyond).count();
            }
            let share = beyond as f64 / 200_000.0;
            assert!((least..0.0315).contains(&share), "{count}: {share}");
        }
    }

    #[test]
    fn too_few_samples_are_told_how_many_are_needed() {
        assert!(Threshold::fit(vec![at(0); 99], 0.01).is_ok());
        let message = Threshold::fit(vec![at(0); 40], 0.01).err().unwrap().to_string();
        assert!(message.contains("at least 99") && message.ends_with("--unknown-rate 0.025"));
        assert!(Threshold::fit(vec![at(0); 40], 0.025).is_ok());
    }
}
