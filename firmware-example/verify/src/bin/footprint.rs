//! The measured calls, linked with no runtime around them. It never runs: its size, less the
//! model's, is the code that inference adds to a firmware.
#![cfg_attr(target_os = "none", no_std, no_main)]

use plr_verify as _;

#[cfg(target_os = "none")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}

#[cfg(not(target_os = "none"))]
fn main() {}
