//! Fits the weights of `rv32.csv` to QEMU's counts.

use std::collections::BTreeMap;

use plr_infer::format::Fields;
use plr_tests::device::{loading, run_and_compare};
use plr_tests::random_signal::RandomSignal;
use plr_tests::{batch, varied};
use plr_train::cost::terms;
use plr_train::device::{Core, OptLevel};

const CORE: Core = Core::Rv32;
const SHAPES: usize = 9 * varied::KINDS;
const SIGNALS: u64 = 62;
const SWEEPS: usize = 20_000;

type Weights = BTreeMap<&'static str, f64>;

/// The text of `rv32.csv`.
pub fn weights() -> String {
    let shapes = varied::shapes(SHAPES, 0);
    let traces = batch::measure(CORE, OptLevel::Speed, &shapes);
    let counts = traces.iter().map(|trace| trace.instructions);
    let mut weights = Weights::new();
    extend(&mut weights, &Vec::from_iter(shapes.into_iter().zip(counts)));
    extend(&mut weights, &Vec::from_iter((0..SIGNALS).map(count_signal)));
    let rows = weights.iter().map(|(name, weight)| format!("{name},{weight:.3}\n"));
    format!("term,{CORE}\n{}", String::from_iter(rows))
}

/// One firmware loads all of them, since embedding each would take a build.
fn count_signal(seed: u64) -> (Fields<'static>, u64) {
    let signal = RandomSignal::varied(seed);
    let file = signal.file();
    let mut arranged = vec![0; file.len()];
    plr_infer::format::reorder(&file, CORE.order(), &mut arranged).expect("a valid model");
    let values = signal.recording(0, seed);
    let pieces = signal.pieces(&values, values.len());
    (signal.fields(), run_and_compare(&loading(CORE, &arranged), &file, &pieces)[0].instructions)
}

/// Fits the terms that `weights` lacks: least squares on the relative errors, with none below zero.
fn extend(weights: &mut Weights, counted: &[(Fields<'static>, u64)]) {
    let mut errors = vec![1.0; counted.len()];
    let mut columns = BTreeMap::<&str, Vec<f64>>::new();
    for (at, (fields, instructions)) in counted.iter().enumerate() {
        for (name, count) in terms(CORE, fields).into_iter().filter(|&(_, count)| count > 0) {
            let share = count as f64 / *instructions as f64;
            match weights.get(name) {
                Some(weight) => errors[at] -= weight * share,
                None => columns.entry(name).or_insert(vec![0.0; counted.len()])[at] += share,
            }
        }
    }
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    for _ in 0..SWEEPS {
        for (name, column) in &columns {
            let weight = weights.entry(name).or_default();
            let step = (dot(column, &errors) / dot(column, column)).max(-*weight);
            *weight += step;
            errors.iter_mut().zip(column).for_each(|(error, share)| *error -= step * share);
        }
    }
    let worst = errors.iter().fold(0.0, |worst: f64, error| worst.max(error.abs()));
    eprintln!("{CORE}: the worst of {} shapes is {:.1}% off", counted.len(), 100.0 * worst);
}
