//! Follows a classification under QEMU one instruction at a time, and estimates its cycles.
//!
//! The estimate assumes no flash wait states and a multiplier of one cycle. It is the one behind
//! the peers' recorded figures.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use object::{Object, ObjectSection, ObjectSymbol, SymbolKind};
use plr_train::device::Core;
use plr_train::unstable::{Harness, Sample};

use crate::device::or_fail;

const MEASURED: [&str; 4] = ["plr_classify", "plr_start_frame", "plr_push_row", "plr_finish_frame"];
const TRANSFERS: [&str; 8] = ["ldm", "stm", "push", "pop", "vldm", "vstm", "vpush", "vpop"];
const SLOW: [(&str, u64); 12] = [
    ("ldrd", 3),
    ("strd", 3),
    ("vldr", 2),
    ("vstr", 2),
    ("vfma", 3),
    ("vmla", 3),
    ("vfms", 3),
    ("vmls", 3),
    ("vdiv", 14),
    ("vsqrt", 14),
    ("sdiv", 7),
    ("udiv", 7),
];
const SLOW_ON_M3: [(&str, u64); 6] =
    [("mla", 2), ("mls", 2), ("smull", 4), ("umull", 4), ("smlal", 5), ("umlal", 5)];

/// One line of a disassembly.
#[derive(Clone, Debug)]
pub struct Instruction {
    /// The function that it lies in.
    pub function: String,
    /// Its mnemonic, without a suffix after a dot.
    pub name: String,
    operands: String,
    bytes: u32,
}

impl Instruction {
    fn is_single_load(&self) -> bool {
        self.name.starts_with("ldr") && !self.name.starts_with("ldrd")
    }

    fn words_moved(&self) -> u64 {
        let list = self.operands.split(['{', '}']).nth(1).unwrap_or_default();
        let number = |register: &str| register[1..].parse::<u64>().expect("a numbered register");
        let words = list.split(',').map(str::trim).map(|item| {
            let count = item.split_once('-').map_or(1, |(from, to)| number(to) - number(from) + 1);
            if item.starts_with('d') { 2 * count } else { count }
        });
        words.sum()
    }

    fn cycles(&self, core: Core, next: &Self, jumped: bool) -> u64 {
        let refill = if jumped { 2 } else { 0 };
        let is = |prefix: &str| self.name.starts_with(prefix);
        if TRANSFERS.into_iter().any(is) {
            1 + self.words_moved() + refill
        } else if core == Core::M0 {
            match self.name.as_str() {
                _ if is("ldr") || is("str") => 2,
                "bl" => 4,
                _ => 1 + refill,
            }
        } else if self.is_single_load() {
            let target = self.operands.split(',').next().unwrap_or_default();
            let address = next.operands.rsplit('[').next().unwrap_or_default();
            let feeds_address = address.split(|c: char| !c.is_alphanumeric()).any(|r| r == target);
            let overlaps = !jumped && next.is_single_load() && !feeds_address;
            if overlaps { 1 } else { 2 + refill }
        } else {
            let mut slow = SLOW.iter().chain(SLOW_ON_M3.iter().filter(|_| core == Core::M3));
            slow.find(|(prefix, _)| is(prefix)).map_or(1, |&(_, cycles)| cycles) + refill
        }
    }
}

/// Every instruction of an ELF file, by address.
pub fn disassemble(elf: &Path) -> BTreeMap<u32, Instruction> {
    let output = Command::new("arm-none-eabi-objdump").arg("-dC").arg(elf).output();
    let output = output.expect("arm-none-eabi-objdump: install binutils-arm-none-eabi");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let (mut code, mut function) = (BTreeMap::new(), "");
    let listing = String::from_utf8_lossy(&output.stdout);
    for line in listing.lines() {
        if let Some((_, name)) = line.strip_suffix(">:").and_then(|line| line.split_once(" <")) {
            function = name;
        }
        let [address, encoding, name, rest @ ..] = &line.split('\t').collect::<Vec<_>>()[..] else {
            continue;
        };
        if let Ok(address) = u32::from_str_radix(address.trim_matches([' ', ':']), 16) {
            let instruction = Instruction {
                function: function.to_owned(),
                name: name.split('.').find(|part| !part.is_empty()).unwrap_or_default().to_owned(),
                operands: rest.first().map_or("", |operands| operands.trim()).to_owned(),
                bytes: encoding.chars().filter(char::is_ascii_hexdigit).count() as u32 / 2,
            };
            code.insert(address, instruction);
        }
    }
    code
}

/// The same for RISC-V, without mnemonics. An instruction's two lowest bits give its length.
fn outline(elf: &Path) -> BTreeMap<u32, Instruction> {
    let bytes = or_fail(std::fs::read(elf));
    let file = or_fail(object::File::parse(&*bytes));
    let mut code = BTreeMap::new();
    for symbol in file.symbols().filter(|symbol| symbol.kind() == SymbolKind::Text) {
        let section = or_fail(file.section_by_index(symbol.section_index().expect("a section")));
        let body = or_fail(section.data_range(symbol.address(), symbol.size())).unwrap_or_default();
        let mut at = 0;
        while let Some(first) = body.get(at as usize) {
            let instruction = Instruction {
                function: or_fail(symbol.name()).to_owned(),
                name: String::new(),
                operands: String::new(),
                bytes: if first & 3 == 3 { 4 } else { 2 },
            };
            let address = symbol.address() as u32 + at;
            at += instruction.bytes;
            code.insert(address, instruction);
        }
    }
    code
}

/// What one classification executed.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    /// The exact count.
    pub instructions: u64,
    /// The estimate, on the cores that have a simple pipeline: M0, M3 and M4.
    pub cycles: Option<u64>,
    /// The instructions that each function executed itself.
    pub functions: BTreeMap<String, u64>,
}

/// Traces `harness`, which was built for `core`, on one sample.
pub fn trace(core: Core, harness: &Harness, sample: &Sample<'_>) -> Trace {
    let dir = or_fail(tempfile::tempdir());
    let qemu = or_fail(harness.prepare(std::slice::from_ref(sample), dir.path()));
    // A frame that arrives row by row takes many calls.
    let mut calls = trace_calls(core, harness.elf(), qemu).into_iter();
    let mut whole = calls.next().expect("a measured call");
    for call in calls {
        whole.instructions += call.instructions;
        whole.cycles = whole.cycles.zip(call.cycles).map(|(so_far, more)| so_far + more);
        for (function, count) in call.functions {
            *whole.functions.entry(function).or_default() += count;
        }
    }
    whole
}

/// Runs `qemu` on `elf`, and traces each call of a function whose name marks it as measured.
pub fn trace_calls(core: Core, elf: &Path, mut qemu: Command) -> Vec<Trace> {
    let code = if core == Core::Rv32 { outline(elf) } else { disassemble(elf) };
    let mut seen = HashSet::new();
    let starts = code.iter().filter(|(_, instruction)| seen.insert(&instruction.function));
    let is_measured = |name: &str| MEASURED.iter().any(|measured| name.starts_with(measured));
    let entries: HashSet<u32> =
        starts.filter(|(_, first)| is_measured(&first.function)).map(|(&at, _)| at).collect();

    qemu.args([one_at_a_time(), &["-d", "exec,nochain", "-D", "/dev/stdout"]].concat());
    qemu.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut qemu = qemu.spawn().expect("QEMU: run scripts/install-tools");
    let log = BufReader::new(qemu.stdout.take().expect("a pipe"));
    let addresses = log.lines().map_while(Result::ok).filter_map(|line| {
        u32::from_str_radix(line.split_once('[')?.1.split('/').nth(1)?, 16).ok()
    });
    let (mut traces, mut steps) = (Vec::new(), HashMap::new());
    let (mut previous, mut returns_to) = (0, None);
    for address in addresses {
        if let Some(back) = returns_to {
            *steps.entry((previous, address)).or_default() += 1;
            if address == back {
                traces.push(add_up(core, &code, std::mem::take(&mut steps)));
                returns_to = None;
            }
        } else if entries.contains(&address) {
            returns_to = Some(previous + code[&previous].bytes);
        }
        previous = address;
    }
    assert!(or_fail(qemu.wait()).success(), "{} failed under QEMU", elf.display());
    traces
}

/// `steps` counts how often each address was followed by each other.
fn add_up(core: Core, code: &BTreeMap<u32, Instruction>, steps: HashMap<(u32, u32), u64>) -> Trace {
    let (mut trace, mut cycles) = (Trace::default(), 0);
    for ((from, to), times) in steps {
        let instruction = &code[&from];
        trace.instructions += times;
        cycles += times * instruction.cycles(core, &code[&to], to != from + instruction.bytes);
        *trace.functions.entry(instruction.function.clone()).or_default() += times;
    }
    trace.cycles = matches!(core, Core::M0 | Core::M3 | Core::M4).then_some(cycles);
    trace
}

/// QEMU 8.1 renamed the option.
fn one_at_a_time() -> &'static [&'static str] {
    let help = Command::new("qemu-system-arm").arg("-help").output();
    if help.is_ok_and(|help| String::from_utf8_lossy(&help.stdout).contains("one-insn-per-tb")) {
        &["-accel", "tcg,one-insn-per-tb=on"]
    } else {
        &["-singlestep"]
    }
}
