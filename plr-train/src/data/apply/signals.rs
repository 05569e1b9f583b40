//! Brings a sensor's recordings to one even rate, and cuts them into windows.

use std::collections::HashSet;
use std::ops::Range;

use crate::base::data_error::{DataError, InFile};
use crate::base::text::{counted, listed, quoted};
use crate::data::apply::rates;
use crate::data::apply::take::{Run, Take};
use crate::data::apply::timeline::{grid_length, interpolate};
use crate::data::apply::windows::{Chosen, Segment};
use crate::data::log::{Fallible, Log};
use crate::data::rules::value::Rules;
use crate::data::set::dataset::Dataset;
use crate::data::set::limits;
use crate::data::set::samples::Samples;
use crate::data::set::windows::{Cut, Recording};

const BURSTS: &str = "even readings were only stamped in bursts, pass their rate as --rate HZ";

pub(crate) fn join(
    mut takes: Vec<Take>,
    cut: Cut,
    rules: &Rules,
    log: &mut Log,
) -> Fallible<Dataset> {
    if let Some(odd) = takes.iter().find(|take| take.channels != cut.channels) {
        let (found, wanted) = (counted(odd.channels, "channel"), cut.channels);
        let problem =
            format!("it has {found}, but the training data has {wanted}; record the same in each");
        return Err(DataError::file(&odd.path, problem));
    }
    let cut = Cut { rate: rates::settle(&mut takes, cut.rate, rules, log)?, ..cut };
    takes.iter_mut().try_for_each(|take| take.label_stretches(log).in_file(&take.path))?;
    let is_labelled = takes.iter().flat_map(|take| &take.runs).any(|run| !run.label.is_empty());
    warn_of_gaps(&takes, log);
    let mut chosen = Chosen::new(cut);
    let mut room = limits::SIGNAL_VALUES;
    // The take and the run of each segment.
    let (mut sources, mut unlabelled) = (Vec::new(), 0);
    for (index, take) in takes.iter_mut().enumerate() {
        // A take with one label stays on one side of a split, whatever gaps its clock has.
        let is_one_unit = take.breaks.is_empty() && take.runs.len() == 1;
        let (mut before, mut end) = (0, 0.0);
        for rows in take.spans() {
            let (mut recording, runs) = resampled(take, rows.clone(), cut.rate, &mut room)?;
            let length = recording.values.len() / cut.channels;
            // A clock that has started again says nothing of the time that has passed.
            recording.offset =
                take.timeline.as_ref().map_or(0.0, |_| take.seconds_to(rows.start)).max(end);
            end = recording.offset + cut.seconds(length);
            chosen.add_recording(recording, &take.path);
            for (at, run) in runs.iter().enumerate() {
                let span = if rules.is_for_answers() {
                    // As in a stream, windows lie a step apart. Each has the label at its middle.
                    let [first, end] = [run.rows.start, run.rows.end]
                        .map(|row| row.saturating_sub(cut.window / 2).next_multiple_of(cut.step));
                    first..(end + cut.window - 1).min(length)
                } else if run.label.is_empty() && is_labelled {
                    unlabelled += run.rows.len();
                    continue;
                } else if run.rows.len() >= cut.window {
                    run.rows.clone()
                } else {
                    around_short_run(&runs, at, cut.window, rules)
                };
                let (label, group) = (run.label.clone(), run.group.clone());
                let goes_on = is_one_unit && rows.start > 0;
                let count =
                    chosen.add(Segment { label, group, goes_on, before }, cut.starts(span))?;
                sources.push((index, run.clone(), count));
            }
            before += length;
        }
        take.values = Vec::new();
    }
    if unlabelled > 0 {
        log.notes.push(format!("left out {} with no label", counted(unlabelled, "reading")));
    }
    check_lengths(&sources, &takes, cut.window, rules, log)?;
    chosen.into_dataset(Samples::Signals, rules, log)
}

fn warn_of_gaps(takes: &[Take], log: &mut Log) {
    // The clock is bound to jump where another person or another class begins.
    let gaps = |take: &Take| {
        let is_edge =
            |row: &usize| take.runs.binary_search_by_key(row, |run| run.rows.start).is_ok();
        let gaps = take.timeline.iter().flat_map(|timeline| &timeline.gaps);
        gaps.filter(|row| !is_edge(row) && !take.breaks.contains(row)).count()
    };
    let names = listed(takes.iter().filter(|take| gaps(take) > 0).map(|take| take.name.clone()));
    if !names.is_empty() {
        let are_many = takes.iter().any(|take| gaps(take) > 3);
        let hint = if are_many { format!(". If {BURSTS}") } else { String::new() };
        let gaps = counted(takes.iter().map(gaps).sum(), "gap");
        log.warnings.push(format!(
            "the clock shows {gaps}, where readings were lost; no window spans one: {names}{hint}"
        ));
    }
}

/// These rows at `rate`, and the runs in them. They may take `room` values.
fn resampled(
    take: &Take,
    rows: Range<usize>,
    rate: Option<f32>,
    room: &mut usize,
) -> Fallible<(Recording<f32>, Vec<Run>)> {
    let places = take.places(rows.clone(), rate);
    let length = places.as_deref().map_or(rows.len(), grid_length);
    let size = length.saturating_mul(take.channels);
    if size > *room || length / 100 > rows.len() {
        let problem = format!(
            "at this rate the recordings pass the limit of {} values, or of 100 readings made of \
             one; check the clock, lower --rate, or use a part of them",
            limits::SIGNAL_VALUES
        );
        return Err(DataError::file(&take.path, problem));
    }
    *room -= size;
    let values = &take.values[rows.start * take.channels..rows.end * take.channels];
    let values = places
        .as_ref()
        .map_or_else(|| values.to_vec(), |it| interpolate(values, take.channels, it));
    let moved = |row: usize| match &places {
        _ if row >= rows.end => length,
        None => row.saturating_sub(rows.start),
        Some(places) => (places[row.saturating_sub(rows.start)].ceil() as usize).min(length),
    };
    let first = take.runs.partition_point(|run| run.rows.end <= rows.start);
    let runs = take.runs[first..].iter().take_while(|run| run.rows.start < rows.end);
    let runs =
        runs.map(|run| Run { rows: moved(run.rows.start)..moved(run.rows.end), ..run.clone() });
    Ok((Recording::new(take.name.clone(), values), runs.collect()))
}

/// The span of the windows that hold the whole of a short gesture, and otherwise only background.
fn around_short_run(runs: &[Run], at: usize, window: usize, rules: &Rules) -> Range<usize> {
    let (run, is_background) =
        (&runs[at], |run: &&Run| rules.options.timing.is_background(&run.label));
    if is_background(&run) || 8 * run.rows.len() < window {
        return 0..0;
    }
    let [before, after] =
        [at.wrapping_sub(1), at + 1].map(|at| runs.get(at).filter(is_background).unwrap_or(run));
    before.rows.start.max(run.rows.end.saturating_sub(window))
        ..after.rows.end.min(run.rows.start + window)
}

/// Names the recordings that are too short for a window. It is an error to lose them all.
fn check_lengths(
    runs: &[(usize, Run, usize)],
    takes: &[Take],
    window: usize,
    rules: &Rules,
    log: &mut Log,
) -> Fallible<()> {
    let (used, unused): (Vec<_>, Vec<_>) = runs.iter().partition(|(.., windows)| *windows > 0);
    let kept: HashSet<&str> = used.iter().map(|(_, run, _)| &*run.label).collect();
    let lost = unused.iter().map(|(_, run, _)| &*run.label).find(|label| !kept.contains(label));
    if kept.is_empty() || lost.is_some() {
        let runs = unused.iter().filter(|(_, run, _)| Some(&*run.label) == lost);
        let longest = runs.max_by_key(|(_, run, _)| run.rows.len());
        let (take, length, line) =
            longest.map_or((0, 0, None), |it| (it.0, it.1.rows.len(), it.1.line));
        let class = lost.filter(|it| !it.is_empty()).map(|it| format!(" of {}", quoted(it)));
        let line = line.filter(|_| takes[take].runs.len() > 1).map(|it| format!("line {it}: "));
        let typo = if line.is_some() { "correct the label if it is mistyped, " } else { "" };
        let [class, line] = [class, line].map(Option::unwrap_or_default);
        let cause = if takes[take].timeline.as_ref().is_some_and(|it| !it.gaps.is_empty()) {
            format!(". Gaps in its clock cut it; if {BURSTS}")
        } else if !takes[take].breaks.is_empty() {
            ". Lines that are no readings cut it; print one line for each reading".into()
        } else {
            String::new()
        };
        let problem = format!(
            "{line}the longest unbroken recording{class} has {}, which is shorter than a window \
             of {window}; {typo}record for longer, or train with a shorter --window{cause}",
            counted(length, "reading")
        );
        let error = DataError::file(&takes[take].path, problem);
        if kept.is_empty() {
            return Err(error);
        }
        log.lost_class = Some(error);
    }
    let used: HashSet<usize> = used.iter().map(|(take, ..)| *take).collect();
    let short = Vec::from_iter(
        (0..takes.len()).filter(|it| !used.contains(it)).map(|it| takes[it].name.clone()),
    );
    if !short.is_empty() {
        let count = counted(short.len(), "recording");
        log.warnings.push(format!(
            "left out {count} shorter than a window of {window} readings: {}",
            listed(short)
        ));
    }
    let spans = unused.iter().filter(|(take, ..)| used.contains(take)).count();
    if spans > 0 && !rules.is_for_answers() {
        let spans = counted(spans, "span");
        log.notes.push(format!(
            "left out {spans} between gaps or changes of the label, shorter than a window"
        ));
    }
    Ok(())
}
