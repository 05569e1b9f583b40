//! Why a model could not be exported.

use std::io;
use std::path::{Path, PathBuf};

use crate::base::cores::Core;
use crate::device::error::Error as DeviceError;

/// Why a model could not be exported. Each message names the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The name cannot start the library's identifiers and files.
    #[error("{name:?} cannot name a library, as {reason}; choose another with --name")]
    #[non_exhaustive]
    Name {
        /// The name that was given.
        name: String,
        /// What is wrong with it.
        reason: String,
    },
    /// Hard floats were asked of a core without them.
    #[error("the core {0} has no hard floats; leave --float-abi out")]
    NoHardFloats(Core),
    /// Floats were chosen for a library that serves every choice.
    #[error("without --cpu, the library suits every float ABI; leave --float-abi out")]
    FloatsWithoutCore,
    /// A Rust project was asked for no core.
    #[error("a Rust project is for one core; name it with --cpu")]
    NoCore,
    /// The library could not be built.
    #[error(transparent)]
    Build(#[from] DeviceError),
    /// What the compiler made cannot become a library.
    #[error(
        "the compiled library is unusable: {0}; build it with Rust {rust}, as in \
         `RUSTUP_TOOLCHAIN={rust} plr-train export`", rust = env!("CARGO_PKG_RUST_VERSION")
    )]
    Unusable(String),
    /// Something that no export wrote is in a file's place.
    #[error(
        "cannot replace {}: it may be your own work; remove it, or export to a folder of its own",
        .0.display()
    )]
    Foreign(PathBuf),
    /// A file that must change with the library has been edited.
    #[error(
        "cannot replace {}: it has been edited, and the new library needs a new one; move it out \
         of the folder, and export again",
        .0.display()
    )]
    Edited(PathBuf),
    /// A file could not be written.
    #[error(
        "cannot write {}: {cause}; {}. Nothing was changed", path.display(), remedy(cause)
    )]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

impl Error {
    pub(super) fn writing(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Write { path: path.to_owned(), cause }
    }
}

fn remedy(cause: &io::Error) -> &'static str {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    match cause.kind() {
        StorageFull | QuotaExceeded | FileTooLarge => "make room on the disk",
        _ => "check the path and its permissions",
    }
}
