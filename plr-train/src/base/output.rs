//! Writes files so that a failed or interrupted run leaves the old one untouched.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::base::error::Error;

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
