//! Resizing and the front ends, against floating-point references.

use plr_infer::format::{Fields, FrontEnd, luma, parts};
use plr_infer::{Frame, PixelFormat};
use plr_tests::random_model::{edges, pixels};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn features(fields: &Fields, picture: &[u8]) -> Vec<u8> {
    let input = FrontEnd::check(fields).unwrap();
    let mut work = vec![0xDEAD_BEEF; input.sample_words()];
    input.of_bytes::<{ parts::ALL }>(picture, &mut work).unwrap().0.to_vec()
}

fn resized(picture: &[u8], from: (usize, usize), to: (usize, usize)) -> Vec<u8> {
    let (frame, mut out) = (Frame::new(PixelFormat::Grey, from.0, from.1), vec![0; to.0 * to.1]);
    plr_infer::resize(&frame, picture, to.0, to.1, 1, &mut vec![7; to.0], &mut out).unwrap();
    out
}

#[test]
fn resizing_is_the_rounded_mean_over_each_area() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..300 {
        let mut size = |most| (rng.random_range(1..most), rng.random_range(1..most));
        let (to, ratio, other) = (size(12), size(4), size(40));
        let from = if rng.random() { other } else { (to.0 * ratio.0, to.1 * ratio.1) };
        let picture: Vec<u8> = (0..from.0 * from.1).map(|_| rng.random()).collect();
        // Blown up to a common multiple, every target pixel is a plain block.
        let expected = (0..to.0 * to.1).map(|at| {
            let block = (0..from.0 * from.1).map(|inner| {
                let x = (at % to.0 * from.0 + inner % from.0) / to.0;
                let y = (at / to.0 * from.1 + inner / from.0) / to.1;
                f64::from(picture[y * from.0 + x])
            });
            (block.sum::<f64>() / (from.0 * from.1) as f64).round() as u8
        });
        assert_eq!(resized(&picture, from, to), expected.collect::<Vec<_>>(), "{from:?} {to:?}");
    }
}

#[test]
fn a_huge_white_frame_stays_white() {
    assert_eq!(resized(&vec![255; 6001 * 4001], (6001, 4001), (3, 2)), [255; 6]);
}

#[test]
fn grey_follows_rec_601() {
    assert_eq!([[255, 0, 0], [0, 255, 0], [0, 0, 255]].map(luma), [76, 150, 29]);
    assert!((0..=255).all(|grey| luma([grey; 3]) == grey));
}

/// Each cell's weighted sum of edge strengths, by direction.
fn edge_sums(
    picture: &[u8],
    width: usize,
    height: usize,
    grid: usize,
    directions: usize,
) -> Vec<f64> {
    let at = |x: usize, y: usize| f64::from(picture[y.min(height - 1) * width + x.min(width - 1)]);
    let weight = |pixel: usize, pixels: usize, cell: usize| {
        let place = ((pixel as f64 + 0.5) * grid as f64 / pixels as f64 - 0.5)
            .clamp(0.0, grid as f64 - 1.0);
        (1.0 - (place - cell as f64).abs()).max(0.0) * (256 / (pixels.div_ceil(grid) + 2)) as f64
    };
    let mut sums = vec![0.0; grid * grid * directions];
    for (x, y) in (0..width * height).map(|index| (index % width, index / width)) {
        let gx = at(x + 1, y) - at(x.saturating_sub(1), y);
        let gy = at(x, y + 1) - at(x, y.saturating_sub(1));
        let eighths = gy.atan2(gx).rem_euclid(std::f64::consts::TAU) / std::f64::consts::FRAC_PI_4;
        let axis = 2 * (eighths / 2.0).round() as usize;
        let diagonal = 2 * (eighths / 2.0).floor() as usize + 1;
        for cell in 0..grid * grid {
            let share = weight(x, width, cell % grid) * weight(y, height, cell / grid);
            sums[cell * directions + axis % directions] += share * (gx.abs() - gy.abs()).abs();
            sums[cell * directions + diagonal % directions] += share * 1.5 * gx.abs().min(gy.abs());
        }
    }
    sums
}

#[test]
fn edges_match_a_float_reference() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for (width, height, grid, directions) in
        [(28, 28, 4, 8), (8, 8, 4, 8), (23, 37, 5, 4), (6, 6, 6, 8), (9, 1, 1, 8)]
    {
        let picture: Vec<u8> = (0..width * height).map(|_| rng.random()).collect();
        let fields = edges(width as u32, height as u32, grid as u32, directions as u32);
        let expected = edge_sums(&picture, width, height, grid, directions);
        for (feature, sum) in features(&fields, &picture).into_iter().zip(expected) {
            let expected = (sum / 512.0 * f64::from(fields.edge_gain) / 256.0).sqrt().min(255.0);
            assert!((f64::from(feature) - expected).abs() <= 4.0, "{feature} against {expected}");
        }
    }
}

#[test]
fn normalization_undoes_lighting() {
    let mut rng = ChaCha8Rng::seed_from_u64(3);
    let dim: Vec<u8> = (0..400).map(|_| rng.random_range(0..80)).collect();
    let bright: Vec<u8> = dim.iter().map(|value| 2 * value + 50).collect();
    for mut fields in [pixels(20, 20, 1), edges(20, 20, 4, 8)] {
        let largest_change = |fields: &Fields| {
            let pairs = features(fields, &dim).into_iter().zip(features(fields, &bright));
            pairs.map(|(a, b)| a.abs_diff(b)).max().unwrap()
        };
        assert!(largest_change(&fields) > 20);
        (fields.normalize, fields.edge_gain) = (1, 40_000);
        assert!(largest_change(&fields) <= 3);
    }
}

#[test]
fn colour_edges_are_mean_colours_then_grey_edges() {
    let mut rng = ChaCha8Rng::seed_from_u64(4);
    let picture: Vec<u8> = (0..12 * 12 * 3).map(|_| rng.random()).collect();
    let mut fields = edges(12, 12, 3, 8);
    let grey: Vec<u8> = picture.as_chunks().0.iter().map(|&rgb| luma(rgb)).collect();
    let grey_edges = features(&fields, &grey);
    (fields.channels, fields.mean_width, fields.mean_height) = (3, 2, 2);
    let found = features(&fields, &picture);
    assert_eq!(found[12..], grey_edges);
    let green: Vec<u8> = picture.iter().skip(1).step_by(3).copied().collect();
    assert_eq!([found[1], found[4], found[7], found[10]][..], resized(&green, (12, 12), (2, 2)));
}
