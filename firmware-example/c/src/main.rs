//! The library, linked into one object file. It never runs.
#![cfg_attr(target_os = "none", no_std, no_main)]

use plr_c as _;

/// `export` refuses code that needs a name from outside, so no library that it writes can panic.
#[cfg(target_os = "none")]
#[panic_handler]
#[allow(unsafe_code, reason = "the linker needs a symbol to miss")]
fn panic(_: &core::panic::PanicInfo) -> ! {
    unsafe extern "C" {
        safe fn something_can_panic() -> !;
    }
    something_can_panic()
}

#[cfg(not(target_os = "none"))]
fn main() {}
