//! Assembles the core's kernel and front-end loops. `build.rs` names the family.
#![allow(unsafe_code)]

/// One block, because the files share the macros of `common.s`.
macro_rules! assemble {
    ($directive:literal, $($file:literal),*) => {
        core::arch::global_asm!(
            $directive,
            include_str!("common.s"),
            $(include_str!($file),)*
            options(raw)
        );
    };
}

#[cfg(kernel = "m0")]
assemble!("", "kernel/tuned/m0.s");
#[cfg(kernel = "m3")]
assemble!("", "kernel/tuned/m3.s");
#[cfg(all(kernel = "dsp", not(mainline)))]
assemble!("", "kernel/tuned/dsp.s");
#[cfg(all(kernel = "dsp", mainline))]
assemble!(".cpu cortex-m33", "kernel/tuned/dsp.s");
#[cfg(kernel = "mve")]
assemble!(".cpu cortex-m55", "kernel/tuned/mve.s");

/// Keeps the compiler from unrolling the loop that calls it, which would cost flash for little.
#[inline(always)]
pub(crate) fn keep_rolled() {
    // SAFETY: it is empty.
    unsafe { core::arch::asm!("", options(nomem, nostack, preserves_flags)) };
}
