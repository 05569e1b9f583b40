//! plr-infer's interface for C, around one model. The header in `plr-train/src/export/templates`
//! documents each call.
//!
//! `plr-train export` replaces the `plr_c` of each function's name with the library's own name, and
//! reads the sizes for the header from the statics whose names start with `PLR_`.
//!
//! # Safety
//!
//! Every pointer from C is null, misaligned, or valid for the length that the header asks for. What
//! a call writes overlaps nothing else that it is given, and nothing else uses it during the call.
#![no_std]
#![cfg(target_os = "none")]
#![allow(unsafe_code, reason = "C passes pointers")]

mod answer;
#[cfg(streams)]
mod events;
#[cfg(input = "picture")]
mod frames;
#[cfg(feature = "learn")]
mod learning;
mod model;
#[cfg(input = "picture")]
mod pictures;
mod pointers;
#[cfg(input = "row")]
mod rows;
mod status;
mod storage;
#[cfg(streams)]
mod streams;
