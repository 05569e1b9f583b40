//! The features of a window, against the reference.

use plr_infer::format::signal::Channel;
use plr_infer::format::{FrontEnd, Readings};
use plr_tests::random_signal::{REACH, RandomSignal};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::reference;

/// The features in steps of a byte, and the bytes.
fn features(signal: &RandomSignal, window: &[f32]) -> (Vec<f64>, Vec<u8>) {
    let front_end = FrontEnd::check(&signal.fields()).unwrap();
    let mut work = vec![0xABCD_EF01; front_end.workspace_words()];
    let mut fine = Vec::new();
    let mut keep = |sixteenths| fine.push(f64::from(sixteenths) / 16.0);
    front_end.unstretched(Readings::Floats(window), &mut work, &mut keep).unwrap();
    (fine, front_end.of_window(Readings::Floats(window), &mut work).unwrap().0.to_vec())
}

/// Each feature's kind, its value and how far from that it may be.
fn expected(signal: &RandomSignal, window: &[f32]) -> Vec<(&'static str, f64, f64)> {
    let sizes = &signal.sizes;
    let levels = reference::levels(signal, window);
    let channels = || signal.channels.iter().map(|&(channel, _)| channel).zip(&levels);
    let mut all = Vec::new();
    let mut add = |kind, values: Vec<f64>, slack: &dyn Fn(f64) -> f64| {
        all.extend(values.into_iter().map(|value| (kind, value, slack(value))));
    };
    for (channel, levels) in channels().filter(|_| sizes.lags > 0) {
        add("summaries", reference::summaries(channel, levels, sizes.lags), &|_| 0.5);
    }
    if sizes.pairs {
        // The factor that scales a change is rounded, which may move it by a sixteenth: 8 steps.
        let count = f64::from(sizes.timing.window - 8);
        let slack = |value: f64| 0.5 + 8.0 / count.sqrt() + 0.03 * (value - 128.0).abs();
        add("pairs", reference::pairs(&levels), &slack);
    }
    if sizes.rotation {
        add("rotation", reference::rotation(&levels), &|_| 0.1);
    }
    for (_, levels) in channels().filter(|_| sizes.spectrum_frame > 0) {
        let bands = reference::spectrum(
            levels,
            sizes.spectrum_frame as usize,
            sizes.spectrum_bands as usize,
        );
        // The FFT's error is a share of the strongest band, and 16 steps are a factor of two.
        let strongest = bands.iter().copied().fold(0.0, f64::max);
        add("spectrum", bands, &|value| 0.4 + 0.05 * ((strongest - value) / 16.0).exp2());
    }
    for (channel, levels) in channels().filter(|_| sizes.shape_points > 0) {
        add("shape", reference::shape(channel, levels, sizes.shape_points as usize), &|_| 0.2);
    }
    if !signal.layers.is_empty() {
        add("filters", reference::filters(signal, &levels), &|_| 1.0 / 16.0);
    }
    all
}

#[track_caller]
fn check(signal: &RandomSignal, window: &[f32], name: &str) {
    let (fine, bytes) = features(signal, window);
    let expected = expected(signal, window);
    assert_eq!(fine.len(), expected.len(), "{name}");
    for (at, (&found, (kind, value, slack))) in fine.iter().zip(expected).enumerate() {
        assert!((found - value).abs() <= slack, "{name}, {kind} at {at}: {found}, not {value}");
        let stretched = match signal.stretch.as_chunks().0.get(at) {
            Some(&[centre, gain]) => 128.0 + (found - f64::from(centre)) * f64::from(gain) / 16.0,
            None => found,
        };
        assert_eq!(f64::from(bytes[at]), (stretched + 0.5).floor().clamp(0.0, 255.0), "{name}");
    }
}

#[test]
fn every_mixture_of_features_follows_the_reference() {
    for seed in 0..186 {
        let signal = RandomSignal::varied(seed);
        check(&signal, &signal.recording(0, seed), &format!("seed {seed}"));
    }
}

#[test]
fn stillness_and_the_largest_swings_in_the_longest_window_follow_it_too() {
    let mut signal = RandomSignal::new(2, 8192, 4).with_layer([8, 1, 1, 8]);
    signal.sizes.lags = 6;
    signal.sizes.shape_points = 3;
    signal.sizes.spectrum_frame = 128;
    signal.sizes.spectrum_bands = 1;
    signal.pooling = plr_infer::format::filters::Pooling::Mean { shift: 4 };
    let window = |value: fn(usize) -> f32| Vec::from_iter((0..2 * 8192).map(|at| value(at / 2)));
    let swings = window(|at| [1e9, -1e9][at % 2]);
    let slow_swings = window(|at| [1e9, -1e9][at / 32 % 2]);
    check(&signal, &swings, "swings");
    check(&signal, &slow_swings, "slow swings");
    signal.sizes.pairs = true;
    check(&signal, &window(|_| 1e9), "stuck");
    signal.sizes.spectrum_frame = 0;
    signal.sizes.spectrum_bands = 0;
    check(&signal, &window(|at| if at == 0 { 1e9 } else { -1e9 }), "one step");
}

#[test]
fn any_float_becomes_its_byte() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for turn in 0..200_000 {
        let channel = Channel {
            exponent: rng.random_range(-96..=96),
            gain: rng.random(),
            centre: rng.random::<i16>() >> (turn % 16),
        };
        let near = 256.0 * f64::from(channel.centre) + rng.random_range(-3000.0..3000.0);
        let near = (near / f64::from(channel.exponent).exp2()) as f32;
        let value = if turn % 2 == 0 { near } else { f32::from_bits(rng.random()) };
        if value.is_finite() {
            let steps = reference::level(channel, value.into()) * f64::from(channel.gain) / 1024.0;
            let expected = (128.5 + steps).floor().clamp(0.0, 255.0);
            assert_eq!(f64::from(channel.byte_of(value)), expected, "{value:e} {channel:?}");
        }
    }
}

#[test]
fn a_fitted_channel_spreads_its_range_over_the_levels() {
    for (centre, reach) in
        [(0.0, REACH), (9.81, 30.0), (101_325.0, 400.0), (-3e-7, 1e-6), (1e20, 1e21)]
    {
        let (channel, fence) =
            Channel::fit(centre - reach / 3.0, centre + reach, centre, reach / 4.0);
        let furthest = reference::level(channel, (centre + reach).into());
        assert!((7800.0..16_200.0).contains(&furthest), "{channel:?}");
        assert!((1.9..2.1).contains(&(256.0 * f64::from(fence) / furthest)), "{channel:?}");
        assert!(channel.byte_of(centre + reach / 8.0).abs_diff(192) <= 9, "{channel:?}");
    }
    let (constant, fence) = Channel::fit(5.0, 5.0, 5.0, 0.0);
    assert_eq!(fence, 0);
    assert!(constant.byte_of(5.0).abs_diff(128) < 32);
}
