//! Why firmware could not be built, run or reached.

use std::io;
use std::path::{Path, PathBuf};

use plr_infer::InputError;
use plr_infer::link::Refusal;

use super::boards::Board;
use crate::base::data_error::DataError;

/// Why firmware could not be built, run or reached. Each message names the remedy.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The model file is not valid.
    #[error(transparent)]
    Model(#[from] plr_infer::LoadError),
    /// A picture could not be read again at its full size.
    #[error(transparent)]
    Data(#[from] DataError),
    /// The model does not take a sample.
    #[error("{origin}: {cause}")]
    Sample {
        /// Where the sample came from.
        origin: String,
        /// What plr-infer said.
        cause: InputError,
    },
    /// A pixel format was chosen for sensor rows.
    #[error(
        "the model takes sensor rows or readings, which have no pixel format; leave --pixel-format out"
    )]
    NoPixels,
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
        device: String,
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
    /// probe-rs sees no debug probe. The text is the remedy.
    #[error("probe-rs found no debug probe; {0}")]
    NoProbe(&'static str),
    /// probe-rs failed, and has printed why.
    #[error("`probe-rs {step}` failed, as it says above; check that the board is a {board}")]
    ProbeFailed {
        /// The subcommand.
        step: &'static str,
        /// The board that was asked for.
        board: Board,
    },
    /// The serial port did not open.
    #[error("cannot open {port}: {cause}; {remedy}")]
    NoPort {
        /// The port.
        port: String,
        /// What the system said.
        cause: String,
        /// What to do.
        remedy: &'static str,
    },
    /// The serial port failed while in use.
    #[error("lost {port}: {cause}; plug the board in again")]
    Unplugged {
        /// The port.
        port: String,
        /// What the system said.
        cause: io::Error,
    },
    /// A recording could not be made, for this reason.
    #[error("{0}")]
    Recording(String),
    /// Nothing came from the board.
    #[error(
        "nothing answers on {port}; check that this is the board's port, and that the board \
         runs the firmware from `plr-train flash`"
    )]
    Silent {
        /// The port.
        port: String,
    },
    /// Bytes came from the board, but no whole reply.
    #[error(
        "{port} sent {bytes} bytes of noise and no reply; check the wiring, and that the board \
         runs the firmware from `plr-train flash`"
    )]
    Noise {
        /// The port.
        port: String,
        /// The bytes that came.
        bytes: usize,
    },
    /// A whole reply made no sense.
    #[error("the board on {port} speaks another version of the link; run `plr-train flash` again")]
    OtherProtocol {
        /// The port.
        port: String,
    },
    /// The board holds another model.
    #[error(
        "the board on {port} holds a different model ({found:08x}, not {expected:08x}); send \
         this one with `plr-train push` or `plr-train flash`"
    )]
    OtherModel {
        /// The port.
        port: String,
        /// The id of the board's model.
        found: u32,
        /// The id of the model given.
        expected: u32,
    },
    /// The board's firmware cannot read this kind of model.
    #[error(
        "the firmware on {port} cannot read this model, which needs {needed}; give the board a \
         new one with `plr-train flash`"
    )]
    OldFirmware {
        /// The port.
        port: String,
        /// The format version or the front end that it lacks.
        needed: String,
    },
    /// The board refused a request.
    #[error("the board on {port} refused: {refusal}")]
    Refused {
        /// The port.
        port: String,
        /// Its reason.
        refusal: Refusal,
    },
    /// The board restarted during a push.
    #[error("the board on {port} restarted during the push, and keeps its old model; push again")]
    Restarted {
        /// The port.
        port: String,
    },
    /// The board has no spare flash.
    #[error("this {board} has no spare flash for a pushed model; use `plr-train flash`")]
    NoSlots {
        /// The board's name.
        board: String,
    },
    /// A file could not be read or written.
    #[error("{}: {cause}", path.display())]
    File {
        /// The file, or the program.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// The cache of firmware builds cannot be written.
    #[error("cannot build in {}: {cause}; set PLR_CACHE_DIR to another folder", path.display())]
    Cache {
        /// The cache, or a file in it.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// probe-rs lists debug probes, but may open none of them.
    #[error(
        "probe-rs sees a debug probe but has no permission to use it; install the udev rules from \
         https://probe.rs/docs/getting-started/probe-setup, and plug the board in again"
    )]
    InaccessibleProbe,
}

impl Error {
    /// For `map_err`.
    pub(crate) fn at(path: impl AsRef<Path>) -> impl FnOnce(io::Error) -> Self {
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
        device: &str,
        memory: &'static str,
        needed: usize,
        available: usize,
    ) -> Result<(), Self> {
        if needed <= available {
            return Ok(());
        }
        Err(Self::TooLarge { device: device.to_owned(), memory, needed, available })
    }
}
