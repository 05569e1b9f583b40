//! Finds each recording's own rate, and holds it against the rate of the set.

use crate::base::data_error::DataError;
use crate::base::statistics::median;
use crate::base::text::{counted, listed};
use crate::data::apply::take::{Take, UNITS};
use crate::data::apply::timeline::Timeline;
use crate::data::log::{Fallible, Log};
use crate::data::rules::value::Rules;

/// Rates further apart than this factor are worth a warning.
const DIFFERENT: f64 = 1.03;
/// Rates further apart than this factor are not the same rate.
pub(crate) const ANOTHER: f64 = 1.1;
/// A clock's unit is not recognized by a rate that is further off than this factor.
pub(crate) const FAR: f64 = 12.0;

fn is_within(factor: f64, one: f64, other: f64) -> bool {
    (1.0 / factor..factor).contains(&(one / other))
}

/// The usual unit in which the clock comes within `factor` of this rate.
pub(crate) fn unit_near(timeline: &Timeline, rate: f64, factor: f64) -> Option<f64> {
    // A clock that advances by one may be a count of the readings.
    let factor = if is_within(1.05, timeline.period, 1.0) { ANOTHER } else { factor };
    UNITS.iter().map(|it| it.0).find(|unit| is_within(factor, 1.0 / (timeline.period * unit), rate))
}

/// The unit in which the clock gives 1 Hz to 2 kHz, as most sensors do. Ticks have no usual length.
pub(crate) fn usual_unit(timeline: &Timeline) -> Option<f64> {
    let fits = |&unit: &f64| timeline.period * unit <= if unit == 1.0 { 0.5 } else { 1.01 };
    UNITS.iter().map(|it| it.0).find(fits).filter(|_| !timeline.clock.counts_ticks)
}

/// A whole rate if one is near, and else four digits.
fn rounded(rate: f64) -> f32 {
    if (rate.round() / rate - 1.0).abs() < 0.004 {
        return rate.round() as f32;
    }
    format!("{rate:.3e}").parse().unwrap_or(rate as f32)
}

/// Gives the takes their own rates, and returns the rate of the set: `rate`, or else their median.
pub(crate) fn find(
    takes: &mut [Take],
    rate: Option<f32>,
    rules: &Rules,
    log: &mut Log,
) -> Fallible<Option<f32>> {
    let given = rules.options.timing.rate;
    let wanted = given.or(rate).map(f64::from);
    for take in takes.iter_mut().filter(|take| take.rate.is_none()) {
        let unit = take.timeline.as_ref().and_then(|timeline| {
            let Some(wanted) = wanted else { return usual_unit(timeline) };
            let fits = |tick: &f64| is_within(FAR, 1.0 / (timeline.period * tick), wanted);
            let far = || unit_near(timeline, wanted, FAR).filter(|_| !timeline.clock.counts_ticks);
            unit_near(timeline, wanted, ANOTHER).or(rules.tick.filter(fits)).or_else(far)
        });
        take.rate = take.timeline.as_ref().zip(unit).map(|(it, unit)| 1.0 / (it.period * unit));
        if let Some((_, name)) = UNITS.iter().find(|it| Some(it.0) == unit) {
            let remedy = "if that is wrong, name its unit as in time_ms, or pass --rate HZ";
            log.note_once(&take.path, format!("took the clock to count {name}; {remedy}"));
        }
        take.rate = take.rate.or(given.map(f64::from));
        let Some(rate) = rate.filter(|_| take.rate.is_none()) else { continue };
        let is_timed = |it: &&Timeline| !it.clock.counts_ticks && !is_within(1.05, it.period, 1.0);
        if let Some(period) = take.timeline.as_ref().filter(is_timed).map(|it| rounded(it.period)) {
            let problem = format!(
                "its clock advances by {period} a reading, which is the model's rate of {rate} Hz \
                 in no usual unit; pass its own rate as --rate HZ to resample it"
            );
            return Err(DataError::file(&take.path, problem));
        }
        let note = format!("no clock gives its rate, so it was taken to be {rate} Hz");
        log.note_once(&take.path, note + "; --rate HZ gives another");
    }
    Ok(rate.or(median(takes.iter().filter_map(|take| take.rate)).map(rounded)))
}

/// Like [`find`]. It warns of recordings at another rate, or refuses them.
pub(super) fn settle(
    takes: &mut [Take],
    rate: Option<f32>,
    rules: &Rules,
    log: &mut Log,
) -> Fallible<Option<f32>> {
    let Some(rate) = find(takes, rate, rules, log)? else {
        let note = "no clock gives the rate, so times count readings; give it with --rate HZ";
        log.note_once(&takes[0].path, note);
        return Ok(None);
    };
    takes.iter_mut().for_each(|take| take.rate = take.rate.or(Some(rate.into())));
    let own = |take: &Take| take.rate.unwrap_or_default();
    let odd =
        |factor: f64| takes.iter().filter(move |take| !is_within(factor, own(take), rate.into()));
    if let Some(given) =
        rules.options.timing.rate.filter(|&it| !is_within(1.01, it.into(), rate.into()))
        && !takes.iter().any(|take| is_within(DIFFERENT, own(take), given.into()))
    {
        return Err(DataError::Samples(format!(
            "--rate is {given} Hz, but the model takes {rate} Hz, and the recordings' clocks give \
             {} Hz; leave the flag out",
            rounded(own(&takes[0]))
        )));
    } else if let Some(take) =
        odd(ANOTHER).next().filter(|_| !rules.resamples && 2 * odd(ANOTHER).count() >= takes.len())
    {
        let problem = format!(
            "it was recorded at {} Hz, but the model takes {rate} Hz; record at that rate, or pass \
             --rate {rate} to resample it",
            rounded(own(take))
        );
        return Err(DataError::file(&take.path, problem));
    }
    let names =
        listed(odd(DIFFERENT).map(|take| format!("{} ({} Hz)", take.name, rounded(own(take)))));
    if !names.is_empty() {
        let count = counted(odd(DIFFERENT).count(), "recording");
        log.warnings.push(format!(
            "resampled {count} with another rate to {rate} Hz, at which the device must read its \
             sensor: {names}"
        ));
    }
    Ok(Some(rate))
}
