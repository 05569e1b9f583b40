//! Fits the weights of `plr_train::unstable::cost` to QEMU's counts.

use std::collections::BTreeMap;

use plr_infer::format::Fields;
use plr_tests::random_signal::stream_shapes;
use plr_tests::{batch, varied};
use plr_train::device::Core;
use plr_train::unstable::OptLevel;
use plr_train::unstable::cost::{FITTED, is_for_streams, terms, weight};

const SHAPES: usize = 12 * varied::KINDS;
const EXTENDED: usize = 42;
const COUNTED: usize = 24;
const TINY: usize = 60;
const STREAM_ROUNDS: u64 = 8;
const SWEEPS: usize = 20_000;

type Weights = BTreeMap<&'static str, f64>;

/// The text of `weights.csv`. The rows of `before` that no shape here has a term for are kept.
pub fn cortex_m(before: &str) -> String {
    let fits = std::thread::scope(|scope| {
        let fits = FITTED.map(|core| scope.spawn(move || fit_shapes(core, 0)));
        fits.map(|fit| fit.join().expect("a fit"))
    });
    let (names, mut table) = tabulate(&FITTED, &fits);
    let is_fitted = |row: &str| names.contains(&row.split(',').next().unwrap_or_default());
    table.extend(before.lines().skip(1).filter(|row| !is_fitted(row)).flat_map(|row| [row, "\n"]));
    table
}

/// The text of `rv32.csv`.
pub fn risc_v() -> String {
    tabulate(&[Core::Rv32], &[fit_shapes(Core::Rv32, TINY)]).1
}

/// The text of `streams.csv`. The layers keep the weights that they have.
pub fn streams() -> String {
    let (cores, shapes) = ([&FITTED[..], &[Core::Rv32]].concat(), stream_shapes(0..STREAM_ROUNDS));
    let fit = |&core: &Core| {
        let names = shapes.iter().flat_map(|fields| terms(core, fields)).map(|(name, _)| name);
        let known = names.filter(|name| !is_for_streams(name));
        let mut weights = Weights::from_iter(known.map(|name| (name, weight(core, name))));
        extend(&mut weights, core, &shapes);
        weights.retain(|name, _| is_for_streams(name));
        weights
    };
    tabulate(&cores, &Vec::from_iter(cores.iter().map(fit))).1
}

/// The terms that any fit has, and a table with a row for each.
fn tabulate(cores: &[Core], fits: &[Weights]) -> (Vec<&'static str>, String) {
    let mut names: Vec<&str> = fits.iter().flat_map(|fit| fit.keys().copied()).collect();
    names.sort_unstable();
    names.dedup();
    let heads = Vec::from_iter(cores.iter().map(|core| core.name()));
    let mut table = format!("term,{}\n", heads.join(","));
    for name in &names {
        let weights = fits.iter().map(|fit| format!("{:.3}", fit.get(name).unwrap_or(&0.0)));
        table += &format!("{name},{}\n", Vec::from_iter(weights).join(","));
    }
    (names, table)
}

/// The weights for pictures and rows. RISC-V's classifier has more terms, which need `tiny` shapes.
fn fit_shapes(core: Core, tiny: usize) -> Weights {
    let shapes = [
        varied::shapes(SHAPES, 0),
        varied::extensions(EXTENDED, 0),
        varied::counts(COUNTED, 0),
        varied::tiny(tiny, 0),
    ]
    .concat();
    let mut weights = Weights::new();
    extend(&mut weights, core, &shapes);
    weights
}

/// Fits the terms that `weights` lacks: least squares on the relative errors with no weight below
/// zero, by coordinate descent.
fn extend(weights: &mut Weights, core: Core, shapes: &[Fields<'static>]) {
    let traces = batch::measure(core, OptLevel::Speed, shapes);
    let counted = Vec::from_iter(shapes.iter().zip(traces.iter().map(|trace| trace.instructions)));
    let mut errors = vec![1.0; counted.len()];
    let mut columns = BTreeMap::<&str, Vec<f64>>::new();
    for (at, (fields, instructions)) in counted.iter().enumerate() {
        for (name, count) in terms(core, fields) {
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
            let step = dot(column, &errors) / dot(column, column).max(f64::MIN_POSITIVE);
            let step = step.max(-*weight);
            *weight += step;
            errors.iter_mut().zip(column).for_each(|(error, share)| *error -= step * share);
        }
    }
    let worst = errors.iter().fold(0.0, |worst: f64, error| worst.max(error.abs()));
    eprintln!("{core}: the worst of {} shapes is {:.1}% off", counted.len(), 100.0 * worst);
}
