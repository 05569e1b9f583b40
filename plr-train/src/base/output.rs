//! Writes files so that a failed or interrupted run leaves the old one untouched.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::base::error::Error;

/// What a command writes. It replaces only a file of its own kind, so that a name that was
/// forgotten or mistyped cannot cost a recording.
#[derive(Clone, Copy, Debug)]
pub(crate) enum FileKind {
    Model,
    Report,
    Mistakes,
    Uf2,
}

/// The first line of a list of mistakes.
pub(crate) const MISTAKES_HEADER: &str = "sample,label,predicted,confidence,verdict";
/// How a report's title ends.
pub(crate) const REPORT_TITLE: &str = " · PLR report";

impl FileKind {
    /// Writes such a file, atomically.
    pub fn write(self, path: &Path, bytes: &[u8]) -> Result<(), Error> {
        self.check_existing(path).map_err(|cause| failure(path, cause))?;
        write_atomically(path, bytes)
    }

    /// Fails as [`write`](Self::write) would, but before the work that makes the bytes.
    pub fn check(self, path: &Path) -> Result<(), Error> {
        self.check_existing(path).map_err(|cause| failure(path, cause))?;
        check_writable(path)
    }

    /// Fails if `path` is a file of another kind.
    pub fn check_existing(self, path: &Path) -> io::Result<()> {
        if !path.is_file() {
            return Ok(());
        }
        let mut head = Vec::new();
        fs::File::open(path)?.take(4096).read_to_end(&mut head)?;
        let text = String::from_utf8_lossy(&head);
        let (is_own, name) = match self {
            Self::Model => (head.starts_with(b"PLRM"), "a PLR model"),
            Self::Report => (text.contains(&format!("{REPORT_TITLE}</title>")), "a PLR report"),
            Self::Mistakes => (text.lines().next() == Some(MISTAKES_HEADER), "a list of mistakes"),
            Self::Uf2 => (head.starts_with(b"UF2\n"), "a UF2 image"),
        };
        // An empty file is what `mktemp` leaves.
        if is_own || head.is_empty() {
            return Ok(());
        }
        let refusal = format!(
            "that would replace a file that is not {name}; choose another name, or delete it first"
        );
        Err(io::Error::new(io::ErrorKind::AlreadyExists, refusal))
    }
}

/// Replaces `path` with `bytes` in one step.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || match Target::of(path)? {
        Some(target) => target.replace(bytes),
        None => fs::write(path, bytes),
    };
    write().map_err(|cause| failure(path, cause))
}

/// Fails as [`write_atomically`] would, but before the work that makes the bytes.
pub fn check_writable(path: &Path) -> Result<(), Error> {
    let check = || match Target::of(path)? {
        Some(target) => tempfile::tempfile_in(target.folder()).map(drop),
        None => Ok(()),
    };
    check().map_err(|cause| failure(path, cause))
}

fn failure(path: &Path, cause: io::Error) -> Error {
    Error::File { action: "write", path: path.into(), cause }
}

/// The file that a path leads to, which need not exist yet.
struct Target {
    path: PathBuf,
    permissions: Option<fs::Permissions>,
}

impl Target {
    /// A device or a pipe gives `None`, as it must be written to and not replaced.
    fn of(path: &Path) -> io::Result<Option<Self>> {
        let names_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        match fs::metadata(path) {
            Ok(metadata) if metadata.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            Ok(metadata) if !metadata.is_file() => Ok(None),
            Ok(metadata) => Ok(Some(Self {
                path: fs::canonicalize(path)?,
                permissions: Some(metadata.permissions()),
            })),
            Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
            Err(_) if names_folder || path.file_name().is_none() => {
                Err(io::ErrorKind::InvalidFilename.into())
            }
            Err(_) => Ok(Some(Self { path: std::path::absolute(path)?, permissions: None })),
        }
    }

    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new("."))
    }

    fn replace(&self, bytes: &[u8]) -> io::Result<()> {
        let mut drafts = tempfile::Builder::new();
        drafts.prefix(".plr-");
        // A draft that has no name until it is whole vanishes with a process that is killed.
        #[cfg(target_os = "linux")]
        {
            use rustix::fs::{AtFlags, CWD, Mode, OFlags, linkat, open};
            use std::os::fd::AsRawFd;

            let flags = OFlags::TMPFILE | OFlags::WRONLY | OFlags::CLOEXEC;
            if let Ok(nameless) = open(self.folder(), flags, Mode::from(0o666)) {
                let file = self.fill(nameless.into(), bytes)?;
                let handle = format!("/proc/self/fd/{}", file.as_raw_fd());
                let name =
                    |draft: &Path| Ok(linkat(CWD, &handle, CWD, draft, AtFlags::SYMLINK_FOLLOW)?);
                if let Ok(draft) = drafts.make_in(self.folder(), name) {
                    return draft.persist(&self.path).map_err(|error| error.error);
                }
            }
        }
        // Opening the draft here gives it the usual mode, where tempfile's own would be private.
        let draft = drafts.make_in(self.folder(), |draft| fs::File::create_new(draft))?;
        let (file, name) = draft.into_parts();
        drop(self.fill(file, bytes)?);
        name.persist(&self.path).map_err(|error| error.error)
    }

    fn fill(&self, mut file: fs::File, bytes: &[u8]) -> io::Result<fs::File> {
        if let Some(permissions) = &self.permissions {
            file.set_permissions(permissions.clone())?;
        }
        file.write_all(bytes)?;
        file.sync_all()?;
        Ok(file)
    }
}
