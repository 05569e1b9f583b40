//! Writes one section as assembly. Each keeps a section of its own, for `--gc-sections`.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use object::read::elf::{FileHeader, Sym};
use object::{LittleEndian as LE, elf};

use super::arm;
use crate::export::linked::{Linked, Relocation};
use crate::export::split::Split;

/// What the symbols of one build are called.
pub(super) struct Names<'a> {
    linked: &'a Linked<'a>,
    entries: &'a BTreeMap<usize, String>,
    prefix: &'a str,
    /// The symbols that firmware calls, or that a relocation names.
    used: BTreeSet<usize>,
    /// The label of each section that is written once for several builds.
    shared: BTreeMap<usize, String>,
}

impl<'a> Names<'a> {
    pub fn new(linked: &'a Linked<'a>, split: &'a Split, prefix: &'a str) -> Self {
        let places =
            split.members.iter().flatten().flat_map(|&at| &linked.sections[at].relocations);
        let used = places.map(|place| place.symbol).chain(split.entries.keys().copied()).collect();
        Self { linked, entries: &split.entries, prefix, used, shared: BTreeMap::new() }
    }

    pub fn share(&mut self, section: usize, label: String) {
        self.shared.insert(section, label);
    }

    fn label(&self, symbol: usize) -> String {
        let private = || format!("{}_private_{symbol}", self.prefix);
        self.entries.get(&symbol).cloned().unwrap_or_else(private)
    }

    /// The expression for a symbol plus `addend`.
    fn target(&self, index: usize, addend: i32) -> String {
        let symbol = &self.linked.symbols[index];
        let (label, addend) = match symbol.section.and_then(|section| self.shared.get(&section)) {
            Some(start) => (start.clone(), addend.wrapping_add(symbol.entry.st_value(LE) as i32)),
            None => (self.label(index), addend),
        };
        if addend == 0 { label } else { format!("{label}{addend:+}") }
    }
}

pub(super) fn write_constants(out: &mut String, label: &str, alignment: u32, bytes: &[u8]) {
    start(out, label, alignment, false);
    line(out, format_args!(".type {label}, %object\n.size {label}, {}\n{label}:", bytes.len()));
    numbers(out, bytes, false);
}

pub(super) fn write(
    out: &mut String,
    linked: &Linked<'_>,
    index: usize,
    names: &Names<'_>,
) -> Result<(), String> {
    let section = &linked.sections[index];
    let is_arm = linked.header.e_machine(LE) == elf::EM_ARM;
    let is_thumb = is_arm && section.is_code();
    // The text at each offset, and how many of the section's bytes it stands for.
    let mut marks = Vec::new();
    for &at in &names.used {
        let symbol = &linked.symbols[at];
        if symbol.section == Some(index) {
            let is_function = symbol.entry.st_type() == elf::STT_FUNC;
            let offset = symbol.entry.st_value(LE) & !u32::from(is_function);
            let label = names.label(at);
            let mut text = String::new();
            if names.entries.contains_key(&at) {
                line(&mut text, format_args!(".globl {label}"));
            }
            if is_function {
                line(&mut text, format_args!(".type {label}, %function"));
                text += if is_arm { ".thumb_func\n" } else { "" };
            }
            text += &format!(".size {label}, {}\n{label}:", symbol.entry.st_size(LE));
            marks.push((offset as usize, text, 0));
        }
    }
    for place in &section.relocations {
        let offset = place.offset as usize;
        let mark = if is_arm {
            let bytes = section.bytes.get(offset..).and_then(<[u8]>::first_chunk);
            let target = |addend| names.target(place.symbol, addend);
            bytes.and_then(|&bytes| arm::relocated(place.kind, bytes, target)).map(|text| (text, 4))
        } else {
            risc_v(place, names)
        };
        let (text, length) =
            mark.ok_or_else(|| format!("it has a relocation of type {}", place.kind))?;
        marks.push((offset, text, length));
    }
    marks.sort_by_key(|&(offset, ..)| offset);

    let name = format!("{}_{index}", names.prefix);
    start(out, &name, section.alignment(), section.is_code());
    let mut written = 0;
    for (offset, text, length) in marks.into_iter().filter(|(_, text, _)| !text.is_empty()) {
        numbers(
            out,
            section.bytes.get(written..offset).ok_or("its relocations overlap")?,
            is_thumb,
        );
        line(out, format_args!("{text}"));
        written = offset + length;
    }
    numbers(out, &section.bytes[written..], is_thumb);
    Ok(())
}

/// The text for a relocation of RISC-V, and how many bytes that stands for.
fn risc_v(place: &Relocation, names: &Names<'_>) -> Option<(String, usize)> {
    let target = || names.target(place.symbol, place.addend.unwrap_or(0));
    let kind = match place.kind {
        elf::R_RISCV_32 => return Some((format!(".4byte {}", target()), 4)),
        // Without these, a linker that relaxes moves nothing within a section.
        elf::R_RISCV_RELAX | elf::R_RISCV_ALIGN => return Some((String::new(), 0)),
        elf::R_RISCV_BRANCH => "BRANCH",
        elf::R_RISCV_JAL => "JAL",
        elf::R_RISCV_CALL | elf::R_RISCV_CALL_PLT => "CALL_PLT",
        elf::R_RISCV_PCREL_HI20 => "PCREL_HI20",
        elf::R_RISCV_PCREL_LO12_I => "PCREL_LO12_I",
        elf::R_RISCV_PCREL_LO12_S => "PCREL_LO12_S",
        elf::R_RISCV_HI20 => "HI20",
        elf::R_RISCV_LO12_I => "LO12_I",
        elf::R_RISCV_LO12_S => "LO12_S",
        elf::R_RISCV_RVC_BRANCH => "RVC_BRANCH",
        elf::R_RISCV_RVC_JUMP => "RVC_JUMP",
        _ => return None,
    };
    Some((format!(".reloc ., R_RISCV_{kind}, {}", target()), 0))
}

fn start(out: &mut String, name: &str, alignment: u32, is_code: bool) {
    let (kind, flags) = if is_code { ("text", "ax") } else { ("rodata", "a") };
    line(out, format_args!(".section .{kind}.{name}, \"{flags}\", %progbits\n.balign {alignment}"));
}

/// Thumb code is marked as such, so that a debugger shows its instructions.
fn numbers(out: &mut String, bytes: &[u8], is_thumb: bool) {
    let (directive, width) = if is_thumb { (".inst.n", 2) } else { (".4byte", 4) };
    let (whole, rest) = bytes.split_at(bytes.len() / width * width);
    for (directive, width, bytes) in [(directive, width, whole), (".byte", 1, rest)] {
        for row in bytes.chunks(32) {
            let value =
                |bytes: &[u8]| bytes.iter().rfold(0, |high, &low| high << 8 | u32::from(low));
            let values = row.chunks(width).map(|bytes| format!("{:#x}", value(bytes)));
            line(out, format_args!("{directive} {}", Vec::from_iter(values).join(",")));
        }
    }
}

pub(super) fn line(out: &mut String, text: std::fmt::Arguments<'_>) {
    writeln!(out, "{text}").expect("a string takes any text");
}
