//! Joins a sensor's recordings into one set of windows.

use std::collections::HashSet;

use crate::base::data_error::DataError;
use crate::base::text::{counted, listed, quoted};
use crate::data::assemble::context::Context;
use crate::data::assemble::join::recordings::chosen::{Chosen, Stint};
use crate::data::assemble::join::recordings::pieces::{self, Piece};
use crate::data::assemble::join::recordings::take::{Take, takes};
use crate::data::assemble::join::recordings::{cut, rest};
use crate::data::assemble::part::Part;
use crate::data::assemble::timing::Timing;
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Samples;
use crate::data::set::schema::{Columns, Schema};
use crate::data::set::windows::Cut;

pub(super) fn join(
    parts: Vec<Part>,
    trained: Option<Cut>,
    mut schema: Schema,
    context: &mut Context,
) -> Result<Dataset, DataError> {
    let timing = &context.options.timing;
    let mut all = Vec::new();
    for part in parts {
        all.extend(takes(part, context)?);
    }
    let channels = check_channels(&all, trained)?;
    let trained = trained.map(|trained| cut::like(trained, context)).transpose()?;
    let stated = trained.map_or(timing.rate, |trained| trained.rate);
    pieces::settle_units(&mut all, stated, context);
    let rate = stated.or(pieces::usual_rate(&all));
    match rate {
        Some(rate) => pieces::check_rates(&all, rate, context)?,
        None => context.notes.push(NO_RATE.into()),
    }
    let array_window = all[0].is_window.then(|| all[0].len());
    let pieces = pieces::pieces(&mut all, rate, context)?;
    let cut = match trained {
        Some(trained) => Cut { rate, ..trained },
        None => first_cut(&pieces, channels, rate, array_window, context)?,
    };
    if array_window.is_some() && channels == 1 && trained.is_none() {
        schema.columns = Columns::Unnamed;
        schema.row_length = array_window;
    }

    let mut stints = stints(&pieces, &all, &cut, context);
    check_lengths(&stints, &pieces, &all, &cut, context)?;
    if !context.streams() {
        rest::leave_out(&mut stints, &pieces, &cut, &mut schema, context);
    }
    let paths = pieces.iter().map(|piece| all[piece.take].path.clone()).collect();
    let recordings = pieces.into_iter().map(|piece| piece.recording).collect();
    Chosen { cut, recordings, paths, stints }.into_dataset(Samples::Signals, schema, context)
}

const NO_RATE: &str =
    "the recordings have no clock, so times count readings; give their rate with --rate HZ";

fn check_channels(takes: &[Take], trained: Option<Cut>) -> Result<usize, DataError> {
    let channels = trained.map_or(takes[0].channels, |cut| cut.channels);
    let Some(odd) = takes.iter().find(|take| take.channels != channels) else {
        return Ok(channels);
    };
    let other = if trained.is_some() { "the training data" } else { &takes[0].name };
    let found = counted(odd.channels, "channel");
    let problem = format!("it has {found}, but {other} has {channels}; record the same in each");
    Err(DataError::file(&odd.path, problem))
}

/// The cut of training data, with a note on what no flag gave.
fn first_cut(
    pieces: &[Piece],
    channels: usize,
    rate: Option<f32>,
    array_window: Option<usize>,
    context: &mut Context,
) -> Result<Cut, DataError> {
    let timing = &context.options.timing;
    let lengths = pieces.iter().map(|piece| piece.recording.values.len() / channels).collect();
    let usual = array_window.unwrap_or_else(|| cut::usual_window(lengths, rate));
    let cut = cut::for_signals(timing, channels, rate, usual)?;
    if timing.window.is_none() || timing.step.is_none() {
        context.notes.push(format!("cut windows of {cut}; --window and --step change that"));
    }
    Ok(cut)
}

/// The windows of each run. For a stream, they lie a step apart whatever the labels do.
fn stints(pieces: &[Piece], takes: &[Take], cut: &Cut, context: &Context) -> Vec<Stint> {
    let mut stints: Vec<Stint> = Vec::new();
    let mut unit = 0;
    let mut before = 0;
    for (index, piece) in pieces.iter().enumerate() {
        let previous = index.checked_sub(1).map(|previous| &pieces[previous]);
        let take = &takes[piece.take];
        let shift =
            previous.filter(|_| take.is_window).and_then(|it| shift(it, piece, cut.channels));
        let goes_on = previous.is_some_and(|it| {
            it.take == piece.take && take.breaks.is_empty() && take.runs.len() == 1
        });
        unit += usize::from(shift.is_none() && !goes_on);
        before = shift.map_or(piece.before, |shift| before + shift);
        let length = piece.recording.values.len() / cut.channels;
        for (at, run) in piece.runs.iter().enumerate() {
            unit += usize::from(at > 0);
            let starts = if context.streams() {
                // Each window counts for the run that holds its middle.
                let [first, end] = [run.rows.start, run.rows.end]
                    .map(|row| row.saturating_sub(cut.window / 2).next_multiple_of(cut.step));
                cut.starts(first..(end + cut.window - 1).min(length)).collect()
            } else if run.label.is_empty() && take.runs.iter().any(|run| !run.label.is_empty()) {
                continue;
            } else if run.rows.len() >= cut.window {
                cut.starts(run.rows.clone()).collect()
            } else {
                around_short_run(piece, at, cut, &context.options.timing)
            };
            let label = run.label.clone();
            stints.push(Stint {
                recording: index,
                starts,
                label,
                group: run.group.clone(),
                unit,
                before,
            });
        }
    }
    stints
}

/// How far an array's window lies behind the one before it, if the two overlap. Splits must keep
/// such windows together.
fn shift(previous: &Piece, piece: &Piece, channels: usize) -> Option<usize> {
    const FEWEST_SHARED: usize = 8;
    let [earlier, later] = [previous, piece].map(|it| &it.recording.values);
    let overlaps = |&shift: &usize| {
        let shared = &earlier[shift * channels..];
        later.starts_with(shared) && shared[channels..] != shared[..shared.len() - channels]
    };
    (1..(earlier.len() / channels + 1).saturating_sub(FEWEST_SHARED)).find(overlaps)
}

/// The windows that hold the whole of a short gesture, and otherwise only background.
fn around_short_run(piece: &Piece, at: usize, cut: &Cut, timing: &Timing) -> Vec<usize> {
    let run = &piece.runs[at];
    if timing.is_background(&run.label) || 8 * run.rows.len() < cut.window {
        return Vec::new();
    }
    let rest = |at: usize| piece.runs.get(at).filter(|run| timing.is_background(&run.label));
    let start = at.checked_sub(1).and_then(rest).unwrap_or(run).rows.start;
    let end = rest(at + 1).unwrap_or(run).rows.end;
    let first = start.max(run.rows.end.saturating_sub(cut.window));
    cut.starts(first..end.min(run.rows.start + cut.window)).collect()
}

/// Names the recordings that are too short for a window. It is an error to lose a whole class.
fn check_lengths(
    stints: &[Stint],
    pieces: &[Piece],
    takes: &[Take],
    cut: &Cut,
    context: &mut Context,
) -> Result<(), DataError> {
    let used = || stints.iter().filter(|stint| !stint.starts.is_empty());
    let kept: HashSet<&str> = used().map(|stint| stint.label.as_str()).collect();
    let lost = stints.iter().find(|stint| !kept.contains(stint.label.as_str()));
    let is_fatal = kept.is_empty() || context.expected.is_none() && lost.is_some();
    if is_fatal {
        let label = lost.map_or("", |stint| &stint.label);
        let runs = pieces.iter().flat_map(|piece| piece.runs.iter().map(|run| (run, piece.take)));
        let longest =
            runs.filter(|(run, _)| run.label == label).max_by_key(|(run, _)| run.rows.len());
        let (length, take) = longest.map_or((0, 0), |(run, take)| (run.rows.len(), take));
        let class = if label.is_empty() { String::new() } else { format!(" of {}", quoted(label)) };
        let remedy = if context.expected.is_some() { "" } else { ", or pass a shorter --window" };
        return Err(DataError::file(
            &takes[take].path,
            format!(
                "the longest unbroken recording{class} has {}, which is shorter than a window of {}; \
                 record for longer{remedy}",
                counted(length, "reading"),
                cut.window
            ),
        ));
    }
    let used_takes: HashSet<usize> = used().map(|stint| pieces[stint.recording].take).collect();
    let short: Vec<usize> = (0..takes.len()).filter(|take| !used_takes.contains(take)).collect();
    if !short.is_empty() {
        context.warnings.push(format!(
            "left out {} shorter than a window of {} readings: {}",
            counted(short.len(), "recording"),
            cut.window,
            listed(short.iter().map(|&take| takes[take].name.clone()))
        ));
    }
    let is_lost = |stint: &&Stint| {
        stint.starts.is_empty() && used_takes.contains(&pieces[stint.recording].take)
    };
    let stretches = stints.iter().filter(is_lost).count();
    if stretches > 0 && !context.streams() {
        context.notes.push(format!(
            "left out {} between gaps or changes of the label, shorter than a window",
            counted(stretches, "span")
        ));
    }
    Ok(())
}
