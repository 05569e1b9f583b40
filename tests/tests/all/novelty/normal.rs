//! Models of normal data: tables, pictures, vibration and sound.

use std::f32::consts::TAU;

use plr_infer::{Detector, InputError};
use plr_tests::samples::{settings, train};
use plr_train::data::Dataset;
use plr_train::unstable::Cut;
use plr_train::{Model, Settings, Trainer, Verdict};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{faulty, gauss, healthy, machine, rows, unknown};

pub(super) fn normal(data: &Dataset, change: impl FnOnce(&mut Settings)) -> Model {
    let with = settings(|s| {
        (s.normal, s.holdout) = (true, 0.0);
        change(s);
    });
    train(data, &with).model
}

#[test]
fn as_many_modes_are_found_as_there_are() {
    for modes in [1, 3, 6] {
        let blob = |at: usize, rng: &mut ChaCha8Rng| {
            (0..8).map(|column| 9.0 * f32::from(column == at % modes) + gauss(rng)).collect()
        };
        assert_eq!(normal(&rows(1200, 1, blob), |_| ()).summary().modes, modes);
    }
}

#[test]
fn the_rate_holds_and_faults_are_caught_within_the_budget() {
    let model = normal(&healthy(1200, 1), |s| s.budget = Some(1024));
    assert!(model.bytes().len() <= 1024);
    assert_eq!(model.labels(), ["anomaly", "normal"]);
    let flagged = unknown(&model, &healthy(6000, 2));
    assert!((0.003..0.02).contains(&flagged), "{flagged}");
    assert!(unknown(&model, &rows(300, 3, faulty)) > 0.97);
    // A speed between two others is no mode.
    let between = rows(100, 4, |_, rng| machine(1, rng).iter().map(|value| value * 1.5).collect());
    let answers = model.predict(&between).unwrap();
    assert!(answers.iter().all(|answer| answer.verdict == Verdict::Unknown && answer.class == 0));
}

#[test]
fn the_same_data_gives_the_same_file_at_any_thread_count() {
    let data = healthy(600, 1);
    assert_eq!(
        normal(&data, |s| s.threads = Some(1)).bytes(),
        normal(&data, |s| s.threads = Some(3)).bytes()
    );
}

#[test]
fn a_few_faulty_samples_neither_become_normal_nor_raise_the_threshold() {
    let broken = |at: usize, rng: &mut ChaCha8Rng| {
        let mut row = machine(at % 3, rng);
        row[2] += 15.0;
        row
    };
    let mixed =
        rows(1200, 1, |at, rng| if at % 31 == 0 { broken(at, rng) } else { machine(at % 3, rng) });
    let with = settings(|s| (s.normal, s.holdout) = (true, 0.0));
    let trained = train(&mixed, &with);
    assert!(trained.warnings.iter().any(|warning| warning.contains("left out as faulty")));
    assert_eq!(unknown(&trained.model, &rows(300, 5, broken)), 1.0);
    assert!(unknown(&trained.model, &rows(300, 3, faulty)) > 0.95);
    assert!(unknown(&trained.model, &healthy(3000, 2)) < 0.025);
}

#[test]
fn a_change_in_a_constant_column_is_an_anomaly() {
    for constant in [0.0, 3.3, -1e6] {
        let with_last =
            |seed, last: f32| rows(200, seed, move |_, rng| vec![gauss(rng), gauss(rng), last]);
        let model = normal(&with_last(1, constant), |_| ());
        assert!(unknown(&model, &with_last(2, constant)) < 0.05);
        for change in [0.01, -0.01, 1e9] {
            assert_eq!(
                unknown(&model, &with_last(2, constant + change * constant.abs().max(1.0))),
                1.0
            );
        }
        let (loaded, work) = (model.loaded(), &mut [0; 16]);
        let refused = loaded.classify_row(&[0.0, f32::NAN, constant], work).err();
        assert_eq!(refused, Some(InputError::NotFinite { column: 1 }));
    }
}

#[test]
fn one_digit_is_told_from_the_others() {
    let digits = plr_train::example::digits();
    let (zeros, others): (Vec<_>, Vec<_>) =
        (0..digits.len()).partition(|&at| digits.labels()[at] == 0);
    let model = normal(&digits.subset(&zeros[..130]), |s| s.budget = Some(4096));
    assert!(unknown(&model, &digits.subset(&zeros[130..])) < 0.15);
    let caught = unknown(&model, &digits.subset(&others));
    assert!(caught > 0.85, "{caught}");
}

#[test]
fn what_cannot_make_a_model_names_the_remedy() {
    let message = |count, change: &dyn Fn(&mut Settings)| {
        Trainer::new(&healthy(count, 1), &settings(change)).run().unwrap_err().to_string()
    };
    assert!(message(200, &|_| ()).contains("--normal"));
    assert!(message(60, &|s| s.normal = true).contains("at least 99 samples"));
    assert!(
        message(200, &|s| (s.normal, s.hidden) = (true, Some(8)))
            .starts_with("--hidden is for a classifier")
    );
    assert!(message(200, &|s| (s.normal, s.budget) = (true, Some(100))).contains("raise --budget"));
}

/// A shaft that turns at `hertz`, on two axes at 1 kHz, and a third axis that is stuck. A `rattle`
/// adds a high tone.
pub(super) fn vibration(readings: usize, hertz: f32, rattle: f32, seed: u64) -> Vec<f32> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let start = rng.random_range(0.0..1000.0);
    let reading = |at: usize| {
        let turn = |hertz: f32| TAU * (hertz * (start + at as f32) / 1000.0).fract();
        let [x, y] = [turn(hertz).sin() + rattle * turn(330.0).sin(), turn(hertz).cos()];
        [x + 0.1 * gauss(&mut rng), y + 0.1 * gauss(&mut rng), 1.0]
    };
    (0..readings).flat_map(reading).collect()
}

pub(super) fn recordings(all: Vec<Vec<f32>>) -> Dataset {
    let labels = vec!["any"; all.len()];
    Dataset::from_signals(Cut::new(3, Some(1000.0), 256, 128), all, &labels).unwrap()
}

#[test]
fn a_lasting_anomaly_fires_one_event() {
    let data = recordings(vec![vibration(20_000, 30.0, 0.0, 1), vibration(20_000, 70.0, 0.0, 2)]);
    let model = normal(&data, |s| s.budget = Some(2048));
    let loaded = model.loaded();
    let work = &mut vec![0; loaded.workspace_words()];
    let (mut stream, mut detector) = (loaded.stream(work).unwrap(), Detector::new());
    let mut events_in = |values: &[f32]| {
        let mut events = Vec::new();
        stream.push(values, |prediction| {
            events.extend(detector.update(&prediction).map(|event| event.label.to_owned()))
        });
        events
    };
    // Each fault lies within one recording, so that nothing else changes where it starts and ends.
    let with_fault = |fault: &dyn Fn(usize, f32) -> f32| {
        let mut values = vibration(15_000, 30.0, 0.0, 3);
        (12_000..36_000).for_each(|at| values[at] = fault(at, values[at]));
        values
    };
    assert_eq!(events_in(&with_fault(&|_, value| value)), [""; 0]);
    let rattling = vibration(15_000, 30.0, 0.3, 3);
    assert_eq!(events_in(&with_fault(&|at, _| rattling[at])), ["anomaly"]);
    assert_eq!(
        events_in(&with_fault(&|at, value| if at % 3 == 2 { 1.02 } else { value })),
        ["anomaly"]
    );
    assert_eq!(
        events_in(&with_fault(&|at, value| if at % 300 == 0 { f32::NAN } else { value })),
        ["anomaly"]
    );
}

#[test]
fn a_hiss_or_a_knock_in_a_machines_hum_is_an_anomaly() {
    let hum = |seconds: usize, fault: fn(f32) -> f32, seed: u64| {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let sample = |at: usize| {
            let time = (at % 8000) as f32 / 8000.0;
            (2000.0 * (TAU * 150.0 * time).sin()
                + rng.random_range(-500.0..500.0) * (1.0 + fault(time))) as i16
        };
        let sound: Vec<i16> = (0..8000 * seconds).map(sample).collect();
        Dataset::from_sounds(Cut::new(1, Some(8000.0), 4096, 2048), vec![sound], &["any"]).unwrap()
    };
    let model = normal(&hum(60, |_| 0.0, 1), |s| s.budget = Some(2048));
    assert!(unknown(&model, &hum(30, |_| 0.0, 2)) < 0.05);
    assert_eq!(unknown(&model, &hum(5, |_| 0.6, 3)), 1.0);
    assert_eq!(unknown(&model, &hum(5, |time| if time % 0.1 < 0.004 { 8.0 } else { 0.0 }, 4)), 1.0);
}
