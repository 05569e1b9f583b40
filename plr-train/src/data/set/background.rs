//! The names that people give to a class in which nothing happens.

use crate::data::set::dataset::Dataset;

/// Without case, and without anything but letters.
const USUAL_NAMES: [&str; 21] = [
    "ambient",
    "background",
    "backgroundnoise",
    "idle",
    "negative",
    "nogesture",
    "noise",
    "nomotion",
    "none",
    "nothing",
    "null",
    "other",
    "others",
    "quiet",
    "random",
    "rest",
    "resting",
    "silence",
    "silent",
    "still",
    "unknown",
];

/// Whether this is a usual name of a class that should never be an event, such as `_silence_`.
pub(crate) fn is_usual_background(label: &str) -> bool {
    let letters: String = label.chars().filter(|c| c.is_alphabetic()).collect();
    USUAL_NAMES.contains(&letters.to_lowercase().as_str())
}

impl Dataset {
    /// For each class, whether it is among the `named` ones or has a usual name for background.
    pub(crate) fn background_classes(&self, named: &[String]) -> Vec<bool> {
        self.classes
            .iter()
            .map(|class| named.contains(class) || is_usual_background(class))
            .collect()
    }
}
