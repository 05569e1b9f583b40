//! Runs QEMU, and stops it when the firmware stops answering.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use crate::device::error::Error;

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
    let program = qemu.get_program().to_string_lossy().into_owned();
    let mut running = Running(qemu.spawn().map_err(Error::starting(&program, &remedy(&program)))?);
    let (mut length, mut grown) = (0, Instant::now());
    let status = loop {
        if let Some(status) = running.0.try_wait().map_err(Error::at(&program))? {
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

/// The command that installs the QEMU `program` on this system.
fn remedy(program: &str) -> String {
    let is_arm = program == "qemu-system-arm";
    let has = |manager: &str| Path::new("/usr/bin").join(manager).exists();
    let package = if is_arm { program } else { "qemu-system-riscv" };
    match env::consts::OS {
        "macos" => "run `brew install qemu`".to_owned(),
        "windows" => "run `winget install SoftwareFreedomConservancy.QEMU`, and add its folder to \
                      the PATH"
            .to_owned(),
        _ if has("dnf") => format!("run `sudo dnf install {package}`"),
        _ if has("pacman") => format!("run `sudo pacman -S {package}`"),
        _ if is_arm => format!("run `sudo apt install {package}`"),
        _ => "run `sudo apt install qemu-system-misc`".to_owned(),
    }
}
