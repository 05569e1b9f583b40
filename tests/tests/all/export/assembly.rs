//! The one assembly file for every core: who builds it, what it costs, and its self-test.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use object::{Object, ObjectSection};
use plr_infer::format::{Order, reorder};
use plr_tests::c_program::{Bench, Chip, source};
use plr_tests::command::{fails, succeeds};
use plr_tests::extent::cases;
use plr_tests::trace::trace_calls;
use plr_train::device::Core;

use super::{DIGITS, GESTURES, for_every_core};

const GCC: &str = "arm-none-eabi-gcc";

/// Builds `alone.c`, which runs both self-tests.
fn alone(bench: &Bench, compiler: &str) -> Command {
    let mut command = bench.compiler(compiler);
    command.args(["-ffreestanding", "-nostdlib", "-Tlink.x", "-o", "alone.elf"]);
    command.arg("-Wl,--gc-sections,--orphan-handling=error,--fatal-warnings");
    command.arg(source("alone.c")).args(bench.libraries());
    command.arg(if compiler == GCC { "-lgcc" } else { "-fuse-ld=lld" });
    command
}

fn built(bench: &Bench, compiler: &str) -> PathBuf {
    succeeds(&mut alone(bench, compiler));
    bench.dir().join("alone.elf")
}

fn holds(elf: &Path, model: &[u8], order: Order) -> bool {
    let mut ordered = model.to_vec();
    reorder(model, order, &mut ordered).unwrap();
    fs::read(elf).unwrap().windows(model.len()).any(|bytes| bytes == ordered)
}

#[test]
fn gcc_and_clang_pick_each_cores_tuned_code_and_pass_the_self_test() {
    let builds = [
        (GCC, Core::M33, "-mcpu=cortex-m23", Order::Pairs),
        (GCC, Core::M3, "-mcpu=cortex-m3", Order::Pairs),
        (GCC, Core::M7, "-mcpu=cortex-m7 -mfloat-abi=hard", Order::Dsp),
        (GCC, Core::M33, "-mcpu=cortex-m33+nodsp", Order::Pairs),
        (GCC, Core::M33, "-mcpu=cortex-m33 -mfloat-abi=softfp", Order::Dsp),
        (GCC, Core::M55, "-mcpu=cortex-m55 -mfloat-abi=soft", Order::Dsp),
        (GCC, Core::M55, "-mcpu=cortex-m55+nomve -mfloat-abi=hard", Order::Dsp),
        (GCC, Core::M55, "-mcpu=cortex-m55 -mfloat-abi=softfp", Order::Helium),
        (GCC, Core::M55, "-mcpu=cortex-m55 -mfloat-abi=hard", Order::Helium),
        ("clang", Core::M4, "--target=arm-none-eabihf -mcpu=cortex-m4", Order::Dsp),
        ("clang", Core::Rv32, "--target=riscv32-unknown-elf -march=rv32imc -mrelax", Order::Pairs),
    ];
    let mut bench = for_every_core(Chip::M0);
    for (compiler, core, flags, order) in builds {
        bench.set_chip(Chip { core, flags });
        let elf = built(&bench, compiler);
        assert!(holds(&elf, DIGITS, order) && holds(&elf, GESTURES, order), "{flags}");
        bench.run(&elf);
    }
}

#[test]
fn a_core_that_is_not_served_is_told_so() {
    let mut bench = for_every_core(Chip::M0);
    for (compiler, flags) in [
        (GCC, "-mcpu=cortex-a7"),
        (GCC, "-mcpu=cortex-m4 -mbig-endian"),
        ("clang", "--target=riscv32-unknown-elf -march=rv32ic"),
        ("clang", "--target=riscv64-unknown-elf"),
        ("clang", "--target=avr -mmcu=atmega328p"),
    ] {
        bench.set_chip(Chip { flags, ..Chip::M0 });
        fails(bench.compiler(compiler).args(["-c", "digits/digits.S"]), "core is not served");
    }
}

#[test]
fn it_costs_within_2_percent_of_an_archive() {
    let cost = |bench: &Bench, core: Core| {
        let elf = built(bench, GCC);
        let bytes = fs::read(&elf).unwrap();
        let flash = object::File::parse(&*bytes).unwrap().section_by_name(".text").unwrap().size();
        let code = flash - (DIGITS.len() + GESTURES.len()) as u64;
        [code, trace_calls(core, &elf, core.qemu(&elf))[0].instructions]
    };
    // The other cores get the very build of their archive. These two share the M4's, and a stream
    // has none for the FPU. An archive that uses the FPU suits softfp too, as the Pico SDK has it.
    let m33 = Chip { core: Core::M33, flags: "-mcpu=cortex-m33 -mfloat-abi=softfp" };
    for chip in cases(&[m33], &[Chip::HARD]) {
        let mut archives = Bench::new(chip);
        archives.export("digits", DIGITS, &format!("--cpu {}", chip.core));
        archives.export("listener", GESTURES, &format!("--cpu {}", chip.core));
        let [ours, theirs] = [&for_every_core(chip), &archives].map(|it| cost(it, chip.core));
        println!("{chip:?}: bytes and instructions {ours:?}, and with archives {theirs:?}");
        assert!(ours.into_iter().zip(theirs).all(|(ours, theirs)| ours * 100 <= theirs * 102));

        for (flags, advice) in [
            ("-mcpu=cortex-m3", "without --cpu\""),
            ("-mcpu=cortex-m33 -mfloat-abi=soft", "with --float-abi soft"),
        ] {
            archives.set_chip(Chip { flags, ..chip });
            fails(archives.compiler(GCC).args(["-E", "digits/digits.h"]), advice);
        }
    }
}

#[test]
fn the_model_stands_once_for_each_order_and_the_self_test_finds_it_damaged() {
    let bench = for_every_core(Chip::HARD);
    for (name, model) in [("digits", DIGITS), ("listener", GESTURES)] {
        let path = bench.dir().join(format!("{name}/{name}.S"));
        let text = fs::read_to_string(&path).unwrap();
        let magic = format!("{:#x}", u32::from_le_bytes(*model.first_chunk().unwrap()));
        assert_eq!(text.matches(&magic).count(), 3);

        // The last whole line of each copy holds entries of D.
        let mut lines = Vec::from_iter(text.lines());
        let damaged = format!(".4byte {}", ["0x7f7f7f7f"; 8].join(","));
        for (start, _) in text.lines().enumerate().filter(|(_, line)| line.contains(&magic)) {
            lines[start + model.len() / 32 - 1] = &damaged;
        }
        fs::write(&path, lines.join("\n") + "\n").unwrap();
        let elf = bench.build(&bench.dir().join(name).join("example.c"));
        assert_eq!(Core::M4.qemu(&elf).output().unwrap().stdout, b"error -13\n", "{name}");
    }
}

#[test]
fn a_self_test_that_is_not_called_costs_nothing_even_unoptimized() {
    let bench = for_every_core(Chip::M0);
    fs::write(bench.dir().join("none.c"), "#include \"digits.h\"\n#include \"listener.h\"\n")
        .unwrap();
    succeeds(bench.compiler(GCC).args(["-O0", "-c", "none.c"]));
    let bytes = fs::read(bench.dir().join("none.o")).unwrap();
    let file = object::File::parse(&*bytes).unwrap();
    for name in [".text", ".rodata", ".data", ".bss"] {
        assert_eq!(file.section_by_name(name).map_or(0, |section| section.size()), 0, "{name}");
    }
}
