//! All that depends on the processor. No code outside this folder asks what the target is.
//!
//! [`Loops`] lists the inner loops, each with its portable code as the default. A processor family
//! is one folder, whose type overrides the loops that it has tuned, and one choice of [`Native`].

pub(crate) mod bugs;
pub(crate) mod hints;
pub(crate) mod loops;
pub(crate) mod operands;
pub(crate) mod portable;
#[cfg(riscv)]
mod riscv;
#[cfg(thumb)]
mod thumb;

use crate::arch::loops::Loops;
use crate::arch::operands::order::Order;

/// The loops of the processor being built for.
#[cfg(thumb)]
pub(crate) type Native = thumb::Thumb;
/// The loops of the processor being built for.
#[cfg(riscv)]
pub(crate) type Native = riscv::RiscV;
/// The loops of the processor being built for.
#[cfg(not(any(thumb, riscv)))]
pub(crate) type Native = loops::Portable;

impl Order {
    /// The order that the tuned kernel of the core being built for reads; `Rows` if it has none.
    pub const NATIVE: Self = match Native::TUNED_ORDER {
        Some(order) => order,
        None => Self::Rows,
    };
}
