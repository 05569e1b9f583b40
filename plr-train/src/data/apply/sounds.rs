//! Joins sound files into one set of windows.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use crate::base::data_error::{DataError, InFile, Parsed};
use crate::base::text::{counted, listed, quoted, shown};
use crate::data::apply::part::{Content, Part};
use crate::data::apply::windows::{Chosen, Segment};
use crate::data::apply::words;
use crate::data::formats::label_list::{Scale, Stretch};
use crate::data::formats::sound::{Decoded, SoundFile};
use crate::data::log::{Fallible, Log};
use crate::data::rules::value::Rules;
use crate::data::set::dataset::Dataset;
use crate::data::set::limits;
use crate::data::set::samples::Samples;
use crate::data::set::windows::{Cut, Recording};

/// A sound whose samples span no more than this is silent: dither alone gives as much.
const SILENT_SPAN: u16 = 2;

/// A file's rate and the seconds that it is likely to last, unless it cannot be read.
pub(crate) type Header = Option<(u32, f64)>;

pub(crate) fn headers(parts: &[Part]) -> Fallible<Vec<Header>> {
    if let Some(part) = parts.iter().find(|part| !matches!(part.content, Content::Sound)) {
        let problem = "it is no sound, but the training data is; pass sound files, such as WAV";
        return Err(DataError::file(&part.path, problem));
    }
    let header =
        |part: &Part| SoundFile::open(&part.path).ok().map(|it| (it.rate, it.likely_seconds()));
    Ok(parts.par_iter().map(header).collect())
}

fn label(part: &Part) -> &str {
    part.labels.as_ref().map_or("", |labels| &labels[0])
}

pub(crate) fn join(
    parts: Vec<Part>,
    headers: &[Header],
    cut: Cut,
    rules: &Rules,
    log: &mut Log,
) -> Fallible<Dataset> {
    let (rates, timing) = (limits::SOUND_RATES, &rules.options.timing);
    let rate =
        cut.rate.filter(|&rate| rate.fract() == 0.0 && timing.rate.is_none_or(|it| it == rate));
    let rate = rate.map(|rate| rate as u32).filter(|rate| rates.contains(rate)).ok_or_else(|| {
        let (low, high) = rates.into_inner();
        DataError::Samples(format!("for sound, --rate must be a whole number from {low} to {high}, and the model's own \
             if there is one"))
    })?;
    let low = parts.iter().zip(headers).filter_map(|(part, header)| {
        header.filter(|it| it.0 < rate).map(|(own, _)| format!("{} ({own} Hz)", shown(&part.path)))
    });
    if let count @ 1.. = low.clone().count() {
        let (count, names) = (counted(count, "sound"), listed(low));
        log.warnings.push(format!(
            "resampled {count} up to {rate} Hz, which cannot bring back their high tones: {names}"
        ));
    }
    let sounds = decode(&parts, headers, rate, cut.window, log)?;

    // The windows of a long sound overlap by half. More would only repeat it.
    let is_thinned = timing.step.is_none() && !rules.is_for_answers();
    let apart =
        Cut { step: if is_thinned { cut.step.max(cut.window / 2) } else { cut.step }, ..cut };
    let mut chosen = Chosen::new(cut);
    let [mut with_words, mut words, mut faint, mut unlabelled] = [0; 4];
    for (index, samples) in usable(&parts, sounds, cut.window, rules, log)? {
        let part = &parts[index];
        let mut recording = Recording::new(shown(&part.path), samples);
        recording.pad_to(cut.window);
        let length = recording.values.len();
        let mut stretches = vec![(0..length, label(part))];
        if !part.stretches.is_empty() && !rules.is_for_answers() {
            let own_rate = headers[index].map_or(rate, |header| header.0);
            let span = |it| span_of(it, own_rate, &recording, &cut).map(|span| (span, &*it.label));
            stretches =
                part.stretches.iter().map(span).collect::<Parsed<_>>().in_file(&part.path)?;
            stretches.sort_by_key(|(span, _)| span.start);
            unlabelled += length.saturating_sub(stretches.iter().map(|(span, _)| span.len()).sum());
        }
        let find = |(span, label): &(Range<usize>, &str)| {
            let is_steady = rules.is_for_answers() || timing.is_background(label);
            (!is_steady).then(|| words::find(&recording.values[span.clone()], cut.window))?
        };
        let found = Vec::from_iter(stretches.iter().map(find));
        chosen.add_recording(recording, &part.path);
        let mut end = 0;
        for ((span, label), found) in stretches.into_iter().zip(found) {
            let group = part.groups.as_ref().map(|groups| groups[0].clone());
            let segment =
                Segment { label: label.into(), group, goes_on: span.start < end, before: 0 };
            end = span.end;
            let Some(found) = found else {
                chosen.add(segment, apart.starts(span))?;
                continue;
            };
            let count = chosen.add(segment, found.starts.iter().map(|start| span.start + start))?;
            if 2 * span.len() >= 5 * cut.window {
                [with_words, words, faint] = [with_words + 1, words + count, faint + found.faint];
            }
        }
    }
    if unlabelled > 0 {
        log.notes.push(format!("left out {:.1} s of sound with no label", cut.seconds(unlabelled)));
    }
    if with_words > 0 {
        log.notes.push(format!(
            "found {} in {}, and left out the pauses and {}; --labels with start and end says \
             where they are, and training with --background LABEL keeps all of a class",
            counted(words, "event"),
            counted(with_words, "long sound"),
            counted(faint, "far fainter noise")
        ));
    }
    chosen.into_dataset(Samples::Sounds, rules, log)
}

/// The samples of a stretch, with as many on both sides as it takes to fill a window.
fn span_of(
    stretch: &Stretch,
    own_rate: u32,
    sound: &Recording<i16>,
    cut: &Cut,
) -> Parsed<Range<usize>> {
    let unit = if stretch.scale == Scale::Readings { 1.0 / f64::from(own_rate) } else { 1.0 };
    let [start, end] =
        [stretch.start, stretch.end].map(|time| (time * unit / cut.seconds(1)).round() as usize);
    let ([start, end], length) =
        ([start, end].map(|at| at.saturating_add(sound.padding[0])), sound.values.len());
    // A list of clips may say where in a longer recording each whole clip came from.
    if ((stretch.end - stretch.start) * unit / sound.seconds(cut) - 1.0).abs() < 0.02 {
        return Ok(0..length);
    } else if start >= length {
        let (label, seconds) = (quoted(&stretch.label), sound.seconds(cut));
        return Err(format!(
            "it lasts {seconds:.1} s, but a stretch of {label} starts at {}; give times in seconds",
            stretch.start
        ));
    }
    let end = end.clamp(start, length);
    let size = cut.window.max(end - start);
    let start = ((start + end).saturating_sub(size) / 2).min(length - size);
    Ok(start..start + size)
}

/// Decodes all files, unless their headers, or else their samples, are over the limit.
fn decode(
    parts: &[Part],
    headers: &[Header],
    rate: u32,
    window: usize,
    log: &mut Log,
) -> Fallible<Vec<Parsed<Decoded>>> {
    let announced: f64 =
        headers.iter().flatten().map(|it| (it.1 * f64::from(rate)).max(window as f64)).sum();
    let total = AtomicU64::new(log.sound_samples);
    let has_room =
        |more: usize| total.fetch_add(more as u64, Ordering::Relaxed) <= limits::SOUND_SAMPLES;
    let fits = log.sound_samples as f64 + announced <= limits::SOUND_SAMPLES as f64;
    let decode = |part: &Part| SoundFile::open(&part.path)?.decode(rate, has_room);
    let sounds = fits.then(|| parts.par_iter().map(decode).collect()).filter(|_| has_room(0));
    log.sound_samples = total.into_inner();
    sounds.ok_or_else(|| {
        DataError::Samples(format!(
            "the sound is longer than the limit of {:.0} hours at {rate} Hz, where a clip counts \
             as at least a window; use a part of it, or a lower --rate",
            limits::SOUND_SAMPLES as f64 / f64::from(rate) / 3600.0
        ))
    })
}

/// The sounds that can be used, each after its part's index. The others are named.
fn usable(
    parts: &[Part],
    sounds: Vec<Parsed<Decoded>>,
    window: usize,
    rules: &Rules,
    log: &mut Log,
) -> Fallible<Vec<(usize, Vec<i16>)>> {
    let is_silent = |it: &Decoded| {
        it.samples.iter().all(|sample| sample.abs_diff(it.samples[0]) <= SILENT_SPAN)
    };
    let silent: Vec<bool> = sounds.par_iter().map(|it| it.as_ref().is_ok_and(is_silent)).collect();
    // For each class, how many more of its files are silent than not.
    let mut silence: BTreeMap<&str, isize> = BTreeMap::new();
    parts.iter().zip(&silent).for_each(|(part, &it)| {
        *silence.entry(label(part)).or_default() += if it { 1 } else { -1 }
    });
    let mut faults: BTreeMap<(&str, &str), Vec<String>> = BTreeMap::new();
    let mut notes: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    let mut kept = Vec::new();
    for (index, (part, sound)) in parts.iter().zip(sounds).enumerate() {
        let mut name = shown(&part.path);
        let may_be_silent = rules.is_for_answers()
            || rules.options.timing.is_background(label(part))
            || silence[label(part)] > 0;
        let (fault, is_kept) = match &sound {
            Err(_) if part.path.metadata().is_ok_and(|found| found.len() == 0) => {
                ("empty file", false)
            }
            Err(cause) => {
                name = format!("{name} ({cause})");
                ("unreadable file", false)
            }
            // What is left of a long recording is still good, but half a word is not.
            Ok(sound) if !sound.is_whole => ("cut file", sound.samples.len() >= 2 * window),
            Ok(sound) if sound.samples.is_empty() => ("empty file", false),
            Ok(_) if silent[index] => ("silent file", may_be_silent),
            Ok(_) => ("", true),
        };
        if !fault.is_empty() {
            let verb = if is_kept { "kept" } else { "left out" };
            faults.entry((verb, fault)).or_default().push(name);
        }
        if let Some(sound) = sound.ok().filter(|_| is_kept) {
            sound.note.inspect(|note| notes.entry(note).or_default().push(shown(&part.path)));
            kept.push((index, sound.samples));
        }
    }
    let said = faults.into_iter().map(|((verb, fault), names)| {
        format!("{verb} {}: {}", counted(names.len(), fault), listed(names))
    });
    if kept.is_empty() {
        let said = Vec::from_iter(said).join("; ");
        return Err(DataError::Samples(format!("no sound is left: {said}")));
    }
    let notes = notes
        .into_iter()
        .map(|(note, it)| format!("in {}, {note}: {}", counted(it.len(), "file"), listed(it)));
    log.warnings.extend(said.chain(notes));
    log.unreadable += parts.len() - kept.len();
    let left: BTreeSet<&str> = kept.iter().map(|(index, _)| label(&parts[*index])).collect();
    let lost = listed(silence.into_keys().filter(|label| !left.contains(label)).map(quoted));
    if !lost.is_empty() && !rules.is_for_answers() {
        log.warnings.push(format!("no sound is left of these classes: {lost}"));
    }
    Ok(kept)
}
