//! The host sends a request, and the board sends one reply with the same number. A request that
//! gets no reply is sent again, and a board that has already served it repeats its reply.

pub(super) mod frame;
pub(super) mod messages;

pub use frame::{Encoded, Receiver, encode};
pub use messages::{
    BAUD, CHUNK, FORMATS, Layout, Refusal, Reply, Request, SampleKind, Status, Summary, VERDICTS,
    VERSION, code,
};
