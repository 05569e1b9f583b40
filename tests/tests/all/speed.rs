//! Instruction counts and sizes: against the peer, against their pins and against the cost model.

use plr_infer::format::Fields;
use plr_tests::device::{embedding, noise, run_and_compare};
use plr_tests::extent::{cases, is_full};
use plr_tests::peers::{self, cmsis_nn};
use plr_tests::random_model::RandomModel;
use plr_tests::trace::Trace;
use plr_tests::{batch, shapes, varied};
use plr_train::device::Core;
use plr_train::unstable::{Entry, OptLevel, Sample, cost};

fn compared_shapes() -> Vec<Fields<'static>> {
    [&peers::shapes()[..], &peers::edge_shapes()].concat()
}

/// Pins leave this much room for another version of the compiler.
#[track_caller]
fn assert_pinned(found: u64, pinned: u64, what: &str) {
    assert!(found.abs_diff(pinned) <= pinned / 50 + 16, "{what}: {found}, but {pinned} is pinned");
}

/// Estimated cycles where there are any, and else instructions.
fn time(trace: &Trace) -> f64 {
    trace.cycles.unwrap_or(trace.instructions) as f64
}

/// Measures the compared shapes and one of each other kind, and returns the traces of the first.
fn check_costs(core: Core) -> Vec<Trace> {
    // The cost model was fitted on another seed.
    let shapes = [
        compared_shapes(),
        varied::shapes(varied::KINDS, 1),
        shapes::extensions().into(),
        shapes::counts().into(),
    ]
    .concat();
    let mut traces = batch::measure(core, OptLevel::Speed, &shapes);
    for (fields, trace) in shapes.iter().zip(&traces) {
        let (predicted, counted) = (cost::instructions(core, fields), trace.instructions);
        assert!(predicted.abs_diff(counted) <= counted / 10, "{predicted} {counted} {fields:?}");
    }
    traces.truncate(compared_shapes().len());
    traces
}

/// The same, and holds them to their pins, and the first three to the peer.
fn check(core: Core, speed_ups: [f64; 3], pins: [u64; 8]) -> Vec<Trace> {
    let traces = check_costs(core);
    for (at, (trace, pin)) in traces.iter().zip(pins).enumerate() {
        assert_pinned(trace.instructions, pin, &format!("shape {at} on {core}"));
    }
    let peer = cmsis_nn(core);
    let peer = peer.cycles.unwrap_or(peer.instructions);
    for ((trace, peer), least) in traces.iter().zip(peer).zip(speed_ups) {
        assert!(peer as f64 / time(trace) >= least, "{core}: {} against {peer}", time(trace));
    }
    traces
}

fn check_few_bits(traces: &[Trace], most: f64) {
    assert!(traces[3..5].iter().all(|trace| time(trace) <= most * time(&traces[0])));
}

fn check_opt_level_s(core: Core, traces: &[Trace]) {
    for (small, fast) in batch::measure(core, OptLevel::Size, &compared_shapes()).iter().zip(traces)
    {
        println!("{core}: {} at opt-level s, and {}", time(small), time(fast));
        assert!(time(small) <= 1.1 * time(fast), "{core}: {} and {}", time(small), time(fast));
    }
}

#[test]
fn the_m0_keeps_its_speed() {
    let traces = check(
        Core::M0,
        [2.0, 2.0, 1.9],
        [159_458, 28_095, 8_961, 130_241, 122_182, 69_440, 75_478, 82_849],
    );
    check_few_bits(&traces, 1.0);
    check_opt_level_s(Core::M0, &traces);
    assert!(traces[5..].iter().all(|edges| edges.instructions <= 157_000));
}

#[test]
fn the_m3_keeps_its_speed() {
    let traces = check(
        Core::M3,
        [1.9, 1.9, 1.7],
        [125_087, 21_708, 6_539, 78_415, 69_399, 44_161, 47_707, 51_906],
    );
    check_few_bits(&traces, 1.0);
}

#[test]
fn the_dsp_cores_keep_their_speed() {
    let pins = [52_272, 9_485, 3_352, 56_000, 39_864, 37_113, 39_914, 43_533];
    let traces = check(Core::M4, [1.6, 1.5, 1.3], pins);
    check_few_bits(&traces, 1.15);
    check_opt_level_s(Core::M4, &traces);
    assert!(traces[5..].iter().all(|edges| edges.instructions <= 48_000));
    for core in cases(&[], &[Core::M7, Core::M33]) {
        check(core, [1.7, 1.6, 1.4], pins);
    }
}

#[test]
fn the_m55_keeps_its_speed() {
    let traces = check(
        Core::M55,
        [1.0, 1.05, 1.1],
        [7_997, 1_655, 778, 8_029, 8_041, 17_010, 18_138, 20_855],
    );
    assert!(traces[3..5].iter().all(|t| Some(t.instructions) < cmsis_nn(Core::M55).four_bits));
    if is_full() {
        check_opt_level_s(Core::M55, &traces);
    }
}

#[test]
fn the_cost_model_holds_on_risc_v() {
    check_costs(Core::Rv32);
}

#[test]
fn code_and_ram_stay_small() {
    let pixels = RandomModel::new(peers::shapes()[0], 1);
    let edges = RandomModel::new(peers::edge_shapes()[2], 1);
    for (core, model, pinned, most_code, most_ram) in [
        (Core::M4, &pixels, 2144, 3072, 512),
        (Core::M4, &edges, 4064, 4096, 1536),
        (Core::M0, &edges, 4168, 4224, 1536),
        (Core::M55, &edges, 3184, 4096, 1536),
    ] {
        let file = model.file();
        let harness = embedding(core, &file, Entry::Bytes);
        let outcome = &run_and_compare(&harness, &file, &[Sample::Bytes(noise(784, 2).into())])[0];
        let (code, ram) = (harness.code_bytes(), outcome.ram_bytes);
        assert!(code <= most_code && ram <= most_ram, "{core}: {code} of code and {ram} of RAM");
        assert_pinned(code as u64, pinned, &format!("code on {core}"));
    }
}
