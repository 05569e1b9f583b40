//! Local contrast, square roots and edges at half size, each against a reference of its own.

use plr_infer::format::{Extension, Fields, FrontEnd, luma, parts};
use plr_infer::{LoadError, LoadedModel};
use plr_tests::device::noise;
use plr_tests::random_model::{RandomModel, edges, extended, pixels};

fn features(fields: &Fields, picture: &[u8]) -> Vec<u8> {
    let input = FrontEnd::check(fields).unwrap();
    let mut work = vec![0xDEAD_BEEF; input.sample_words()];
    input.of_bytes::<{ parts::ALL }>(picture, &mut work).unwrap().0.to_vec()
}

fn with_contrast(fields: Fields<'static>, contrast: u8) -> Fields<'static> {
    extended(fields, Extension { contrast, ..Extension::NONE })
}

#[test]
fn contrast_is_the_hyperbolic_tangent_of_a_log_ratio() {
    for (width, height) in [(1, 1), (2, 1), (1, 4), (3, 2), (17, 11)] {
        for (side, dimming) in [(3, 0), (5, 0), (3, 5), (5, 7)] {
            let mut picture = noise(width * height, side as u64);
            picture.iter_mut().for_each(|value| *value >>= dimming);
            let at = |x: i32, y: i32| {
                let (x, y) = (x.clamp(0, width as i32 - 1), y.clamp(0, height as i32 - 1));
                f64::from(picture[y as usize * width + x as usize]) + 1.0
            };
            let fields = with_contrast(pixels(width as u32, height as u32, 1), side as u8);
            for (index, found) in features(&fields, &picture).into_iter().enumerate() {
                let (x, y) = ((index % width) as i32, (index / width) as i32);
                let square =
                    (0..side * side).map(|k| at(x + k % side - side / 2, y + k / side - side / 2));
                let mean = square.sum::<f64>() / f64::from(side * side);
                let expected = 127.5 + 127.5 * (3.0 * (at(x, y) / mean).min(2.0).ln()).tanh();
                assert!((f64::from(found) - expected).abs() <= 2.2, "{found} against {expected}");
            }
        }
    }
}

#[test]
fn means_and_edges_take_the_contrast_as_their_picture() {
    let colours = noise(14 * 9 * 3, 1);
    let grey: Vec<u8> = colours.as_chunks().0.iter().map(|&rgb| luma(rgb)).collect();
    let mut coarse = pixels(14, 9, 1);
    (coarse.mean_width, coarse.mean_height) = (5, 4);
    let mut coloured = edges(14, 9, 3, 8);
    (coloured.channels, coloured.mean_width, coloured.mean_height) = (3, 1, 1);
    for side in [3, 5] {
        let contrast = features(&with_contrast(pixels(14, 9, 1), side), &grey);
        for fields in [coarse, edges(14, 9, 3, 8)] {
            assert_eq!(features(&with_contrast(fields, side), &grey), features(&fields, &contrast));
        }
        // Beside edges, the means stay those of the picture itself.
        let found = features(&with_contrast(coloured, side), &colours);
        assert_eq!(found[..3], features(&coloured, &colours)[..3]);
        assert_eq!(found[3..], features(&edges(14, 9, 3, 8), &contrast));
    }
}

#[test]
fn edges_at_half_size_are_those_of_three_halved_planes() {
    for (width, height, grid, normalize) in [(2, 2, 1, 0), (12, 16, 3, 1), (21, 13, 6, 0)] {
        let colours = noise(width * height * 3, grid.into());
        let halved = |plane: &dyn Fn([f64; 3]) -> f64| -> Vec<u8> {
            let mean = |at: usize, channel: usize| {
                let corner = at / (width / 2) * 2 * width + at % (width / 2) * 2;
                let block =
                    [0, 1, width, width + 1].map(|step| colours[3 * (corner + step) + channel]);
                (block.map(f64::from).iter().sum::<f64>() / 4.0).round()
            };
            (0..width / 2 * (height / 2))
                .map(|at| plane([0, 1, 2].map(|c| mean(at, c))) as u8)
                .collect()
        };
        let planes = [
            halved(&|rgb| luma(rgb.map(|value| value as u8)).into()),
            halved(&|[red, green, _]| 128.0 + (red - green) / 2.0),
            halved(&|[red, green, blue]| 128.0 + (blue - (red + green) / 2.0) / 2.0),
        ];
        let mut fields = edges(width as u32, height as u32, grid, 8);
        (fields.channels, fields.mean_width, fields.mean_height) = (3, 1, 1);
        fields.normalize = normalize;
        for half_gains in [[900, 5000, 7000], [0, 3000, 3000], [800, 0, 0]] {
            let mut expected = features(&fields, &colours);
            for (plane, gain) in planes.iter().zip(half_gains).filter(|(_, gain)| *gain > 0) {
                let mut own = edges(width as u32 / 2, height as u32 / 2, grid, 8);
                own.edge_gain = gain.into();
                own.normalize = normalize;
                expected.extend(features(&own, plane));
            }
            let extension = Extension { half_gains, ..Extension::NONE };
            assert_eq!(features(&extended(fields, extension), &colours), expected);
        }
    }
}

#[test]
fn a_cell_that_is_normalized_alone_has_the_same_energy_in_any_light() {
    // The lower half lies in shadow.
    let mut picture = noise(24 * 24, 2);
    picture[24 * 12..].iter_mut().for_each(|value| *value /= 8);
    let mut fields = edges(24, 24, 4, 8);
    (fields.normalize, fields.edge_gain) = (1, 20_000);
    let alone = extended(fields, Extension { cells_alone: true, ..Extension::NONE });
    // The squares of a cell's features are its levels' shares of 4 × the gain.
    let shares = |fields: &Fields| -> Vec<f64> {
        let energy = |cell: &[u8]| cell.iter().map(|&root| f64::from(root).powi(2)).sum::<f64>();
        features(fields, &picture).chunks(8).map(|cell| energy(cell) / 80_000.0).collect()
    };
    assert!(shares(&alone).iter().all(|share| (0.94..1.01).contains(share)));
    assert!(shares(&fields)[12..].iter().all(|&share| share < 0.3));
}

#[test]
fn gamma_takes_the_square_root_of_each_mean() {
    for (width, ratio) in [(16, 1), (7, 2), (8, 2), (5, 3)] {
        let mut fields = pixels(width, 16, 1);
        (fields.source_width, fields.source_height) = (width * ratio, 16 * ratio);
        let picture = noise((width * 16 * ratio * ratio) as usize, 3);
        let frame = plr_infer::Frame::new(
            plr_infer::PixelFormat::Grey,
            (width * ratio) as usize,
            16 * ratio as usize,
        );
        let mut means = vec![0; width as usize * 16];
        plr_infer::resize(&frame, &picture, width as usize, 16, 1, &mut [0; 16], &mut means)
            .unwrap();
        assert_eq!(features(&fields, &picture), means);
        let roots = means.iter().map(|&mean| (16.0 * f64::from(mean).sqrt()).round() as u8);
        let fields = extended(fields, Extension { gamma: true, ..Extension::NONE });
        assert_eq!(features(&fields, &picture), roots.collect::<Vec<_>>());
    }
}

#[test]
fn only_a_model_with_an_extension_has_version_2_and_impossible_ones_are_refused() {
    let version = |fields| RandomModel::new(fields, 1).file()[4];
    assert_eq!(version(with_contrast(pixels(4, 4, 1), 0)), 1);
    assert_eq!(version(with_contrast(pixels(4, 4, 1), 3)), 2);
    let none = Extension::NONE;
    for (fields, extension, field) in [
        (pixels(4, 4, 1), Extension { contrast: 4, ..none }, "contrast"),
        (pixels(4, 4, 3), Extension { contrast: 3, ..none }, "contrast"),
        (pixels(4, 4, 1), Extension { half_gains: [9, 0, 0], ..none }, "half_gains"),
        (edges(8, 8, 2, 8), Extension { half_gains: [0, 9, 9], ..none }, "half_gains"),
        (edges(8, 8, 5, 8), Extension { half_gains: [9, 0, 0], ..none }, "edge_width"),
        (edges(8, 8, 2, 8), Extension { cells_alone: true, ..none }, "cells_alone"),
        (edges(8, 8, 2, 8), Extension { gamma: true, ..none }, "gamma"),
    ] {
        let mut model = RandomModel::new(fields, 1);
        model.fields = extended(model.fields, extension);
        assert_eq!(LoadedModel::load(&model.file()).err(), Some(LoadError::Invalid { field }));
    }
}
