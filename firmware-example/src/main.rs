//! Classifies handwritten digits on a Cortex-M, with the model that `PLR_MODEL` names.
//!
//! Under QEMU it draws the digits with its answers, and exits. On a board it logs the answers, and
//! then serves `plr-train verify --port` and `plr-train push`. In between, a micro:bit prints its
//! accelerometer for `plr-train record`, and listens to it with a model of three axes.
#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(all(target_os = "none", feature = "board"))]
mod app;
#[cfg(all(target_os = "none", feature = "board"))]
mod board;
#[cfg(target_os = "none")]
mod digits;
#[cfg(all(target_os = "none", feature = "accelerometer"))]
mod motion;
#[cfg(all(target_os = "none", not(feature = "board")))]
mod qemu;

/// This example takes a model of any size. A firmware that knows its model writes
/// `static MODEL: Model<64, 10> = include_model!("digits.plr")`, as `minimal/` does.
#[cfg(target_os = "none")]
static MODEL: &plr_infer::LoadedModel = plr_infer::include_model!(env!("MODEL")).as_loaded();

#[cfg(not(target_os = "none"))]
fn main() {
    eprintln!("this is firmware; run `cargo run --release` inside firmware-example");
    std::process::exit(2);
}
