//! How predictions become events.

use plr_infer::format::{Events, extra};
use plr_infer::{Detector, LoadedModel, Verdict};
use plr_tests::random_model::RandomModel;
use plr_tests::random_signal::RandomSignal;

use super::workspace;

/// A window has eight steps, so two predictions are averaged by default. Class `f` is background.
fn file(settings: Events<'_>) -> Vec<u8> {
    let mut signal = RandomSignal::new(1, 16, 2);
    signal.sizes.lags = 1;
    let record = postcard::to_allocvec(&Events { background: &[1 << 5], ..settings }).unwrap();
    let mut fields = signal.fields();
    fields.extras = postcard::to_allocvec(&(extra::EVENTS, record)).unwrap().leak();
    fields.confidence = &[100];
    RandomModel::new(fields, 1).file()
}

/// Each letter is a prediction of its class: a capital is sure, and a small one unsure. `?` is an
/// unknown one. The result has the letters that fired, in their places.
fn events(mut detector: Detector, settings: Events<'_>, predictions: &str) -> String {
    let file = file(settings);
    let model = LoadedModel::load(&file).unwrap();
    let fired = predictions.bytes().map(|letter| {
        let (class, confidence, verdict) = match letter {
            b'?' => (0, 99, Verdict::Unknown),
            b'a'..=b'f' => (letter - b'a', 45, Verdict::Unsure),
            _ => (letter - b'A', 90, Verdict::Class),
        };
        let score = detector.observe(model.info(), class.into(), confidence, verdict);
        score.map_or('.', |_| char::from(letter))
    });
    fired.collect()
}

#[track_caller]
fn check(predictions: &str, expected: &str) {
    assert_eq!(events(Detector::new(), Events::default(), predictions), expected);
}

#[test]
fn an_occurrence_fires_once_however_long_it_lasts() {
    check("FFAAAAAAAAAAAAAAAAAAAAFF", "...A....................");
    check("AAAAAAAAAAaaaAAAFAAAA?AA", ".A......................");
}

#[test]
fn one_prediction_alone_does_not_fire() {
    check("FFAFFBFFABAB", "............");
}

#[test]
fn the_next_event_needs_a_fallen_score_and_a_window_of_time() {
    check("AAFFFFFFFAAFF", ".A........A..");
    check("AAFFAABBFFFFF", ".A...........");
    check("AAAAAAAAAAAABBBB", ".A...........B..");
}

#[test]
fn background_unknown_and_unsure_never_fire() {
    check("FFFFFF??????aaaaaa", "..................");
    let eager = Detector::new().with_threshold(1);
    assert_eq!(events(eager, Events::default(), "FF??aaA"), "......A");
}

#[test]
fn the_model_holds_the_settings_and_firmware_may_raise_the_threshold() {
    let quick = Events { smoothing: 1, hold: 1, ..Events::default() };
    assert_eq!(events(Detector::new(), quick, "AAFABB"), "A..AB.");
    assert_eq!(events(Detector::new().with_threshold(91), quick, "AAFABB"), "......");
    assert_eq!(events(Detector::new(), Events { fire_at: 91, ..quick }, "AA"), "..");
    assert_eq!(events(Detector::new(), Events { rearm_below: 50, ..quick }, "AaA"), "A.A");
}

#[test]
fn an_event_has_the_confidence_of_its_best_window_and_tells_how_long_it_lasts() {
    let file = file(Events { smoothing: 4, ..Events::default() });
    let model = LoadedModel::load(&file).unwrap();
    let mut detector = Detector::new();
    let mut hear = |class, confidence| {
        (detector.observe(model.info(), class, confidence, Verdict::Class), detector.lasting())
    };
    assert_eq!([hear(1, 100), hear(2, 75), hear(2, 96)], [(None, None); 3]);
    assert_eq!(hear(2, 80), (Some(96), Some((2, 1))));
    for predictions in 2..40 {
        assert_eq!(hear(2, 90), (None, Some((2, predictions))));
    }
    assert_eq!([5; 3].map(|class| hear(class, 90).1), [Some((2, 40)), Some((2, 41)), None]);
}

#[test]
fn an_event_names_its_class_and_a_reset_rearms() {
    let file = file(Events { smoothing: 1, ..Events::default() });
    let model = LoadedModel::load(&file).unwrap();
    assert_eq!([4, 5, 6].map(|class| model.info().is_background(class)), [false, true, false]);
    let mut work = workspace(&model);
    let prediction = model.classify_window(&[0_i16; 16], &mut work).unwrap();
    let mut detector = Detector::new();
    let event = detector.update(&prediction).unwrap();
    assert_eq!(
        (event.class, event.label, event.confidence),
        (prediction.class(), prediction.label(), 100)
    );
    assert_eq!(detector.update(&prediction), None);
    detector.reset();
    assert_eq!(detector.update(&prediction), Some(event));
}
