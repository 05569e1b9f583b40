//! What the names in a header mean.

use crate::data::set::labels::tidy;

/// Names of label columns, the surest first.
const LABEL_NAMES: [&str; 12] = [
    "label",
    "labels",
    "class",
    "classes",
    "classlabel",
    "classname",
    "classid",
    "target",
    "category",
    "species",
    "gnd",
    "digit",
];

fn plain(name: &str) -> String {
    name.to_lowercase().replace(['_', '-', ' ', '.'], "")
}

/// How sure it is that this is the name of the label; 0 is the surest.
pub(crate) fn label_rank(name: &str) -> Option<usize> {
    let name = plain(name);
    LABEL_NAMES.iter().position(|known| *known == name)
}

pub(crate) fn is_label_name(name: &str) -> bool {
    label_rank(name).is_some()
}

/// Whether a column of this name numbers the rows, as those of pandas, R and databases do.
pub(crate) fn is_index_name(name: &str) -> bool {
    const NAMES: [&str; 12] = [
        "",
        "#",
        "id",
        "index",
        "idx",
        "level0",
        "unnamed:0",
        "unnamed:01",
        "rowid",
        "sampleid",
        "imageid",
        "recordid",
    ];
    NAMES.contains(&plain(name).as_str())
}

/// Whether a column of this name identifies the rows, provided that its values never repeat.
pub(crate) fn is_identifier_name(name: &str) -> bool {
    const WORDS: [&str; 8] = ["id", "index", "no", "nr", "number", "row", "sample", "record"];
    let last_word = name.rsplit(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty());
    name.ends_with("Id")
        || name.ends_with("ID")
        || last_word.is_some_and(|word| WORDS.contains(&&*word.to_lowercase()))
}

pub(crate) fn same_name(a: &str, b: &str) -> bool {
    tidy(a).to_lowercase() == tidy(b).to_lowercase()
}

/// The words of a name such as `timeMs`, `time_ms` or `Time (ms)`, in lower case.
pub(crate) fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut after_small_letter = false;
    for letter in name.chars() {
        if after_small_letter && letter.is_uppercase() {
            spaced.push(' ');
        }
        after_small_letter = letter.is_lowercase();
        spaced.extend(letter.to_lowercase());
    }
    let words = spaced.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    words.map(String::from).collect()
}
