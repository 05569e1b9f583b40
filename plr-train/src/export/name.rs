//! The name that starts a library's identifiers and files.

use std::path::Path;

use super::error::Error;

const MOST_LETTERS: usize = 40;

/// A library's header would hide the header of this name, in any letter case on some systems.
const HEADERS: &str = "arduino assert complex ctype errno fenv float inttypes limits locale math \
                       setjmp signal stdarg stdbool stddef stdint stdio stdlib string time unistd";
/// `-lm` and its like would find a library of this name in place of the system's.
const LIBRARIES: &str = "c g m gcc nosys";
/// CMake refuses a target of this name.
const TARGETS: &str = "all clean edit_cache help install preinstall rebuild_cache";

fn lists(words: &str, name: &str) -> bool {
    words.split(' ').any(|word| word.eq_ignore_ascii_case(name))
}

pub(super) fn check(name: &str) -> Result<(), Error> {
    let reason = if !name.starts_with(|letter: char| letter.is_ascii_alphabetic()) {
        "it must start with a letter from a to z"
    } else if !name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_') {
        "it may hold only the letters a to z, digits and underscores"
    } else if name.len() > MOST_LETTERS {
        "it may have at most 40 characters"
    } else if lists(HEADERS, name) {
        "its header would hide a standard one"
    } else if lists(LIBRARIES, name) {
        "its archive would hide a standard one"
    } else if lists(TARGETS, name) {
        "CMake keeps that name for itself"
    } else {
        return Ok(());
    };
    Err(Error::Name { name: name.to_owned(), reason: reason.into() })
}

/// A valid name for the model in this file.
pub fn name_for(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let words = stem.split(|letter: char| !letter.is_ascii_alphanumeric());
    let mut words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
    let plain = words.join("_");
    let is_taken = [HEADERS, LIBRARIES, TARGETS].iter().any(|words| lists(words, &plain));
    if is_taken || !plain.starts_with(char::is_alphabetic) {
        words.insert(0, "model");
    }
    let name: String = words.join("_").chars().take(MOST_LETTERS).collect();
    name.trim_end_matches('_').to_owned()
}
