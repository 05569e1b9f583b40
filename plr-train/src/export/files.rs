//! The files of an export, and what each of them may replace.

use std::path::{Path, PathBuf};
use std::{fs, io};

use memchr::memmem;

use super::error::Error;
use super::manifest::{self, Manifest};
use super::transaction::Transaction;

/// What each text of a library says of itself.
pub(super) const NOTICE: &str = "Written by plr-train, and replaced by the next export";

/// What a file is for, which decides when an export may replace it.
#[derive(Clone, Debug)]
pub(super) enum Kind {
    /// A text of the library. It holds the [`NOTICE`].
    Text,
    /// An archive whose first member has this name.
    Archive(String),
    Model,
    /// A part of the copy of plr-infer.
    Copy,
    /// An example or a setting, for the user to edit.
    Starter,
}

impl Kind {
    /// Whether an export wrote `bytes` as such a file, as far as they tell.
    fn matches(&self, bytes: &[u8]) -> bool {
        let holds = |text: &str| memmem::find(bytes, text.as_bytes()).is_some();
        match self {
            Self::Text => holds(NOTICE),
            Self::Archive(member) => bytes.starts_with(b"!<arch>\n") && holds(member),
            Self::Model => plr_infer::format::stated_len(bytes).is_ok(),
            Self::Copy | Self::Starter => false,
        }
    }
}

#[derive(Clone, Debug)]
struct File {
    path: PathBuf,
    kind: Kind,
    bytes: Vec<u8>,
}

/// The files of an export.
#[derive(Clone, Debug, Default)]
pub struct Files {
    files: Vec<File>,
    superseded: Vec<(String, Kind)>,
}

impl Files {
    pub(super) fn add(&mut self, path: impl Into<PathBuf>, kind: Kind, bytes: impl Into<Vec<u8>>) {
        self.files.push(File { path: path.into(), kind, bytes: bytes.into() });
    }

    /// Has an earlier export's libraries of this name removed, wherever it has put them. Linked
    /// against the new header, another model's would write past the caller's buffers.
    pub(super) fn supersede(&mut self, name: String, kind: Kind) {
        self.superseded.push((name, kind));
    }

    /// Each file's path within the export's folder.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(|file| file.path.as_path())
    }

    /// Writes the export into `dir`, wholly or not at all. It returns the paths of the files that
    /// it has left alone, since the user may have edited them.
    pub fn write(&self, dir: &Path) -> Result<Vec<&Path>, Error> {
        let found = self.paths().map(|path| read(&dir.join(path)));
        let found = found.collect::<Result<Vec<_>, _>>()?;
        let files = || self.files.iter().zip(&found);
        let holds_export = files()
            .any(|(file, found)| found.as_ref().is_some_and(|found| file.kind.matches(found)));
        let manifest_path = dir.join(manifest::NAME);
        let mut manifest = match read(&manifest_path)? {
            Some(text) if Kind::Text.matches(&text) => Manifest::parse(&text),
            Some(_) => return Err(Error::Foreign(manifest_path)),
            None => Manifest::default(),
        };

        let mut transaction = Transaction::default();
        let mut kept = Vec::new();
        for (file, found) in files() {
            let path = dir.join(&file.path);
            if let Some(found) = found.as_ref().filter(|found| **found != file.bytes) {
                let is_unedited = manifest.records(&file.path, found);
                let is_current = manifest.records(&file.path, &file.bytes) == Some(true);
                match (&file.kind, is_unedited) {
                    (_, Some(true)) => {}
                    (Kind::Archive(_) | Kind::Model, _) if file.kind.matches(found) => {}
                    (Kind::Archive(_) | Kind::Model, _) => return Err(Error::Foreign(path)),
                    // With no record, all that is left to go by is what the files say.
                    (Kind::Text, None) if file.kind.matches(found) => {}
                    (Kind::Copy, None) if holds_export => {}
                    (Kind::Text | Kind::Copy, Some(false)) if !is_current => {
                        return Err(Error::Edited(path));
                    }
                    (Kind::Text, None) => return Err(Error::Foreign(path)),
                    (_, None) if !holds_export => return Err(Error::Foreign(path)),
                    _ => {
                        kept.push(file.path.as_path());
                        continue;
                    }
                }
            }
            manifest.record(&file.path, &file.bytes);
            // A file that stays as it is makes no build start again.
            if found.as_ref() != Some(&file.bytes) {
                transaction.write(&path, &file.bytes)?;
            }
        }
        for path in self.stale_libraries(dir) {
            transaction.remove(&path)?;
        }
        transaction.write(&manifest_path, format!("# {NOTICE}.\n{manifest}").as_bytes())?;
        transaction.commit()?;
        Ok(kept)
    }

    fn stale_libraries(&self, dir: &Path) -> Vec<PathBuf> {
        let source = dir.join("src");
        let inner = fs::read_dir(&source).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut stale = Vec::new();
        for folder in inner.chain([source, dir.to_owned()]) {
            for (name, kind) in &self.superseded {
                let path = folder.join(name);
                let is_written = self.paths().any(|written| dir.join(written) == path);
                if !is_written && matches!(read(&path), Ok(Some(bytes)) if kind.matches(&bytes)) {
                    stale.push(path);
                }
            }
        }
        stale
    }
}

/// The bytes of the plain file at `path`, if anything is there.
fn read(path: &Path) -> Result<Option<Vec<u8>>, Error> {
    match fs::metadata(path) {
        Ok(found) if found.is_file() => fs::read(path).map(Some).map_err(Error::writing(path)),
        Ok(_) => Err(Error::Foreign(path.to_owned())),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(cause) => Err(Error::writing(path)(cause)),
    }
}
