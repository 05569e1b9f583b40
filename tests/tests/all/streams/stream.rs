//! A stream against its single windows.

use plr_infer::{Frame, InputError, LoadedModel, PixelFormat, Stream, Value, Verdict};
use plr_tests::random_model::{RandomModel, pixels, sensor};
use plr_tests::random_signal::{REACH, RandomSignal};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Scored, alone, scored, workspace};

fn pushed<T: Value>(stream: &mut Stream<'_>, values: &[T]) -> Vec<Scored> {
    let mut all = Vec::new();
    stream.push(values, |prediction| all.push(scored(&prediction)));
    all
}

fn windows(model: &LoadedModel<'_>, signal: &RandomSignal, values: &[f32]) -> Vec<Scored> {
    let [window, step] = signal.values();
    values.windows(window).step_by(step).map(|window| alone(model, window)).collect()
}

#[test]
fn a_stream_gives_the_scores_of_its_windows_however_it_is_cut() {
    for seed in 0..124 {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let signal = RandomSignal::varied(seed);
        let file = signal.file();
        let model = LoadedModel::load(&file).unwrap();
        let mut floats =
            Vec::from_iter(signal.recording(7, seed).iter().map(|value| value.round()));
        let outlier = rng.random_range(0..2 * floats.len());
        floats.iter_mut().skip(outlier).take(1).for_each(|value| *value = 3.0 * REACH);
        let integers = Vec::from_iter(floats.iter().map(|&value| value as i16));
        let expected = windows(&model, &signal, &floats);
        assert_eq!(expected.len(), 8);

        let mut work = workspace(&model);
        let mut stream = model.stream(&mut work).unwrap();
        for longest in [1, 5, 100, floats.len()] {
            let mut found = Vec::new();
            let mut start = 0;
            while start < floats.len() {
                let end = floats.len().min(start + rng.random_range(0..=longest));
                let ends_a_window = end - start >= stream.missing();
                let more = match rng.random() {
                    true => pushed(&mut stream, &floats[start..end]),
                    false => pushed(&mut stream, &integers[start..end]),
                };
                assert_eq!(!more.is_empty(), ends_a_window);
                found.extend(more);
                start = end;
            }
            assert_eq!(found, expected, "seed {seed}, blocks of up to {longest}");
            assert_eq!(stream.latest().map(|latest| scored(&latest)).as_ref(), expected.last());
            // Whatever came before a reset, even half a reading, leaves no trace.
            pushed(&mut stream, &vec![1e9; rng.random_range(0..floats.len())]);
            stream.reset();
            assert!(stream.latest().is_none());
        }
    }
}

#[test]
fn just_the_windows_that_hold_a_stray_value_are_unknown() {
    let mut signal = RandomSignal::new(2, 6, 1);
    signal.sizes.shape_points = 6;
    let file = signal.file();
    let model = LoadedModel::load(&file).unwrap();
    let mut work = workspace(&model);
    for (value, out_of_range) in [
        (1.9 * REACH, false),
        (-2.2 * REACH, true),
        (f32::NAN, true),
        (f32::NEG_INFINITY, true),
        (f32::MAX, true),
    ] {
        for place in [20, 21] {
            let mut values = [0.0; 40];
            values[place] = value;
            let all = pushed(&mut model.stream(&mut work).unwrap(), &values);
            let unknown = (0..all.len()).filter(|&at| all[at].1 == Verdict::Unknown);
            assert_eq!(Vec::from_iter(unknown), Vec::from_iter((5..=10).filter(|_| out_of_range)));
        }
    }
    let mut window = [0.0; 12];
    window[7] = f32::NAN;
    let error = model.classify_window(&window, &mut work).err();
    assert_eq!(error, Some(InputError::NotFinite { column: 7 }));
}

#[test]
fn a_scale_turns_a_sensors_counts_into_the_units_of_training_and_back() {
    let signal = RandomSignal::activities();
    let file = signal.file();
    let model = LoadedModel::load(&file).unwrap();
    let scales = [0.125, -0.375, 1.5, 5.0, 0.125, 0.0625];
    let counts = signal.recording(2, 1).into_iter().zip(scales.iter().cycle());
    let counts = Vec::from_iter(counts.map(|(value, scale)| (value / scale) as i16));
    let values = counts.iter().zip(scales.iter().cycle());
    let values = Vec::from_iter(values.map(|(&count, scale)| f32::from(count) * scale));
    let expected = windows(&model, &signal, &values);

    let mut work = workspace(&model);
    let mut stream = model.stream(&mut work).unwrap();
    assert!(pushed(&mut stream, &counts).iter().all(|(_, verdict)| *verdict == Verdict::Unknown));
    stream.set_scale(&scales).unwrap();
    for bad in [0.0, 1e35, f32::NAN, f32::INFINITY] {
        assert_eq!(stream.set_scale(&[bad]), Err(InputError::InvalidScale));
    }
    assert_eq!(stream.set_scale(&[1.0; 2]), Err(InputError::WrongLength { expected: 6, found: 2 }));
    stream.reset();
    assert_eq!(pushed(&mut stream, &counts), expected);

    stream.set_scale(&[1024.0]).unwrap();
    stream.reset();
    let in_g = Vec::from_iter(values.iter().map(|value| value / 1024.0));
    assert_eq!(pushed(&mut stream, &in_g), expected);
}

#[test]
fn a_new_scale_applies_only_to_later_values() {
    let mut signal = RandomSignal::new(2, 200, 200);
    signal.sizes.shape_points = 200;
    let file = signal.file();
    let model = LoadedModel::load(&file).unwrap();
    let values = signal.recording(0, 1);
    let mut work = workspace(&model);
    let mut stream = model.stream(&mut work).unwrap();
    assert!(pushed(&mut stream, &values[..7]).is_empty() && stream.missing() == 393);
    stream.set_scale(&[4.0]).unwrap();
    let quarters = Vec::from_iter(values[7..].iter().map(|value| value / 4.0));
    assert_eq!(pushed(&mut stream, &quarters), [alone(&model, &values)]);
}

#[test]
fn an_integer_counts_as_its_float_at_any_scale() {
    let mut signal = RandomSignal::new(1, 64, 64);
    signal.sizes.shape_points = 64;
    let file = signal.file();
    let model = LoadedModel::load(&file).unwrap();
    let mut work = workspace(&model);
    let mut stream = model.stream(&mut work).unwrap();
    let counts: [i16; 128] = std::array::from_fn(|at| match at {
        ..64 => at as i16 % 3 - 1,
        _ => [i16::MIN, i16::MAX][at % 2] >> (at / 2 % 16),
    });
    for power in -20..30 {
        stream.set_scale(&[1.37 * (power as f32).exp2()]).unwrap();
        let as_floats = pushed(&mut stream, &counts.map(f32::from));
        assert_eq!(pushed(&mut stream, &counts), as_floats, "{power}");
    }
}

#[test]
fn the_wrong_kind_or_amount_of_input_is_an_error() {
    let file = RandomSignal::activities().file();
    let model = LoadedModel::load(&file).unwrap();
    let work = &mut workspace(&model);
    let frame = Frame::new(PixelFormat::Grey, 2, 2);
    assert_eq!(model.classify(&[0; 768], work).err(), Some(InputError::NeedsWindow));
    assert_eq!(model.classify_row(&[0.0; 768], work).err(), Some(InputError::NeedsWindow));
    assert_eq!(model.classify_frame(&frame, &[0; 4], work).err(), Some(InputError::NeedsWindow));
    let error = model.classify_window(&[0_i16; 769], work).err();
    assert_eq!(error, Some(InputError::WrongLength { expected: 768, found: 769 }));
    let error = model.stream(&mut work[1..]).err();
    assert!(matches!(error, Some(InputError::WorkspaceTooSmall { .. })));

    for (fields, expected) in
        [(pixels(2, 2, 1), InputError::NeedsPicture), (sensor(4), InputError::NeedsRow)]
    {
        let file = RandomModel::new(fields, 1).file();
        let model = LoadedModel::load(&file).unwrap();
        assert_eq!(model.stream(work).err(), Some(expected));
        assert_eq!(model.classify_window(&[0.0; 4], work).err(), Some(expected));
        assert_eq!(model.info().timing(), None);
    }
}
