//! The application under QEMU, which prints through semihosting.

use semihosting::{eprintln, print, println, process};

use crate::{MODEL, digits};

const SHADES: [&str; 4] = ["  ", "..", "++", "##"];
const COLUMNS: usize = 5;

#[cortex_m_rt::entry]
fn main() -> ! {
    let mut work = [0; MODEL.workspace_words()];
    for digits in digits::all().chunks(COLUMNS) {
        for row in 0..8 {
            for (_, pixels) in digits {
                let shades = pixels[8 * row..][..8].iter().map(|&p| SHADES[usize::from(p / 64)]);
                shades.chain([" "]).for_each(|shade| print!("{shade}"));
            }
            println!();
        }
        for (truth, pixels) in digits {
            match MODEL.classify_frame(&digits::FRAME, pixels, &mut work) {
                Ok(answer) => {
                    print!("  {truth} -> {:<2}{:3}%    ", answer.label(), answer.confidence())
                }
                Err(error) => {
                    eprintln!("cannot classify the digits: {error}");
                    process::exit(1);
                }
            }
        }
        println!("\n");
    }
    process::exit(0)
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    eprintln!("{info}");
    process::exit(1)
}
