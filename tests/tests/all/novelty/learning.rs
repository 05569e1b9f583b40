//! What is learned in the field is no longer strange.

use plr_infer::{LearnError, Learner, NormalLearner};
use plr_tests::samples::{settings, table, train};
use plr_train::data::Dataset;
use plr_train::unstable::{NoveltyForm, Samples};
use plr_train::{Model, Verdict};

use super::normal::{normal, recordings, vibration};
use super::strangers::digits_and_strangers;
use super::{faulty, healthy, machine, rows, unknown};

/// The machine at its lowest speed, after its sensors were mounted anew.
fn remounted(count: usize, seed: u64) -> Dataset {
    rows(count, seed, |_, rng| {
        machine(0, rng)
            .iter()
            .enumerate()
            .map(|(at, value)| 0.5 * value + 12.0 * (at % 2) as f32)
            .collect()
    })
}

fn adaptable() -> Model {
    normal(&healthy(900, 1), |s| s.adaptable = true)
}

fn rows_of(data: &Dataset) -> impl DoubleEndedIterator<Item = &[f32]> {
    let Samples::Table { columns, values, .. } = data.samples() else { panic!("not a table") };
    values.chunks(*columns)
}

#[test]
fn a_new_normal_is_normal_and_faults_stay_faults() {
    let (model, later) = (adaptable(), remounted(2000, 3));
    assert!(unknown(&model, &later) > 0.99);
    let adapted = model.adapt(&remounted(60, 2)).unwrap();
    assert!(unknown(&adapted, &later) < 0.03, "{}", unknown(&adapted, &later));
    assert!(unknown(&adapted, &healthy(2000, 4)) < 0.025);
    assert!(unknown(&adapted, &rows(300, 5, faulty)) > 0.95);
}

#[test]
fn a_remounted_sensor_beyond_its_range_is_learned() {
    let data = recordings(vec![vibration(30_000, 30.0, 0.0, 1)]);
    let model = normal(&data, |s| s.adaptable = true);
    let turned = |readings, rattle, seed| {
        let values = vibration(readings, 30.0, rattle, seed);
        recordings(vec![
            values.as_chunks().0.iter().flat_map(|&[x, y, z]| [y + 0.5, x, -z]).collect(),
        ])
    };
    assert_eq!(unknown(&model, &turned(4000, 0.0, 2)), 1.0);
    let adapted = model.adapt(&turned(8000, 0.0, 3)).unwrap();
    assert!(unknown(&adapted, &turned(20_000, 0.0, 4)) < 0.05);
    assert_eq!(unknown(&adapted, &turned(4000, 0.3, 5)), 1.0);
}

#[test]
fn the_devices_learner_answers_as_the_adapted_file_does() {
    let (model, shown) = (adaptable(), remounted(60, 2));
    let factory = model.loaded();
    let work = &mut vec![0; factory.workspace_words()];
    let mut learner = NormalLearner::<10, 2>::new(&factory).unwrap();
    rows_of(&shown).rev().for_each(|row| learner.learn_row(row, work).unwrap());
    learner.add_normal().unwrap();
    let mut page = [0xFF; NormalLearner::<10, 2>::STATE_BYTES];
    learner.save(&mut page).unwrap();
    let mut restored = NormalLearner::<8>::new(&factory).unwrap();
    restored.restore(&page).unwrap();
    learner.reset();

    let adapted = model.adapt(&shown).unwrap();
    for data in [remounted(50, 3), healthy(50, 4)] {
        for (learner, file) in [(restored.model(), &adapted), (learner.model(), &model)] {
            let found =
                rows_of(&data).map(|row| learner.classify_row(row, work).unwrap().novelty());
            assert!(found.eq(file.predict(&data).unwrap().iter().map(|answer| answer.novelty)));
        }
    }
}

#[test]
fn what_the_learner_refuses_changes_nothing() {
    let (model, other) = (adaptable(), normal(&healthy(300, 7), |s| s.adaptable = true));
    let (factory, other) = (model.loaded(), other.loaded());
    let work = &mut vec![0; factory.workspace_words()];
    let no_room = |features, normals| Err(LearnError::NoRoomForNormal { features, normals });
    assert_eq!(NormalLearner::<7>::new(&factory).map(drop), no_room(8, 1));
    assert_eq!(Learner::<8, 8>::new(&factory).err(), Some(LearnError::OtherLearner));
    let plain = normal(&healthy(300, 1), |_| ());
    assert_eq!(NormalLearner::<8>::new(&plain.loaded()).err(), Some(LearnError::NotAdaptable));

    let mut learner = NormalLearner::<8>::new(&factory).unwrap();
    let shown = remounted(10, 2);
    for (found, row) in rows_of(&shown).enumerate() {
        assert_eq!(learner.add_normal(), Err(LearnError::TooFewSamples { expected: 10, found }));
        learner.learn_row(&[f32::NAN; 8], work).unwrap_err();
        learner.learn_row(row, work).unwrap();
    }
    learner.add_normal().unwrap();
    assert_eq!(learner.add_normal(), no_room(8, 2));
    let state = learner.save(&mut [0; 64]).unwrap().to_vec();
    assert!(matches!(
        NormalLearner::<8>::new(&other).unwrap().restore(&state),
        Err(LearnError::OtherModel { .. })
    ));
    assert_eq!(NormalLearner::<8, 0>::new(&factory).unwrap().restore(&state), no_room(8, 1));
    for at in 0..state.len() {
        let mut damaged = state.clone();
        damaged[at] ^= 4;
        learner.restore(&damaged).unwrap_err();
        learner.restore(&state[..at]).unwrap_err();
    }
    assert_eq!(*learner.save(&mut [0; 64]).unwrap(), state);
}

#[test]
fn a_learned_class_is_no_stranger_and_other_strangers_still_are() {
    let (familiar, strangers) = digits_and_strangers();
    let with = settings(|s| {
        (s.adaptable, s.hidden, s.iterations, s.novelty) =
            (true, Some(48), Some(8), Some(NoveltyForm::Directions))
    });
    let trained = train(&familiar, &with);
    let of = |label: usize| {
        (0..strangers.len()).filter(|&at| strangers.labels()[at] == label).collect::<Vec<_>>()
    };
    let (sevens, nines) = (of(0), strangers.subset(&of(2)));
    let later = strangers.subset(&sevens[20..]);
    assert!(unknown(&trained.model, &later) > 0.7);
    let adapted = trained.model.adapt(&strangers.subset(&sevens[..20])).unwrap();
    // Those that get another class's label are strangers to that class.
    let answers = adapted.predict(&later).unwrap();
    let right: Vec<_> = answers.iter().filter(|answer| answer.class == 7).collect();
    assert!(4 * right.len() > 3 * answers.len());
    assert!(right.iter().all(|answer| answer.verdict != Verdict::Unknown));
    assert!(unknown(&adapted, &trained.test.unwrap().data) < 0.07);
    assert!(unknown(&adapted, &nines) > 0.4, "{}", unknown(&adapted, &nines));
}

#[test]
fn samples_after_a_drift_are_no_strangers_once_learned() {
    let drifted = |count| {
        table(count, 3, |class, rng| {
            machine(class, rng)
                .iter()
                .enumerate()
                .map(|(at, value)| value + 3.0 * (at % 2) as f32)
                .collect()
        })
    };
    let data = table(600, 3, machine);
    let with = settings(|s| {
        (s.adaptable, s.hidden, s.iterations, s.novelty) =
            (true, Some(16), Some(4), Some(NoveltyForm::Directions))
    });
    let model = train(&data, &with).model;
    assert!(unknown(&model, &drifted(300)) > 0.5);
    let adapted = model.adapt(&drifted(15)).unwrap();
    assert_eq!(unknown(&adapted, &drifted(300)), 0.0);
    // A second round keeps what the first has taught.
    assert_eq!(unknown(&adapted.adapt(&drifted(300).subset(&[0, 3])).unwrap(), &drifted(300)), 0.0);
}
