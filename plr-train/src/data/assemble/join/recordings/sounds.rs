//! Joins sound files into one set of windows.

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use crate::base::data_error::{DataError, Parsed};
use crate::base::text::{counted, listed, quoted, shown};
use crate::data::assemble::context::Context;
use crate::data::assemble::join::recordings::chosen::{Chosen, Stint};
use crate::data::assemble::join::recordings::{cut, words};
use crate::data::assemble::part::{Content, Part};
use crate::data::formats::sound::{Decoded, SoundFile};
use crate::data::set::dataset::Dataset;
use crate::data::set::limits;
use crate::data::set::samples::Samples;
use crate::data::set::schema::Schema;
use crate::data::set::windows::{Cut, Recording};

/// Speech needs no more, and a microcontroller's microphone rarely gives more.
const USUAL_RATE: u32 = 16_000;
/// A sound whose samples span no more than this is silent: dither alone gives as much.
const SILENT_SPAN: u16 = 2;

struct Clip {
    path: PathBuf,
    label: String,
    group: Option<String>,
}

/// A file's rate, and the seconds that it is likely to last.
type Header = (u32, f64);

pub(super) fn join(
    parts: Vec<Part>,
    trained: Option<Cut>,
    schema: Schema,
    context: &mut Context,
) -> Result<Dataset, DataError> {
    let clips = parts.into_iter().map(clip).collect::<Result<Vec<_>, _>>()?;
    let header =
        |clip: &Clip| SoundFile::open(&clip.path).ok().map(|it| (it.rate, it.likely_seconds()));
    let headers: Vec<Option<Header>> = clips.par_iter().map(header).collect();
    let timing = &context.options.timing;
    let cut = match trained {
        Some(trained) => cut::like(trained, context)?,
        None => cut::for_sounds(timing, timing.rate.unwrap_or(usual_rate(&headers) as f32))?,
    };
    let rate = check_rate(&cut)?;
    warn_of_low_rates(&clips, &headers, rate, context);
    let sounds = decode(&clips, &headers, rate, &cut, context)?;

    let mut chosen = Chosen { cut, recordings: Vec::new(), paths: Vec::new(), stints: Vec::new() };
    // The windows of a long sound overlap by half. More would only repeat it.
    let is_thinned = timing.step.is_none() && !context.streams();
    let apart =
        Cut { step: if is_thinned { cut.step.max(cut.window / 2) } else { cut.step }, ..cut };
    for (Clip { path, label, group }, samples) in usable(clips, sounds, &cut, context)? {
        let mut recording = Recording::new(shown(&path), samples);
        recording.pad_to(cut.window);
        let is_steady = context.streams() || timing.is_background(&label);
        let words = (!is_steady).then(|| words::starts(&recording.values, cut.window)).flatten();
        let starts = words.unwrap_or_else(|| apart.starts(0..recording.values.len()).collect());
        let index = chosen.recordings.len();
        chosen.stints.push(Stint {
            recording: index,
            starts,
            label,
            group,
            unit: index,
            before: 0,
        });
        chosen.recordings.push(recording);
        chosen.paths.push(path);
    }
    chosen.into_dataset(Samples::Sounds, schema, context)
}

fn clip(part: Part) -> Result<Clip, DataError> {
    if !matches!(part.content, Content::Sound) {
        let problem = "it is no sound, but the training data is; pass sound files, such as WAV";
        return Err(DataError::file(&part.path, problem));
    }
    let first = |names: Option<Vec<String>>| names?.into_iter().next();
    Ok(Clip {
        label: first(part.labels).unwrap_or_default(),
        group: first(part.groups),
        path: part.path,
    })
}

/// The commonest rate, once those above the usual one are lowered to it.
fn usual_rate(headers: &[Option<Header>]) -> u32 {
    let mut counts = BTreeMap::new();
    for (rate, _) in headers.iter().flatten() {
        *counts.entry(USUAL_RATE.min(*rate)).or_insert(0) += 1;
    }
    counts.into_iter().rev().max_by_key(|&(_, count)| count).map_or(USUAL_RATE, |(rate, _)| rate)
}

fn check_rate(cut: &Cut) -> Result<u32, DataError> {
    let rates = limits::SOUND_RATES;
    let rate = cut.rate.filter(|rate| rate.fract() == 0.0).map(|rate| rate as u32);
    rate.filter(|rate| rates.contains(rate)).ok_or_else(|| {
        DataError::Samples(format!(
            "--rate must be a whole number from {} to {} for sound",
            rates.start(),
            rates.end()
        ))
    })
}

fn warn_of_low_rates(clips: &[Clip], headers: &[Option<Header>], rate: u32, context: &mut Context) {
    let low = clips.iter().zip(headers).filter_map(|(clip, header)| {
        let (own, _) = header.filter(|&(own, _)| own < rate)?;
        Some(format!("{} ({own} Hz)", shown(&clip.path)))
    });
    let low: Vec<String> = low.collect();
    if !low.is_empty() {
        context.warnings.push(format!(
            "resampled {} up to {rate} Hz, which cannot bring back their high tones: {}",
            counted(low.len(), "sound"),
            listed(low)
        ));
    }
}

/// Decodes all files, unless their headers, or else their samples, are over the limit.
fn decode(
    clips: &[Clip],
    headers: &[Option<Header>],
    rate: u32,
    cut: &Cut,
    context: &mut Context,
) -> Result<Vec<Parsed<Decoded>>, DataError> {
    let too_long = || {
        DataError::Samples(format!(
            "the sound is longer than the limit of {:.0} hours at {rate} Hz, where a clip counts as \
             at least a window; use a part of it, or a lower --rate",
            limits::SOUND_SAMPLES as f64 / f64::from(rate) / 3600.0
        ))
    };
    let samples = |&(_, seconds): &Header| (seconds * f64::from(rate)).max(cut.window as f64);
    let announced =
        context.sound_samples as f64 + headers.iter().flatten().map(samples).sum::<f64>();
    if announced > limits::SOUND_SAMPLES as f64 {
        return Err(too_long());
    }
    let total = AtomicU64::new(context.sound_samples);
    let has_room =
        |more: usize| total.fetch_add(more as u64, Ordering::Relaxed) <= limits::SOUND_SAMPLES;
    let sounds =
        clips.par_iter().map(|clip| SoundFile::open(&clip.path)?.decode(rate, has_room)).collect();
    if !has_room(0) {
        return Err(too_long());
    }
    context.sound_samples = total.into_inner();
    Ok(sounds)
}

/// The sounds that can be used. All that are cut, empty or silent are named.
fn usable(
    clips: Vec<Clip>,
    sounds: Vec<Parsed<Decoded>>,
    cut: &Cut,
    context: &mut Context,
) -> Result<Vec<(Clip, Vec<i16>)>, DataError> {
    let silent: Vec<bool> = sounds.par_iter().map(|it| it.as_ref().is_ok_and(is_silent)).collect();
    // For each class, how many more of its files are silent than not.
    let mut silence: HashMap<String, isize> = HashMap::new();
    for (clip, &is_silent) in clips.iter().zip(&silent) {
        *silence.entry(clip.label.clone()).or_default() += if is_silent { 1 } else { -1 };
    }
    let mut faults: BTreeMap<(&str, &str), Vec<String>> = BTreeMap::new();
    let mut notes: BTreeMap<&str, Vec<String>> = BTreeMap::new();
    let mut kept = Vec::new();
    for ((clip, sound), is_silent) in clips.into_iter().zip(sounds).zip(silent) {
        let name = shown(&clip.path);
        let may_be_silent = context.streams()
            || context.options.timing.is_background(&clip.label)
            || silence[&clip.label] > 0;
        let (fault, sound) = match sound {
            Err(cause) if cause == "empty" => (Some("empty file"), None),
            Err(cause) => {
                faults
                    .entry(("left out", "unreadable file"))
                    .or_default()
                    .push(format!("{name} ({cause})"));
                continue;
            }
            // What is left of a long recording is still good, but half a word is not.
            Ok(sound) if !sound.is_whole => {
                (Some("cut file"), Some(sound).filter(|it| it.samples.len() >= 2 * cut.window))
            }
            Ok(sound) if sound.samples.is_empty() => (Some("empty file"), None),
            Ok(sound) if is_silent => (Some("silent file"), Some(sound).filter(|_| may_be_silent)),
            Ok(sound) => (None, Some(sound)),
        };
        if let Some(fault) = fault {
            faults
                .entry((if sound.is_some() { "kept" } else { "left out" }, fault))
                .or_default()
                .push(name);
        }
        if let Some(note) = sound.as_ref().and_then(|sound| sound.note) {
            notes.entry(note).or_default().push(shown(&clip.path));
        }
        kept.extend(sound.map(|sound| (clip, sound.samples)));
    }
    let said = faults.into_iter().map(|((verb, fault), names)| {
        format!("{verb} {}: {}", counted(names.len(), fault), listed(names))
    });
    let said: Vec<String> = said.collect();
    if kept.is_empty() {
        return Err(DataError::Samples(format!("no sound is left: {}", said.join("; "))));
    }
    context.warnings.extend(said);
    context.warnings.extend(notes.into_iter().map(|(note, names)| {
        format!("in {}, {note}: {}", counted(names.len(), "file"), listed(names))
    }));
    kept.iter().for_each(|(clip, _)| _ = silence.remove(&clip.label));
    let mut lost: Vec<String> = silence.keys().map(|label| quoted(label)).collect();
    lost.sort();
    if !lost.is_empty() && !context.streams() {
        context.warnings.push(format!("no sound is left of these classes: {}", listed(lost)));
    }
    Ok(kept)
}

fn is_silent(sound: &Decoded) -> bool {
    let first = sound.samples.first();
    first.is_some_and(|&first| sound.samples.iter().all(|it| it.abs_diff(first) <= SILENT_SPAN))
}
