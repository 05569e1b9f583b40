//! The front ends' assembly against the portable code, under QEMU.

use plr_infer::format::Fields;
use plr_infer::link::wire::FORMATS;
use plr_tests::device::{loading, noise, run_and_compare};
use plr_tests::random_model::{RandomModel, edges, pixels};
use plr_tests::shapes;
use plr_train::device::Core;
use plr_train::unstable::{Picture, Sample};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// One core of each family.
const CORES: [Core; 4] = [Core::M0, Core::M3, Core::M4, Core::M55];

/// Runs a model with enough units for a wrong feature to show in the scores.
fn compare(core: Core, mut fields: Fields<'static>, samples: &[Sample<'_>], offset: usize) {
    (fields.hidden, fields.classes) = (24, 2);
    let model = RandomModel::new(fields, offset as u64);
    let harness = loading(core, &model.file_in(core.order())).with_input_offset(offset);
    run_and_compare(&harness, &model.file(), samples);
}

#[test]
fn edges_equal_the_portable_ones() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    // In the last of these, one cell's centre has no pixel after it.
    let odd = [(1, 1, 1, 1), (64, 64, 1, 1), (2, 9, 2, 9), (128, 3, 2, 1), (195, 1, 194, 1)];
    for core in CORES {
        for case in 0..16 {
            let (width, height, across, down) = odd.get(case).copied().unwrap_or_else(|| {
                let (width, height) = (rng.random_range(7..40), rng.random_range(7..32));
                (width, height, rng.random_range(1..8), rng.random_range(1..8))
            });
            let mut fields = edges(width, height, across, if case % 3 == 1 { 4 } else { 8 });
            (fields.edge_height, fields.normalize) = (down, case as u32 % 2);
            if case % 4 == 3 {
                (fields.channels, fields.mean_width, fields.mean_height) = (3, 2, 1);
            }
            let (width, length) = (width as usize, (width * height * fields.channels) as usize);
            let pattern = |white: &dyn Fn(usize, usize) -> bool| -> Vec<u8> {
                (0..length).map(|at| 255 * u8::from(white(at % width, at / width))).collect()
            };
            let pictures = [
                noise(length, rng.random()),
                // Few values make every kind of tie.
                noise(length, rng.random()).iter().map(|value| value & 0x60).collect(),
                pattern(&|x, _| x % 4 < 2),
                pattern(&|x, y| (x + y) % 4 < 2),
            ];
            compare(core, fields, &pictures.map(|picture| Sample::Bytes(picture.into())), case);
        }
    }
}

#[test]
fn resizing_equals_the_portable_one() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for core in CORES {
        for (case, (width, height)) in
            [(1, 2), (3, 3), (8, 2), (5, 1), (19, 1), (1, 1)].into_iter().enumerate()
        {
            let mut fields =
                pixels(width as u32, height as u32, if matches!(case, 1 | 4 | 5) { 3 } else { 1 });
            fields.normalize = u32::from(case == 2);
            let mut frames = Vec::new();
            let long_runs = if width == 1 { &[127, 128, 255, 256][..] } else { &[] };
            for ratio in (0..=20).chain([31, 32, 33, 70]).chain(long_runs.iter().copied()) {
                for format in FORMATS {
                    let remainder =
                        [0, width - 1, rng.random_range(0..width)][rng.random_range(0..3)];
                    let (left, crop) = (rng.random_range(0..4), (ratio * width + remainder).max(1));
                    let rows = rng.random_range(1..5);
                    let mut bytes = noise(format.row_bytes(left + crop) * rows, rng.random());
                    if ratio >= 32 {
                        bytes.iter_mut().for_each(|byte| *byte |= 0xFE | u8::from(case > 1));
                    }
                    let frame = Picture::new(format, left + crop, rows, bytes);
                    frames.push(frame.with_crop(left, 0, crop, rows).into());
                }
            }
            compare(core, fields, &frames, case);
        }
    }
}

#[test]
fn extensions_equal_the_hosts() {
    for core in CORES {
        for (case, fields) in shapes::extensions().into_iter().enumerate() {
            let length = fields.source_width * fields.source_height * fields.channels;
            let picture = noise(length as usize, case as u64);
            let dim: Vec<u8> = picture.iter().map(|value| value >> 6).collect();
            compare(
                core,
                fields,
                &[Sample::Bytes(picture.into()), Sample::Bytes(dim.into())],
                case,
            );
        }
    }
}
