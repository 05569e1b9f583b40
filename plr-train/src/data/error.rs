//! What can go wrong while reading, and how users' text appears in messages.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

/// Why samples could not be read or used. The message names the file, the place and the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum DataError {
    /// A file could not be opened, read or decompressed.
    #[error("cannot read {}: {cause}", shown(path))]
    #[non_exhaustive]
    Io {
        /// The file.
        path: PathBuf,
        /// What the system or the decompressor reported.
        cause: io::Error,
    },
    /// A file is damaged, ambiguous, too large, or holds something other than was asked for.
    #[error("{}: {problem}", shown(path))]
    #[non_exhaustive]
    File {
        /// The file.
        path: PathBuf,
        /// The place, the cause and the remedy.
        problem: String,
    },
    /// The fault lies in the samples as a whole, not in one file.
    #[error("{0}")]
    Samples(String),
}

impl DataError {
    pub(super) fn io(path: &Path, cause: io::Error) -> Self {
        if cause.kind() == io::ErrorKind::UnexpectedEof {
            return Self::file(path, CUT_SHORT);
        }
        let path = path.to_owned();
        Self::Io { path, cause }
    }

    pub(super) fn file(path: &Path, problem: impl Display) -> Self {
        Self::File { path: path.to_owned(), problem: problem.to_string() }
    }
}

/// A reader's result, before the file's name is put in front of the problem.
pub(super) type Parsed<T> = Result<T, String>;

pub(super) trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T, DataError>;
}

impl<T> InFile<T> for Parsed<T> {
    fn in_file(self, path: &Path) -> Result<T, DataError> {
        self.map_err(|problem| DataError::file(path, problem))
    }
}

pub(super) const CUT_SHORT: &str = "the file is cut short; copy or download it again";

/// Escapes control characters, so that a label or a file name cannot steer a terminal.
///
/// ```
/// assert_eq!(plr_train::data::printable("a\u{1b}[2J"), "a\\u{1b}[2J");
/// ```
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

pub(super) fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy())
}

/// Users' text in a message: quoted, escaped and kept short.
pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("\"{}...\"", printable(&text[..end])),
        None => format!("\"{}\"", printable(text)),
    }
}

/// The first few items, and how many more there are.
pub(super) fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items = items.into_iter();
    let first = items.by_ref().take(6).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}

/// "1 row" or "2 rows".
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
