//! A board's own image under QEMU, with no semihosting and its UART on a pseudo-terminal.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

/// A running QEMU, which ends when this is dropped.
pub struct EmulatedBoard {
    qemu: Child,
    monitor: BufReader<ChildStdout>,
    /// The serial port.
    pub port: String,
}

impl EmulatedBoard {
    /// Starts `elf` on `machine`, whose UART with index `uart` becomes the port.
    pub fn start(machine: &str, uart: usize, elf: &Path) -> Self {
        let mut qemu = Command::new("qemu-system-arm");
        qemu.args(["-M", machine, "-display", "none", "-monitor", "stdio", "-kernel"]).arg(elf);
        qemu.args(["-serial", "null"].repeat(uart)).args(["-serial", "pty"]);
        let qemu = qemu.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
        let mut qemu = qemu.expect("qemu-system-arm is missing; run scripts/install-tools");
        let monitor = BufReader::new(qemu.stdout.take().expect("a pipe"));
        let mut board = Self { qemu, monitor, port: String::new() };
        let line = board.wait_for("char device redirected to ");
        board.port = line.split(' ').next().expect("a path").to_owned();
        board
    }

    /// Presses the reset button. Flash keeps its contents.
    pub fn reset(&mut self) {
        let monitor = self.qemu.stdin.as_mut().expect("a pipe");
        monitor.write_all(b"system_reset\ninfo status\n").expect("QEMU runs");
        self.wait_for("VM status: ");
    }

    /// What follows `words` in the next line of the monitor that has them.
    fn wait_for(&mut self, words: &str) -> String {
        let mut lines = (&mut self.monitor).lines().map_while(Result::ok);
        lines.find_map(|line| Some(line.split_once(words)?.1.to_owned())).expect("QEMU runs")
    }
}

impl Drop for EmulatedBoard {
    fn drop(&mut self) {
        self.qemu.kill().ok();
        self.qemu.wait().ok();
    }
}
