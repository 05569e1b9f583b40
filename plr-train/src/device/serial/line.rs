//! The host's end of a serial line: it repeats each request until its reply arrives.

use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind, Read, Write};
use std::time::{Duration, Instant};

use plr_infer::link::BAUD;
use plr_infer::link::wire::{self, Receiver, Reply, Request};

use crate::device::error::Error;

/// A request and its reply take up to 55 ms on the line.
const RESEND_AFTER: Duration = Duration::from_millis(300);

/// A serial port, or anything like it whose reads time out within a second.
pub(super) trait Transport: Read + Write {}

impl<T: Read + Write> Transport for T {}

pub(super) struct Line {
    pub name: String,
    transport: Box<dyn Transport>,
    receiver: Receiver,
    number: u32,
    /// The requests that had to be sent again.
    pub resent: usize,
}

/// Opens a serial port with the link's settings.
pub(super) fn open(port: &str) -> Result<impl Transport + use<>, Error> {
    open_at(port, BAUD)
}

/// Opens a serial port whose reads time out quickly.
pub(crate) fn open_at(port: &str, baud: u32) -> Result<impl Read + Write + use<>, Error> {
    let settings = serialport::new(port, baud).timeout(Duration::from_millis(50));
    // serialport lowers DTR on Windows, and Raspberry Pi's Debug Probe then passes nothing.
    settings.dtr_on_open(true).open().map_err(|error| {
        let remedy = match error.kind() {
            serialport::ErrorKind::Io(ErrorKind::PermissionDenied) => {
                "join the group that owns it, usually dialout"
            }
            serialport::ErrorKind::NoDevice if is_present(port) => {
                "close the other program that uses it"
            }
            _ => "plug the board in and give its serial port, such as /dev/ttyACM0 or COM3",
        };
        Error::NoPort { port: port.to_owned(), cause: error.description, remedy }
    })
}

/// Tells a busy port from a missing one, which give the same error. Windows has no file for a
/// port, but lists it.
fn is_present(port: &str) -> bool {
    let name = port.trim_start_matches(r"\\.\");
    let is_listed = |ports: Vec<serialport::SerialPortInfo>| {
        ports.iter().any(|listed| listed.port_name.eq_ignore_ascii_case(name))
    };
    std::path::Path::new(port).exists()
        || cfg!(windows) && serialport::available_ports().is_ok_and(is_listed)
}

impl Line {
    pub fn new(name: &str, transport: impl Transport + 'static) -> Self {
        // A random start keeps a board from taking this run's first request for a repeat.
        let number = RandomState::new().hash_one(name) as u32;
        let (transport, receiver) = (Box::new(transport), Receiver::default());
        Self { name: name.to_owned(), transport, receiver, number, resent: 0 }
    }

    /// The board's reply to `request`, which may take as long as `patience`.
    pub fn ask(&mut self, request: &Request<'_>, patience: Duration) -> Result<Reply<'_>, Error> {
        self.number = self.number.wrapping_add(1);
        let frame = wire::encode(self.number, request).expect("requests fit a frame");
        let (started, mut heard) = (Instant::now(), 0);
        loop {
            match self.send_and_wait(&frame, &mut heard) {
                Ok(true) => return self.receiver.message().ok_or_else(|| confused(&self.name)),
                Ok(false) if started.elapsed() < patience => self.resent += 1,
                Ok(false) if heard == 0 => return Err(Error::Silent { port: self.name.clone() }),
                Ok(false) => return Err(Error::Noise { port: self.name.clone(), bytes: heard }),
                Err(cause) => return Err(Error::Unplugged { port: self.name.clone(), cause }),
            }
        }
    }

    /// Whether the reply came in time. `heard` counts the bytes that came instead.
    fn send_and_wait(&mut self, frame: &[u8], heard: &mut usize) -> io::Result<bool> {
        let sent = Instant::now();
        unless_timed_out(self.transport.write_all(frame))?;
        let mut bytes = [0; 512];
        while sent.elapsed() < RESEND_AFTER {
            let count = match unless_timed_out(self.transport.read(&mut bytes))? {
                Some(0) => return Err(ErrorKind::UnexpectedEof.into()),
                count => count.unwrap_or(0),
            };
            // Whatever follows the reply can only be a repeat of it.
            if bytes[..count].iter().any(|&byte| self.receiver.push(byte) == Some(self.number)) {
                return Ok(true);
            }
            *heard += count;
        }
        Ok(false)
    }
}

/// The error for a whole reply that does not fit the request.
pub(super) fn confused(port: &str) -> Error {
    Error::OtherProtocol { port: port.to_owned() }
}

fn unless_timed_out<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    use ErrorKind::{Interrupted, TimedOut, WouldBlock};
    match result {
        Err(error) if matches!(error.kind(), TimedOut | WouldBlock | Interrupted) => Ok(None),
        result => result.map(Some),
    }
}
