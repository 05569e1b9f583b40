//! The layers' arithmetic, and what a prediction makes of the scores.

use plr_infer::{InputError, LoadedModel, Verdict};
use plr_tests::random_model::{RandomModel, pixels, sensor};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn device_scores(model: &RandomModel, sample: &[u8]) -> Vec<i64> {
    let file = model.file();
    let loaded = LoadedModel::load(&file).unwrap();
    let mut work = vec![0xDEAD_BEEF; loaded.workspace_words()];
    loaded.classify(sample, &mut work).unwrap().scores().iter().map(|&s| s.into()).collect()
}

/// A model that gives these scores whatever it sees. With `junk`, the last is the junk score.
fn constant(scores: &[i32], junk: bool) -> RandomModel {
    let mut fields = pixels(1, 1, 1);
    (fields.classes, fields.junk) = (scores.len() as u32 - u32::from(junk), junk.into());
    let mut model = RandomModel::new(fields, 0);
    model.classifier.fill(0);
    model.intercepts = scores.to_vec();
    model
}

#[test]
fn every_width_and_row_length_equals_a_naive_dot_product() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for bits in [2, 4, 8] {
        for length in [1, 3, 7, 33, 64, 255] {
            let mut fields = pixels(length, 1, 1);
            (fields.bits, fields.hidden) = (bits, rng.random_range(1..20));
            let mut model = RandomModel::new(fields, rng.random());
            if length % 3 == 0 {
                model.activation = (0..256).map(|_| rng.random()).collect();
            }
            let random: Vec<u8> = (0..length).map(|_| rng.random()).collect();
            for code in [None, Some(0), Some(u8::MAX >> (8 - bits))] {
                code.inspect(|&code| model.codes.fill(code));
                for sample in [&random, &vec![0; random.len()], &vec![255; random.len()]] {
                    assert_eq!(device_scores(&model, sample), model.naive_scores(sample));
                }
            }
        }
    }
}

#[test]
fn the_largest_sum_is_exact() {
    let mut model = RandomModel::new(pixels(256, 128, 1), 2);
    model.codes.fill(255);
    (model.fields.sum_shift, model.fields.scale_shift) = (16, 14);
    model.units.fill(200);
    let white = vec![255; 256 * 128];
    assert_eq!(device_scores(&model, &white), model.naive_scores(&white));
    assert_ne!(model.naive_scores(&white), model.naive_scores(&vec![254; 256 * 128]));
}

#[test]
fn shifts_round_towards_minus_infinity() {
    // Code 126 is a weight of -1.5 and code 129 one of 1.5; the offset rounds down.
    for (code, sum) in [(124, -3), (126, -1), (128, 1), (130, 3)] {
        let mut model = constant(&[0], false);
        (model.fields.hidden, model.fields.sum_shift, model.fields.scale_shift) = (1, 1, 0);
        (model.codes, model.units, model.classifier) = (vec![code], vec![2], vec![1]);
        let halved = match sum {
            -3 => -2,
            -1 => -1,
            1 => 0,
            _ => 1,
        };
        assert_eq!(device_scores(&model, &[1]), [(halved * 2 + 2).max(0)]);
    }
}

#[test]
fn ties_go_to_the_lowest_class_with_no_margin() {
    for (scores, class, margin) in [([1000, 1001], 1, 1), ([1000, 1000], 0, 0)] {
        let file = constant(&scores, false).file();
        let (model, mut work) = (LoadedModel::load(&file).unwrap(), [0; 64]);
        let prediction = model.classify(&[0], &mut work).unwrap();
        assert_eq!((prediction.class(), prediction.margin()), (class, margin));
        assert_eq!(prediction.top::<2>()[0].class, class);
    }
}

#[test]
fn top_is_a_stable_sort_cut_short() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    for classes in 1..12 {
        let scores: Vec<i32> = (0..classes).map(|_| rng.random_range(-2..3)).collect();
        let file = constant(&scores, false).file();
        let (model, mut work) = (LoadedModel::load(&file).unwrap(), [0; 64]);
        let mut expected: Vec<usize> = (0..classes).collect();
        expected.sort_by_key(|&class| -scores[class]);
        expected.truncate(5);
        let top = model.classify(&[0], &mut work).unwrap().top::<5>();
        assert_eq!(top.iter().map(|entry| entry.class).collect::<Vec<_>>(), expected);
        assert!(top.iter().all(|entry| entry.label == entry.class.to_string()));
    }
}

#[test]
fn confidence_follows_the_curve_and_sets_the_verdict() {
    for (scores, confidence, verdict) in [
        ([0, 0, -1], 50, Verdict::Unsure),
        ([8, 0, 8], 65, Verdict::Unsure),
        ([16, 0, -1], 80, Verdict::Class),
        ([i32::MAX, i32::MIN, 0], 100, Verdict::Class),
        ([16, 0, 17], 80, Verdict::Unknown),
    ] {
        let mut model = constant(&scores, true);
        model.fields.unsure_below = 80;
        let file = model.file();
        let (model, mut work) = (LoadedModel::load(&file).unwrap(), [0; 64]);
        let prediction = model.classify(&[0], &mut work).unwrap();
        assert_eq!((prediction.confidence(), prediction.verdict()), (confidence, verdict));
        assert_eq!(prediction.scores(), &scores[..2]);
        assert_ne!(prediction.verdict_at(0), Verdict::Unsure);
    }
}

#[test]
fn sensor_values_round_half_away_saturate_and_must_be_finite() {
    // The column is centred on 128 and scaled by one half.
    let model = RandomModel::new(sensor(1), 4);
    let file = model.file();
    let (loaded, mut work) = (LoadedModel::load(&file).unwrap(), [0; 64]);
    for (value, byte) in
        [(125.0, 126), (127.0, 127), (129.0, 129), (131.0, 130), (1e9, 255), (f32::MIN, 0)]
    {
        let (features, _) = loaded.info().input().of_values::<255>(&[value], &mut work).unwrap();
        assert_eq!(features, [byte]);
    }
    for value in [f32::NAN, f32::INFINITY] {
        let error = loaded.classify_row(&[value], &mut work).err();
        assert_eq!(error, Some(InputError::NotFinite { column: 0 }));
    }
}
