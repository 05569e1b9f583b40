//! Flashes through the `probe-rs` command.

use std::io;
use std::process::{Command, Stdio};

use super::image::Image;
use crate::device::boards::Board;
use crate::device::error::Error;

const INSTALL: &str = "run `cargo install --locked probe-rs-tools`, or see \
                       https://probe.rs/docs/getting-started/installation";

/// The `probe-rs` command, with a debug probe connected.
///
/// Its own variables apply: `PROBE_RS_PROBE=VID:PID:SERIAL` chooses one of several probes.
#[derive(Debug)]
pub struct ProbeRs(Board);

impl ProbeRs {
    /// Checks that probe-rs is installed and sees a probe through which to reach `board`.
    pub fn find(board: Board) -> Result<Self, Error> {
        let listing = Command::new("probe-rs").arg("list").stdin(Stdio::null()).output();
        let listing = listing.map_err(Error::starting("probe-rs", INSTALL))?;
        let listing = String::from_utf8_lossy(&listing.stdout);
        let mut probes = listing.lines().filter(|line| line.starts_with('[')).peekable();
        if probes.peek().is_some() && probes.all(|line| line.ends_with("(inaccessible)")) {
            return Err(Error::InaccessibleProbe);
        }
        if !listing.contains("No debug probes") {
            return Ok(Self(board));
        }
        Err(Error::NoProbe(match board {
            Board::Pico => "a Pico has none of its own, so wire one to its SWD pins, or use --uf2",
            _ => {
                "connect the board with a USB cable that carries data; on Linux, see \
                  https://probe.rs/docs/getting-started/probe-setup for the udev rules"
            }
        }))
    }

    /// Writes `image`, reads it back and starts it. The progress of probe-rs goes to stderr.
    pub fn flash(&self, image: &Image) -> Result<(), Error> {
        // A later nRF52833 is locked until its firmware opts out, and only erasing it opens it.
        // `reset` must not have this flag, or it could erase what was just written.
        let unlock = (self.0 == Board::MicrobitV2).then_some("--allow-erase-all");
        self.run("download", |command| command.args(unlock).arg("--verify").arg(image.elf()))?;
        self.run("reset", |command| command)
    }

    fn run(
        &self,
        step: &'static str,
        more: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Result<(), Error> {
        let mut command = Command::new("probe-rs");
        more(command.args([step, "--chip", self.0.chip()])).stdout(io::stderr());
        let status = command.status().map_err(Error::starting("probe-rs", INSTALL))?;
        if status.success() { Ok(()) } else { Err(Error::ProbeFailed { step, board: self.0 }) }
    }
}
