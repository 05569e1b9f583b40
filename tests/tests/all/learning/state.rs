//! The saved state, and the golden files of format version 1.

use plr_infer::format::crc32;
use plr_infer::{LearnError, Learner, LoadedModel};

use super::*;

/// Three drifted rows of each of six classes, shown to `FACTORY`. Never write these again.
const STATE: &[u8] = include_bytes!("../../../golden/learning/state.bin");
/// What `plr-train adapt` made of the same rows.
const ADAPTED: &[u8] = include_bytes!("../../../golden/learning/adapted.plr");

fn resealed(mut state: Vec<u8>) -> Vec<u8> {
    let (covered, crc) = state.split_last_chunk_mut().unwrap();
    *crc = crc32(covered).to_le_bytes();
    state
}

fn restored(state: &[u8]) -> Sensors<'static> {
    let mut learner = Sensors::new(factory()).unwrap();
    learner.restore(state).unwrap();
    learner
}

#[test]
fn the_golden_state_gives_the_golden_model() {
    let id = factory().info().id().to_le_bytes();
    assert_eq!(STATE[..20], [b"PLRS\x01\x70\x0B\0\0", &id[..], b"\0\x02\0\0\0\0f"].concat());
    let (mut learner, adapted) = (restored(STATE), LoadedModel::load(ADAPTED).unwrap());
    assert_eq!((learner.samples(), saved(&learner)), (18, STATE.to_vec()));
    assert_eq!(classifier(&learner.model()), classifier(&adapted));

    let row: [f32; COLUMNS] = std::array::from_fn(|column| (column % 7) as f32 / 4.0 - 0.75);
    let answer = |model: &LoadedModel<'_>| {
        let work = &mut [0; 64];
        let answer = model.classify_row(&row, work).unwrap();
        format!("{} {} {:?}", answer.label(), answer.confidence(), answer.scores())
    };
    assert_eq!(answer(&adapted), "b 63 [1166, 2360, -72, 1670, 1753, 1397]");
    assert_eq!(answer(&learner.model()), answer(&adapted));

    // The adapted model carries the samples on, so both learn the same from one more.
    let mut later = Sensors::new(&adapted).unwrap();
    for learner in [&mut learner, &mut later] {
        learner.learn_row("f", &row, &mut [0; 64]).and_then(|()| learner.refit()).unwrap();
    }
    assert_eq!(answer(&later.model()), answer(&learner.model()));
    assert_ne!(answer(&later.model()), answer(&adapted));
}

#[test]
fn a_state_moves_between_capacities_and_lies_in_a_longer_page() {
    let mut larger = Learner::<50, 9, 11>::new(factory()).unwrap();
    larger.learn_row("z", &[1.0; COLUMNS], &mut [0; 64]).unwrap();
    larger.restore(&[STATE, &[0xFF; 999]].concat()).unwrap();
    assert_eq!(classifier(&larger.model()), classifier(&restored(STATE).model()));
    assert_eq!(larger.save(&mut [0; 4096]).unwrap(), STATE);
    let (expected, found) = (STATE.len(), STATE.len() - 1);
    assert_eq!(
        larger.save(&mut vec![0; found]),
        Err(LearnError::BufferTooSmall { expected, found })
    );

    let no_room = Err(LearnError::NoRoomForClass { classes: 6, label_bytes: 11 });
    assert_eq!(Learner::<32, 5>::new(factory()).unwrap().restore(STATE), no_room);
    assert_eq!(Learner::<32, 6, 10>::new(factory()).unwrap().restore(STATE), no_room);
}

#[test]
fn a_reset_and_an_empty_state_give_the_factorys_model() {
    let (mut learner, empty) = (restored(STATE), saved(&Sensors::new(factory()).unwrap()));
    learner.reset();
    assert_eq!(
        (classifier(&learner.model()), saved(&learner)),
        (classifier(factory()), empty.clone())
    );
    learner.restore(STATE).and_then(|()| learner.restore(&empty)).unwrap();
    assert_eq!(classifier(&learner.model()), classifier(factory()));
}

#[test]
fn a_damaged_or_foreign_state_is_refused_and_changes_nothing() {
    let data = readings(1, "ab", 0.5, 1);
    let mut learner = taught(rows(&data));
    let before = (classifier(&learner.model()), saved(&learner));
    for at in 0..STATE.len() {
        let mut flipped = STATE.to_vec();
        flipped[at] ^= 1 << (at % 8);
        assert!(
            learner.restore(&flipped).is_err() && learner.restore(&STATE[..at]).is_err(),
            "{at}"
        );
    }
    assert_eq!(learner.restore(&[0xFF; 4096]), Err(LearnError::NoState));
    assert_eq!(learner.restore(b"PLRS\x03"), Err(LearnError::UnknownVersion { found: 3 }));
    let adapted = LoadedModel::load(ADAPTED).unwrap();
    let (expected, found) = (factory().info().id(), adapted.info().id());
    let foreign = saved(&Sensors::new(&adapted).unwrap());
    assert_eq!(learner.restore(&foreign), Err(LearnError::OtherModel { expected, found }));
    assert_eq!((classifier(&learner.model()), saved(&learner)), before);
}

#[test]
fn nonsense_under_a_right_crc_never_panics_or_half_changes_d() {
    let mut failed_refits = 0;
    for at in (0..24).chain((24..STATE.len() - 4).step_by(13)) {
        let (mut state, mut learner) = (STATE.to_vec(), Sensors::new(factory()).unwrap());
        state[at] = 0xFF;
        if let Err(error) = learner.restore(&resealed(state)) {
            failed_refits += usize::from(error == LearnError::Singular);
            assert_eq!(classifier(&learner.model()), classifier(factory()), "{at}");
        }
        learner.learn_row("a", &[1.0; COLUMNS], &mut [0; 64]).unwrap();
    }
    assert!(failed_refits > 0);
}
