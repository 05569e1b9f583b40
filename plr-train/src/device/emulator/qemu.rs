//! Runs QEMU, and stops it when the firmware stops answering.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use crate::device::error::Error;

const INSTALL: &str = "run `sudo apt install qemu-system-arm`, `sudo dnf install \
                       qemu-system-arm` or `brew install qemu`";

/// A QEMU that does not outlive its owner.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        // Both fail only if it has ended already.
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// Runs `qemu` in `dir` for as long as the file `answers` there keeps growing, and returns that.
pub(super) fn answers(mut qemu: Command, dir: &Path, patience: Duration) -> Result<Vec<u8>, Error> {
    let (answers, log) = (dir.join("answers"), dir.join("log"));
    qemu.current_dir(dir).stdin(Stdio::null()).stdout(Stdio::null());
    qemu.stderr(File::create(&log).map_err(Error::at(&log))?);
    let mut running = Running(qemu.spawn().map_err(Error::starting("qemu-system-arm", INSTALL))?);
    let (mut length, mut grown) = (0, Instant::now());
    let status = loop {
        if let Some(status) = running.0.try_wait().map_err(Error::at("qemu-system-arm"))? {
            break status;
        }
        let now = fs::metadata(&answers).map_or(0, |file| file.len());
        if now > length {
            (length, grown) = (now, Instant::now());
        } else if grown.elapsed() > patience {
            return Err(Error::Hung { seconds: patience.as_secs() });
        }
        thread::sleep(Duration::from_millis(5));
    };
    if status.success() {
        return fs::read(&answers).map_err(Error::at(&answers));
    }
    let log = fs::read(&log).map_err(Error::at(&log))?;
    let log = String::from_utf8_lossy(&log);
    let mut causes = log.lines().filter(|line| !line.is_empty() && !line.contains("warning:"));
    Err(Error::Crashed(causes.next().map_or_else(|| status.to_string(), str::to_owned)))
}
