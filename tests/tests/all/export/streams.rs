//! C programs stream motion and sound, and give the host's answers and events under QEMU.

use std::fmt::Display;
use std::fs;

use plr_infer::{Detector, Learner, LoadedModel, Value};
use plr_tests::c_program::{Bench, Chip, shown, source};
use plr_tests::command::{plr_train, succeeds};
use plr_tests::device::noise;
use plr_tests::movements::{csv, movement};
use plr_tests::random_signal::RandomSignal;
use plr_train::data::Dataset;
use plr_train::device::Core;
use plr_train::unstable::Cut;
use plr_train::{Settings, Trainer};

use super::programs::check_example;
use super::{GESTURES, for_every_core};
use crate::recordings::sounds::wav;

/// Runs `streams.c` and the example. For a signal, `scaled` has the values in quarters.
fn check<T: Value + Display>(
    bench: &mut Bench,
    model: &LoadedModel<'_>,
    values: &[T],
    scaled: Option<&[i16]>,
) {
    let work = &mut vec![0; model.workspace_words()];
    let first = shown(&model.classify_window(&values[..model.info().inputs()], work).unwrap());
    let mut expected = first.clone();
    let mut detector = Detector::new().with_threshold(1);
    model.stream(work).unwrap().push(values, |prediction| {
        let confidence = detector.update(&prediction).map_or(0, |event| event.confidence);
        expected += &format!("{}event {confidence}\n", shown(&prediction));
    });
    expected += &(first + &events(model, values));

    bench.input("int16_t COUNTS", scaled.unwrap_or(&[0]));
    assert_eq!(bench.run(&bench.build(&source("streams.c"))), expected);
    let example = bench.dir().join("listener/example.c");
    assert!(bench.run(&bench.build(&example)).ends_with("no more readings\n"));
}

/// A line for each event at the lowest threshold.
fn events<T: Value>(model: &LoadedModel<'_>, values: &[T]) -> String {
    let work = &mut vec![0; model.workspace_words()];
    let mut lines = String::new();
    model.stream(work).unwrap().listen(&mut Detector::new().with_threshold(1), values, |event| {
        lines += &format!("{} {}\n", event.label, event.confidence);
    });
    lines
}

/// Holds `listen.c` to what `predict --events` finds in this file of the bench's values.
fn check_listening(bench: &Bench, name: &str, recording: &[u8]) {
    fs::write(bench.dir().join(name), recording).unwrap();
    let mut predict = plr_train("predict");
    predict.current_dir(bench.dir()).args(["listener.plr", name, "--events", "--json"]);
    let (mut labels, mut events) = (String::new(), String::new());
    for line in succeeds(&mut predict).lines() {
        let event: serde_json::Value = serde_json::from_str(line).unwrap();
        let label = event["label"].as_str().unwrap();
        labels += &format!("{label}\n");
        events += &format!("{label} {}\n", event["confidence"]);
    }
    assert!(events.lines().count() >= 3, "{events}");
    assert_eq!(bench.run(&bench.build(&source("listen.c"))), labels + &events.repeat(5));
}

/// Values that C reads from their decimals without rounding.
fn in_quarters(values: &[f32]) -> (Vec<f32>, Vec<i16>) {
    let counts = Vec::from_iter(values.iter().map(|value| (4.0 * value) as i16));
    (counts.iter().map(|&count| f32::from(count) / 4.0).collect(), counts)
}

#[test]
fn motion_gets_the_hosts_answers_and_events_in_blocks_of_any_size() {
    let names = ["idle", "shake", "idle", "circle"].repeat(24).into_iter().zip(0..);
    let recording = Vec::from_iter(names.flat_map(|(name, seed)| movement(name, 100, seed)));
    let (values, counts) = in_quarters(&recording);
    // The M0's own machine has too little flash for the recording.
    let mut bench = for_every_core(Chip { core: Core::M3, ..Chip::M0 });
    bench.input("float VALUES", &values);
    check_listening(&bench, "moves.csv", csv(&values).as_bytes());

    let header = fs::read_to_string(bench.dir().join("listener/listener.h")).unwrap();
    for line in [
        "#define LISTENER_CLASS_IDLE 1 /* \"idle\", background: never an event */",
        "#define LISTENER_CLASS_SHAKE 2 /* \"shake\" */",
        "#define LISTENER_CHANNEL_Z 2",
    ] {
        assert!(header.contains(line), "{line}");
    }
    check(&mut bench, &LoadedModel::load(GESTURES).unwrap(), &values, Some(&counts));
}

#[test]
fn sound_gets_the_hosts_answers_and_events_in_blocks_of_any_size() {
    let mut seeds = 0..;
    let mut tone = |pitch: f32, samples: usize| {
        let hiss = noise(samples, seeds.next().unwrap()).into_iter().zip(0_u16..);
        let sample = |(hiss, at)| 6000.0 * (pitch * f32::from(at)).sin() + f32::from(hiss);
        Vec::from_iter(hiss.map(|pair: (u8, u16)| sample(pair) as i16))
    };
    let sounds = Vec::from_iter([0.2, 1.1].repeat(8).into_iter().map(|pitch| tone(pitch, 4000)));
    let cut = Cut::new(1, Some(8000.0), 4000, 512);
    let data = Dataset::from_sounds(cut, sounds, &["low", "high"].repeat(8)).unwrap();
    let mut settings = quickly();
    settings.features = Some("filters:8x8".parse().unwrap());
    let trained = Trainer::new(&data, &settings).run().unwrap().model;
    let values = [1.1, 0.2, 1.1].map(|pitch| tone(pitch, 8000)).concat();
    let mut bench = Bench::new(Chip::HARD);
    bench.export("listener", trained.bytes(), "--cpu m4");
    bench.input("int16_t VALUES", &values);
    let samples = Vec::from_iter(values.iter().map(|&value| f64::from(value) / 32768.0));
    check_listening(&bench, "tones.wav", &wav(8000, 1, 16, &samples));
    check(&mut bench, &trained.loaded(), &values, None);
    check_example(&bench, "listener");
}

fn quickly() -> Settings {
    let mut settings = Settings::default();
    settings.hidden = Some(8);
    settings.iterations = Some(2);
    settings
}

#[test]
fn a_learner_in_c_learns_from_windows_and_streams_as_the_hosts_does() {
    let signal = RandomSignal::new(2, 32, 16);
    let recordings = Vec::from_iter((0..8).map(|seed| signal.recording(4, seed % 2)));
    let cut = Cut::new(2, Some(50.0), 32, 16);
    let data = Dataset::from_signals(cut, recordings, &["a", "b"].repeat(4)).unwrap();
    let mut settings = quickly();
    settings.adaptable = true;
    // These classes are alike, and what is unsure never fires.
    settings.unsure_below = 0;
    let trained = Trainer::new(&data, &settings).run().unwrap().model;

    let (values, _) = in_quarters(&signal.recording(4, 9));
    let factory = trained.loaded();
    let work = &mut vec![0; factory.workspace_words() + 2];
    let mut learner = Learner::<8, 4>::new(&factory).unwrap();
    learner.learn_window("first", &values[..64], work).unwrap();
    let mut stream = factory.stream(work).unwrap();
    stream.push(&values, |_| ());
    learner.learn_stream("last", &stream).unwrap();
    learner.refit().unwrap();
    let model = learner.model();
    let first = shown(&model.classify_window(&values[..64], work).unwrap());
    let expected = first.repeat(2) + &events(&model, &values);

    let mut bench = Bench::new(Chip::HARD);
    bench.export("listener", trained.bytes(), "--cpu m4");
    bench.input("float VALUES", &values);
    assert_eq!(bench.run(&bench.build(&source("learned_stream.c"))), expected);
}
