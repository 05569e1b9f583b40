//! Holds the filters to finite differences, to a plain convolution, and to the device's kernel.

use plr_infer::format::{Fields, Layers};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::design::{Design, LayerShape, Pooling, Stage};
use super::integer::IntegerLayer;
use super::layer::UNIT;
use super::network::{Head, Network, Shard};
use super::training::{Trained, TrainingSet, has_collapsed, train, train_from};

const LABELS: [usize; 3] = [0, 1, 2];

fn design(pooling: Pooling) -> Design {
    let first = LayerShape { units: 6, length: 5, stride: 2, bits: 4 };
    let second = LayerShape { units: 9, length: 3, stride: 2, bits: 2 };
    Design { channels: 2, frames: 32, layers: vec![first, second], pooling }
}

/// A wave in noise, at any phase, whose frequency tells the class.
fn draw(class: usize, rng: &mut ChaCha8Rng, out: &mut [u8]) {
    let phase = rng.random_range(0.0..6.3_f32);
    for (at, out) in out.iter_mut().enumerate() {
        let wave = (phase + (at / 2) as f32 * [0.5, 1.0, 1.8][class]).sin();
        *out = (128.0 + 50.0 * wave + rng.random_range(-25.0..25.0)) as u8;
    }
}

fn training_set() -> TrainingSet<'static> {
    TrainingSet {
        labels: &LABELS,
        is_negative: &[],
        classes: 3,
        beside: 0,
        hidden: 8,
        visits: 8000,
        seed: 1,
        draw: &draw,
    }
}

#[test]
fn gradients_match_finite_differences() {
    for pooling in [Pooling::Mean, Pooling::Max] {
        let mut rng = ChaCha8Rng::seed_from_u64(2);
        let head = Head { beside: 3, hidden: 5, classes: 3 };
        let network = Network::random(&design(pooling), head, &mut rng);
        let mut shard = Shard::new(&network, 6);
        for place in 0..6 {
            let mut bytes = [0; 67];
            draw(place % 3, &mut rng, &mut bytes);
            shard.load(place, &bytes, place % 3);
        }
        shard.find_gradients(&network);
        let passes = shard.passes.iter();
        let pairs = passes.flat_map(|pass| [&pass.weight_gradient, &pass.gain_gradient]);
        let gradients: Vec<_> = pairs.chain([&shard.dictionary_gradient]).cloned().collect();

        for (which, gradient) in gradients.iter().enumerate() {
            let mut loss_after = |place: (usize, usize), change: f32| {
                let mut moved = network.clone();
                let matrix = match moved.layers.get_mut(which / 2) {
                    Some(layer) if which % 2 == 0 => &mut layer.weights,
                    Some(layer) => &mut layer.gains,
                    None => &mut moved.dictionary,
                };
                matrix[place] += change;
                shard.find_gradients(&moved)
            };
            let measured = faer::Mat::from_fn(gradient.nrows(), gradient.ncols(), |row, column| {
                (loss_after((row, column), 2e-4) - loss_after((row, column), -2e-4)) / 4e-4
            });
            let error = (&measured - gradient).norm_l2() / gradient.norm_l2();
            assert!(error < 0.03, "{pooling:?}, matrix {which}: {error}");
        }
    }
}

/// One layer's values by the device's own dense projection.
fn on_device(layer: &IntegerLayer, stage: Stage, frames: &[u8]) -> Vec<u8> {
    let widening = (255 - (u8::MAX >> (8 - layer.shape.bits))) / 2;
    let words = layer.words.iter().chain(&[0]);
    let mut tables: Vec<u8> = words.flat_map(|word| word.to_le_bytes()).collect();
    tables.extend(layer.codes.iter().map(|code| code + widening));
    tables.resize(tables.len() + layer.words.len(), 0);
    let mut fields = Fields::default();
    fields.hidden = layer.words.len() as u32;
    fields.bits = 8;
    fields.classes = 1;
    fields.sum_shift = layer.sum_shift;
    fields.scale_shift = layer.scale_shift;
    fields.tables = &tables;
    let dense = Layers::check(&fields, stage.inputs()).unwrap();
    let patches = frames.windows(stage.inputs()).step_by(stage.shape.stride * stage.channels);
    let values = |patch| {
        let mut values = vec![0; dense.hidden()];
        dense.fill_hidden(patch, &mut values);
        values
    };
    patches.flat_map(values).collect()
}

/// The last layer's values by a plain convolution in f64, on the scale of bytes.
fn in_floats(trained: &Trained, bytes: &[u8]) -> Vec<f64> {
    let unit_byte = f64::from(UNIT);
    let mut frames: Vec<f64> = bytes.iter().map(|&byte| byte.into()).collect();
    for (layer, statistics) in trained.network.filters().iter().zip(&trained.statistics) {
        let stage = layer.stage;
        let value = |patch: &[f64], unit: usize| {
            let weights = layer.filters().row(unit).iter();
            let sum: f64 = weights.zip(patch).map(|(&w, x)| f64::from(w) * x / unit_byte).sum();
            let normal = (sum - statistics.mean(unit)) / statistics.deviation(unit);
            let level =
                f64::from(layer.gains[(unit, 0)]) * normal + f64::from(layer.offsets()[unit]);
            (unit_byte * level).clamp(0.0, 255.0)
        };
        let patches = frames.windows(stage.inputs()).step_by(stage.shape.stride * stage.channels);
        let column = |patch| (0..stage.shape.units).map(move |unit| value(patch, unit));
        frames = patches.flat_map(column).collect();
    }
    frames
}

#[test]
fn integer_filters_track_the_float_ones_and_tell_the_classes_apart() {
    let design = design(Pooling::Mean);
    let mut trained = train_from(&design, &training_set(), 0.01).unwrap();
    // Training seldom turns a gain negative, but it may.
    trained.network.layers[1].gains[(0, 0)] *= -1.0;
    let layers = trained.integers().unwrap();
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let mut pooled = |class: usize| {
        let mut bytes = vec![0; 64];
        draw(class, &mut rng, &mut bytes);
        let floats = in_floats(&trained, &bytes);
        for (layer, stage) in layers.iter().zip(design.stages()) {
            bytes = on_device(layer, stage, &bytes);
        }
        let mut totals = [0.0; 9];
        for (at, (&byte, float)) in bytes.iter().zip(floats).enumerate() {
            assert!((f64::from(byte) - float).abs() < 3.0, "{byte} for {float}");
            totals[at % 9] += float;
        }
        totals
    };
    let examples = LABELS.map(&mut pooled);
    for class in LABELS.repeat(20) {
        let own = pooled(class);
        let distance = |other: &usize| {
            own.iter().zip(examples[*other]).map(|(a, b)| (a - b).powi(2)).sum::<f64>() as u64
        };
        assert_eq!(LABELS.into_iter().min_by_key(distance), Some(class));
    }
}

#[test]
fn filters_are_the_same_at_any_thread_count() {
    let on = |threads: usize| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| train(&design(Pooling::Max), &training_set()).unwrap())
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn a_run_that_collapses_starts_again_or_is_refused() {
    assert!(has_collapsed(0.67, &[0.5, 0.1]) && has_collapsed(f32::NAN, &[]));
    assert!(!has_collapsed(0.25, &[0.5, 0.1]));
    let design = design(Pooling::Mean);
    let weights_from = |rate: f32| {
        train_from(&design, &training_set(), rate)
            .map(|trained| trained.network.dictionary.norm_max())
    };
    assert!(weights_from(1e30).is_err());
    let rates = (0..8).map(|power| 5_f32.powi(power));
    let too_high = rates.take_while(|&rate| weights_from(rate).is_ok()).last().unwrap();
    // The highest rate that ends well owes that to its last start, which the next lower one shares.
    let ratio = weights_from(too_high).unwrap() / weights_from(too_high / 5.0).unwrap();
    assert!((0.5..2.0).contains(&ratio), "{too_high}: {ratio}");
}
