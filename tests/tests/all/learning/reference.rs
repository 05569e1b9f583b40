//! The refit against ridge regression in f64, written from `docs/learning.md` alone.

use plr_infer::format::{extra, parts};
use plr_infer::{Learner, LoadedModel};
use plr_train::data::Dataset;

use super::{digits, factory, readings, rows};

/// The record's weight and ridge, its means, and the columns of its factor.
struct Record {
    weight: f64,
    ridge: f64,
    means: Vec<Vec<f64>>,
    spreads: Vec<Vec<f64>>,
}

fn record(model: &LoadedModel<'_>) -> Record {
    type Wire<'a> = (u32, f32, f32, &'a [u8], &'a [u8], &'a [u8], &'a [u8], &'a [u8]);
    let (weight, ridge, _, _, means, scales, factor, _): Wire =
        postcard::from_bytes(model.info().extra(extra::LEARNING).unwrap()).unwrap();
    let entry = |row: usize, column: usize| match column <= row {
        true => {
            f64::from(factor[row * (row + 1) / 2 + column] as i8) * f64::from(scales[row]) / 127.0
        }
        false => 0.0,
    };
    let units = 0..scales.len();
    Record {
        weight: weight.into(),
        ridge: ridge.into(),
        means: means
            .chunks(scales.len())
            .map(|mean| mean.iter().map(|&z| z.into()).collect())
            .collect(),
        spreads: units
            .clone()
            .map(|column| units.clone().map(|row| entry(row, column)).collect())
            .collect(),
    }
}

fn hidden(model: &LoadedModel<'_>, data: &Dataset) -> Vec<Vec<f64>> {
    let (info, mut work) = (model.info(), vec![0; model.workspace_words()]);
    let table = if info.picture_size().is_none() { rows(data) } else { Vec::new() };
    let of_sample = |at: usize| {
        let pixels = data.original(at).map(|picture| picture.1);
        let features = match &pixels {
            Ok(pixels) => info.input().of_bytes::<{ parts::ALL }>(pixels, &mut work),
            Err(_) => info.input().of_values::<{ parts::ALL }>(table[at].1, &mut work),
        };
        let mut hidden = vec![0; info.hidden()];
        info.layers().fill_hidden(features.unwrap().0, &mut hidden);
        hidden.into_iter().map(f64::from).collect()
    };
    (0..data.len()).map(of_sample).collect()
}

/// Each output's weights and then its intercept, by Gauss-Jordan on the uncentred equations.
/// The factory enters as samples that lie on both sides of each mean.
fn ridge(model: &LoadedModel<'_>, shown: &[(usize, Vec<f64>)], outputs: usize) -> Vec<Vec<f64>> {
    let (record, units) = (record(model), model.info().hidden());
    let count = |output| shown.iter().filter(|sample| sample.0 == output).count();
    let most = (0..outputs).map(count).max().unwrap();
    let mut samples: Vec<_> = shown.iter().map(|(output, z)| (1.0, *output, z.clone())).collect();
    for (at, mean) in record.means.iter().enumerate() {
        let output = if at < model.info().classes() { at } else { outputs - 1 };
        let weight = record.weight.max((most / (count(output) + 1)) as f64);
        for (spread, side) in
            record.spreads.iter().flat_map(|spread| [(spread, 1.0), (spread, -1.0)])
        {
            let z =
                mean.iter().zip(spread).map(|(mean, s)| mean + side * (units as f64).sqrt() * s);
            samples.push((weight / (2 * units) as f64, output, z.collect()));
        }
    }
    let mut system = vec![vec![0.0; units + 1 + outputs]; units + 1];
    for (weight, output, mut z) in samples {
        z.push(1.0);
        for (row, own) in system.iter_mut().zip(&z) {
            row.iter_mut().zip(&z).for_each(|(sum, other)| *sum += weight * own * other);
            row[units + 1 + output] += weight * own;
        }
    }
    let kappa =
        record.ridge * (record.weight * record.means.len() as f64 + shown.len() as f64 / 16.0);
    (0..units).for_each(|unit| system[unit][unit] += kappa);
    for pivot in 0..=units {
        let own: Vec<f64> =
            system[pivot].iter().map(|value| value / system[pivot][pivot]).collect();
        for row in &mut system {
            let factor = row[pivot];
            row.iter_mut().zip(&own).for_each(|(value, own)| *value -= factor * own);
        }
        system[pivot] = own;
    }
    (0..outputs).map(|output| system.iter().map(|row| row[units + 1 + output]).collect()).collect()
}

/// The largest difference of the learner's unrounded scores, as a share of the largest score.
fn error(model: &LoadedModel<'_>, examples: &Dataset, probes: &Dataset) -> f64 {
    let mut learner = Learner::<48, 12>::new(model).unwrap();
    let mut work = vec![0; model.workspace_words()];
    let label = |at: usize| examples.classes()[examples.labels()[at]].as_str();
    match model.info().picture_size() {
        Some(_) => (0..examples.len()).try_for_each(|at| {
            learner.learn(label(at), &examples.original(at).unwrap().1, &mut work)
        }),
        None => rows(examples)
            .iter()
            .try_for_each(|(label, row)| learner.learn_row(label, row, &mut work)),
    }
    .unwrap();
    learner.refit().unwrap();
    let mut found: Vec<Vec<f64>> = Vec::new();
    let keep = |weights: &[f32], intercept| {
        found.push(weights.iter().chain([&intercept]).map(|&value| value.into()).collect())
    };
    learner.solve(keep).unwrap();

    let output = |at| learner.model().info().labels().position(|name| name == label(at)).unwrap();
    let shown: Vec<_> = (0..examples.len()).map(output).zip(hidden(model, examples)).collect();
    let expected = ridge(model, &shown, learner.model().info().layers().outputs());
    assert_eq!(found.len(), expected.len());
    let (mut largest, mut difference) = (0.0_f64, 0.0_f64);
    for z in hidden(model, probes) {
        let score =
            |row: &[f64]| row.iter().zip(z.iter().chain([&1.0])).map(|(d, z)| d * z).sum::<f64>();
        for (found, expected) in found.iter().zip(&expected) {
            largest = largest.max(score(expected).abs());
            difference = difference.max((score(found) - score(expected)).abs());
        }
    }
    difference / largest
}

#[test]
fn unrounded_scores_match_ridge_regression_in_f64() {
    let (sensors, probes) = (factory(), readings(10, "abcdef", 0.5, 9));
    let same_two = readings(1, "af", 0.5, 1).subset(&[0, 1].repeat(32_767));
    let digits = digits();
    let errors = [
        error(sensors, &readings(1, "c", 0.5, 1), &probes),
        error(sensors, &readings(5, "abcdef", 0.5, 1), &probes),
        error(sensors, &readings(300, "aaaaaaabf", 0.5, 1), &probes),
        error(sensors, &same_two, &probes),
        error(&digits.model.loaded(), &digits.nines, &digits.others),
    ];
    println!("{errors:?}");
    assert!(errors.iter().all(|&error| error < 0.001), "{errors:?}");
}

#[test]
fn the_record_holds_the_training_datas_means_and_covariance() {
    let (model, data) = (digits().model.loaded(), &digits().trained_on);
    let (record, hidden) = (record(&model), hidden(&model, data));
    assert_eq!(record.means.len(), 10, "nine classes and junk");
    let mut variances = vec![0.0; model.info().hidden()];
    for (class, stored) in record.means[..9].iter().enumerate() {
        let members: Vec<_> =
            hidden.iter().zip(data.labels()).filter(|pair| *pair.1 == class).collect();
        for (unit, variance) in variances.iter_mut().enumerate() {
            let moment = |power| {
                members.iter().map(|(z, _)| z[unit].powi(power)).sum::<f64>() / members.len() as f64
            };
            assert!((moment(1) - stored[unit]).abs() <= 0.5001);
            *variance += (moment(2) - moment(1).powi(2)) / 10.0;
        }
    }
    // Junk, whose samples the test cannot see, adds its share to every variance.
    let stored =
        |unit: usize| record.spreads.iter().map(|spread| spread[unit].powi(2)).sum::<f64>();
    assert!(variances.iter().enumerate().all(|(unit, variance)| stored(unit) > 0.97 * variance));
    assert!((0..variances.len()).map(stored).sum::<f64>() < 1.3 * variances.iter().sum::<f64>());
}
