//! The front end `signal`, through the library.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use plr_tests::samples::{accuracy, digits, settings, train};
use plr_train::data::Dataset;
use plr_train::device::Core;
use plr_train::unstable::Cut;
use plr_train::{FrontEnd, Model, Report, Settings, Trainer, Verdict};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{GESTURES, Hand, cut, gestures, recordings};

fn quick(change: impl FnOnce(&mut Settings)) -> Settings {
    settings(|settings| {
        settings.hidden = Some(16);
        settings.iterations = Some(4);
        change(settings);
    })
}

static MODEL: LazyLock<Model> =
    LazyLock::new(|| train(&gestures(8, 1), &quick(|settings| settings.adaptable = true)).model);

#[test]
fn each_kind_of_features_tells_gestures_apart() {
    let (data, test) = (gestures(8, 1), gestures(4, 2));
    for features in ["summaries", "pairs", "shape:24", "filters:8x16"] {
        let mut settings = quick(|settings| settings.features = features.parse().ok());
        settings.jitter = Some(0.0);
        let trained = Trainer::new(&data, &settings).test_on(&test).run().unwrap();
        assert!(accuracy(&trained) > 0.9, "{features}: {}", accuracy(&trained));
        assert!(trained.model.summary().to_string().contains(&format!("signal with {features}\n")));
    }
}

#[test]
fn a_search_keeps_its_limits_and_gives_one_file_at_any_thread_count() {
    let data = gestures(3, 1);
    let search = |threads: usize| {
        settings(|settings| {
            settings.budget = Some(600);
            settings.max_instructions = Some((30_000, Core::M0));
            settings.max_ram = Some(1500);
            settings.iterations = Some(4);
            settings.threads = Some(threads);
        })
    };
    let model = train(&data, &search(1)).model;
    assert!(model.bytes().len() <= 600 && model.instructions(Core::M0) <= 30_000);
    assert!(model.summary().workspace_bytes <= 1500);
    assert!(model.evaluate(&gestures(4, 2)).unwrap().accuracy() > 0.95);
    assert_eq!(model.bytes(), train(&data, &search(3)).model.bytes());
}

/// A machine whose classes ring at nearly the same pitch, and which is louder under load.
fn machine(loads: &[f32]) -> Dataset {
    let mut rng = ChaCha8Rng::seed_from_u64(loads.len() as u64);
    let (mut all, mut labels) = (Vec::new(), Vec::new());
    for load in loads {
        for (label, pitch) in [("inner", 2800.0), ("outer", 3000.0), ("ball", 3200.0)] {
            let value = |at: usize| {
                let ringing = (TAU * (pitch * at as f32 / 12_000.0).fract()).sin();
                load * (0.25 * ringing + rng.random_range(-1.0..1.0))
            };
            all.push((0..12_288).map(value).collect());
            labels.push(label);
        }
    }
    Dataset::from_signals(Cut::new(1, Some(12_000.0), 1024, 512), all, &labels).unwrap()
}

#[test]
fn vibration_gets_a_spectrum_and_no_jitter() {
    let (data, test) = (machine(&[1.0, 1.1, 1.2]), machine(&[1.35]));
    let run = |settings: Settings| {
        let trained = Trainer::new(&data, &settings).test_on(&test).run().unwrap();
        (accuracy(&trained), trained.flags)
    };
    let (searched, flags) = run(quick(|settings| settings.budget = Some(1500)));
    assert!(flags.contains("spectrum") && !flags.contains("--jitter"), "{flags}");
    let (summaries, _) = run(quick(|settings| settings.features = "summaries".parse().ok()));
    assert!(searched > 0.95 && summaries < searched - 0.1, "{searched} and {summaries}");
}

fn share_unknown(model: &Model, values: Vec<f32>) -> f64 {
    let data = Dataset::from_signals(cut(), vec![values], &["any"]).unwrap();
    model.evaluate(&data).unwrap().share_of(Verdict::Unknown)
}

#[test]
fn stillness_and_noise_are_unknown_unless_a_class_is_like_that() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let rest = Hand::new(3).perform("rest", 600);
    let noise: Vec<f32> = rest.iter().map(|value| value + rng.random_range(-0.8..0.8)).collect();
    assert!(share_unknown(&MODEL, rest.clone()) > 0.95);
    assert!(share_unknown(&MODEL, noise.clone()) > 0.9);
    assert!(share_unknown(&MODEL, Hand::new(3).perform("wave", 600)) < 0.05);

    let data = recordings(&["circle", "shake", "sit"], 8, 1, |value| value);
    let with_rest = train(&data, &quick(|_| ())).model;
    assert!(share_unknown(&with_rest, rest) < 0.05);
    assert!(share_unknown(&with_rest, noise) > 0.9);
}

#[test]
fn gestures_between_rests_fire_once_each() {
    let mut hand = Hand::new(4);
    let performed = GESTURES.repeat(10);
    let turn = |name: &&str| [hand.perform(name, 75), hand.perform("rest", 125)].concat();
    let values = performed.iter().flat_map(turn).collect();
    let data = Dataset::from_signals(cut(), vec![values], &["any"]).unwrap();
    let labels = MODEL.labels();
    let mut fired = vec![Vec::new(); performed.len()];
    for moment in MODEL.listen(&data).unwrap().iter().filter(|moment| moment.event.is_some()) {
        fired[(moment.time / 4.0) as usize].push(labels[moment.answer.class].as_str());
    }
    let caught = fired.iter().zip(&performed).filter(|(fired, name)| fired[..] == [**name]).count();
    assert!(caught >= 27 && fired.iter().all(|events| events.len() < 2), "{fired:?}");
}

#[test]
fn listening_to_a_subset_leaves_out_the_other_recordings() {
    let mut hand = Hand::new(5);
    let values = vec![hand.perform("rest", 200), hand.perform("rest", 300)];
    let data = Dataset::from_signals(cut(), values, &["first", "second"]).unwrap();
    let second = Vec::from_iter((0..data.len()).filter(|&at| data.labels()[at] == 1));
    let all = MODEL.listen(&data).unwrap();
    assert_eq!(MODEL.listen(&data.subset(&second)).unwrap(), all[all.len() - second.len()..]);
}

#[test]
fn a_model_adapts_to_a_new_gesture() {
    let two = recordings(&["circle", "shake"], 8, 1, |value| value);
    let model = train(&two, &quick(|settings| settings.adaptable = true)).model;
    let adapted = model.adapt(&gestures(6, 5)).unwrap();
    assert_eq!(adapted.labels(), GESTURES);
    assert!(adapted.evaluate(&gestures(4, 2)).unwrap().accuracy() > 0.9);
}

#[test]
fn another_scale_and_clipping_get_a_warning() {
    let warnings = |change| MODEL.warnings(&recordings(&GESTURES, 4, 2, change)).join("\n");
    assert_eq!(warnings(|value| value), "");
    assert!(warnings(|value| 9.81 * value).contains("another scale"));
    assert!(warnings(|value| value / 8.0).contains("another scale"));
    assert!(warnings(|value| value.max(-0.5)).is_empty());
    assert!(warnings(|value| value.clamp(-0.7, 0.7)).contains("channel 1 is clipped at 0.7"));
}

#[test]
fn the_report_draws_readings_and_features() {
    let wrong = vec![Hand::new(2).perform("wave", 48), Hand::new(2).perform("shake", 48)];
    let data = Dataset::from_signals(cut(), wrong, &["circle", "shake"]).unwrap();
    let page = Report::of_model(&MODEL, &data).unwrap().to_html();
    // One window of each class, the mistake, and both windows again by their novelty.
    assert_eq!(page.matches("aria-label=\"Readings\"").count(), 5);
    assert_eq!(page.matches("aria-label=\"summaries\"").count(), 2);
}

#[test]
fn flags_that_cannot_apply_are_refused() {
    let refusal = |data: &Dataset, change: fn(&mut Settings)| {
        Trainer::new(data, &settings(change)).run().unwrap_err().to_string()
    };
    let data = gestures(2, 1);
    assert!(refusal(&data, |it| it.grid = Some((4, 4))).starts_with("--grid is for pictures"));
    assert!(refusal(&data, |it| it.front_end = Some(FrontEnd::Edges)).contains("must be signal"));
    assert!(refusal(&data, |it| it.features = "spectrum:8".parse().ok()).contains("128 readings"));
    assert!(refusal(&data, |it| it.features = "shape:49".parse().ok()).contains("49 readings"));
    assert!(refusal(&machine(&[1.0]), |it| it.features = "pairs".parse().ok()).contains("two"));
    assert!(refusal(&digits(50), |it| it.front_end = Some(FrontEnd::Signal)).contains("--window"));
    assert!(refusal(&digits(50), |it| it.features = "pairs".parse().ok()).contains("--features"));
    for text in ["", "spectrum:3", "filters:10x16", "shape:0", "edges"] {
        assert!(text.parse::<plr_train::unstable::SignalFeatures>().is_err(), "{text}");
    }
}
