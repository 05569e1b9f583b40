//! What the harness needs of a Cortex-M: its stack pointer, SysTick, and its faults.
#![allow(unsafe_code, reason = "this is the harness's board support")]

use core::arch::{asm, naked_asm};
use core::ptr;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

pub use cortex_m_rt::heap_start;
use cortex_m_rt::{ExceptionFrame, exception};

const SYSTICK_CONTROL: *mut u32 = 0xE000_E010_usize as _;
const SYSTICK_RELOAD: *mut u32 = 0xE000_E014_usize as _;
const SYSTICK_VALUE: *mut u32 = 0xE000_E018_usize as _;
/// Counts the core's clock, with an interrupt at each wrap.
const RUNNING: u32 = 0b111;
const STOPPED: u32 = 0b110;
const PERIOD: u32 = 1 << 24;

static WRAPS: AtomicU32 = AtomicU32::new(0);
const WRAP_INSTRUCTIONS: u32 = 5;

/// Calls `function`, and nothing else. It returns the ticks that passed if it `counts`, and the
/// instructions among them that were the timer's own.
#[inline(always)]
pub fn timed<I, O>(
    function: extern "C" fn(&I, &mut O),
    input: &I,
    output: &mut O,
    counts: bool,
) -> (u64, u64) {
    WRAPS.store(0, Relaxed);
    // SAFETY: `function` gets its own arguments, and SysTick is at these addresses on every core.
    let value = unsafe {
        SYSTICK_RELOAD.write_volatile(PERIOD - 1);
        SYSTICK_VALUE.write_volatile(0);
        asm!(
            "str r3, [r4]",
            "blx r2",
            "movs r3, #{stopped}", "str r3, [r4]",
            stopped = const STOPPED,
            in("r0") input, in("r1") ptr::from_mut(output), in("r2") function,
            in("r3") if counts { RUNNING } else { STOPPED }, in("r4") SYSTICK_CONTROL,
            clobber_abi("C"),
        );
        SYSTICK_VALUE.read_volatile()
    };
    let wraps = WRAPS.load(Relaxed);
    let ticks = u64::from(wraps) * u64::from(PERIOD) + u64::from((PERIOD - value) % PERIOD);
    // A long multiplication would be a call on the M0, and would mark the painted stack.
    (ticks, (wraps * WRAP_INSTRUCTIONS).into())
}

#[inline(always)]
pub fn stack_pointer() -> usize {
    let address;
    // SAFETY: it only reads a register.
    unsafe { asm!("mov {}, sp", out(reg) address, options(nomem, preserves_flags)) };
    address
}

#[unsafe(naked)]
pub extern "C" fn one_instruction(_: &(), _: &mut ()) {
    naked_asm!("bx lr")
}

/// Naked, so that it takes exactly [`WRAP_INSTRUCTIONS`].
#[unsafe(naked)]
#[unsafe(export_name = "SysTick")]
extern "C" fn count_wrap() {
    naked_asm!(
        "ldr r0, ={wraps}", "ldr r1, [r0]", "adds r1, #1", "str r1, [r0]", "bx lr", ".ltorg",
        wraps = sym WRAPS,
    )
}

#[exception]
unsafe fn HardFault(frame: &ExceptionFrame) -> ! {
    panic!("hard fault at {:#010x}", frame.pc())
}
