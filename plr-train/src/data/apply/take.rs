//! One recording of a sensor as its file has it, whatever the format.

use std::ops::Range;
use std::path::PathBuf;

use crate::base::data_error::{DataError, InFile};
use crate::base::text::shown;
use crate::data::apply::part::{Content, Part};
use crate::data::apply::timeline::{Timeline, even_places, in_time_order};
use crate::data::formats::label_list::Stretch;
use crate::data::log::{Fallible, Log};
use crate::data::rules::value::Rules;
use crate::data::set::limits;

/// The units that a clock may have without saying so.
pub(crate) const UNITS: [(f64, &str); 4] =
    [(1.0, "seconds"), (1e-3, "milliseconds"), (1e-6, "microseconds"), (1e-9, "nanoseconds")];

/// Readings that follow each other under one label and in one group.
#[derive(Clone)]
pub(crate) struct Run {
    pub rows: Range<usize>,
    /// Empty if the readings have none.
    pub label: String,
    pub group: Option<String>,
    /// The line on which a column gives it this label.
    pub line: Option<usize>,
}

#[derive(Default)]
pub(crate) struct Take {
    pub path: PathBuf,
    /// The path, with a number if the file holds several recordings.
    pub name: String,
    pub channels: usize,
    pub values: Vec<f32>,
    /// Its own readings a second, once that is known.
    pub rate: Option<f64>,
    pub timeline: Option<Timeline>,
    /// The readings before which something is missing, as the file's layout shows.
    pub breaks: Vec<usize>,
    pub runs: Vec<Run>,
    pub stretches: Vec<Stretch>,
    /// Whether it is one of an array's windows.
    pub is_window: bool,
}

/// The recordings of one file.
pub(crate) fn takes(part: Part, rules: &Rules, log: &mut Log) -> Fallible<Vec<Take>> {
    let part = if part.rows().0 <= limits::CHANNELS { in_time_order(part, log) } else { part };
    let count = part.len();
    let Part { path, content, labels, groups, clock, mut breaks, lines, stretches, .. } = part;
    let run = |sample: usize, rows| Run {
        rows,
        label: labels.as_ref().map(|labels| labels[sample].clone()).unwrap_or_default(),
        group: groups.as_ref().map(|groups| groups[sample].clone()),
        line: lines.get(sample).copied(),
    };
    let whole = |sample: usize, channels: usize, values: Vec<f32>| Take {
        path: path.clone(),
        name: if count > 1 { format!("{}#{}", shown(&path), sample + 1) } else { shown(&path) },
        runs: vec![run(sample, 0..values.len() / channels)],
        stretches: stretches.clone(),
        channels,
        values,
        ..Take::default()
    };
    // An array may have its channels first, as PyTorch does.
    let windows = |channels: usize, values: Vec<f32>, is_turned: bool| {
        let length = values.len() / count / channels;
        let place = |at: usize| if is_turned { at % channels * length + at / channels } else { at };
        let windows = values
            .chunks(length * channels)
            .map(|it| (0..it.len()).map(|at| it[place(at)]).collect());
        windows
            .enumerate()
            .map(|(at, it)| Take { is_window: true, ..whole(at, channels, it) })
            .collect()
    };
    let mut timeline = clock.and_then(Timeline::of);
    if let Some((timeline, rate)) = timeline.as_mut().zip(rules.options.timing.rate) {
        let units = timeline.clock.seconds_per_tick.map_or(UNITS.map(|it| it.0), |own| [own; 4]);
        if timeline.evens_out(rate.into(), &units) {
            log.note_once(
                &path,
                format!("took its bursts for readings that came evenly at {rate} Hz"),
            );
        }
    }
    let rate =
        timeline.as_ref().and_then(|it| Some(1.0 / (it.period * it.clock.seconds_per_tick?)));
    // Rows that are whole windows lie further apart than a reading does.
    let given = rules.options.timing.rate.map_or(16.0, f64::from);
    let is_dense = rate.is_none_or(|own| 4.0 * own > given);
    let is_timed = timeline.is_some() && is_dense && rules.schema.row_length.is_none();
    match content {
        Content::Signals(signals) => {
            let take =
                |(at, values)| Take { rate: signals.rate, ..whole(at, signals.channels, values) };
            Ok(signals.recordings.into_iter().enumerate().map(take).collect())
        }
        Content::Pictures(shape, values) if shape.channels == 1 => {
            let is_turned = shape.width > limits::CHANNELS && shape.height <= limits::CHANNELS;
            if is_turned {
                log.note_once(&path, "took the array as windows x channels x time");
            }
            let channels = if is_turned { shape.height } else { shape.width };
            Ok(windows(channels, values.into_floats(), is_turned))
        }
        Content::Rows(columns, values) if columns > limits::CHANNELS && !is_timed => {
            log.note_once(&path, format!("took each row as {columns} readings of one channel"));
            Ok(windows(1, values.into_floats(), false))
        }
        Content::Rows(channels, values) => {
            let differs = |row: usize| {
                [&labels, &groups].into_iter().flatten().any(|it| it[row - 1] != it[row])
            };
            let edges =
                Vec::from_iter((0..=count).filter(|&row| row == 0 || row == count || differs(row)));
            let captures = between_blank_lines(&lines);
            if !captures.is_empty() {
                let count = captures.len() + 1;
                log.note(&path, format!("took the blocks between empty lines as {count} captures"));
            }
            breaks.extend(captures);
            let runs = edges.windows(2).map(|edge| run(edge[0], edge[0]..edge[1])).collect();
            let take = whole(0, channels, values.into_floats());
            Ok(vec![Take { name: shown(&path), rate, timeline, runs, breaks, ..take }])
        }
        Content::Sound => {
            Err(DataError::file(&path, "it holds sound, but a sensor's readings are needed"))
        }
        _ => Err("it holds no recording; those are tables, arrays of windows x time x channels, \
                  and Edge Impulse or CreateAI exports"
            .into())
        .in_file(&path),
    }
}

/// Where captures start, if empty lines divide the rows into blocks of one length, as Arduino's
/// examples print them. Stray empty lines mean nothing.
fn between_blank_lines(lines: &[usize]) -> Vec<usize> {
    let starts = Vec::from_iter((1..lines.len()).filter(|&row| lines[row] > lines[row - 1] + 1));
    let length = starts.first().copied().unwrap_or_default();
    let is_regular = length >= 16
        && starts.len() > 1
        && starts.iter().copied().eq((length..lines.len()).step_by(length));
    if is_regular { starts } else { Vec::new() }
}

impl Take {
    pub fn len(&self) -> usize {
        self.values.len() / self.channels
    }

    /// The rows between its gaps, its breaks and the changes of its group.
    pub fn spans(&self) -> Vec<Range<usize>> {
        let new_groups = self.runs.windows(2).filter(|pair| pair[0].group != pair[1].group);
        let mut edges =
            Vec::from_iter(new_groups.map(|pair| pair[1].rows.start).chain([0, self.len()]));
        edges.extend(self.breaks.iter().chain(self.timeline.iter().flat_map(|it| &it.gaps)));
        edges.sort_unstable();
        edges.dedup();
        edges.windows(2).map(|edge| edge[0]..edge[1]).collect()
    }

    /// Where these rows lie among readings at `rate`, unless they are such readings already.
    pub fn places(&self, rows: Range<usize>, rate: Option<f32>) -> Option<Vec<f64>> {
        let factor = rate.zip(self.rate).map_or(1.0, |(rate, own)| f64::from(rate) / own);
        match &self.timeline {
            Some(timeline) => timeline.places(rows, timeline.period / factor),
            None => even_places(rows.len(), factor),
        }
    }

    /// The seconds from its first reading to this one. Without a rate, a reading counts as one.
    pub fn seconds_to(&self, row: usize) -> f64 {
        let timed =
            self.timeline.as_ref().map(|it| (it.clock.ticks[row] - it.clock.ticks[0]) / it.period);
        timed.unwrap_or(row as f64) / self.rate.unwrap_or(1.0)
    }
}
