//! Confidence, `unsure` and `unknown` in trained models.

use plr_tests::command::{json, plr_train, succeeds};
use plr_tests::samples::{digits, pictures, settings, table, train};
use plr_train::data::Dataset;
use plr_train::unstable::Shape;
use plr_train::{Model, Settings, Trainer, Verdict};
use rand::{Rng, SeedableRng};

const DIGIT: Shape = Shape { width: 8, height: 8, channels: 1 };

fn share_unknown(model: &Model, data: &Dataset) -> f64 {
    let answers = model.predict(data).unwrap();
    answers.iter().filter(|answer| answer.verdict == Verdict::Unknown).count() as f64
        / answers.len() as f64
}

/// Junk, and a value beyond its fence, have the highest novelty.
fn share_junk(model: &Model, data: &Dataset) -> f64 {
    let answers = model.predict(data).unwrap();
    answers.iter().filter(|answer| answer.novelty == u8::MAX).count() as f64 / answers.len() as f64
}

fn flat_and_noisy() -> Dataset {
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let flat = (0..=255).flat_map(|level| [level; 64]);
    let pixels = flat.chain((0..256 * 64).map(|_| rng.random())).collect();
    Dataset::from_pictures(DIGIT, pixels, &["junk"; 512]).unwrap()
}

#[test]
fn junk_is_unknown_and_real_pictures_are_not() {
    let digits = digits(1797);
    let with = Settings::default();
    let trained = train(&digits, &with);
    assert!(share_unknown(&trained.model, &flat_and_noisy()) > 0.97);
    assert!(share_junk(&trained.model, &trained.test.unwrap().data) <= 0.005);
    let without = settings(|s| (s.unknown, s.iterations) = (false, Some(2)));
    assert_eq!(share_unknown(&train(&digits, &without).model, &flat_and_noisy()), 0.0);
}

#[test]
fn an_empty_slot_stays_a_class() {
    // A flat slot cannot be told from junk. A shaded one can.
    for shading in [0, 1] {
        let slot = |[class, x, y, _]: [usize; 4]| match class {
            0 => 90 + shading * y as u8,
            _ => 200 * u8::from([x, y][class - 1] % 8 < 4),
        };
        let slots = pictures(90, 3, Shape { width: 16, height: 16, channels: 1 }, slot);
        let settings = Settings::default();
        let trained = train(&slots, &settings);
        let is_warned =
            trained.warnings.iter().any(|warning| warning.contains("looks like a flat"));
        assert_eq!(is_warned, shading == 0);
        assert_eq!(trained.test.unwrap().evaluation.share_of(Verdict::Class), 1.0);
    }
}

#[test]
fn given_examples_become_unknown() {
    let all = digits(1000);
    let nines = |wanted: bool| {
        (0..1000).filter(|&at| (all.labels()[at] == 9) == wanted).collect::<Vec<_>>()
    };
    let labels: Vec<String> = nines(false).iter().map(|&at| all.labels()[at].to_string()).collect();
    let pixels = plr_tests::samples::pixels_of(&all.subset(&nines(false))).to_vec();
    let (real, junk) = (Dataset::from_pictures(DIGIT, pixels, &labels).unwrap(), nines(true));
    let (shown, unseen, settings) =
        (all.subset(&junk[..60]), all.subset(&junk[60..]), Settings::default());
    assert!(share_junk(&train(&real, &settings).model, &unseen) < 0.2);
    assert!(
        share_junk(&Trainer::new(&real, &settings).unknown(&shown).run().unwrap().model, &unseen)
            > 0.8
    );
}

#[test]
fn rows_far_outside_the_training_range_are_unknown() {
    let data = table(200, 2, |class, rng| {
        vec![20.0 + 5.0 * class as f32 + rng.random::<f32>(), rng.random()]
    });
    let model = train(&data, &Settings::default()).model;
    assert!(share_unknown(&model, &data) <= 0.04);
    assert_eq!(share_junk(&model, &data), 0.0);
    assert_eq!(share_junk(&model, &table(2, 2, |_, _| vec![28.0, 1.3])), 0.0);
    assert_eq!(
        share_junk(&model, &table(2, 2, |at, _| [vec![-40.0, 0.5], vec![22.0, 9.0]][at].clone())),
        1.0
    );
}

#[test]
fn confidence_is_calibrated_on_overlapping_classes() {
    let overlapping = table(9000, 3, |class, rng| {
        (0..6)
            .map(|at| f32::from(at == class) + (0..4).map(|_| rng.random::<f32>()).sum::<f32>())
            .collect()
    });
    let settings = settings(|s| (s.holdout, s.hidden) = (0.6, Some(16)));
    let evaluation = train(&overlapping, &settings).test.unwrap().evaluation;
    assert!((0.7..0.9).contains(&evaluation.accuracy()));
    assert!(evaluation.calibration_error() < 0.04, "{}", evaluation.calibration_error());
    let sure = evaluation.coverage(90);
    assert!(sure.accuracy.unwrap() > 0.92 && (0.1..0.8).contains(&sure.answered));
    assert_eq!(evaluation.coverage(70).answered, evaluation.share_of(Verdict::Class));
}

#[test]
fn one_session_with_nearly_a_whole_class_does_not_make_every_answer_unsure() {
    let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
    let mut text = String::from("session,x,y,label\n");
    // Without its long session, "c" lies on the other side of "a".
    let usual = (0..12).map(|session| (["a", "b"][session % 2], [0.0, 10.0][session % 2], 15));
    for (session, (label, x, count)) in usual.chain([("c", 20.0, 8), ("c", -10.0, 300)]).enumerate()
    {
        for _ in 0..count {
            let [dx, y]: [f32; 2] = rng.random();
            text += &format!("s{session},{},{y},{label}\n", x + dx);
        }
    }
    let dir = tempfile::tempdir().unwrap();
    std::fs::write(dir.path().join("log.csv"), text).unwrap();
    let flags = ["log.csv", "--group-column", "session", "--holdout", "0", "-o", "m.plr"];
    // The lower rate needs more samples than the other sessions have.
    for rate in ["0.03", "0.004"] {
        succeeds(plr_train("train").current_dir(&dir).args(flags).args(["--unknown-rate", rate]));
        let facts = json(plr_train("eval").current_dir(&dir).args(["m.plr", "log.csv"]));
        assert!(facts["accuracy"].as_f64() > Some(0.95), "{rate}: {facts}");
        assert!(facts["unsure"].as_f64().unwrap() < 0.05, "{rate}: {facts}");
    }
}
