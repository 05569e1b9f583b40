//! Calls an archive as C would, on QEMU's `virt`, and writes the result's bytes to the UART.
#![no_std]
#![no_main]

unsafe extern "C" {
    fn digits_classify(pixels: *const u8, result: *mut i32) -> i32;
}

core::arch::global_asm!(
    ".section .vectors, \"ax\"",
    ".global reset",
    "reset: la sp, stack_top",
    "j {}",
    sym main
);

extern "C" fn main() {
    const UART: *mut u8 = 0x1000_0000 as _;
    const POWER_OFF: *mut u32 = 0x0010_0000 as _;
    let mut result = [0; 15];
    // SAFETY: the pixels and the result have the model's sizes, and the machine has these devices.
    unsafe {
        digits_classify(include_bytes!("pixels").as_ptr(), result.as_mut_ptr());
        // Novelty comes last, and the host shows it before the scores.
        result[4..].rotate_right(1);
        for byte in result[1..].iter().flat_map(|word| word.to_le_bytes()) {
            UART.write_volatile(byte);
        }
        POWER_OFF.write_volatile(0x5555);
    }
}

#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    loop {}
}
