//! Classifies one picture on a Cortex-M0 with 8 kB of flash and 4 kB of RAM, under QEMU.
#![cfg_attr(target_os = "none", no_std, no_main)]

use plr_infer::Model;

static MODEL: Model<64, 10> = plr_infer::include_model!("../../../plr-infer/examples/digits.plr");

/// Stands in for a camera, and draws an upright stroke.
fn picture() -> [u8; 64] {
    core::hint::black_box(core::array::from_fn(|at| if matches!(at % 8, 3 | 4) { 255 } else { 0 }))
}

#[cfg(target_os = "none")]
#[cortex_m_rt::entry]
fn main() -> ! {
    use semihosting::io::{Write, stdout};

    let label = MODEL.classify(&picture()).label();
    // `println!` would link the formatting code.
    let printed = stdout().and_then(|mut out| out.write(label.as_bytes()).and(out.write(b"\n")));
    semihosting::process::exit(printed.is_err().into())
}

#[cfg(target_os = "none")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    semihosting::process::exit(1)
}

#[cfg(not(target_os = "none"))]
fn main() {
    println!("{}", MODEL.classify(&picture()).label());
}
