//! Spells out the Thumb instructions that hold a relocation.
//!
//! Arm keeps an addend in the instruction's own bits, and assemblers differ in what a `.reloc` does
//! to those. All agree on the instruction itself.

use object::elf;

const CONDITIONS: [&str; 14] =
    ["eq", "ne", "cs", "cc", "mi", "pl", "vs", "vc", "hi", "ls", "ge", "lt", "gt", "le"];

/// The text for the four `bytes` at a relocation of this `kind`. `target` gives the symbol plus an
/// addend.
pub(super) fn relocated(
    kind: u32,
    bytes: [u8; 4],
    target: impl Fn(i32) -> String,
) -> Option<String> {
    let word = u32::from_le_bytes(bytes);
    let (first, second) = (word & 0xFFFF, word >> 16);
    let bits = |half: u32, low: u32, count: u32| half >> low & ((1 << count) - 1);
    // A branch counts from the end of its own four bytes.
    let branch =
        |offset: u32, width: u32| target(((offset << (32 - width)) as i32 >> (32 - width)) + 4);
    let (sign, j1, j2) = (bits(first, 10, 1), bits(second, 13, 1), bits(second, 11, 1));
    Some(match kind {
        elf::R_ARM_ABS32 => format!(".4byte {}", target(word as i32)),
        elf::R_ARM_THM_PC22 | elf::R_ARM_THM_JUMP24 => {
            let top = sign << 2 | (1 ^ j1 ^ sign) << 1 | (1 ^ j2 ^ sign);
            let offset = top << 22 | bits(first, 0, 10) << 12 | bits(second, 0, 11) << 1;
            let name = if kind == elf::R_ARM_THM_PC22 { "bl" } else { "b.w" };
            format!("{name} {}", branch(offset, 25))
        }
        elf::R_ARM_THM_JUMP19 => {
            let top = sign << 2 | j2 << 1 | j1;
            let offset = top << 18 | bits(first, 0, 6) << 12 | bits(second, 0, 11) << 1;
            format!("b{}.w {}", CONDITIONS.get(bits(first, 6, 4) as usize)?, branch(offset, 21))
        }
        elf::R_ARM_THM_MOVW_ABS_NC | elf::R_ARM_THM_MOVT_ABS => {
            let value = bits(first, 0, 4) << 12
                | sign << 11
                | bits(second, 12, 3) << 8
                | bits(second, 0, 8);
            let (name, half) =
                if kind == elf::R_ARM_THM_MOVT_ABS { ("movt", "upper") } else { ("movw", "lower") };
            let target = target((value as i16).into());
            format!("{name} r{}, #:{half}16:({target})", bits(second, 8, 4))
        }
        _ => return None,
    })
}
