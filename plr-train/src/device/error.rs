//! Why firmware could not be built, run or reached.

use std::io;
use std::path::{Path, PathBuf};

/// Why firmware could not be built, run or reached. Each message names the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The model file is not valid.
    #[error(transparent)]
    Model(#[from] plr_infer::LoadError),
    /// The firmware's source was not found.
    #[error(
        "cannot find the firmware's source in {}; give the folder firmware-example of a PLR \
         checkout with --firmware DIR", .0.display()
    )]
    NoFirmware(PathBuf),
    /// A program or a Rust target is not installed.
    #[error("{what} is not installed; {remedy}")]
    NotInstalled {
        /// What is missing.
        what: String,
        /// How to install it.
        remedy: String,
    },
    /// The model does not fit.
    #[error(
        "the model needs {needed} bytes of {memory}, but {device} has {available} free for it; \
         train a smaller one with --budget, or choose a larger device"
    )]
    TooLarge {
        /// The core or the board.
        device: &'static str,
        /// Flash or RAM.
        memory: &'static str,
        /// The bytes that the model needs.
        needed: usize,
        /// The bytes that there are.
        available: usize,
    },
    /// Cargo failed, with this output.
    #[error("the firmware did not build:\n{0}")]
    Build(String),
    /// The firmware faulted or stopped early, with this output.
    #[error("the firmware failed under QEMU: {0}")]
    Crashed(String),
    /// The firmware stopped answering.
    #[error("the firmware gave no answer for {seconds} s under QEMU, and was stopped")]
    Hung {
        /// How long it was given.
        seconds: u64,
    },
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file, or the program.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
}

impl Error {
    /// For `map_err`.
    pub(super) fn at(path: impl AsRef<Path>) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::File { path: path.as_ref().to_owned(), cause }
    }

    /// For `map_err`, when `program` did not start.
    pub(super) fn starting(program: &str, remedy: &str) -> impl FnOnce(io::Error) -> Self {
        move |cause| match cause.kind() {
            io::ErrorKind::NotFound => {
                Self::NotInstalled { what: program.to_owned(), remedy: remedy.to_owned() }
            }
            _ => Self::at(program)(cause),
        }
    }

    /// Refuses a model that needs more than is available.
    pub(super) fn unless_it_fits(
        device: &'static str,
        memory: &'static str,
        needed: usize,
        available: usize,
    ) -> Result<(), Self> {
        if needed <= available {
            return Ok(());
        }
        Err(Self::TooLarge { device, memory, needed, available })
    }
}
