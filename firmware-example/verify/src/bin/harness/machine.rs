//! The emulated core: its memory, and the meter for instructions and stack.
#![allow(unsafe_code, reason = "this is the harness's board support")]

use core::slice;

use crate::job::Settings;
use crate::processor::{heap_start, one_instruction, stack_pointer, timed};

/// The time that QEMU gives an instruction with `-icount shift=8`.
const INSTRUCTION_NANOS: u64 = 256;
const PAINT: u32 = 0xC0DE_57AC;

/// The harness's buffers, which lie between its statics and the stack.
#[allow(dead_code, reason = "each kind of build reads only some of the fields")]
pub struct Machine {
    pub meter: Meter,
    pub input: &'static mut [u8],
    pub work: &'static mut [u32],
    /// The file that QEMU put into flash, if the model is loaded at run time.
    pub model: &'static [u8],
}

impl Machine {
    /// Call it once.
    pub fn take(settings: &Settings) -> Self {
        let work = heap_start();
        let input = work.wrapping_add(settings.workspace_words).cast::<u8>();
        let input = input.wrapping_add(settings.input_offset);
        let end = (input.addr() + settings.input_bytes).next_multiple_of(4);
        assert!(end + 1024 < stack_pointer(), "out of RAM");
        let floor = end.max(stack_pointer().saturating_sub(settings.painted_bytes));
        let mut meter = Meter { tick_mhz: settings.tick_mhz, floor, overhead: 0 };
        let mut cost = Cost::holding(0);
        meter.call(one_instruction, &(), &mut (), &mut cost);
        meter.overhead = cost.instructions.saturating_sub(1);
        // SAFETY: the buffers are apart, and lie in RAM that nothing else uses, as the assertion
        // shows. QEMU has initialized it, and has put the model at the address given.
        unsafe {
            Self {
                meter,
                input: slice::from_raw_parts_mut(input, settings.input_bytes),
                work: slice::from_raw_parts_mut(work, settings.workspace_words),
                model: slice::from_raw_parts(settings.model_address as _, settings.model_bytes),
            }
        }
    }
}

/// What one sample took.
pub struct Cost {
    pub instructions: u64,
    /// The most that one push of a stream took.
    pub longest_call: u64,
    pub stack_bytes: usize,
    /// What the caller keeps for plr-infer: the workspace, the state and the result.
    pub held_bytes: usize,
}

impl Cost {
    pub fn holding(held_bytes: usize) -> Self {
        Self { instructions: 0, longest_call: 0, stack_bytes: 0, held_bytes }
    }
}

pub struct Meter {
    /// 0 turns counting off.
    tick_mhz: u32,
    /// The lowest address that is painted.
    floor: usize,
    overhead: u64,
}

impl Meter {
    /// Calls `function`, and adds its instructions and its stack to `cost`.
    #[inline(never)]
    pub fn call<I, O>(
        &self,
        function: extern "C" fn(&I, &mut O),
        input: &I,
        output: &mut O,
        cost: &mut Cost,
    ) {
        let top = stack_pointer();
        let mut lowest = self.floor as *mut u32;
        // SAFETY: the stack below `top` is free, and nothing here calls a function but `function`.
        let (ticks, timers_own) = unsafe {
            while lowest.addr() < top {
                lowest.write_volatile(PAINT);
                lowest = lowest.add(1);
            }
            let time = timed(function, input, output, self.tick_mhz > 0);
            lowest = self.floor as *mut u32;
            while lowest.addr() < top && lowest.read_volatile() == PAINT {
                lowest = lowest.add(1);
            }
            time
        };
        assert!(lowest.addr() > self.floor, "out of RAM");
        cost.stack_bytes = cost.stack_bytes.max(top - lowest.addr());

        // An instruction lasts over four ticks, so rounding gives the exact count.
        let per_thousand = INSTRUCTION_NANOS * u64::from(self.tick_mhz.max(1));
        let counted = (ticks * 1000 + per_thousand / 2) / per_thousand;
        cost.instructions += counted - timers_own - self.overhead;
    }
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    semihosting::eprintln!("{}", info.message());
    semihosting::process::exit(1)
}
