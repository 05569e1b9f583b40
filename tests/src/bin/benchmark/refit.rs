//! Fits the weights of `plr_train::cost` to QEMU's counts.

use std::collections::BTreeMap;

use plr_tests::{batch, varied};
use plr_train::cost::{FITTED, terms};
use plr_train::device::{Core, OptLevel};

const EXTENDED: usize = 42;
const SHAPES: usize = 12 * varied::KINDS + EXTENDED;
const SWEEPS: usize = 20_000;

/// The text of `weights.csv`. The rows of `before` that no shape here has a term for are kept.
pub fn weights(before: &str) -> String {
    let fits = std::thread::scope(|scope| {
        FITTED.map(|core| scope.spawn(move || fit(core))).map(|fit| fit.join().expect("a fit"))
    });
    let mut names: Vec<&str> = fits.iter().flat_map(|fit| fit.keys().copied()).collect();
    names.sort_unstable();
    names.dedup();
    let mut table = format!("term,{}\n", FITTED.map(Core::name).join(","));
    for name in names {
        let weights = fits.each_ref().map(|fit| format!("{:.3}", fit.get(name).unwrap_or(&0.0)));
        table += &format!("{name},{}\n", weights.join(","));
    }
    let is_fitted = |row: &str| fits[0].contains_key(row.split(',').next().unwrap_or_default());
    table.extend(before.lines().skip(1).filter(|row| !is_fitted(row)).flat_map(|row| [row, "\n"]));
    table
}

/// Least squares on the relative errors with no weight below zero, by coordinate descent.
fn fit(core: Core) -> BTreeMap<&'static str, f64> {
    let shapes = [varied::shapes(SHAPES - EXTENDED, 0), varied::extensions(EXTENDED, 0)].concat();
    let traces = batch::measure(core, OptLevel::Speed, &shapes);
    let mut columns = BTreeMap::<&str, Vec<f64>>::new();
    for (at, (fields, trace)) in shapes.iter().zip(&traces).enumerate() {
        for (name, count) in terms(core, fields) {
            let column = columns.entry(name).or_insert_with(|| vec![0.0; SHAPES]);
            column[at] += count as f64 / trace.instructions as f64;
        }
    }
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let (mut weights, mut errors) = (vec![0.0; columns.len()], vec![1.0; SHAPES]);
    for _ in 0..SWEEPS {
        for (weight, column) in weights.iter_mut().zip(columns.values()) {
            let step = dot(column, &errors) / dot(column, column).max(f64::MIN_POSITIVE);
            let step = step.max(-*weight);
            *weight += step;
            errors.iter_mut().zip(column).for_each(|(error, share)| *error -= step * share);
        }
    }
    let worst = errors.iter().fold(0.0, |worst: f64, error| worst.max(error.abs()));
    eprintln!("{core}: the worst of {SHAPES} shapes is {:.1}% off", 100.0 * worst);
    columns.into_keys().zip(weights).collect()
}
