//! One file of samples, before it is read.

use std::path::{Path, PathBuf};

use crate::base::text::file_name;
use crate::data::files::names::{Split, without_sensor};
use crate::data::formats::label_list::Stretch;
use crate::data::rules::options::LabelPattern;
use crate::data::set::labels;

#[derive(Clone, Default)]
pub(crate) struct Entry {
    pub path: PathBuf,
    /// The caller's path that led here: a folder, or the file itself.
    pub root: PathBuf,
    pub is_picture: bool,
    pub is_sound: bool,
    pub is_test: bool,
    /// Whether a word in its name, and not its folder, put it in the training or the test set.
    pub is_split_by_name: bool,
    /// The name and the file of each sensor, if the recording has a file for each.
    pub sensors: Vec<(String, PathBuf)>,
    /// The name of the class folder that it lies in.
    pub folder: Option<String>,
    pub label: Option<String>,
    /// Its labelled parts, if it has no one label.
    pub stretches: Vec<Stretch>,
    pub group: Option<String>,
}

impl Entry {
    /// Whether the caller named this very file.
    pub fn is_named(&self) -> bool {
        self.path == self.root
    }

    pub fn is_labelled(&self) -> bool {
        self.label.is_some() || !self.stretches.is_empty()
    }

    /// The file's name up to its first dot, without the words for its split and its sensor.
    pub fn stem(&self) -> Option<String> {
        const MARKS: [char; 3] = ['_', '-', ' '];
        let name = file_name(&self.path);
        let bare = if self.sensors.is_empty() { name.clone() } else { without_sensor(&name) };
        let [whole, stem] = [&name, &bare].map(|name| name.split('.').next().unwrap_or_default());
        let is_split =
            |word: &str| Split::of_word(&word.trim_end_matches(MARKS).to_lowercase()).is_some();
        let words =
            stem.split_inclusive(MARKS).filter(|it| !(self.is_split_by_name && is_split(it)));
        let kept: String = words.collect();
        let kept = if kept == whole { whole } else { kept.trim_matches(MARKS) };
        Some(labels::tidy(kept)).filter(|stem| !stem.is_empty())
    }

    /// The name of the folder that it lies in, whether or not its path spells that out.
    pub fn parent(&self) -> Option<String> {
        let path = std::path::absolute(&self.path).ok()?;
        Some(labels::tidy(&file_name(path.parent()?))).filter(|name| !name.is_empty())
    }

    /// What the pattern finds in the file's name, or else in its whole path.
    pub fn search(&self, pattern: &LabelPattern, in_path: bool) -> Option<String> {
        let whole =
            || Vec::from_iter(self.path.iter().map(|it| file_name(Path::new(it)))).join("/");
        let find = |text: String| pattern.find(&labels::tidy(&text)).map(labels::canonical);
        find(file_name(&self.path)).or_else(|| in_path.then(whole).and_then(find))
    }
}

/// A label for each entry, where there is one.
pub(crate) type Found = Vec<Option<String>>;

/// The labels that the entries' class folders, parent folders and names would give.
pub(crate) fn places(entries: &[Entry]) -> [Found; 3] {
    let folder: fn(&Entry) -> _ = |entry| entry.folder.clone();
    [folder, Entry::parent, Entry::stem].map(|by| entries.iter().map(by).collect())
}

pub(crate) fn by_pattern(entries: &[Entry], pattern: &LabelPattern) -> Found {
    entries.iter().map(|entry| entry.search(pattern, pattern.text().contains('/'))).collect()
}
