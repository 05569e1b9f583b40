//! What can go wrong while reading data.

use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};

use super::text::shown;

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
    pub(crate) fn io(path: &Path, cause: io::Error) -> Self {
        if cause.kind() == io::ErrorKind::UnexpectedEof {
            return Self::file(path, CUT_SHORT);
        }
        let path = path.to_owned();
        Self::Io { path, cause }
    }

    pub(crate) fn file(path: &Path, problem: impl Display) -> Self {
        Self::File { path: path.to_owned(), problem: problem.to_string() }
    }
}

/// A reader's result, before the file's name is put in front of the problem.
pub(crate) type Parsed<T> = Result<T, String>;

pub(crate) trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T, DataError>;
}

impl<T> InFile<T> for Parsed<T> {
    fn in_file(self, path: &Path) -> Result<T, DataError> {
        self.map_err(|problem| DataError::file(path, problem))
    }
}

pub(crate) const CUT_SHORT: &str = "the file is cut short; copy or download it again";
