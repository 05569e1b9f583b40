//! Streams on every core.

use plr_infer::format::reorder;
use plr_tests::device::{assert_within_a_fifth, embedding, loading, run_and_compare};
use plr_tests::extent::cores;
use plr_tests::random_signal::RandomSignal;
use plr_train::device::Core;
use plr_train::unstable::{Entry, cost};

#[test]
fn every_core_streams_exactly_as_the_host_classifies_windows() {
    for &core in cores() {
        // Each core meets other mixtures, and the last of them in an order that is not its own.
        for (turn, seed) in (0..7).map(|turn| 30 + 9 * turn + 2 * core as u64).enumerate() {
            let signal = RandomSignal::varied(seed);
            let file = signal.file();
            let mut arranged = file.clone();
            if turn < 6 {
                reorder(&file, core.order(), &mut arranged).unwrap();
            }
            let mut values = signal.recording(2, seed);
            values[..6].copy_from_slice(&[0.0, 1e7, -3e38, -1e-40, -9000.0, 0.5]);
            let counts = Vec::from_iter(values.iter().map(|&value| value as i16));
            let pieces = [signal.pieces(&values, 7 + turn), signal.pieces(&counts, 250)].concat();
            run_and_compare(&loading(core, &arranged), &file, &pieces);
        }
    }
}

#[test]
fn the_model_of_activities_meets_its_budget() {
    let signal = RandomSignal::activities();
    let file = signal.file();
    for (core, most) in [(Core::M0, 700_000), (Core::M4, 280_000)] {
        let harness = embedding(core, &file, Entry::Stream);
        let outcomes =
            run_and_compare(&harness, &file, &signal.pieces(&signal.recording(1, 1), 768));
        let (window, step) = (&outcomes[0], &outcomes[1]);
        assert!(window.instructions <= most, "{core}: {window:?}");
        assert!(step.instructions < window.instructions * 3 / 4, "{core}: {step:?}");
        assert!(window.ram_bytes <= 4096, "{core}: {window:?}");
        assert!(harness.code_bytes() <= 8448, "{core}: {}", harness.code_bytes());
        if core == Core::M0 {
            let estimate = plr_train::Model::from_bytes(file.clone()).unwrap().footprint();
            assert_within_a_fifth(estimate.code_bytes, harness.code_bytes());
            assert_within_a_fifth(estimate.ram_bytes, window.ram_bytes);
        }
        let predicted = cost::instructions(core, &signal.fields());
        assert!(predicted.abs_diff(window.instructions) <= window.instructions / 10, "{predicted}");
    }
}
