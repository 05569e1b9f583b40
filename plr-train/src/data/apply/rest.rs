//! Leaves out the windows of rest in the classes that the rules know as short gestures.

use crate::base::statistics::{median, moments};
use crate::base::text::{counted, listed, quoted};
use crate::data::log::Log;
use crate::data::rules::value::Rules;
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Samples;
use crate::data::set::schema::short_hash;
use crate::data::set::windows::Windows;

/// A window is quiet below this share of its stretch's highest variance: a quarter in size.
const QUIET: f64 = 1.0 / 16.0;
/// A window holds a gesture if it has this share of the variance of the best that it overlaps.
const MOSTLY: f64 = 0.7;

/// The windows of one stretch, and how much moves in each.
pub(crate) struct Activity {
    /// The first window's index in the set.
    pub first: usize,
    pub energies: Vec<f64>,
    pub peak: f64,
}

pub(crate) fn channel(
    windows: &Windows<f32>,
    window: usize,
    channel: usize,
) -> impl Iterator<Item = f64> + Clone {
    windows.get(window).values()[channel..]
        .iter()
        .step_by(windows.cut.channels)
        .map(|&it| f64::from(it))
}

impl Activity {
    /// Each channel counts in units of its own usual movement.
    pub fn of(windows: &Windows<f32>, labels: &[usize]) -> Vec<Self> {
        let variances =
            |it| Vec::from_iter((0..windows.len()).map(|at| moments(channel(windows, at, it)).1));
        let mut channels = Vec::from_iter((0..windows.cut.channels).map(variances));
        // A channel that only ticks now and then, as whole degrees do, says nothing of movement.
        let is_alive = |variances: &Vec<f64>| median(variances.iter().copied()) > Some(0.0);
        if channels.iter().any(is_alive) {
            channels.retain(is_alive);
        }
        let mut energies = vec![0.0; windows.len()];
        for variances in channels {
            let mut sorted = variances.clone();
            sorted.sort_by(f64::total_cmp);
            // A channel that only holds noise must not be blown up to the size of the others.
            let unit =
                sorted.iter().sum::<f64>() / sorted.len() as f64 + 30.0 * sorted[sorted.len() / 10];
            energies
                .iter_mut()
                .zip(variances)
                .for_each(|(sum, it)| *sum += it / unit.max(f64::MIN_POSITIVE));
        }
        let follows = |&a: &usize, &b: &usize| {
            let [one, next] = [a, b].map(|at| windows.positions[at]);
            (one.recording, one.start + windows.cut.step, labels[a])
                == (next.recording, next.start, labels[b])
        };
        let stretch = |all: &[usize]| {
            let energies = energies[all[0]..][..all.len()].to_vec();
            Self { first: all[0], peak: energies.iter().copied().fold(0.0, f64::max), energies }
        };
        Vec::from_iter(0..windows.len()).chunk_by(follows).map(stretch).collect()
    }

    pub fn is_quiet(&self, at: usize) -> bool {
        self.energies[at] < QUIET * self.peak
    }

    /// Whether a good part of it is far quieter than its liveliest window.
    pub fn has_rest(&self) -> bool {
        8 * (0..self.energies.len()).filter(|&at| self.is_quiet(at)).count() >= self.energies.len()
    }

    /// The windows that hold the most of a gesture. Each overlaps `overlap` others on a side.
    fn gestures(&self, overlap: usize) -> impl Iterator<Item = usize> {
        let least = 4.0 * self.energies.iter().copied().fold(f64::INFINITY, f64::min);
        (0..self.energies.len()).filter(move |&at| {
            let near = self.energies.iter().take(at + overlap + 1).skip(at.saturating_sub(overlap));
            !self.is_quiet(at)
                && self.energies[at] >= least.max(MOSTLY * near.copied().fold(0.0, f64::max))
        })
    }
}

pub(crate) fn leave_out(data: Dataset, rules: &Rules, log: &mut Log) -> Dataset {
    let (Samples::Signals(windows), Some(steady)) = (&data.samples, &rules.schema.steady_classes)
    else {
        return data;
    };
    if rules.is_for_answers() || !data.is_labelled() {
        return data;
    }
    let is_gesture =
        |it: &&str| !rules.options.timing.is_background(it) && !steady.contains(&short_hash(0, it));
    let mut kept = Vec::new();
    for stretch in Activity::of(windows, &data.labels) {
        if is_gesture(&data.label_name(stretch.first)) && stretch.has_rest() {
            kept.extend(
                stretch
                    .gestures((windows.cut.window - 1) / windows.cut.step)
                    .map(|at| stretch.first + at),
            );
        } else {
            kept.extend(stretch.first..stretch.first + stretch.energies.len());
        }
    }
    if kept.len() == data.len() {
        return data;
    }
    log.notes.push(format!(
        "left out {} of the rest between the gestures of {}; train with --background LABEL to \
         keep all of a class",
        counted(data.len() - kept.len(), "window"),
        listed(data.classes.iter().map(String::as_str).filter(is_gesture).map(quoted))
    ));
    let mut gestures = data.subset(&kept);
    if let Samples::Signals(kept) = &mut gestures.samples {
        kept.warnings.clone_from(&windows.warnings);
    }
    gestures
}
