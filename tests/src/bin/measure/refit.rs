//! Fits the weights of `plr_train::unstable::cost` to QEMU's counts.

use std::collections::BTreeMap;

use plr_infer::format::Fields;
use plr_tests::device::{loading, run_and_compare};
use plr_tests::random_signal::RandomSignal;
use plr_tests::{batch, varied};
use plr_train::device::Core;
use plr_train::unstable::OptLevel;
use plr_train::unstable::cost::{FITTED, terms};

const SHAPES: usize = 12 * varied::KINDS;
const EXTENDED: usize = 42;
const TINY: usize = 60;
const SIGNALS: u64 = 62;
const SWEEPS: usize = 20_000;

type Weights = BTreeMap<&'static str, f64>;

/// The text of `weights.csv`. The rows of `before` that no shape here has a term for are kept.
pub fn cortex_m(before: &str) -> String {
    let fits = std::thread::scope(|scope| {
        let fits = FITTED.map(|core| scope.spawn(move || fit_shapes(core, 0)));
        fits.map(|fit| fit.join().expect("a fit"))
    });
    let mut names: Vec<&str> = fits.iter().flat_map(|fit| fit.keys().copied()).collect();
    names.sort_unstable();
    names.dedup();
    let mut table = format!("term,{}\n", FITTED.map(Core::name).join(","));
    for name in &names {
        let weights = fits.each_ref().map(|fit| format!("{:.3}", fit.get(name).unwrap_or(&0.0)));
        table += &format!("{name},{}\n", weights.join(","));
    }
    let is_fitted = |row: &str| names.contains(&row.split(',').next().unwrap_or_default());
    table.extend(before.lines().skip(1).filter(|row| !is_fitted(row)).flat_map(|row| [row, "\n"]));
    table
}

/// The text of `rv32.csv`.
pub fn risc_v() -> String {
    let core = Core::Rv32;
    let mut weights = fit_shapes(core, TINY);
    extend(&mut weights, core, &Vec::from_iter((0..SIGNALS).map(|seed| count_signal(core, seed))));
    let rows = weights.iter().map(|(name, weight)| format!("{name},{weight:.3}\n"));
    format!("term,{core}\n{}", String::from_iter(rows))
}

/// The weights for pictures and rows. RISC-V's classifier has more terms, which need `tiny` shapes.
fn fit_shapes(core: Core, tiny: usize) -> Weights {
    let shapes =
        [varied::shapes(SHAPES, 0), varied::extensions(EXTENDED, 0), varied::tiny(tiny, 0)]
            .concat();
    let traces = batch::measure(core, OptLevel::Speed, &shapes);
    let counts = traces.iter().map(|trace| trace.instructions);
    let mut weights = Weights::new();
    extend(&mut weights, core, &Vec::from_iter(shapes.into_iter().zip(counts)));
    weights
}

/// One firmware loads all of them, since embedding each would take a build.
fn count_signal(core: Core, seed: u64) -> (Fields<'static>, u64) {
    let signal = RandomSignal::varied(seed);
    let file = signal.file();
    let mut arranged = vec![0; file.len()];
    plr_infer::format::reorder(&file, core.order(), &mut arranged).expect("a valid model");
    let values = signal.recording(0, seed);
    let pieces = signal.pieces(&values, values.len());
    (signal.fields(), run_and_compare(&loading(core, &arranged), &file, &pieces)[0].instructions)
}

/// Fits the terms that `weights` lacks: least squares on the relative errors with no weight below
/// zero, by coordinate descent.
fn extend(weights: &mut Weights, core: Core, counted: &[(Fields<'static>, u64)]) {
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
