//! The spectrum: its precision, the frames that a stream keeps, and each core's loops.

use plr_infer::LoadedModel;
use plr_infer::format::signal::Channel;
use plr_infer::format::{FrontEnd, Readings};
use plr_tests::device::{embedding, loading, run_and_compare};
use plr_tests::extent::cores;
use plr_tests::random_model::RandomModel;
use plr_tests::random_signal::RandomSignal;
use plr_train::device::Core;
use plr_train::unstable::Entry;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{alone, reference, scored, workspace};

/// A value is its own level, and has no fence.
const UNSCALED: (Channel, u8) = (Channel { exponent: 0, gain: 255, centre: 0 }, 0);

/// A tone, noise, both, clicks or a clipped wave, of about this `size`.
fn wave(kind: usize, size: f64, length: usize, rng: &mut ChaCha8Rng) -> Vec<i16> {
    let (pitch, offset) = (rng.random_range(0.1..3.0), rng.random_range(-3000.0..3000.0));
    let value = |at: usize| {
        let (tone, noise) = ((pitch * at as f64).sin(), rng.random_range(-1.0..1.0));
        let shapes = [tone, noise, tone + 0.1 * noise, f64::from(at % 97 == 60), tone.signum()];
        (offset + size * shapes[kind % 5]) as i16
    };
    (0..length).map(value).collect()
}

#[test]
fn bands_within_40_decibels_of_the_loudest_are_within_one_of_the_reference() {
    // A feature's step is an eighth of a doubling of the power.
    let decibels = |steps: f64| steps / 8.0 * 10.0 * 2_f64.log10();
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut compared = 0;
    for case in 0..60 {
        let (frame, bands) = [(128, 64), (256, 128), (128, 16)][case % 3];
        let mut signal = RandomSignal::new(1, 1024, 512).with_spectrum(frame, bands);
        signal.channels[0] = UNSCALED;
        let levels = wave(case, [3.0, 100.0, 3000.0, 29_000.0][case % 4], 1024, &mut rng);
        let front_end = FrontEnd::check(&signal.fields()).unwrap();
        let (mut work, mut found) = (vec![0; front_end.workspace_words()], Vec::new());
        let mut keep = |sixteenths| found.push(decibels(f64::from(sixteenths) / 16.0));
        front_end.unstretched(Readings::Integers(&levels), &mut work, &mut keep).unwrap();
        let levels = Vec::from_iter(levels.into_iter().map(f64::from));
        let expected = reference::spectrum(&levels, frame as usize, bands as usize);
        let expected = Vec::from_iter(expected.into_iter().map(decibels));
        let least = expected.iter().copied().fold(0.0, f64::max) - 40.0;
        for (found, expected) in found.iter().zip(expected).filter(|pair| pair.1 >= least) {
            assert!((found - expected).abs() < 1.0, "case {case}: {found}, not {expected}");
            compared += 1;
        }
    }
    assert!(compared > 2000, "{compared}");
}

#[test]
fn a_stream_that_keeps_frames_gives_the_scores_of_its_windows() {
    for (seed, (window, step, frame, bands)) in
        [(1024, 512, 128, 64), (1024, 256, 128, 64), (333, 64, 128, 8), (700, 384, 256, 32)]
            .into_iter()
            .enumerate()
    {
        let signal = RandomSignal::new(1 + seed % 3, window, step).with_spectrum(frame, bands);
        let (file, [window, step]) = (signal.file(), signal.values());
        let model = LoadedModel::load(&file).unwrap();
        let mut values = signal.recording(9, seed as u64);
        // Loudness that keeps changing shows a frame that is in the wrong window.
        for (at, value) in values.iter_mut().enumerate() {
            *value /= (1 << (at / 190 % 7)) as f32;
        }
        let expected = values.windows(window).step_by(step).map(|window| alone(&model, window));
        let expected = Vec::from_iter(expected);
        let mut work = workspace(&model);
        let mut stream = model.stream(&mut work).unwrap();
        for block in [1, 3, 1000] {
            let mut found = Vec::new();
            for values in values.chunks(block) {
                stream.push(values, |prediction| found.push(scored(&prediction)));
            }
            assert_eq!(found, expected, "seed {seed}, blocks of {block}");
            stream.push(&values[..step + 5], |_| ());
            stream.reset();
        }
    }
}

/// The far bins of a tone hold little but the FFT's rounding, so the scores show every bit of it.
#[test]
fn every_core_transforms_exactly_as_the_portable_loops_do() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for &core in cores() {
        // With an odd window, the second channel's frames start in the middle of a word.
        for (channels, window, step, frame, bands) in [
            (1, 128, 128, 128, 64),
            (1, 256, 256, 256, 128),
            (2, 321, 128, 128, 32),
            (2, 385, 128, 256, 32),
            (1, 512, 64, 128, 8),
            (1, 128, 200, 128, 2),
        ] {
            let mut signal = RandomSignal::new(channels, window, step).with_spectrum(frame, bands);
            signal.channels.fill(UNSCALED);
            let [window, step] = signal.values();
            // The faintest waves are the ones whose shift is decided by rounding.
            let sizes = (0..120).map(|at| if at < 80 { 1.5 } else { 1.32_f64.powi(at - 79) });
            let waves = sizes.enumerate().flat_map(|(at, size)| wave(at, size, step, &mut rng));
            let mut levels = Vec::from_iter(waves);
            levels.extend((0..window).map(|at| [i16::MIN, i16::MAX][at / 2 % 2]));
            let model = RandomModel::new(signal.fields(), 1);
            let harness = loading(core, &model.file_in(core.order()));
            run_and_compare(&harness, &model.file(), &signal.pieces(&levels, window));
        }
    }
}

#[test]
fn every_core_scales_any_value_as_the_portable_loop_does() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    for &core in cores() {
        for (case, exponent) in [-96, -70, -69, -3, 0, 13, 14, 96].into_iter().enumerate() {
            let mut signal = RandomSignal::new(1 + case % 2, 23, 23);
            signal.sizes.shape_points = 23;
            signal
                .channels
                .fill((Channel { exponent, gain: 255, centre: 1 }, [0, 9][case / 2 % 2]));
            let value = |at: usize| {
                let level = 256.0 + 0.5 * rng.random_range(-900..900) as f32;
                let tiny = f32::from_bits(rng.random::<u32>() & 0x8FFF_FFFF);
                match (at % 11, at % 150) {
                    (_, 149) => [1e7, -4e4, 3000.0][at / 150 % 3] / f32::from(exponent).exp2(),
                    (0, _) => tiny,
                    (1, _) => [0.0, -0.0, 1e-40][at / 11 % 3],
                    _ => level / f32::from(exponent).exp2(),
                }
            };
            let floats = Vec::from_iter((0..23 * 40).map(value));
            let counts = Vec::from_iter(floats.iter().map(|&value| value as i16));
            let model = RandomModel::new(signal.fields(), 1);
            let pieces = [signal.pieces(&floats, 46), signal.pieces(&counts, 46)].concat();
            run_and_compare(&loading(core, &model.file_in(core.order())), &model.file(), &pieces);
        }
    }
}

#[test]
fn vibration_meets_its_budget() {
    let signal = RandomSignal::vibration();
    let mut fields = signal.fields();
    fields.hidden = 16;
    let (file, values) = (RandomModel::new(fields, 1).file(), signal.recording(1, 1));
    let pieces = [signal.pieces(&values, 1024), signal.pieces(&values, 1)].concat();
    for (core, window, step) in
        [(Core::M0, 190_000, 115_000), (Core::M4, 88_000, 55_000), (Core::M55, 27_000, 20_000)]
    {
        let outcomes = run_and_compare(&embedding(core, &file, Entry::Stream), &file, &pieces);
        let [whole, later] = [0, 3].map(|at| outcomes[at].instructions);
        assert!(whole <= window && later <= step, "{core}: {whole} and {later}");
    }
}
