//! Refuses recordings that mix two sensors, or several units.

use std::collections::HashSet;

use crate::base::data_error::DataError;
use crate::base::statistics::{median, take_turns};
use crate::base::text::listed;
use crate::data::apply::take::Take;
use crate::data::formats::capture::line::TWO_SENSORS;
use crate::data::formats::table::names::{is_in, words};
use crate::data::log::Fallible;
use crate::data::set::schema::{Columns, Schema};

pub(super) fn refuse(takes: &[Take], schema: &Schema) -> Fallible<()> {
    check_units(takes, schema.column_names())?;
    if schema.columns == Columns::Unnamed && takes.iter().all(has_two_sensors) {
        let problem = format!("{TWO_SENSORS}. If it is one sensor, give the table a header");
        return Err(DataError::file(&takes[0].path, problem));
    }
    Ok(())
}

/// Whether the lines of a file take turns in a column that is more than a bit that toggles.
fn has_two_sensors(take: &Take) -> bool {
    let takes_turns = |channel: usize| {
        let values = take.values.iter().skip(channel).step_by(take.channels).take(1000);
        take_turns(values.clone().map(|&it| it.into()))
            && values.map(|it| it.to_bits()).collect::<HashSet<_>>().len() > 2
    };
    // A lone channel may well hold mains hum at half its rate.
    take.channels > 1
        && take.runs.first().is_some_and(|run| run.line.is_some())
        && (0..take.channels).any(takes_turns)
}

/// Refuses recordings in several units of acceleration, which gravity gives away.
fn check_units(takes: &[Take], names: Option<&[String]>) -> Fallible<()> {
    let is_axis = |(name, axis): (&String, char)| {
        name.to_lowercase().contains(axis) || name.to_lowercase().contains("acc")
    };
    let starts_axes = |&first: &usize| match names {
        Some(names) => names.iter().skip(first).zip(['x', 'y', 'z']).all(is_axis),
        None => first.is_multiple_of(3),
    };
    for first in (0..takes[0].channels.saturating_sub(2)).filter(starts_axes) {
        // The size of the three axes' mean, if that is much of their whole size.
        let gravity = |take: &Take| {
            let axes =
                take.values.chunks_exact(take.channels).filter_map(|it| it.get(first..first + 3));
            let mean = |of: &dyn Fn(&[f32]) -> f32| {
                axes.clone().map(|it| f64::from(of(it))).sum::<f64>() / take.len() as f64
            };
            let size = (0..3).map(|axis| mean(&|it| it[axis]).powi(2)).sum::<f64>().sqrt();
            (size > 0.6 * mean(&|it| it.iter().map(|value| value * value).sum()).sqrt())
                .then_some(size)
        };
        let sizes = Vec::from_iter(takes.iter().filter_map(|take| Some((gravity(take)?, take))));
        let least = sizes.iter().map(|it| it.0).fold(f64::INFINITY, f64::min);
        let (low, high): (Vec<&(f64, &Take)>, Vec<_>) =
            sizes.iter().partition(|it| it.0 < 2.0 * least);
        let [Some(small), Some(large)] =
            [&low, &high].map(|side| median(side.iter().map(|it| it.0)))
        else {
            continue;
        };
        let is_gravity = [1.0, 9.81, 1000.0].iter().any(|g| (0.8..1.3).contains(&(small / g)));
        // The size of anything else, such as a magnet's field, may be what tells the classes apart.
        let name = names.and_then(|names| names.get(first)).map_or("", String::as_str);
        let is_named = name.to_lowercase().contains("acc")
            || is_in(&words(name).into_iter().next().unwrap_or_default(), "x a ax ac acx");
        let label = |it: &&(f64, &Take)| it.1.runs.first().map(|run| run.label.clone());
        let low_labels: HashSet<_> = low.iter().map(label).collect();
        let is_plain =
            is_named && small < 100.0 || high.iter().any(|it| low_labels.contains(&label(it)));
        let are_apart =
            large > 6.0 * small && high.iter().all(|it| (0.6..1.6).contains(&(it.0 / large)));
        if is_gravity && is_plain && are_apart && 4 * sizes.len() >= 3 * takes.len() {
            let (few, word) =
                if high.len() <= low.len() { (high, "larger") } else { (low, "smaller") };
            return Err(DataError::Samples(format!(
                "some recordings are in other units, as g and m/s² are, with values {word} by a \
                 factor of about {:.1}: {}; convert all to the units that the device reads",
                large / small,
                listed(few.iter().map(|it| it.1.name.clone()))
            )));
        }
    }
    Ok(())
}
