//! Tells the classes in which nothing happens, by their names and their recordings.

use crate::base::statistics::moments;
use crate::base::thinning::thinned;
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Samples;
use crate::data::set::windows::Windows;

/// Without case, and without anything but letters.
const ONLY_BACKGROUND: [&str; 10] = [
    "ambient",
    "background",
    "backgroundnoise",
    "idle",
    "nogesture",
    "noise",
    "nomotion",
    "other",
    "others",
    "unknown",
];
/// These may also name a command or a gesture.
const OFTEN_BACKGROUND: [&str; 11] = [
    "negative", "none", "nothing", "null", "quiet", "random", "rest", "resting", "silence",
    "silent", "still",
];
/// Background is this many times fainter, longer or more varied than the events.
const CLEARLY: f32 = 3.0;

fn is_among(names: &[&str], label: &str) -> bool {
    let letters: String = label.chars().filter(|c| c.is_alphabetic()).collect();
    names.contains(&letters.to_lowercase().as_str())
}

/// Whether this is a usual name of a class that should never be an event.
pub(crate) fn is_usual_background(label: &str) -> bool {
    is_among(&ONLY_BACKGROUND, label) || is_among(&OFTEN_BACKGROUND, label)
}

/// Whether no command or gesture would have this name, as none has `noise` or `_silence_`.
pub(crate) fn is_always_background(label: &str) -> bool {
    is_among(&ONLY_BACKGROUND, label) || label.starts_with('_') && is_usual_background(label)
}

/// What the windows of one class are like.
struct Activity {
    windows: f32,
    /// How much its lively windows move.
    size: f32,
    /// How many times more those move than its calm ones.
    variety: f32,
    /// Whether most windows move throughout, as a hum does and a word does not.
    is_steady: bool,
}

impl Activity {
    fn of<T: Copy + Into<f32>>(all: &Windows<T>, members: &[usize]) -> Option<Self> {
        let channels = all.cut.channels;
        let some = thinned(members, 200);
        let mut sizes =
            Vec::from_iter(some.iter().map(|&at| movement(all.get(at).values(), channels)));
        sizes.sort_by(f32::total_cmp);
        let quantile =
            |tenths: usize| sizes.get(sizes.len() * tenths / 10).map(|size| size.max(1e-9));
        let is_steady = |&&at: &&usize| {
            let eighths = all.get(at).values().chunks_exact((all.cut.window / 8).max(1) * channels);
            let sizes = eighths.map(|eighth| movement(eighth, channels));
            CLEARLY * sizes.clone().fold(f32::MAX, f32::min) >= sizes.fold(0.0, f32::max)
        };
        Some(Self {
            windows: members.len() as f32,
            size: quantile(8)?,
            variety: quantile(8)? / quantile(2)?,
            is_steady: 2 * some.iter().filter(is_steady).count() > some.len(),
        })
    }

    /// Whether it stands apart from every one of the `events`, in a way that background does.
    fn is_background(&self, events: &[Self], is_sound: bool) -> bool {
        let all = |differs: &dyn Fn(&Self) -> bool| events.iter().all(differs);
        all(&|event| CLEARLY * self.size < event.size)
            || all(&|event| self.windows > CLEARLY * event.windows)
            || all(&|event| self.variety > CLEARLY * event.variety)
            || all(&|event| is_sound && self.is_steady && !event.is_steady)
    }
}

/// The root of the channels' summed variances.
fn movement<T: Copy + Into<f32>>(values: &[T], channels: usize) -> f32 {
    let own =
        |channel: usize| values[channel..].iter().step_by(channels).map(|&it| f64::from(it.into()));
    (0..channels).map(|channel| moments(own(channel)).1).sum::<f64>().sqrt() as f32
}

impl Dataset {
    /// For each class, whether it never fires. The two lists of labels settle that for theirs.
    pub(crate) fn background_classes(
        &self,
        background: &[String],
        foreground: &[String],
    ) -> Vec<bool> {
        let is_event = |label: &String| {
            foreground.contains(label) || !background.contains(label) && !is_usual_background(label)
        };
        let is_background = |(class, label): (usize, &String)| {
            if is_event(label) || background.contains(label) || is_always_background(label) {
                return !is_event(label);
            }
            let events = (0..self.classes.len()).filter(|&other| is_event(&self.classes[other]));
            let events: Vec<Activity> = events.filter_map(|other| self.activity(other)).collect();
            // A single event needs something to be told from.
            if events.len() == 1 && !self.classes.iter().any(|other| is_always_background(other)) {
                return true;
            }
            let is_sound = matches!(self.samples, Samples::Sounds(_));
            self.activity(class).is_none_or(|own| own.is_background(&events, is_sound))
        };
        self.classes.iter().enumerate().map(is_background).collect()
    }

    fn activity(&self, class: usize) -> Option<Activity> {
        let members = Vec::from_iter((0..self.labels.len()).filter(|&at| self.labels[at] == class));
        match &self.samples {
            Samples::Signals(all) => Activity::of(all, &members),
            Samples::Sounds(all) => Activity::of(all, &members),
            _ => None,
        }
    }
}
