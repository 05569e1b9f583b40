//! Recordings whose channels have names: exports, and the tables of several sensors.

use std::path::Path;

use crate::base::data_error::Parsed;
use crate::base::statistics::median;
use crate::base::text::{counted, listed, quoted};
use crate::data::apply::part::{Content, Part};
use crate::data::apply::timeline::{in_time_order, spread_evenly, steps};
use crate::data::formats::json::Signals;
use crate::data::formats::table::names::same_name;
use crate::data::formats::values::Values;
use crate::data::log::Log;
use crate::data::rules::matching::{TAKEN_IN_ORDER, by_name};
use crate::data::rules::value::Rules;
use crate::data::set::schema::{Columns, Schema};

/// The channels that the rules call for, in their order.
fn chosen(
    path: &Path,
    names: &[String],
    count: usize,
    rules: &Rules,
    log: &mut Log,
) -> Parsed<Vec<usize>> {
    let trained = if rules.columns.is_some() { &Columns::Unnamed } else { &rules.schema.columns };
    if let Some(order) = by_name(trained, names)? {
        return Ok(order);
    } else if matches!(trained, Columns::Names(_) | Columns::Hashes(..)) {
        log.note_once(path, TAKEN_IN_ORDER);
    }
    // `Gyroscope` and `x` each stand for several of the channels such as `Gyroscope.x`.
    let find = |wanted: &String| {
        let is_meant = |name: &String| {
            let halves = name.split_once('.').into_iter().flat_map(<[&str; 2]>::from);
            halves.chain([&**name]).any(|name| same_name(name, wanted))
        };
        let fits =
            |&at: &usize| names.get(at).is_some_and(is_meant) || wanted.parse() == Ok(at + 1);
        Some(Vec::from_iter((0..count).filter(fits))).filter(|it| !it.is_empty()).ok_or_else(|| {
            let names = listed(names.iter().map(|name| quoted(name)));
            format!("no channel is named {}; the recording has {names}", quoted(wanted))
        })
    };
    let all =
        |names: &[String]| names.iter().map(find).collect::<Parsed<Vec<_>>>().map(|it| it.concat());
    let ignored = all(&rules.options.ignored_columns)?;
    let mut channels = rules.columns.map_or(Ok((0..count).collect()), all)?;
    channels.retain(|channel| !ignored.contains(channel));
    Some(channels).filter(|it| !it.is_empty()).ok_or("--ignore-column leaves no channel".into())
}

pub(super) fn of_export(
    path: &Path,
    mut signals: Signals,
    rules: &Rules,
    log: &mut Log,
) -> Parsed<Part> {
    if signals.is_sound && !rules.sound_is_sensor {
        return Ok(Part::new(path, Content::Sound, None));
    }
    signals.keep(&chosen(path, &signals.names, signals.channels, rules, log)?);
    let names = Some(std::mem::take(&mut signals.names)).filter(|names| !names.is_empty());
    let labels = signals.labels.take();
    // Of the exports, only those of the micro:bit's tools hold labels.
    let (columns, has_microbit_axes) =
        (names.map_or(Columns::Unnamed, Columns::Names), labels.is_some());
    let schema = Schema { columns, has_microbit_axes, ..Schema::default() };
    Ok(Part { schema, ..Part::new(path, Content::Signals(signals), labels) })
}

/// One recording of the tables of several sensors, at the times of the one with the most rows.
pub(super) fn join(sensors: Vec<(String, Part)>, rules: &Rules, log: &mut Log) -> Parsed<Part> {
    let (sensors, parts): (Vec<String>, Vec<Part>) = sensors.into_iter().unzip();
    let parts = Vec::from_iter(parts.into_iter().map(|part| in_time_order(part, log)));
    let channels =
        (0..parts.len()).flat_map(|at| (0..parts[at].rows().0).map(move |column| (at, column)));
    let channels = Vec::from_iter(channels);
    let name = |&(at, column): &(usize, usize)| match parts[at].schema.column_names() {
        Some(names) => format!("{}.{}", sensors[at], names[column]),
        None => format!("{}.{}", sensors[at], column + 1),
    };
    let names = Vec::from_iter(channels.iter().map(name));
    let chosen = chosen(&parts[0].path, &names, names.len(), rules, log)?;
    let channels = Vec::from_iter(chosen.into_iter().map(|at| channels[at]));
    let used = Vec::from_iter((0..parts.len()).filter(|at| channels.iter().any(|it| it.0 == *at)));
    let rank = |&at: &usize| (parts[at].labels.is_some(), parts[at].len());
    let base = &parts[used.iter().copied().rev().max_by_key(rank).unwrap_or(0)];
    let mut places = vec![Vec::new(); parts.len()];
    for &at in &used {
        let problem = "has a single row, or no clock that tells which readings belong together; \
            correct the sensor's name, or give it a clock";
        let unplaced = || format!("{} {problem}", quoted(&sensors[at]));
        places[at] = places_in(&parts[at], base).ok_or_else(unplaced)?;
    }
    let rows = Vec::from_iter(
        (0..base.len()).filter(|&row| used.iter().all(|&at| places[at][row].is_some())),
    );
    let names = listed(used.iter().map(|&at| quoted(&sensors[at])));
    let (path, lost) = (&base.path, counted(base.len() - rows.len(), "row"));
    if rows.is_empty() {
        return Err(format!("the clocks of {names} share no time; choose one with --columns"));
    } else if rows.len() < base.len() {
        log.note(path, format!("left out {lost} at whose time another sensor has no reading"));
    }
    log.note_once(path, format!("joined {names} on their clocks; --columns chooses among them"));
    let value = |row: usize, (at, column): (usize, usize)| {
        let ((width, values), place) = (parts[at].rows(), places[at][row].unwrap_or_default());
        let [from, to] =
            [place.floor(), place.ceil()].map(|it| f64::from(values[it as usize * width + column]));
        (from + place.fract() * (to - from)) as f32
    };
    let values =
        rows.iter().flat_map(|&row| channels.iter().map(move |&channel| value(row, channel)));
    let columns = Columns::Names(channels.iter().map(name).collect());
    Ok(Part {
        content: Content::Rows(channels.len(), Values::Floats(values.collect())),
        schema: Schema { columns, layout: None, label_position: None, ..base.schema.clone() },
        ..base.pick(&rows)
    })
}

/// For each row of `base`, its place among the rows of `part`, unless that has none so near.
fn places_in(part: &Part, base: &Part) -> Option<Vec<Option<f64>>> {
    let times = |part: &Part| {
        let clock = part.clock.as_ref()?;
        let time = |tick: &f64| (clock.start + tick) * clock.seconds_per_tick.unwrap_or(1.0);
        Some(Vec::from_iter(spread_evenly(&clock.ticks).iter().map(time)))
    };
    let same_rows = || Some((0..base.len()).map(|row| Some(row as f64)).collect());
    let Some((own, wanted)) = times(part).zip(times(base)).filter(|_| part.len() > 1) else {
        return same_rows().filter(|_| part.len() == base.len());
    };
    let mean_step = (own[own.len() - 1] - own[0]) / (own.len() - 1) as f64;
    let period = median(steps(&own))?.max(mean_step);
    // Sensors that are read in one loop keep their values as they are.
    if own.len() == wanted.len()
        && own.iter().zip(&wanted).all(|(a, b)| (a - b).abs() <= period / 2.0)
    {
        return same_rows();
    }
    let place = |&time: &f64| {
        let next = own.partition_point(|&other| other < time).clamp(1, own.len() - 1);
        let (from, to) = (own[next - 1], own[next]);
        let is_near = (time - from).abs().min((time - to).abs()) <= 1.75 * period;
        let share = if to > from { ((time - from) / (to - from)).clamp(0.0, 1.0) } else { 0.0 };
        is_near.then_some((next - 1) as f64 + share)
    };
    own.is_sorted().then(|| wanted.iter().map(place).collect())
}
