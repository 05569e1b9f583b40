//! What the names of files and folders mean.

use std::collections::HashSet;
use std::path::Path;

use crate::base::text::file_name;
use crate::data::formats::table::names::{is_group_name, is_in, words};
use crate::data::set::labels;

/// The part of a data set that a name stands for. A test set is preferred in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Split {
    Training,
    Test,
    Validation,
}

impl Split {
    fn of_word(word: &str) -> Option<Self> {
        let bare =
            ["dataset", "set", "data", "images"].iter().find_map(|tail| word.strip_suffix(tail));
        match bare.unwrap_or(word) {
            "train" | "training" | "tra" | "trn" => Some(Self::Training),
            "test" | "testing" | "tes" | "tst" => Some(Self::Test),
            "val" | "valid" | "validation" | "dev" | "eval" | "evaluation" | "holdout" => {
                Some(Self::Validation)
            }
            _ => None,
        }
    }

    /// The split in a name such as `seg_train` or `TestSet`, and the name's other words.
    pub fn of(name: &str) -> Option<(Self, Vec<String>)> {
        let mut words = words(&name.replace("t10k", "test"));
        let split = words
            .iter()
            .filter_map(|word| Self::of_word(word))
            .max_by_key(|&split| split == Self::Test)?;
        words.retain(|word| {
            Self::of_word(word).is_none() && !is_in(word, "set data dataset images")
        });
        Some((split, words))
    }
}

/// The file's name up to its first dot, and without its word for a split if that has been used.
pub(super) fn stem(path: &Path, is_split_by_name: bool) -> Option<String> {
    let name = file_name(path);
    let stem = name.split('.').next().unwrap_or_default();
    let is_split = |word: &str| is_split_by_name && Split::of_word(&word.to_lowercase()).is_some();
    let pieces = stem.split_inclusive(['_', '-', ' ']);
    let kept: String =
        pieces.filter(|piece| !is_split(piece.trim_end_matches(['_', '-', ' ']))).collect();
    let kept = if kept == stem { stem } else { kept.trim_end_matches(['_', '-', ' ']) };
    Some(labels::tidy(kept)).filter(|stem| !stem.is_empty())
}

/// The distinct names, once their numbers are taken out.
pub(super) fn unnumbered<'a>(names: impl Iterator<Item = &'a str>) -> HashSet<Vec<String>> {
    names.map(words).collect()
}

/// Whether the names only number or order the files, as `log1` and `log2` or `old` and `new` do.
pub(super) fn are_serial<'a>(names: impl Iterator<Item = &'a str>) -> bool {
    const EMPTY: &str = "first second third one two three old new more extra other later part \
        data file log set batch day session monday tuesday wednesday thursday friday";
    let is_telling = |word: &String| {
        word.chars().count() > usize::from(word.is_ascii())
            && !is_in(word, EMPTY)
            && Split::of_word(word).is_none()
    };
    let telling =
        unnumbered(names).into_iter().map(|words| words.into_iter().filter(is_telling).collect());
    telling.collect::<HashSet<Vec<String>>>().len() < 2
}

/// Whether the names are nothing but numbers or, if `may_be_letters`, letters, as classes may be.
pub(super) fn are_bare<'a>(mut names: impl Iterator<Item = &'a str>, may_be_letters: bool) -> bool {
    names.all(|name| name.parse::<u64>().is_ok() || may_be_letters && name.chars().count() == 1)
}

/// Whether a folder of this name holds a day's or a person's files, of every class.
pub(super) fn is_occasion(name: &str) -> bool {
    is_group_name(name) || words(name) == ["day"]
}
