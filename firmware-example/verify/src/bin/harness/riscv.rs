//! What the harness needs of a RISC-V core: its stack pointer, its counter, and its faults.
#![allow(unsafe_code, reason = "this is the harness's board support")]

use core::arch::{asm, naked_asm};
use core::ptr;

pub fn heap_start() -> *mut u32 {
    riscv_rt::heap_start().cast()
}

/// Calls `function`, and nothing else. It returns the ticks that passed if it `counts`, and the
/// instructions among them that were the timer's own.
#[inline(always)]
pub fn timed<I, O>(
    function: extern "C" fn(&I, &mut O),
    input: &I,
    output: &mut O,
    counts: bool,
) -> (u64, u64) {
    // Each end reads the counter's high half before and after its low half.
    let mut start = [0; 3];
    let mut end = [0; 3];
    // SAFETY: `function` gets its own arguments, and keeps the registers s2 to s4.
    unsafe {
        asm!(
            "csrr s2, mcycleh", "csrr s3, mcycle", "csrr s4, mcycleh",
            "jalr a2",
            "csrr t0, mcycleh", "csrr t1, mcycle", "csrr t2, mcycleh",
            in("a0") input, in("a1") ptr::from_mut(output), in("a2") function,
            out("s2") start[0], out("s3") start[1], out("s4") start[2],
            out("t0") end[0], out("t1") end[1], out("t2") end[2],
            clobber_abi("C"),
        );
    }
    (if counts { joined(end) - joined(start) } else { 0 }, 0)
}

/// A low half that has just wrapped belongs to the later high half.
#[inline(always)]
fn joined([before, low, after]: [u32; 3]) -> u64 {
    u64::from(if low < 1 << 31 { after } else { before }) << 32 | u64::from(low)
}

#[inline(always)]
pub fn stack_pointer() -> usize {
    let address;
    // SAFETY: it only reads a register.
    unsafe { asm!("mv {}, sp", out(reg) address, options(nomem, preserves_flags)) };
    address
}

#[unsafe(naked)]
pub extern "C" fn one_instruction(_: &(), _: &mut ()) {
    naked_asm!("ret")
}

#[unsafe(export_name = "ExceptionHandler")]
extern "C" fn fault() -> ! {
    let address: usize;
    // SAFETY: it only reads a register.
    unsafe { asm!("csrr {}, mepc", out(reg) address, options(nomem)) };
    panic!("fault at {address:#010x}")
}
