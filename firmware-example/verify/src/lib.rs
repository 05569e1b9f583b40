//! The calls into plr-infer that `plr-train verify` measures, each in a function of its own that
//! is neither inlined nor mangled. The `harness` binary runs them, and `footprint` weighs them.
//!
//! A build holds one kind of call only, so that it is compiled as a user's firmware would be.
#![no_std]
#![cfg(target_os = "none")]
#![allow(unsafe_code, reason = "`no_mangle` lets the linker and a trace find the functions")]

#[cfg(any(entry = "frames", entry = "loaded"))]
mod in_workspace;
#[cfg(any(entry = "bytes", entry = "values"))]
mod on_stack;
#[cfg(any(entry = "stream", entry = "loaded"))]
mod streaming;

#[cfg(any(entry = "frames", entry = "loaded"))]
pub use in_workspace::*;
#[cfg(any(entry = "bytes", entry = "values"))]
pub use on_stack::*;
#[cfg(any(entry = "stream", entry = "loaded"))]
pub use streaming::*;

#[cfg(not(entry = "loaded"))]
include!(concat!(env!("OUT_DIR"), "/sizes.rs"));

/// The user's model.
#[cfg(not(entry = "loaded"))]
pub static MODEL: plr_infer::Model<INPUTS, CLASSES> = plr_infer::include_model!(env!("MODEL"));

/// The pixel formats, by the numbers that the host gives them.
pub const FORMATS: [plr_infer::PixelFormat; 7] = {
    use plr_infer::PixelFormat::{Bgr888, Grey, Rgb565, Rgb565BigEndian, Rgb888, Uyvy, Yuv422};
    [Grey, Rgb565, Rgb565BigEndian, Rgb888, Yuv422, Uyvy, Bgr888]
};
