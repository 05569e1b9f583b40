//! Counts of colours and of patterns, against a reference in floats.

use plr_infer::format::{Extension, Fields, FrontEnd, luma, parts};
use plr_infer::{LoadError, LoadedModel};
use plr_tests::device::noise;
use plr_tests::random_model::{RandomModel, edges, extended, pixels};
use plr_tests::shapes::without_means;

const GAINS: [u16; 2] = [30_000, 9000];

fn counting(fields: Fields<'static>, count_gains: [u16; 2]) -> Fields<'static> {
    extended(fields, Extension { count_gains, ..Extension::NONE })
}

fn alone(width: usize, height: usize) -> Fields<'static> {
    counting(without_means(pixels(width as u32, height as u32, 3)), GAINS)
}

fn features(fields: &Fields, picture: &[u8]) -> Vec<u8> {
    let input = FrontEnd::check(fields).unwrap();
    let mut work = vec![0xDEAD_BEEF; input.sample_words()];
    input.of_bytes::<{ parts::ALL }>(picture, &mut work).unwrap().0.to_vec()
}

/// Noise that grows from left to right, on a ramp of colour, so that every strength occurs.
fn picture(width: usize, height: usize) -> Vec<u8> {
    let values = noise(3 * width * height, 1).into_iter().enumerate();
    let value = |(at, noise): (usize, u8)| {
        let (x, y) = (at / 3 % width, at / 3 / width);
        (y * [120, 100, 70][at % 3] / height + usize::from(noise) * x * x / width / width / 2) as u8
    };
    values.map(value).collect()
}

fn tent(at: usize, side: usize) -> usize {
    (at + 1).min(side - at)
}

fn colour_of([red, green, blue]: [f64; 3]) -> usize {
    let sum = red + green + blue;
    let step = |difference: f64, steps: [f64; 3]| {
        let passed = steps.iter().filter(|&&step| 256.0 * difference.abs() >= step * (sum + 48.0));
        if difference < 0.0 { 3 - passed.count() } else { 4 + passed.count() }
    };
    24 * step(red - green, [8.0, 20.0, 44.0])
        + 3 * step(red + green - 2.0 * blue, [14.0, 34.0, 72.0])
        + (sum / 256.0) as usize
}

fn pattern_of(grey: &[Vec<f64>], x: usize, y: usize) -> usize {
    let around = [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2), (0, 2), (0, 1)];
    let ring = around.map(|(right, down)| grey[y + down - 1][x + right - 1] - grey[y][x]);
    let runs = (0..8).filter(|&at| ring[at] > 0.0 && ring[(at + 1) % 8] <= 0.0).count();
    let kind = if runs > 1 { 9 } else { ring.iter().filter(|&&step| step > 0.0).count() };
    let strength: f64 = ring.iter().map(|step| step.abs()).sum();
    4 * kind + [16.0, 56.0, 180.0].iter().filter(|&&least| strength >= least).count()
}

fn reference(picture: &[u8], width: usize, height: usize) -> Vec<f64> {
    let all_tents = |side: usize| (0..side).map(|at| tent(at, side)).sum::<usize>();
    let shift = (all_tents(width) * all_tents(height)).ilog2().saturating_sub(14);
    let roots = |counted: Vec<(usize, usize)>, kinds: usize, gain: u16| {
        let mut counts = vec![0.0; kinds];
        counted.iter().for_each(|&(kind, tents)| counts[kind] += ((tents >> shift) + 1) as f64);
        let total = counts.iter().sum::<f64>().max(1.0);
        counts.into_iter().map(move |count| (16.0 * f64::from(gain) * count / total).sqrt())
    };
    let pixels = picture.as_chunks::<3>().0;
    let colours = pixels.iter().enumerate().map(|(at, pixel)| {
        (colour_of(pixel.map(f64::from)), tent(at % width, width) * tent(at / width, height))
    });
    let mut expected = Vec::from_iter(roots(colours.collect(), 192, GAINS[0]));
    let row = |row: &[[u8; 3]]| Vec::from_iter(row.iter().map(|&pixel| f64::from(luma(pixel))));
    let full = Vec::from_iter(pixels.chunks(width).map(row));
    let halved = |[upper, lower]: &[Vec<f64>; 2]| {
        let sum = |x: usize| upper[2 * x] + upper[2 * x + 1] + lower[2 * x] + lower[2 * x + 1];
        Vec::from_iter((0..width / 2).map(|x| (sum(x) / 4.0).round()))
    };
    let half = Vec::from_iter(full.as_chunks().0.iter().map(halved));
    for (grey, part, is_rim) in [(&full, 1, false), (&full, 1, true), (&half, 2, false)] {
        let (width, height) = (width / part, height / part);
        let inner = |side: usize| 1..side.saturating_sub(1);
        let places = inner(height).flat_map(|y| inner(width).map(move |x| (x, y)));
        let middle = width.div_ceil(2) * height.div_ceil(2);
        let counted = |(x, y)| match (pattern_of(grey, x, y), tent(x, width) * tent(y, height)) {
            (pattern, tents) if is_rim => (4 * tents <= middle).then_some((pattern, 0)),
            (pattern, tents) => Some((pattern, part * part * tents)),
        };
        expected.extend(roots(places.filter_map(counted).collect(), 40, GAINS[1] / part as u16));
    }
    expected
}

#[test]
fn counts_are_the_roots_of_weighted_shares_at_every_size() {
    for (width, height) in
        [(1, 1), (2, 5), (3, 3), (7, 6), (21, 13), (48, 36), (128, 128), (256, 64)]
    {
        for picture in [picture(width, height), vec![255; 3 * width * height]] {
            let found = features(&alone(width, height), &picture);
            let expected = reference(&picture, width, height);
            assert_eq!(found.len(), expected.len());
            for (at, (&found, expected)) in found.iter().zip(expected).enumerate() {
                // The root is taken from the top eight bits of its value.
                let error = expected.min(255.0) - f64::from(found);
                assert!(
                    (-0.6..3.0).contains(&error),
                    "{width}x{height}, {at}: {found}, {expected}"
                );
            }
        }
    }
}

#[test]
fn a_quarter_turn_changes_no_count() {
    let upright = picture(24, 18);
    let pixels = upright.as_chunks::<3>().0;
    let turned = Vec::from_iter((0..24 * 18).flat_map(|at| pixels[(17 - at % 18) * 24 + at / 18]));
    assert_eq!(features(&alone(24, 18), &upright), features(&alone(18, 24), &turned));
}

#[test]
fn counts_follow_the_edges_and_change_none_of_them() {
    let picture = picture(22, 16);
    let counts = features(&alone(22, 16), &picture);
    for (grid, half_gains) in [(1, [0; 3]), (2, [900, 0, 0]), (5, [900, 3000, 3000])] {
        let mut fields = edges(22, 16, grid, 8);
        (fields.channels, fields.mean_width, fields.mean_height) = (3, 1, 1);
        let plain = Extension { half_gains, ..Extension::NONE };
        let before = features(&extended(fields, plain), &picture);
        for (count_gains, own) in
            [(GAINS, 0..312), ([GAINS[0], 0], 0..192), ([0, GAINS[1]], 192..312)]
        {
            let found = features(&extended(fields, Extension { count_gains, ..plain }), &picture);
            assert_eq!(found, [&before, &counts[own]].concat());
        }
    }
}

#[test]
fn counts_make_version_3_and_impossible_ones_are_refused() {
    assert_eq!(RandomModel::new(alone(8, 8), 1).file()[4], 3);
    for (fields, field) in [
        (counting(without_means(pixels(8, 8, 1)), GAINS), "count_gains"),
        (counting(pixels(8, 8, 3), GAINS), "count_gains"),
        (alone(129, 128), "width"),
    ] {
        let mut model = RandomModel::new(alone(8, 8), 1);
        model.fields = fields;
        assert_eq!(LoadedModel::load(&model.file()).err(), Some(LoadError::Invalid { field }));
    }
}
