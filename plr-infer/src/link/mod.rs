//! The serial link through which `plr-train verify --port` checks a board and `plr-train push`
//! replaces its model. It needs the feature `link`.
//!
//! A firmware implements [`Port`] for its UART and [`MappedFlash`] for its spare flash, and calls
//! [`Server::serve`]:
//!
//! ```
//! use plr_infer::link::{NoFlash, Port, Server, Slots};
//!
//! static MODEL: plr_infer::Model<64, 10> = plr_infer::include_model!("../../examples/digits.plr");
//!
//! struct Unplugged;
//!
//! impl Port for Unplugged {
//!     fn read(&mut self) -> Option<u8> { None }
//!     fn write(&mut self, _: &[u8]) {}
//!     fn micros(&mut self) -> u32 { 0 }
//! }
//!
//! let (slots, mut memory) = (Slots::new(NoFlash, 0), [0; 1024]);
//! let mut server = Server::new("my board", Unplugged, slots, MODEL.as_loaded(), &mut memory);
//! server.serve(|event| println!("{event:?}"));
//! ```

mod connection;
mod server;
mod slots;

/// The messages and their frames, which both sides share. `docs/boards.md` describes them.
#[doc(hidden)]
pub mod wire;

pub use connection::Port;
pub use server::{Event, Server};
pub use slots::{MappedFlash, NoFlash, Slots, Update};
pub use wire::messages::{BAUD, Refusal};
