//! Board support. Each board's file gives its `NAME`, the `MEMORY_WORDS` of RAM that a workspace
//! and a sample share, and `take`, which returns its serial port and its spare flash, and on a
//! micro:bit also the accelerometer's bus.
#![allow(unsafe_code, reason = "flash is written through raw addresses")]

#[cfg_attr(feature = "microbit-v1", path = "microbit_v1.rs")]
#[cfg_attr(feature = "microbit-v2", path = "microbit_v2.rs")]
#[cfg_attr(feature = "nucleo-f411re", path = "nucleo_f411re.rs")]
#[cfg_attr(feature = "pico", path = "pico.rs")]
mod chosen;
#[cfg(feature = "microbit-v2")]
mod debug_port;
#[cfg(any(feature = "microbit-v1", feature = "microbit-v2"))]
mod nrf;
#[cfg(not(feature = "pico"))]
mod spare_flash;

pub use chosen::{MEMORY_WORDS, NAME, take};
