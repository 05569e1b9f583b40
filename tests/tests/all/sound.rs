//! The front end `sound`, on whistles that rise, fall and hold their pitch.

use std::f32::consts::TAU;
use std::sync::LazyLock;

use plr_infer::{Detector, InputError, LoadedModel};
use plr_tests::device::{
    assert_within_a_fifth, embedding, loading, or_fail, project, run_and_compare,
};
use plr_tests::extent::cores;
use plr_tests::trace::trace_calls;
use plr_train::data::Dataset;
use plr_train::device::Core;
use plr_train::unstable::{Cut, Entry, OptLevel, Sample, StreamBlock};
use plr_train::{FrontEnd, Model, Report, Settings, Trainer};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const RATE: usize = 16_000;
const STEP: usize = 1024;
const CLASSES: [&str; 4] = ["falling", "level", "noise", "rising"];

fn hiss(length: usize, size: i16, rng: &mut ChaCha8Rng) -> Vec<i16> {
    (0..length).map(|_| rng.random_range(-size..=size)).collect()
}

/// A second of faint noise, with a whistle of about a third of a second somewhere in it.
fn clip(class: &str, rate: usize, rng: &mut ChaCha8Rng) -> Vec<i16> {
    let mut sound = hiss(rate, if class == "noise" { 300 } else { 20 }, rng);
    let octaves = match class {
        "noise" => return sound,
        "level" => 0.0,
        "rising" => 1.2,
        _ => -1.2,
    };
    let length = rng.random_range(rate / 4..rate * 2 / 5);
    let (pitch, size) = (rng.random_range(900.0..1400.0), rng.random_range(3000.0..12_000.0));
    let mut phase = 0.0_f32;
    for (at, sample) in
        sound[rng.random_range(rate / 8..rate / 2)..][..length].iter_mut().enumerate()
    {
        let part = at as f32 / length as f32;
        phase += TAU * pitch * (octaves * (part - 0.5)).exp2() / rate as f32;
        *sample += (size * (part * TAU / 2.0).sin() * phase.sin()) as i16;
    }
    sound
}

fn clips(cut: Cut, each: usize, seed: u64, change: impl Fn(i16) -> i16) -> Dataset {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let labels = CLASSES.repeat(each);
    let mut sound = |class: &&str| {
        let sound = clip(class, cut.rate.unwrap() as usize, &mut rng);
        sound.into_iter().take(cut.window).map(&change).collect()
    };
    or_fail(Dataset::from_sounds(cut, labels.iter().map(&mut sound).collect(), &labels))
}

fn second() -> Cut {
    Cut::new(1, Some(RATE as f32), RATE, STEP)
}

fn settings(filters: &str) -> Settings {
    let mut settings = Settings::default();
    settings.features = Some(or_fail(filters.parse()));
    settings.hidden = Some(64);
    settings.bits = Some(2);
    settings.iterations = Some(4);
    settings.holdout = 0.0;
    settings
}

/// It has the shape of the keyword model in `docs/sound.md`.
static MODEL: LazyLock<Model> = LazyLock::new(|| {
    let data = clips(second(), 12, 1, |sample| sample);
    or_fail(Trainer::new(&data, &settings("filters:24x64")).run()).model
});

#[test]
fn a_model_bears_other_gains_and_an_offset() {
    let changes: [fn(i16) -> i16; 4] = [|x| x, |x| x / 8, |x| x * 2, |x| x + 2000];
    for (at, change) in changes.into_iter().enumerate() {
        let accuracy = or_fail(MODEL.evaluate(&clips(second(), 20, 2, change))).accuracy();
        assert!(accuracy > 0.95, "change {at}: {accuracy}");
    }
}

#[test]
fn each_whistle_fires_once_and_silence_and_noise_never() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let (mut sound, expected) = (Vec::new(), ["rising", "level", "falling"].repeat(4));
    for class in &expected {
        sound.extend(hiss(2 * RATE, 20, &mut rng));
        sound.extend(clip(class, RATE, &mut rng));
    }
    for size in [20, 0, 3, 300, 20_000] {
        sound.extend(hiss(4 * RATE, size, &mut rng));
    }
    let model = or_fail(LoadedModel::load(MODEL.bytes()));
    let mut work = vec![0; model.workspace_words()];
    let (mut detector, mut fired) = (Detector::new(), Vec::new());
    or_fail(model.stream(&mut work)).push(&sound, |prediction| {
        fired.extend(detector.update(&prediction).map(|event| CLASSES[event.class]));
    });
    assert_eq!(fired, expected);
}

/// Checks a stream against its single windows, in samples and in floats. Returns the step.
fn check_stream(file: &[u8], sound: &[i16]) -> usize {
    let model = or_fail(LoadedModel::load(file));
    let timing = model.info().timing().unwrap();
    let mut work = vec![u32::MAX; model.workspace_words()];
    let windows = sound.windows(timing.window as usize).step_by(timing.step as usize);
    let alone = |window| or_fail(model.classify_window(window, &mut work)).scores().to_vec();
    let expected: Vec<_> = windows.map(alone).collect();
    assert!(expected.len() > 3 && expected.iter().any(|scores| *scores != expected[0]));
    let mut stream = or_fail(model.stream(&mut work));
    assert_eq!(stream.set_scale(&[2.0]), Err(InputError::InvalidScale));
    for block in [1, 77, sound.len()] {
        let mut found = Vec::new();
        for (at, samples) in sound.chunks(block).enumerate() {
            let floats = Vec::from_iter(samples.iter().map(|&x| f32::from(x) / 32_768.0));
            match at % 2 {
                0 => stream.push(samples, |prediction| found.push(prediction.scores().to_vec())),
                _ => stream.push(&floats, |prediction| found.push(prediction.scores().to_vec())),
            }
        }
        assert_eq!(found, expected, "{timing:?}, blocks of {block}");
        stream.reset();
    }
    timing.step as usize
}

fn on_device<'a>(sound: &'a [i16], window: usize, step: usize) -> Vec<Sample<'a>> {
    let later = (1..=2).map(|steps| StreamBlock::next(&sound[..window + steps * step], step, 256));
    [StreamBlock::first(&sound[..window], 256)]
        .into_iter()
        .chain(later)
        .map(Sample::Stream)
        .collect()
}

#[test]
fn at_any_rate_a_stream_gives_the_scores_of_its_windows_on_every_core() {
    // The last step fits no whole number of frames, so it gives way.
    for (rate, window, step, kept) in [(8000, 1000, 250, 250), (44_100, 9000, 2003, 2816)] {
        let data = clips(Cut::new(1, Some(rate as f32), window, step), 2, 4, |sample| sample);
        let model = or_fail(Trainer::new(&data, &settings("filters:8x16")).run()).model;
        let mut rng = ChaCha8Rng::seed_from_u64(5);
        let mut sound = clip("rising", rate, &mut rng);
        sound[..600].copy_from_slice(&hiss(600, i16::MAX, &mut rng));
        assert_eq!(check_stream(model.bytes(), &sound), kept);
        for &core in cores() {
            let pieces = on_device(&sound, window, kept);
            run_and_compare(&loading(core, model.bytes()), model.bytes(), &pieces);
        }
    }
}

#[test]
fn listening_to_keywords_meets_its_budget() {
    let sound = clip("rising", RATE, &mut ChaCha8Rng::seed_from_u64(6)).repeat(2);
    assert_eq!(check_stream(MODEL.bytes(), &sound), STEP);
    for (core, most) in [(Core::M0, 3_000_000), (Core::M4, 1_300_000), (Core::M55, 450_000)] {
        let harness = embedding(core, MODEL.bytes(), Entry::Stream);
        let outcomes = run_and_compare(&harness, MODEL.bytes(), &on_device(&sound, RATE, STEP));
        let (window, step) = (&outcomes[0], &outcomes[2]);
        assert!(step.instructions * RATE as u64 <= most * STEP as u64, "{core}: {step:?}");
        assert!(window.ram_bytes <= 6 * 1024, "{core}: {window:?}");
        assert!(harness.code_bytes() <= 11 * 1024, "{core}: {}", harness.code_bytes());
        if core == Core::M0 {
            let estimate = MODEL.footprint();
            assert_within_a_fifth(estimate.code_bytes, harness.code_bytes());
            assert_within_a_fifth(estimate.ram_bytes, window.ram_bytes);
        }
        let predicted = MODEL.instructions(core);
        assert!(predicted.abs_diff(window.instructions) <= window.instructions / 10, "{predicted}");
    }
}

#[test]
fn bands_take_a_fraction_of_the_cycles_of_cmsis_dsp() {
    // The recorded cycles of `arm_mfcc_q15`, whose method `docs/sound.md` gives.
    for (core, peer, times) in
        [(Core::M0, 224_779, 5), (Core::M3, 57_254, 2), (Core::M4, 37_561, 2)]
    {
        let project = project();
        let build = project.build("plr-test-firmware", core, OptLevel::Speed);
        let [elf] = or_fail(build.binaries(["bands"]));
        let trace = trace_calls(core, &elf, core.qemu(&elf)).remove(0);
        println!("{core}: {trace:?}");
        assert!(trace.cycles.unwrap() * times <= peer, "{core}: {trace:?}");
    }
}

#[test]
fn the_report_draws_and_plays_mistakes() {
    let sound = clip("rising", RATE, &mut ChaCha8Rng::seed_from_u64(7));
    let data = or_fail(Dataset::from_sounds(second(), vec![sound], &["falling"]));
    let page = or_fail(Report::of_model(&MODEL, &data)).to_html();
    let (_, mistakes) = page.split_once("Every mistake").unwrap();
    assert!(mistakes.contains("alt=\"Spectrogram\"") && page.contains("media-src data:"));
    assert!(mistakes.contains("src=\"data:audio/wav;base64,UklGR") && !page.contains("<script"));
}

#[test]
fn settings_that_do_not_suit_sound_are_named() {
    let refusal = |data: &Dataset, settings: &Settings| {
        Trainer::new(data, settings).run().unwrap_err().to_string()
    };
    let data = clips(second(), 2, 8, |sample| sample);
    assert!(refusal(&data, &settings("summaries")).contains("only be filters:AxB"));
    let short = clips(Cut::new(1, Some(16_000.0), 200, 100), 2, 8, |sample| sample);
    assert!(refusal(&short, &Settings::default()).contains("at least 256 samples"));
    let mut settings = Settings::default();
    settings.front_end = Some(FrontEnd::Edges);
    assert!(refusal(&data, &settings).contains("must be sound"));
    settings.front_end = Some(FrontEnd::Sound);
    assert!(refusal(&plr_train::example::digits(), &settings).contains("is for WAV"));
}
