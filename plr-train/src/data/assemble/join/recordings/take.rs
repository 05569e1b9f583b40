//! One recording of a sensor as its file has it, whatever the format.

use std::ops::Range;
use std::path::PathBuf;

use crate::base::data_error::{DataError, InFile};
use crate::base::text::{counted, shown};
use crate::data::assemble::context::Context;
use crate::data::assemble::join::recordings::timeline::Timeline;
use crate::data::assemble::part::{Content, Part};
use crate::data::formats::values::Values;
use crate::data::set::limits;

/// Readings that follow each other under one label and in one group.
#[derive(Clone)]
pub(super) struct Run {
    pub rows: Range<usize>,
    /// Empty if the readings have none.
    pub label: String,
    pub group: Option<String>,
}

/// Where a recording's times come from.
pub(super) enum Times {
    Unknown,
    /// The file states its rate.
    Rate(f64),
    /// A clock column, with the seconds in a tick if the file tells them.
    Clock(Timeline, Option<f64>),
}

pub(super) struct Take {
    pub path: PathBuf,
    /// The path, with a number if the file holds several recordings.
    pub name: String,
    pub channels: usize,
    pub values: Vec<f32>,
    pub times: Times,
    /// The readings before which something is missing, as the file's layout shows.
    pub breaks: Vec<usize>,
    pub runs: Vec<Run>,
    /// Whether it is one of an array's windows.
    pub is_window: bool,
}

impl Take {
    pub fn len(&self) -> usize {
        self.values.len() / self.channels
    }
}

/// The recordings of one file.
pub(super) fn takes(part: Part, context: &mut Context) -> Result<Vec<Take>, DataError> {
    let Part { path, content, labels, groups, clock, mut breaks, lines, .. } = part;
    let run = |sample: usize, rows| Run {
        rows,
        label: labels.as_ref().map(|labels| labels[sample].clone()).unwrap_or_default(),
        group: groups.as_ref().map(|groups| groups[sample].clone()),
    };
    let count = content.len();
    let whole = |sample: usize, channels: usize, values: Vec<f32>| Take {
        path: path.clone(),
        name: if count > 1 { format!("{}#{}", shown(&path), sample + 1) } else { shown(&path) },
        runs: vec![run(sample, 0..values.len() / channels)],
        channels,
        values,
        times: Times::Unknown,
        breaks: Vec::new(),
        is_window: false,
    };
    let windows = |channels: usize, values: Vec<f32>| {
        let windows = values.chunks(values.len() / count).map(<[f32]>::to_vec).enumerate();
        let take = |(at, values)| Take { is_window: true, ..whole(at, channels, values) };
        windows.map(take).collect()
    };
    match content {
        Content::Signals(signals) => {
            let times = || signals.rate.map_or(Times::Unknown, Times::Rate);
            let take =
                |(at, values)| Take { times: times(), ..whole(at, signals.channels, values) };
            Ok(signals.recordings.into_iter().enumerate().map(take).collect())
        }
        Content::Pictures(shape, values) if shape.channels == 1 => {
            // No device takes that many channels, and PyTorch puts them first.
            if shape.width > limits::CHANNELS && shape.height <= limits::CHANNELS {
                context.note_once(&path, "took the array as windows x channels x time");
                return Ok(windows(shape.height, transposed(values, shape.height, shape.width)));
            }
            Ok(windows(shape.width, values.into_floats()))
        }
        Content::Rows(columns, values) if columns > limits::CHANNELS => {
            context.note_once(&path, format!("took each row as {columns} readings of one channel"));
            Ok(windows(1, values.into_floats()))
        }
        Content::Rows(channels, values) => {
            let alike = |a: usize, b: usize| {
                [&labels, &groups].into_iter().flatten().all(|names| names[a] == names[b])
            };
            let mut edges: Vec<usize> =
                (0..count).filter(|&row| row == 0 || !alike(row - 1, row)).collect();
            edges.push(count);
            let captures = between_blank_lines(&lines);
            if !captures.is_empty() {
                let count = counted(captures.len() + 1, "capture");
                context.note(&path, format!("took the blocks between empty lines as {count}"));
            }
            breaks.extend(captures);
            let times = clock.and_then(|clock| {
                Some(Times::Clock(Timeline::of(clock.ticks)?, clock.seconds_per_tick))
            });
            Ok(vec![Take {
                name: shown(&path),
                times: times.unwrap_or(Times::Unknown),
                runs: edges.windows(2).map(|edge| run(edge[0], edge[0]..edge[1])).collect(),
                breaks,
                ..whole(0, channels, values.into_floats())
            }])
        }
        Content::Sound => {
            Err("it holds sound, but a sensor's readings are needed".into()).in_file(&path)
        }
        _ => Err("it holds no recording; those are tables, arrays of windows x time x channels, \
                  and Edge Impulse or CreateAI exports"
            .into())
        .in_file(&path),
    }
}

fn transposed(values: Values, channels: usize, length: usize) -> Vec<f32> {
    let values = values.into_floats();
    let windows = values.chunks(channels * length);
    let turned = |window: &[f32]| {
        (0..window.len())
            .map(|at| window[at % channels * length + at / channels])
            .collect::<Vec<_>>()
    };
    windows.flat_map(turned).collect()
}

/// Where captures start, if empty lines divide the rows into blocks of one length, as Arduino's
/// examples print them. Stray empty lines mean nothing.
fn between_blank_lines(lines: &[usize]) -> Vec<usize> {
    const FEWEST_ROWS: usize = 16;
    let starts: Vec<usize> =
        (1..lines.len()).filter(|&row| lines[row] > lines[row - 1] + 1).collect();
    let is_regular = match starts[..] {
        [length, .., last] => {
            length >= FEWEST_ROWS
                && starts.iter().zip(1..).all(|(&start, number)| start == number * length)
                && lines.len() - last <= length
        }
        _ => false,
    };
    if is_regular { starts } else { Vec::new() }
}
