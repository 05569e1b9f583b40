//! The measured calls, linked with no runtime around them. It never runs: its size, less the
//! model's, is the code that inference adds to a firmware.
#![cfg_attr(target_os = "none", no_std, no_main)]

use plr_verify as _;

/// Naming a format is what links its code. A firmware that names none may be given any.
#[cfg(any(entry = "frames", entry = "loaded"))]
#[used]
static FRAME: fn(plr_infer::PixelFormat) -> plr_infer::Frame = |any| {
    let named = const {
        match option_env!("PLR_VERIFY_FORMAT") {
            Some(number) if number.len() == 1 => {
                Some(plr_verify::FORMATS[(number.as_bytes()[0] - b'0') as usize])
            }
            _ => None,
        }
    };
    plr_infer::Frame::new(named.unwrap_or(any), 1, 1)
};

#[cfg(target_os = "none")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}

#[cfg(not(target_os = "none"))]
fn main() {}
