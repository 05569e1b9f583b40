//! What an archive defines, needs and costs.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use object::{Object, ObjectSection, SectionKind};
use plr_infer::PixelFormat;
use plr_tests::c_program::{Bench, Chip, tool};
use plr_tests::command::succeeds;
use plr_tests::device::{embedding, noise, project, run_and_compare};
use plr_tests::extent::cases;
use plr_tests::random_signal::RandomSignal;
use plr_tests::trace::trace_calls;
use plr_tests::{peers, shapes};
use plr_train::unstable::{Entry, Harness, OptLevel, Sample};

fn names(archive: &Path, which: &str) -> BTreeSet<String> {
    let mut nm = tool("arm-none-eabi-nm");
    let listing = succeeds(nm.args(["--extern-only", "--format=just-symbols", which]).arg(archive));
    listing
        .lines()
        .filter(|line| !line.is_empty() && !line.ends_with(':'))
        .map(Into::into)
        .collect()
}

#[test]
fn an_archive_defines_only_its_own_names_and_needs_no_others() {
    // Learning on an M0 needs the most helpers: soft floats, division, square roots and memcpy.
    let mut bench = Bench::new(Chip::M0);
    bench.export("digits", super::DIGITS, "--cpu m0");
    let archive = bench.libraries().remove(0);
    let defined = names(&archive, "--defined-only");
    assert!(defined.iter().all(|name| name.starts_with("digits_")), "{defined:?}");
    assert!(names(&archive, "--undefined-only").is_subset(&defined));

    let header = fs::read_to_string(bench.dir().join("digits/digits.h")).unwrap();
    let declarations = header
        .lines()
        .filter(|line| line.starts_with(['i', 'c']) || line.starts_with("extern const"));
    let declared =
        declarations.filter_map(|line| line.split_once(['(', ';'])?.0.rsplit([' ', '*']).next());
    let public = defined.iter().filter(|name| !name.starts_with("digits_private_"));
    assert_eq!(BTreeSet::from_iter(declared), public.map(String::as_str).collect());
}

/// The bytes that a firmware gets by naming `entries`.
fn linked_bytes(bench: &Bench, entries: &[&str], collects_garbage: bool) -> usize {
    let mut gcc = bench.compiler("arm-none-eabi-gcc");
    gcc.args(entries.iter().flat_map(|&entry| ["-u", entry]));
    gcc.args(["-nostdlib", "-e", entries[0], "plr/libplr.a", "-o", "alone.elf"]);
    succeeds(gcc.args(collects_garbage.then_some("-Wl,--gc-sections")));
    let bytes = fs::read(bench.dir().join("alone.elf")).unwrap();
    let file = object::File::parse(&*bytes).unwrap();
    let size = |kinds: &[SectionKind]| -> u64 {
        // The linker's own script pads these two to a multiple of four.
        let parts =
            file.sections().filter(|part| !matches!(part.name(), Ok(".persistent" | ".noinit")));
        parts.filter(|part| kinds.contains(&part.kind())).map(|part| part.size()).sum()
    };
    assert_eq!(size(&[SectionKind::Data, SectionKind::UninitializedData]), 0);
    size(&[SectionKind::Text, SectionKind::ReadOnlyData]) as usize
}

#[test]
fn c_takes_at_most_512_bytes_and_2_percent_more_than_rust() {
    let edges = peers::edge_shapes()[2];
    let mut many_classes = edges;
    many_classes.classes = 32;
    let plain = peers::shapes()[0];
    for (chip, fields) in
        cases(&[(Chip::M0, many_classes), (Chip::HARD, plain)], &[(Chip::HARD, edges)])
    {
        let model = shapes::file(fields, fields.bits, 0);
        let pixels = noise(28 * 28, 1);
        let harness = embedding(chip.core, &model, Entry::Bytes);
        let in_rust =
            run_and_compare(&harness, &model, &[Sample::from(&pixels[..])])[0].instructions;

        // With this name, the entry point is one that traces measure.
        let mut bench = Bench::new(chip);
        bench.export("plr", &model, &format!("--cpu {}", chip.core));
        for collects_garbage in [false, true] {
            let code = linked_bytes(&bench, &["plr_classify"], collects_garbage) - model.len();
            println!("{chip:?}: {code} bytes in C, {} in Rust", harness.code_bytes());
            assert!(code <= harness.code_bytes() + 512);
        }

        bench.input("uint8_t PIXELS", &pixels);
        let program = "#include \"inputs.h\"\n#include \"plr.h\"\n\
                       int main(void) { plr_result r; return plr_classify(PIXELS, &r); }\n";
        fs::write(bench.dir().join("once.c"), program).unwrap();
        let elf = bench.build(Path::new("once.c"));
        let in_c = trace_calls(chip.core, &elf, chip.core.qemu(&elf))[0].instructions;
        println!("{chip:?}: {in_c} instructions in C, {in_rust} in Rust");
        assert!(in_c.abs_diff(in_rust) * 50 <= in_rust);
    }
}

#[test]
fn frames_of_one_format_and_streams_take_at_most_512_bytes_more_than_in_rust() {
    let core = Chip::M0.core;
    let added_by = |entries: &[&str], bench: &Bench, model: &[u8], in_rust: &Harness| {
        let code = linked_bytes(bench, entries, false) - model.len();
        println!("{entries:?}: {code} bytes in C, {} in Rust", in_rust.code_bytes());
        code.saturating_sub(in_rust.code_bytes())
    };

    let picture = shapes::file(shapes::small_edges(), 4, 0);
    let format = PixelFormat::Rgb565;
    let in_rust =
        Harness::embedding_for_frames(&project(), core, OptLevel::Speed, &picture, format);
    let in_rust = in_rust.unwrap();
    let mut bench = Bench::new(Chip::M0);
    bench.export("plr", &picture, "--cpu m0");
    let whole = added_by(&["plr_classify_frame", "plr_format_rgb565"], &bench, &picture, &in_rust);
    assert!(whole <= 512);
    // Rust's figure is for one call. Three take a little more, and far less than a `memcpy`.
    let by_rows = ["plr_frame_start", "plr_frame_push", "plr_frame_finish", "plr_format_rgb565"];
    assert!(added_by(&by_rows, &bench, &picture, &in_rust) <= whole + 256);

    let signal = RandomSignal::activities().file();
    let in_rust = embedding(core, &signal, Entry::Stream);
    let mut bench = Bench::new(Chip::M0);
    bench.export("plr", &signal, "--cpu m0");
    assert!(added_by(&["plr_stream_start", "plr_stream_push"], &bench, &signal, &in_rust) <= 512);
}
