//! Keywords against other speech, in the voice of a small formant synthesizer.

use std::f32::consts::{PI, TAU};

use plr_infer::LoadedModel;
use plr_tests::device::or_fail;
use plr_train::data::Dataset;
use plr_train::unstable::Cut;
use plr_train::{Model, Report, Settings, Trainer};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const RATE: usize = 16_000;
/// The first three formants of the vowels in heed, head, had, hod, hawed, who'd and heard, as
/// Peterson and Barney measured them.
const VOWELS: [[f32; 3]; 7] = [
    [270.0, 2290.0, 3010.0],
    [530.0, 1840.0, 2480.0],
    [660.0, 1720.0, 2410.0],
    [730.0, 1090.0, 2440.0],
    [570.0, 840.0, 2410.0],
    [300.0, 870.0, 2240.0],
    [490.0, 1350.0, 1690.0],
];
const KEYWORD: [usize; 4] = [3, 0, 5, 2];

/// A random speaker glides through these vowels.
fn say(vowels: &[usize], rng: &mut ChaCha8Rng) -> Vec<f32> {
    let (throat, pitch) = (rng.random_range(0.95..1.15), rng.random_range(100.0..200.0));
    let length = (vowels.len() as f32 * rng.random_range(0.11..0.15) * RATE as f32) as usize;
    let (mut phase, mut source, mut memory) = (0.0_f32, 0.0, [[0.0; 2]; 5]);
    let sample = |at: usize| {
        let part = at as f32 / length as f32;
        let place = (part * vowels.len() as f32 - 0.5).clamp(0.0, vowels.len() as f32 - 1.001);
        let [from, to] = [0, 1].map(|next| VOWELS[vowels[place as usize + next]]);
        let glide = (3.0 * place.fract() - 1.0).clamp(0.0, 1.0);
        phase += pitch * (1.1 - 0.2 * part) / RATE as f32;
        let pulse = phase.floor();
        phase -= pulse;
        source = 0.7 * source + pulse + rng.random_range(-0.02..0.02) - pitch / RATE as f32;
        let formant = |at: usize| from[at] + glide * (to[at] - from[at]);
        let mut value = source;
        for (hertz, [last, older]) in
            [formant(0), formant(1), formant(2), 3500.0, 4500.0].into_iter().zip(&mut memory)
        {
            let radius = (-PI * (80.0 + hertz / 15.0) / RATE as f32).exp();
            let (a, b) =
                (2.0 * radius * (TAU * throat * hertz / RATE as f32).cos(), -radius * radius);
            value = (1.0 - a - b) * value + a * *last + b * *older;
            (*older, *last) = (*last, value);
        }
        value * (PI * part).sin().sqrt()
    };
    let sound: Vec<f32> = (0..length).map(sample).collect();
    let gain =
        rng.random_range(3000.0..15_000.0) / sound.iter().fold(0.0, |most, x| x.abs().max(most));
    sound.into_iter().map(|value| gain * value).collect()
}

/// `speech` in the middle of at least `length` samples of faint noise.
fn in_noise(speech: &[f32], length: usize, rng: &mut ChaCha8Rng) -> Vec<i16> {
    let quiet = vec![0.0; length.saturating_sub(speech.len()).div_ceil(2)];
    let sound = [&quiet, speech, &quiet].concat();
    sound.into_iter().map(|value| (value + rng.random_range(-20.0..20.0)) as i16).collect()
}

/// So many clips of the keyword, and one `background` of that label.
fn data(clips: usize, label: &str, background: Vec<i16>, rng: &mut ChaCha8Rng) -> Dataset {
    let mut sounds = Vec::from_iter((0..clips).map(|_| in_noise(&say(&KEYWORD, rng), RATE, rng)));
    sounds.push(background);
    let labels = [vec!["word"; clips], vec![label]].concat();
    or_fail(Dataset::from_sounds(Cut::new(1, Some(RATE as f32), RATE, 1024), sounds, &labels))
}

fn events(model: &Model, data: &Dataset) -> usize {
    or_fail(model.listen(data)).iter().filter(|moment| moment.event.is_some()).count()
}

/// So many `seconds` of words that are no keyword, each in at least `length` samples.
fn other_words(seconds: usize, length: usize, rng: &mut ChaCha8Rng) -> Vec<i16> {
    let mut sound = Vec::new();
    while sound.len() < seconds * RATE {
        let vowels: Vec<usize> =
            (0..rng.random_range(2..6)).map(|_| rng.random_range(0..VOWELS.len())).collect();
        if !vowels.windows(3).any(|part| KEYWORD.windows(3).any(|own| own == part)) {
            sound.extend(in_noise(&say(&vowels, rng), length, rng));
        }
    }
    sound
}

/// One recording of twenty.
fn keywords(rng: &mut ChaCha8Rng) -> Dataset {
    let sound = (0..20).flat_map(|_| in_noise(&say(&KEYWORD, rng), 3 * RATE, rng)).collect();
    data(0, "other", sound, rng)
}

fn settings() -> Settings {
    let mut settings = Settings::default();
    settings.features = Some(or_fail("filters:8x16".parse()));
    (settings.hidden, settings.iterations, settings.holdout) = (Some(24), Some(4), 0.0);
    settings.false_alarms = Some(8.0);
    settings
}

#[test]
fn made_up_speech_joins_a_background_that_holds_talk() {
    let rng = &mut ChaCha8Rng::seed_from_u64(2);
    let training = data(30, "other", other_words(20, 0, rng), rng);
    let model = or_fail(Trainer::new(&training, &settings()).run()).model;
    // Were it junk, the model would call much of the talk that it has not heard junk too.
    let talk = data(0, "other", other_words(30, 0, rng), rng);
    let moments = or_fail(model.listen(&talk));
    let junk = moments.iter().filter(|moment| moment.answer.novelty == u8::MAX).count();
    let (caught, alarms) = (events(&model, &keywords(rng)), events(&model, &talk));
    println!("caught {caught} of 20; {alarms} false alarms; {junk} of {} junk", moments.len());
    assert!((17..=20).contains(&caught) && alarms <= 3 && 20 * junk < moments.len());
}

#[test]
fn made_up_speech_keeps_other_words_from_firing() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let training = data(30, "noise", in_noise(&[], 3 * RATE, rng), rng);
    let other_words = data(0, "other", other_words(60, 3 * RATE / 2, rng), rng);
    let keywords = keywords(rng);

    let mut settings = settings();
    let model = or_fail(Trainer::new(&training, &settings).run()).model;
    (settings.unknown, settings.false_alarms) = (false, None);
    let naive = or_fail(Trainer::new(&training, &settings).run()).model;
    let (caught, alarms) = (events(&model, &keywords), events(&model, &other_words));
    let naive_alarms = events(&naive, &other_words);
    println!("caught {caught} of 20; {alarms} false alarms in 40 words, against {naive_alarms}");
    assert!((17..=20).contains(&caught) && alarms <= 3 && naive_alarms >= 20);
    // With no real speech to go by, 8 an hour need 60 − 10 log₁₀ 8 at least.
    assert!(or_fail(LoadedModel::load(model.bytes())).info().threshold() >= 51);

    let page = or_fail(Report::of_model(&naive, &other_words)).to_html();
    let (_, section) = page.split_once("<section id=\"events\">").unwrap();
    let (section, _) = section.split_once("</section>").unwrap();
    assert!(section.contains(&format!("{naive_alarms} in 60 s of")), "{}", &section[..300]);
    assert_eq!(section.matches("<audio").count(), 12);
}
