//! Learning on the device, and `adapt`.

mod command;
mod firmware;
mod learner;
mod reference;
mod state;

use std::sync::LazyLock;

use plr_infer::{Learner, LoadedModel};
use plr_train::data::Dataset;
use plr_train::unstable::Samples;
use plr_train::{Model, Settings, Trainer};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const COLUMNS: usize = 128;
/// A model of `readings(.., "abcde", 0.0)` with 32 hidden units, in format version 1.
const FACTORY: &[u8] = include_bytes!("../../../golden/learning/factory.plr");

type Sensors<'m> = Learner<'m, 32, 6>;

fn factory() -> &'static LoadedModel<'static> {
    static MODEL: LazyLock<LoadedModel> = LazyLock::new(|| LoadedModel::load(FACTORY).unwrap());
    &MODEL
}

/// `each` noisy rows for every letter of `labels`. With `drift`, a class responds like the next.
fn readings(each: usize, labels: &str, drift: f32, seed: u64) -> Dataset {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let response = |class: u8, column: usize| (f32::from(class - 96) * 0.37 * column as f32).sin();
    let (mut values, mut names) = (Vec::new(), Vec::new());
    for class in labels.bytes().cycle().take(each * labels.len()) {
        let strength = rng.random_range(0.7..1.3);
        values.extend((0..COLUMNS).map(|column| {
            let mixed =
                (1.0 - drift) * response(class, column) + drift * response(class + 1, column);
            strength * mixed + rng.random_range(-1.0..1.0)
        }));
        names.push(char::from(class).to_string());
    }
    Dataset::from_table(COLUMNS, values, &names).unwrap()
}

/// Each row of a table, with its label.
fn rows(data: &Dataset) -> Vec<(&str, &[f32])> {
    let Samples::Table { columns, values, .. } = data.samples() else { panic!("not a table") };
    let labels = data.labels().iter().map(|&class| data.classes()[class].as_str());
    labels.zip(values.chunks(*columns)).collect()
}

fn taught<'r>(rows: impl IntoIterator<Item = (&'r str, &'r [f32])>) -> Sensors<'static> {
    let mut learner = Sensors::new(factory()).unwrap();
    for (label, row) in rows {
        learner.learn_row(label, row, &mut [0; 64]).unwrap();
    }
    learner.refit().unwrap();
    learner
}

/// Each output's intercept and entries of D, a line each.
fn classifier(model: &LoadedModel<'_>) -> Vec<String> {
    let layers = model.info().layers();
    let line = |output| {
        let entries = (0..model.info().hidden()).map(|unit| layers.classifier_entry(unit, output));
        let entries: String = entries.map(|entry| format!(" {entry}")).collect();
        format!("{}:{entries}", layers.intercept(output))
    };
    (0..layers.outputs()).map(line).collect()
}

fn saved(learner: &Sensors<'_>) -> Vec<u8> {
    learner.save(&mut [0; Sensors::STATE_BYTES]).unwrap().to_vec()
}

/// An adaptable model of the digits 0 to 8, with junk, and the samples that it has not seen.
struct Digits {
    model: Model,
    trained_on: Dataset,
    others: Dataset,
    nines: Dataset,
}

fn digits() -> &'static Digits {
    static DIGITS: LazyLock<Digits> = LazyLock::new(|| {
        let all = plr_train::example::digits();
        let pick = |wanted: &dyn Fn(usize, usize) -> bool| {
            let chosen = (0..all.len()).filter(|&at| wanted(at, all.labels()[at]));
            let (pixels, labels): (Vec<_>, Vec<_>) = chosen
                .map(|at| (all.original(at).unwrap().1, &all.classes()[all.labels()[at]]))
                .unzip();
            Dataset::from_pictures(all.original(0).unwrap().0, pixels.concat(), &labels).unwrap()
        };
        let trained_on = pick(&|at, class| class < 9 && at % 3 > 0);
        let mut settings = Settings::default();
        (settings.hidden, settings.adaptable, settings.holdout) = (Some(40), true, 0.0);
        let model = Trainer::new(&trained_on, &settings).run().unwrap().model;
        let others = pick(&|at, class| class < 9 && at % 3 == 0);
        Digits { model, trained_on, others, nines: pick(&|_, class| class == 9) }
    });
    &DIGITS
}
