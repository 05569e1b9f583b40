//! C programs stream motion and sound, and give the host's answers and events under QEMU.

use std::fmt::Display;

use plr_infer::{Detector, Learner, LoadedModel, Stream, Value};
use plr_tests::c_program::{Bench, Chip, shown, source};
use plr_tests::device::noise;
use plr_tests::random_signal::RandomSignal;
use plr_train::data::Dataset;
use plr_train::unstable::Cut;
use plr_train::{Settings, Trainer};

const CHIPS: [Chip; 3] = [Chip::M0, Chip::SOFTFP, Chip::HARD];

/// Runs `streams.c` on each chip. For a signal, `scaled` has the values in quarters.
fn check<T: Value + Display>(file: &[u8], c_type: &str, values: &[T], scaled: Option<&[i16]>) {
    let model = LoadedModel::load(file).unwrap();
    let work = &mut vec![0; model.workspace_words()];
    let window = &values[..model.info().inputs()];
    let mut expected = shown(&model.classify_window(window, work).unwrap());
    let mut detector = Detector::new().with_threshold(1);
    let mut events = 0;
    model.stream(work).unwrap().push(values, |prediction| {
        let confidence = detector.update(&prediction).map_or(0, |event| event.confidence);
        events += usize::from(confidence > 0);
        expected += &format!("{}event {confidence}\n", shown(&prediction));
    });
    assert!(events > 0, "{expected}");
    let mut stream = model.stream(work).unwrap();
    expected += &match scaled {
        Some(counts) => {
            stream.set_scale(&[0.25]).unwrap();
            at_once(&mut stream, counts)
        }
        None => at_once(&mut stream, values),
    };

    for chip in CHIPS {
        let mut bench = Bench::new(chip);
        bench.export("listener", file, &[]);
        bench.input(&format!("{c_type} VALUES"), values);
        bench.input("int16_t COUNTS", scaled.unwrap_or(&[0]));
        assert_eq!(bench.run(&bench.build(&source("streams.c"))), expected, "{chip:?}");
        let example = bench.dir().join("listener/example.c");
        assert!(bench.run(&bench.build(&example)).contains("% sure"));
    }
}

fn at_once<T: Value>(stream: &mut Stream<'_>, values: &[T]) -> String {
    let mut windows = 0;
    stream.push(values, |_| windows += 1);
    format!("{windows} windows\n{}", shown(&stream.latest().unwrap()))
}

/// Values that C reads from their decimals without rounding.
fn in_quarters(values: &[f32]) -> (Vec<f32>, Vec<i16>) {
    let counts = Vec::from_iter(values.iter().map(|value| (4.0 * value) as i16));
    (counts.iter().map(|&count| f32::from(count) / 4.0).collect(), counts)
}

#[test]
fn motion_gets_the_hosts_answers_and_events() {
    let signal = RandomSignal::activities();
    let (values, counts) = in_quarters(&signal.recording(4, 1));
    check(&signal.file(), "float", &values, Some(&counts));
}

#[test]
fn sound_gets_the_hosts_answers_and_events() {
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
    check(trained.bytes(), "int16_t", &tone(1.1, 6500), None);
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
    let mut expected = shown(&model.classify_window(&values[..64], work).unwrap());
    let mut stream = model.stream(work).unwrap();
    stream.push(&values, |_| ());
    expected += &shown(&stream.latest().unwrap());

    let mut bench = Bench::new(Chip::HARD);
    bench.export("listener", trained.bytes(), &[]);
    bench.input("float VALUES", &values);
    assert_eq!(bench.run(&bench.build(&source("learned_stream.c"))), expected);
}
