//! C programs give the host's answers under QEMU.

use std::fs;

use plr_infer::link::wire::FORMATS;
use plr_infer::{Frame, Learner, LoadedModel, PixelFormat};
use plr_tests::c_program::{Bench, Chip, shown, source, tool};
use plr_tests::command::succeeds;
use plr_tests::device::noise;
use plr_tests::extent::cases;
use plr_tests::random_model::{RandomModel, sensor};
use plr_tests::shapes;
use plr_train::device::Core;

use super::{DIGITS, for_every_core};

const SMALL_FRAME: Frame = Frame::new(PixelFormat::Rgb565, 20, 12);

/// Labels that would end a comment, a string or a line, or would be taken for a template's key.
const AWKWARD: [&str; 8] =
    ["*/ #error x /*", "a\"b\\", "??/", "two\nlines", "@name@", "%s%n", "\u{202E}größe", "猫"];

fn sensor_model() -> Vec<u8> {
    // More classes than the table of labels has entries.
    let numbers = (AWKWARD.len()..70).map(|class| class.to_string());
    let labels = Vec::from_iter(numbers.chain(AWKWARD.map(str::to_owned))).join("\0");
    let mut fields = sensor(13);
    fields.classes = 70;
    let file = RandomModel::new(fields, 1).file();
    let mut fields = plr_infer::ModelInfo::fields(&file).unwrap();
    fields.labels = labels.as_bytes();
    let mut out = vec![0; plr_infer::format::encoded_len(&fields)];
    plr_infer::format::write(&fields, &mut out).unwrap();
    out
}

/// Readies a bench that has `digits` for `samples.c`, and returns what that must print. The sensor's
/// archive is for the M0, so that every Cortex-M runs it.
pub fn samples(bench: &mut Bench) -> String {
    let sensor = sensor_model();
    let pixels = noise(12 * 61, 1);
    let values = Vec::from_iter(noise(13, 2).iter().map(|&byte| f32::from(byte) * 0.75 - 40.0));
    bench.export("sensor", &sensor, "--cpu m0");
    bench.input("uint8_t PIXELS", &pixels);
    bench.input("float VALUES", &values);

    let work = &mut [0; 4096];
    let digits = LoadedModel::load(DIGITS).unwrap();
    let mut expected = shown(&digits.classify(&pixels[..64], work).unwrap());
    let cropped = |format| Frame::new(format, 20, 12).with_stride(61).with_crop(3, 1, 17, 10);
    for frame in FORMATS.map(cropped).into_iter().chain([SMALL_FRAME]) {
        expected += &shown(&digits.classify_frame(&frame, &pixels, work).unwrap());
    }
    let sensor = LoadedModel::load(&sensor).unwrap();
    expected += &shown(&sensor.classify_row(&values, work).unwrap()).repeat(2);
    expected.extend(sensor.info().labels().map(|label| format!("{label}\n")));
    expected
}

/// The example of the export `name` must suit a small stack, and C++.
pub fn check_example(bench: &Bench, name: &str) {
    let example = bench.dir().join(name).join("example.c");
    fs::copy(&example, bench.dir().join("example.c")).unwrap();
    let stack: usize = bench.run(&bench.build(&source("stack.c"))).parse().unwrap();
    println!("{name}: {stack} bytes of stack");
    // Zephyr's main thread has 1,024 bytes, and an interrupt takes up to 104 of them.
    assert!(stack <= 880, "{name} takes {stack} bytes");
    let mut cpp = bench.compiler("arm-none-eabi-g++");
    succeeds(cpp.args(["-std=c++11", "-fsyntax-only", "-xc++"]).arg(&example));
}

#[test]
fn pictures_frames_and_rows_of_two_models_get_the_hosts_answers_or_an_error_code() {
    let mut bench = for_every_core(Chip::M0);
    let expected = samples(&mut bench);
    let m3 = Chip { core: Core::M3, flags: "-mcpu=cortex-m3" };
    let soft = Chip { core: Core::M4, flags: "-mcpu=cortex-m4 -mfloat-abi=soft" };
    for chip in [Chip::M0, m3, soft, Chip::SOFTFP, Chip::HARD] {
        bench.set_chip(chip);
        assert_eq!(bench.run(&bench.build(&source("samples.c"))), expected, "{chip:?}");
    }

    for chip in [Chip::M0, Chip::HARD] {
        bench.set_chip(chip);
        ["digits", "sensor", "listener"].iter().for_each(|name| check_example(&bench, name));
    }
    for chip in cases(&[], &[Chip::M0, Chip::HARD]) {
        let mut colour = Bench::new(chip);
        let model = include_bytes!("../../../golden/v3/picture-any-angle.plr");
        colour.export("parts", model, &format!("--cpu {}", chip.core));
        check_example(&colour, "parts");
    }

    let header = fs::read_to_string(bench.dir().join("sensor/sensor.h")).unwrap();
    for line in ["#define SENSOR_CLASS_TWO_LINES 65 /* \"two\\012lines\" */", "/* 69 is \"猫\" */"]
    {
        assert!(header.contains(line), "{line}");
    }
}

#[test]
fn a_learner_in_c_learns_saves_and_restores_as_the_hosts_does() {
    let pixels = noise(480, 1);
    let work = &mut [0; 4096];
    let factory = LoadedModel::load(DIGITS).unwrap();
    let mut learner = Learner::<32, 12>::new(&factory).unwrap();
    learner.learn("noise", &pixels[..64], work).unwrap();
    learner.learn_frame("frame", &SMALL_FRAME, &pixels, work).unwrap();
    learner.refit().unwrap();
    let mut expected = shown(&learner.model().classify(&pixels[..64], work).unwrap());
    expected += &format!("{}\n", learner.save(&mut [0; 8192]).unwrap().len());
    expected += &shown(&learner.model().classify_frame(&SMALL_FRAME, &pixels, work).unwrap());

    let mut bench = for_every_core(Chip::M0);
    bench.input("uint8_t PIXELS", &pixels);
    // The M0's own machine has too little RAM.
    for chip in [Chip { core: Core::M3, ..Chip::M0 }, Chip::SOFTFP, Chip::HARD] {
        bench.set_chip(chip);
        assert_eq!(bench.run(&bench.build(&source("learning.c"))), expected, "{chip:?}");
    }
}

#[test]
fn strict_align_makes_no_unaligned_load() {
    let pixels = noise(1004, 1);
    let bench = |model: &[u8], flags| {
        let mut bench = Bench::new(Chip::HARD);
        bench.export("plain", model, flags);
        bench.input("uint8_t PIXELS", &pixels);
        bench
    };
    for bits in cases(&[8, 2], &[4]) {
        let mut fields = shapes::plain();
        // One group of each size.
        fields.hidden = 15;
        let file = shapes::file(fields, bits, 0);
        let (model, work) = (LoadedModel::load(&file).unwrap(), &mut [0; 4096]);
        let mut expected = String::new();
        for pixels in (0..4).map(|offset| &pixels[offset..]) {
            expected += &shown(&model.classify(&pixels[..model.info().inputs()], work).unwrap());
            for frame in FORMATS.map(|format| Frame::new(format, 106, 3).with_stride(319)) {
                expected += &shown(&model.classify_frame(&frame, pixels, work).unwrap());
            }
        }
        let strict = bench(&file, "--cpu m4 --strict-align");
        assert_eq!(strict.run(&strict.build(&source("unaligned.c"))), expected, "{bits} bits");
        if bits == 8 {
            let usual = bench(&file, "--cpu m4");
            let status =
                Core::M4.qemu(&usual.build(&source("unaligned.c"))).output().unwrap().status;
            assert_eq!(status.code(), Some(99), "the trap must catch the usual kernel");
        }
    }
}

#[test]
fn an_archive_for_risc_v_gives_the_hosts_answer() {
    let mut bench = Bench::new(Chip { core: Core::Rv32, flags: "" });
    bench.export("digits", DIGITS, "--cpu rv32");
    let (dir, pixels) = (bench.dir(), noise(64, 1));
    fs::write(dir.join("pixels"), &pixels).unwrap();
    fs::copy(source("riscv.rs"), dir.join("riscv.rs")).unwrap();
    let mut rustc = tool("rustc");
    rustc.current_dir(dir).args(["riscv.rs", "--edition=2024", "-O", "-Dwarnings"]);
    rustc.args(["--target", Core::Rv32.target(), "-Clink-arg=-Tlink.x"]);
    // These tables make an `.eh_frame` wherever `core` comes from.
    rustc.args(["-Cforce-unwind-tables=yes", "-Clink-arg=--orphan-handling=error"]);
    succeeds(rustc.arg("-Clink-arg=digits/libdigits.a"));
    let mut qemu = tool("timeout");
    // This program has no handler for faults, and would hang on one.
    qemu.args(["60", "qemu-system-riscv32"]);
    qemu.current_dir(dir).args(["-M", "virt", "-bios", "none", "-display", "none"]);
    succeeds(qemu.args(["-serial", "file:result", "-kernel", "riscv"]));

    let result = fs::read(dir.join("result")).unwrap();
    let words = result.as_chunks().0.iter().map(|&word| i32::from_le_bytes(word).to_string());
    let (model, work) = (LoadedModel::load(DIGITS).unwrap(), &mut [0; 4096]);
    let expected = shown(&model.classify(&pixels, work).unwrap());
    assert_eq!(Vec::from_iter(words), Vec::from_iter(expected.split_whitespace().skip(1)));
}
