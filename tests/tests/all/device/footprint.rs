//! The code and the RAM that inference takes.

use plr_infer::{LoadedModel, PixelFormat};
use plr_tests::device::{
    assert_within_a_fifth, embedding, loading, noise, or_fail, project, run_and_compare,
};
use plr_tests::random_model::{edges, pixels};
use plr_tests::{peers, shapes};
use plr_train::Answer;
use plr_train::Model;
use plr_train::device::Core;
use plr_train::unstable::{Entry, Footprint, Harness, OptLevel, Picture, Sample};

fn estimates(file: &[u8]) -> (Footprint, Option<Footprint>) {
    let model = or_fail(Model::from_bytes(file.to_vec()));
    (model.footprint(), model.footprint_for_frames())
}

#[test]
fn include_model_links_only_what_its_model_uses() {
    let code = |fields| {
        let file = shapes::file(fields, 4, 0);
        let measured = embedding(Core::M0, &file, Entry::Bytes).code_bytes();
        assert_within_a_fifth(estimates(&file).0.code_bytes, measured);
        measured
    };
    let [_, _, _, colour_edges, _] = shapes::extensions();
    let [plain, edges, colour, _] =
        [shapes::plain(), shapes::small_edges(), shapes::colour(), colour_edges].map(code);
    let everything = loading(Core::M0, &shapes::file(shapes::plain(), 8, 0)).code_bytes();
    let sizes = format!("{plain}, {edges}, {colour}, {everything}");
    // Edges add a front end; colour adds the resizer and the means; loading adds the other kernels.
    assert!(plain + 500 < edges && edges + 500 < colour && colour + 2000 < everything, "{sizes}");
    assert!(plain <= 3072 && edges * 2 < everything, "{sizes}");
}

#[test]
fn the_code_and_ram_of_counts_are_estimated() {
    let model = shapes::file(shapes::counts()[0], 4, 0);
    let harness = embedding(Core::M0, &model, Entry::Bytes);
    let sample = [Sample::Bytes(noise(31 * 22 * 3, 1).into())];
    let outcome = &run_and_compare(&harness, &model, &sample)[0];
    assert_within_a_fifth(estimates(&model).0.code_bytes, harness.code_bytes());
    assert_within_a_fifth(estimates(&model).0.ram_bytes, outcome.ram_bytes);
}

#[test]
fn a_784_64_10_model_meets_its_budget_on_the_m4() {
    let mut fields = pixels(28, 28, 1);
    fields.hidden = 64;
    let model = shapes::file(fields, 8, 0);
    let harness = embedding(Core::M4, &model, Entry::Bytes);
    let outcome = &run_and_compare(&harness, &model, &[Sample::Bytes(noise(784, 1).into())])[0];
    assert!((784 * 64 / 2..=62_000).contains(&outcome.instructions), "{outcome:?}");
    assert!(outcome.ram_bytes <= 512, "{outcome:?}");
    assert!(harness.code_bytes() <= 3072, "{}", harness.code_bytes());
}

#[test]
fn a_320_by_240_frame_takes_at_most_4_kb_of_ram_with_its_row() {
    let model = shapes::file(edges(28, 28, 7, 8), 4, 0);
    let frame = Picture::new(PixelFormat::Rgb888, 320, 240, noise(320 * 240 * 3, 1));
    let harness = embedding(Core::M0, &model, Entry::Frames);
    let outcome = &run_and_compare(&harness, &model, &[frame.into()])[0];
    assert!(outcome.ram_bytes + 320 * 3 <= 4096, "{}", outcome.ram_bytes);
    let estimate = estimates(&model).1.unwrap();
    assert_within_a_fifth(estimate.code_bytes, harness.code_bytes());
    assert_within_a_fifth(estimate.ram_bytes, outcome.ram_bytes);
}

#[test]
fn an_rgb565_frame_is_quick_and_links_at_most_8_kb() {
    let model = shapes::file(peers::edge_shapes()[1], 2, 0);
    let frame = [Picture::new(PixelFormat::Rgb565, 320, 240, noise(320 * 240 * 2, 1)).into()];
    for (core, most) in [(Core::M0, 1_400_000), (Core::M4, 900_000), (Core::M55, 360_000)] {
        let (project, format) = (project(), PixelFormat::Rgb565);
        let harness =
            or_fail(Harness::embedding_for_frames(&project, core, OptLevel::Speed, &model, format));
        let instructions = run_and_compare(&harness, &model, &frame)[0].instructions;
        let code = harness.code_bytes();
        assert!(instructions <= most && code <= 8000, "{core}: {instructions} and {code}");
    }
}

#[test]
fn the_reported_ram_suffices_and_less_does_not() {
    let model = shapes::file(shapes::small_edges(), 4, 0);
    let sample = [Sample::Bytes((0..64_usize).map(|at| (at * at) as u8).collect())];
    let harness = embedding(Core::M0, &model, Entry::Bytes);
    let reported = run_and_compare(&harness, &model, &sample)[0].ram_bytes;
    assert_within_a_fifth(estimates(&model).0.ram_bytes, reported);
    let (project, dir) = (project(), tempfile::tempdir().unwrap());
    let run_in = |bytes: usize| {
        let build = project.build("plr-test-firmware", Core::M0, OptLevel::Speed);
        let build = build.model("EDGE_MODEL", &model).env("RAM_BYTES", bytes);
        let [elf] = or_fail(build.binaries(["exact-ram"]));
        Core::M0.qemu(&elf).current_dir(&dir).output().unwrap()
    };
    let scores = or_fail(Answer::on_host(&or_fail(LoadedModel::load(&model)), &sample[0])).scores;
    assert_eq!(String::from_utf8_lossy(&run_in(reported).stdout).trim(), format!("{scores:?}"));
    assert!(!run_in(reported - 32).status.success());
}
