//! Writes files so that a failed or interrupted run leaves the old one untouched.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::base::error::Error;

/// Replaces `path` with `bytes` in one step.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// let path = folder.path().join("note.txt");
/// plr_train::check_writable(&path)?;
/// plr_train::write_atomically(&path, b"whole or not at all")?;
/// assert_eq!(std::fs::read(&path)?, b"whole or not at all");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || match prepare(path)? {
        Some((mut draft, target)) => {
            draft.write_all(bytes)?;
            draft.as_file().sync_all()?;
            draft.persist(target).map(drop).map_err(|error| error.error)
        }
        None => fs::write(path, bytes),
    };
    write().map_err(|cause| failure(path, cause))
}

/// Fails as [`write_atomically`] would, but before the work that makes the bytes.
pub fn check_writable(path: &Path) -> Result<(), Error> {
    prepare(path).map(drop).map_err(|cause| failure(path, cause))
}

fn failure(path: &Path, cause: io::Error) -> Error {
    Error::File { action: "write", path: path.into(), cause }
}

/// A draft beside the file that `path` leads to, and that file. A device or a pipe gives `None`,
/// as it must be written to and not replaced.
fn prepare(path: &Path) -> io::Result<Option<(NamedTempFile, PathBuf)>> {
    let existing = match fs::metadata(path) {
        Ok(metadata) => Some(metadata),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    match &existing {
        Some(metadata) if metadata.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
        Some(metadata) if !metadata.is_file() => return Ok(None),
        None if names_folder || path.file_name().is_none() => {
            return Err(io::ErrorKind::InvalidFilename.into());
        }
        _ => {}
    }
    let target =
        if existing.is_some() { fs::canonicalize(path)? } else { std::path::absolute(path)? };
    let folder = target.parent().unwrap_or(Path::new("."));
    // Opening the draft here gives it the usual mode, where tempfile's own would be private.
    let create = |draft: &Path| fs::File::create_new(draft);
    let draft = tempfile::Builder::new().prefix(".plr-").make_in(folder, create)?;
    if let Some(metadata) = existing {
        draft.as_file().set_permissions(metadata.permissions())?;
    }
    Ok(Some((draft, target)))
}
