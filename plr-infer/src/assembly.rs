//! Assembles the core's kernel and front-end loops. `build.rs` names the family.
#![allow(unsafe_code)]

use core::mem::MaybeUninit;

/// One block, because the files share the macros of `common.s`.
#[cfg(kernel)]
macro_rules! assemble {
    ($directives:literal, $($file:literal),*) => {
        core::arch::global_asm!(
            $directives,
            include_str!("common.s"),
            $(include_str!($file),)*
            include_str!("input/edges/compress.s"),
            include_str!("input/resizer/row.s"),
            options(raw)
        );
    };
}

#[cfg(kernel = "m0")]
assemble!(
    ".set .Lm0, 1; .set .Ldsp, 0",
    "kernel/tuned/m0.s",
    "input/divide.s",
    "input/edges/row.s"
);
#[cfg(kernel = "m3")]
assemble!(".set .Lm0, 0; .set .Ldsp, 0", "kernel/tuned/m3.s", "input/edges/row.s");
#[cfg(all(kernel = "dsp", not(mainline)))]
assemble!(".set .Lm0, 0; .set .Ldsp, 1", "kernel/tuned/dsp.s", "input/edges/row.s");
// The assembler accepts an extension only after the name of a processor that has it.
#[cfg(all(kernel = "dsp", mainline))]
assemble!(
    ".set .Lm0, 0; .set .Ldsp, 1; .cpu cortex-m33",
    "kernel/tuned/dsp.s",
    "input/edges/row.s"
);
#[cfg(kernel = "mve")]
assemble!(
    ".set .Lm0, 0; .set .Ldsp, 1; .cpu cortex-m55",
    "kernel/tuned/helium.s",
    "input/edges/helium.s"
);

/// On a Cortex-M, keeps the compiler from unrolling a loop of unknown length that calls it. That
/// costs much flash, and makes the speed depend on the opt-level.
#[inline(always)]
pub(crate) fn keep_rolled() {
    // SAFETY: it is empty.
    #[cfg(kernel)]
    unsafe {
        core::arch::asm!("", options(nomem, nostack, preserves_flags));
    }
}

/// On a Cortex-M, hides a value from the compiler, which would unroll a loop of known length in
/// full and turn a loop that stores a known zero into a call of a large `memset`.
#[inline(always)]
pub(crate) fn opaque(value: usize) -> usize {
    #[cfg(kernel)]
    let mut value = value;
    // SAFETY: it is empty.
    #[cfg(kernel)]
    unsafe {
        core::arch::asm!("@ {}", inout(reg) value, options(pure, nomem, nostack, preserves_flags));
    }
    value
}

/// The same slice, with its length hidden.
#[inline(always)]
pub(crate) fn opaque_slice<T>(slice: &mut [T]) -> &mut [T] {
    // SAFETY: the length is the slice's own.
    unsafe { core::slice::from_raw_parts_mut(slice.as_mut_ptr(), opaque(slice.len())) }
}

/// Words on the stack that may hold anything, so that no time goes into clearing them.
pub(crate) struct Scratch<const N: usize>(MaybeUninit<[u32; N]>);

impl<const N: usize> Scratch<N> {
    #[inline(always)]
    pub fn new() -> Self {
        Self(if cfg!(kernel) { MaybeUninit::uninit() } else { MaybeUninit::zeroed() })
    }

    #[inline(always)]
    pub fn words(&mut self) -> &mut [u32; N] {
        // SAFETY: the host zeroes the words. On a Cortex-M the assembly stands for one that writes
        // to each word what its RAM holds already, and any value is a valid word.
        unsafe {
            #[cfg(kernel)]
            core::arch::asm!("@ {}", in(reg) self.0.as_mut_ptr(), options(nostack, preserves_flags));
            self.0.assume_init_mut()
        }
    }
}
