//! What the learner learns, and what it refuses.

use plr_infer::format::{self, Fields, Order, Record, extra};
use plr_infer::{
    Frame, InputError, LearnError, Learner, LoadedModel, MAX_LEARNED_SAMPLES, ModelInfo,
    PixelFormat, Verdict,
};
use plr_train::Model;
use plr_train::data::Dataset;
use rand::SeedableRng;
use rand::seq::SliceRandom;

use super::*;

fn factory_model() -> Model {
    Model::from_bytes(FACTORY.to_vec()).unwrap()
}

/// The factory's model with other bytes as its record.
fn with_record_bytes(bytes: &[u8]) -> Vec<u8> {
    let extras = postcard::to_allocvec(&(extra::LEARNING, bytes)).unwrap();
    let mut fields: Fields = ModelInfo::fields(FACTORY).unwrap();
    fields.extras = &extras;
    format::write(&fields, &mut vec![0; 2 * FACTORY.len()]).unwrap().to_vec()
}

fn with_record(change: impl FnOnce(&mut Record<'_>)) -> Vec<u8> {
    let mut record = Record::of(factory().info()).unwrap();
    change(&mut record);
    with_record_bytes(&postcard::to_allocvec(&record).unwrap())
}

#[test]
fn five_samples_a_class_make_up_for_drift() {
    let (model, later) = (factory_model(), readings(60, "abcde", 0.5, 2));
    let adapted = model.adapt(&readings(5, "abcde", 0.5, 1)).unwrap();
    let [before, after] = [model, adapted].map(|model| model.evaluate(&later).unwrap().accuracy());
    assert!(before < 0.7 && after > 0.8, "{before} {after}");
}

#[test]
fn a_new_class_comes_before_junk_and_leaves_the_verdicts_sensible() {
    let Digits { model, others, nines, .. } = digits();
    let (shown, rest): (Vec<_>, Vec<_>) = (0..nines.len()).partition(|at| at % 12 == 0);
    let adapted = model.adapt(&nines.subset(&shown)).unwrap();
    assert_eq!(adapted.labels().concat(), "0123456789");
    let (old, new) =
        (adapted.evaluate(others).unwrap(), adapted.evaluate(&nines.subset(&rest)).unwrap());
    assert!(old.accuracy() > 0.95 && new.accuracy() > 0.5, "{} {}", old.accuracy(), new.accuracy());
    assert!(
        old.calibration_error() < 0.05 && old.share_of(Verdict::Class) > 0.9,
        "{}",
        old.calibration_error()
    );

    let flat = (0..=255).flat_map(|level| [level; 64]);
    let pixels = flat.chain(plr_tests::device::noise(64 * 256, 1)).collect();
    let junk =
        Dataset::from_pictures(nines.original(0).unwrap().0, pixels, &["junk"; 512]).unwrap();
    let [before, after] =
        [model, &adapted].map(|model| model.evaluate(&junk).unwrap().share_of(Verdict::Unknown));
    assert!(after > 0.9 && after > before - 0.05, "{before} {after}");
}

#[test]
fn a_class_that_is_shown_very_often_does_not_drown_the_others() {
    let Digits { model, others, nines, .. } = digits();
    let often: Vec<usize> = (0..5000).map(|at| at % nines.len()).collect();
    let accuracy = model.adapt(&nines.subset(&often)).unwrap().evaluate(others).unwrap().accuracy();
    assert!(accuracy > 0.95, "{accuracy}");
}

#[test]
fn the_order_of_samples_and_of_new_classes_changes_no_bit() {
    let data = readings(7, "abcdefg", 0.5, 1);
    let (mut examples, mut rng) = (rows(&data), rand_chacha::ChaCha8Rng::seed_from_u64(0));
    let results = [(); 8].map(|()| {
        examples.shuffle(&mut rng);
        let mut learner = Learner::<32, 7>::new(factory()).unwrap();
        for (at, (label, row)) in examples.iter().enumerate() {
            learner.learn_row(label, row, &mut [0; 64]).unwrap();
            if at == 20 || at + 1 == examples.len() {
                learner.refit().unwrap();
            }
        }
        let labels: Vec<String> = learner.model().info().labels().map(String::from).collect();
        let mut by_label: Vec<_> =
            labels.iter().cloned().zip(classifier(&learner.model())).collect();
        by_label.sort();
        (labels.concat(), by_label)
    });
    assert!(results.iter().all(|result| result.1 == results[0].1));
    assert!(results.iter().any(|result| result.0 != results[0].0), "f and g never changed places");
}

#[test]
fn every_way_in_and_every_order_of_weights_gives_the_d_of_adapt() {
    let Digits { model, nines, .. } = digits();
    let expected = classifier(&model.adapt(&nines.subset(&[0, 1, 2])).unwrap().loaded());
    let frame = Frame::new(PixelFormat::Grey, 8, 8);
    let [first, second, third] = [0, 1, 2].map(|at| nines.original(at).unwrap().1);
    for order in (0..4).filter_map(Order::from_code) {
        let mut file = model.bytes().to_vec();
        format::reorder(model.bytes(), order, &mut file).unwrap();
        let loaded = LoadedModel::load(&file).unwrap();
        let (mut learner, work) = (Learner::<41, 10>::new(&loaded).unwrap(), &mut [0; 1024]);
        learner.learn("9", &first, work).unwrap();
        learner.learn_frame("9", &frame, &second, work).unwrap();
        let mut rows = loaded.start_frame(&frame, work).unwrap();
        third.chunks(8).try_for_each(|row| rows.push(row)).unwrap();
        learner.learn_rows("9", rows).unwrap();
        assert_eq!(learner.model().info().classes(), 9, "a class shows only after a refit");
        learner.refit().unwrap();
        assert_eq!(classifier(&learner.model()), expected, "{order:?}");

        let refused = Sensors::new(factory())
            .unwrap()
            .learn_rows("9", loaded.start_frame(&frame, work).unwrap());
        assert!(matches!(refused, Err(LearnError::OtherModel { .. })));
    }
}

#[test]
fn a_row_that_was_shown_is_no_longer_out_of_range() {
    let data = readings(1, "a", 0.0, 1);
    let times =
        |factor: f32| rows(&data)[0].1.iter().map(|value| value * factor).collect::<Vec<_>>();
    let (far, wild) = (times(20.0), times(1e4));
    let out_of_range = |model: &LoadedModel<'_>| {
        [&far, &wild]
            .map(|row| model.classify_row(row, &mut [0; 64]).unwrap().verdict() == Verdict::Unknown)
    };
    assert_eq!(out_of_range(factory()), [true, true]);
    let mut learner = taught([("f", &far[..])]);
    assert_eq!(out_of_range(&learner.model()), [false, true]);
    learner.restore(&saved(&learner)).unwrap();
    assert_eq!(out_of_range(&learner.model()), [false, true]);
    let adapted =
        factory_model().adapt(&Dataset::from_table(COLUMNS, far.clone(), &["f"]).unwrap());
    assert_eq!(out_of_range(&adapted.unwrap().loaded()), [false, true]);
    learner.reset();
    assert_eq!(out_of_range(&learner.model()), [true, true]);
}

#[test]
fn a_refused_sample_changes_nothing() {
    let data = readings(1, "a", 0.0, 1);
    let (row, work) = (rows(&data)[0].1, &mut [0; 64]);
    let mut learner = taught([("a", row)]);
    let before = saved(&learner);
    let wrong_length = InputError::WrongLength { expected: COLUMNS, found: 3 };
    let no_room = |classes, label_bytes| LearnError::NoRoomForClass { classes, label_bytes };
    for (label, row, error) in [
        ("f", &row[..3], wrong_length.into()),
        ("f", &[f32::NAN; COLUMNS], InputError::NotFinite { column: 0 }.into()),
        ("", row, LearnError::InvalidLabel),
        ("a\0b", row, LearnError::InvalidLabel),
        (&"f".repeat(247), row, no_room(6, 257)),
    ] {
        assert_eq!(learner.learn_row(label, row, work), Err(error));
        assert_eq!(saved(&learner), before);
    }
    learner.learn_row(&"f".repeat(246), row, work).unwrap();
    assert_eq!(learner.learn_row("g", row, work), Err(no_room(7, 258)));
    (2..MAX_LEARNED_SAMPLES).for_each(|_| learner.learn_row("a", row, work).unwrap());
    assert_eq!(learner.learn_row("a", row, work), Err(LearnError::TooManySamples));
    assert_eq!(learner.refit(), Ok(()));
}

#[test]
fn a_failed_refit_keeps_the_old_d() {
    // With no ridge and no spread from the factory, a few samples leave the system singular.
    let file = with_record(|record| (record.ridge, record.scales) = (0.0, &[0; 32]));
    let model = LoadedModel::load(&file).unwrap();
    let mut learner = Sensors::new(&model).unwrap();
    learner.learn_row("f", &[0.0; COLUMNS], &mut [0; 64]).unwrap();
    assert_eq!(learner.refit(), Err(LearnError::Singular));
    assert_eq!(classifier(&learner.model()), classifier(factory()));
    assert_eq!((learner.model().info().classes(), learner.samples()), (5, 1));
}

#[test]
fn a_model_must_fit_the_learner_and_have_a_whole_record() {
    let too_large = Some(LearnError::ModelTooLarge { hidden: 32, classes: 5 });
    assert_eq!(Learner::<31, 5>::new(factory()).err(), too_large);
    assert_eq!(Learner::<32, 4>::new(factory()).err(), too_large);
    let record = factory().info().extra(extra::LEARNING).unwrap();
    for file in [
        with_record_bytes(&record[..record.len() - 1]),
        with_record(|record| record.weight = 0),
        with_record(|record| record.ridge = f32::NAN),
        with_record(|record| record.margin_step = 0.0),
        with_record(|record| record.confidence = &[]),
        with_record(|record| record.means = &[0; 32 * 6]),
        with_record(|record| record.means = &[0; 33]),
        with_record(|record| record.scales = &[1; 31]),
        with_record(|record| record.factor = &[]),
        with_record(|record| record.learned = &[0; 4]),
    ] {
        let model = LoadedModel::load(&file).unwrap();
        assert_eq!(Sensors::new(&model).err(), Some(LearnError::InvalidRecord));
    }
    assert!(
        Sensors::new(&LoadedModel::load(&with_record_bytes(&[record, b"later"].concat())).unwrap())
            .is_ok()
    );
}

/// The tests are built with overflow checks, which the link check for panics does not see.
#[test]
fn extreme_records_never_overflow() {
    let file = with_record(|record| {
        (record.weight, record.ridge, record.margin_step) = (65_535, f32::MAX, f32::MAX);
        (record.means, record.scales, record.factor) = (&[255; 160], &[255; 32], &[128; 528]);
    });
    let full = with_record(|record| record.learned = &[255; 4 * (528 + 5 * 33)]);
    for file in [file, full] {
        let model = LoadedModel::load(&file).unwrap();
        let mut learner = Sensors::new(&model).unwrap();
        let learned =
            learner.learn_row("f", &[0.0; COLUMNS], &mut [0; 64]).and_then(|()| learner.refit());
        assert!(matches!(learned, Err(LearnError::Singular | LearnError::TooManySamples)));
        assert_eq!(classifier(&learner.model()), classifier(factory()));
    }
}
