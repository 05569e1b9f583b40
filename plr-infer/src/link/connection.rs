//! The board's end of the line: it serves each request once, however often that is sent.

use crate::arch::bugs::OrBug;
use crate::link::wire::frame::{Encoded, Receiver, encode};
use crate::link::wire::messages::{Refusal, Reply, Request};

/// A board's UART, at [`BAUD`](super::BAUD), and its clock.
pub trait Port {
    /// Waits for a byte. `None` makes [`Server::serve`](super::Server::serve) return. After an
    /// error on the line, return any byte: the frame then fails its CRC and is sent again.
    fn read(&mut self) -> Option<u8>;

    /// Sends all of `bytes`.
    fn write(&mut self, bytes: &[u8]);

    /// A hardware timer's count of microseconds, which may wrap.
    fn micros(&mut self) -> u32;
}

/// Why an exchange ended early.
pub(super) enum Stop {
    /// The port gave no byte.
    Closed,
    /// The host started something else, which has not been served yet.
    Abandoned,
    Refused(Refusal),
}

impl From<Refusal> for Stop {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

pub(super) struct Connection<P> {
    pub port: P,
    receiver: Receiver,
    /// The number of the latest request.
    number: Option<u32>,
    /// The reply to that request, or `None` while it waits to be served.
    reply: Option<Encoded>,
}

impl<P: Port> Connection<P> {
    pub fn new(port: P) -> Self {
        Self { port, receiver: Receiver::default(), number: None, reply: Some(Encoded::new()) }
    }

    /// The request that waits to be served. It stays the same until [`reply`](Self::reply).
    pub fn request(&mut self) -> Result<Request<'_>, Stop> {
        while let Some(reply) = &self.reply {
            match self.receiver.push(self.port.read().ok_or(Stop::Closed)?) {
                None => {}
                number if number == self.number => self.port.write(reply),
                number => {
                    self.number = number;
                    self.reply = None;
                }
            }
        }
        self.receiver.message().ok_or(Refusal::Unexpected.into())
    }

    pub fn reply(&mut self, reply: &Reply<'_>) {
        let frame = encode(self.number.unwrap_or(0), reply).or_bug();
        self.port.write(self.reply.insert(frame));
    }

    /// Asks for the next bytes of a sample or a model, of which `missing` are still to come.
    pub fn next_data(&mut self, missing: usize) -> Result<&[u8], Stop> {
        self.reply(&Reply::Ready);
        match self.request()? {
            Request::Data(bytes) if bytes.len() <= missing => Ok(bytes),
            _ => Err(Stop::Abandoned),
        }
    }
}
