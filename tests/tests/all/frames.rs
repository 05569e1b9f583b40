//! Camera frames: formats, strides, crops, and rows that arrive one by one.

use plr_infer::PixelFormat::{Bgr888, Grey, Rgb565, Rgb565BigEndian, Rgb888, Uyvy, Yuv422};
use plr_infer::link::wire::FORMATS;
use plr_infer::{Frame, InputError, LoadedModel, PixelFormat};
use plr_tests::random_model::{RandomModel, edges, pixels, sensor};
use plr_tests::shapes;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A model of every front end, with its picture's width, height and channels.
fn models() -> Vec<(Vec<u8>, [usize; 3])> {
    let (mut pooled, mut coloured, mut normalized) =
        (pixels(9, 7, 3), edges(10, 8, 3, 8), edges(12, 12, 4, 4));
    (pooled.mean_width, pooled.mean_height, pooled.normalize) = (4, 3, 1);
    (coloured.channels, coloured.mean_width, coloured.mean_height) = (3, 2, 2);
    normalized.normalize = 1;
    [pixels(6, 5, 1), pixels(4, 4, 3), pooled, edges(11, 9, 2, 8), coloured, normalized]
        .into_iter()
        .chain(shapes::extensions())
        .chain(shapes::counts())
        .map(|mut f| {
            (f.source_width, f.source_height) = (f.width, f.height);
            (RandomModel::new(f, 1).file(), [f.width, f.height, f.channels].map(|n| n as usize))
        })
        .collect()
}

#[test]
fn rows_whole_frames_and_resized_pictures_give_the_same_scores() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for (file, [to_width, to_height, channels]) in models() {
        let model = LoadedModel::load(&file).unwrap();
        // One workspace throughout, so that anything left from a call would show in the next.
        let mut work = vec![0xDEAD_BEEF; model.workspace_words()];
        for round in 0..200 {
            let format = FORMATS[round % FORMATS.len()];
            let (left, top) = (rng.random_range(0..3), rng.random_range(0..3));
            let any_size = (rng.random_range(1..40), rng.random_range(1..40));
            let crop = if round % 3 == 0 { (to_width, to_height) } else { any_size };
            let (width, height) = (left + crop.0 + round % 2, top + crop.1 + round % 4);
            let stride = format.row_bytes(width) + rng.random_range(0..4);
            let frame = Frame::new(format, width, height)
                .with_stride(stride)
                .with_crop(left, top, crop.0, crop.1);
            let bytes: Vec<u8> = (0..stride * height).map(|_| rng.random()).collect();

            let whole = model.classify_frame(&frame, &bytes, &mut work).unwrap().scores().to_vec();
            model.start_frame(&frame, &mut work).unwrap().push(&vec![255; stride]).unwrap();
            let mut rows = model.start_frame(&frame, &mut work).unwrap();
            bytes.chunks(stride).for_each(|row| rows.push(row).unwrap());
            assert_eq!(rows.finish().unwrap().scores(), whole);

            let mut picture = vec![0; model.info().inputs()];
            plr_infer::resize(
                &frame,
                &bytes,
                to_width,
                to_height,
                channels,
                &mut [0; 64],
                &mut picture,
            )
            .unwrap();
            assert_eq!(model.classify(&picture, &mut work).unwrap().scores(), whole);
        }
    }
}

#[test]
fn pixel_formats_decode_to_the_colours_they_mean() {
    let decoded = |format: PixelFormat, bytes: &[u8], x| {
        let (frame, mut colour) = (Frame::new(format, 2, 1).with_crop(x, 0, 1, 1), [0; 3]);
        plr_infer::resize(&frame, bytes, 1, 1, 3, &mut [0; 3], &mut colour).unwrap();
        colour
    };
    assert_eq!(decoded(Grey, &[0, 200], 1), [200; 3]);
    assert_eq!(decoded(Rgb565, &[0x00, 0xF8, 0xE0, 0x07], 0), [255, 0, 0]);
    assert_eq!(decoded(Rgb565, &[0x00, 0xF8, 0xE0, 0x07], 1), [0, 255, 0]);
    assert_eq!(decoded(Rgb565BigEndian, &[0x00, 0x1F, 0, 0], 0), [0, 0, 255]);
    assert_eq!(decoded(Rgb888, &[1, 2, 3, 4, 5, 6], 1), [4, 5, 6]);
    assert_eq!(decoded(Yuv422, &[10, 128, 90, 128], 1), [90; 3]);
    assert_eq!(decoded(Yuv422, &[76, 85, 0, 255], 0), [254, 0, 0]);
    assert_eq!(decoded(Bgr888, &[1, 2, 3, 4, 5, 6], 1), [6, 5, 4]);
    assert_eq!(decoded(Uyvy, &[128, 10, 128, 90], 1), [90; 3]);
    assert_eq!(decoded(Uyvy, &[85, 76, 255, 0], 0), [254, 0, 0]);
}

/// The colour of pixel `x` of a row, by the formats' definitions.
fn colour(format: PixelFormat, row: &[u8], x: usize) -> [u8; 3] {
    let of_565 = |pixel: u16| {
        let [red, green, blue] =
            [pixel >> 11, pixel >> 5 & 63, pixel & 31].map(|value| value as u8);
        [red << 3 | red >> 2, green << 2 | green >> 4, blue << 3 | blue >> 2]
    };
    let of_yuv = |places: [usize; 3]| {
        let [y, u, v] = places.map(|at| f64::from(row[x / 2 * 4 + at]));
        let (u, v) = ((u - 128.0) / 256.0, (v - 128.0) / 256.0);
        [359.0 * v, -88.0 * u - 183.0 * v, 454.0 * u].map(|tint| (y + tint + 0.5) as u8)
    };
    match format {
        Rgb565 => of_565(u16::from_le_bytes([row[2 * x], row[2 * x + 1]])),
        Rgb565BigEndian => of_565(u16::from_be_bytes([row[2 * x], row[2 * x + 1]])),
        Rgb888 => [0, 1, 2].map(|at| row[3 * x + at]),
        Bgr888 => [2, 1, 0].map(|at| row[3 * x + at]),
        Yuv422 => of_yuv([x % 2 * 2, 1, 3]),
        Uyvy => of_yuv([x % 2 * 2 + 1, 0, 2]),
        _ => [row[x]; 3],
    }
}

#[test]
fn every_format_resizes_as_its_colours_do() {
    let mut rng = ChaCha8Rng::seed_from_u64(2);
    for format in FORMATS.into_iter().cycle().take(700) {
        let (left, crop, to) =
            (rng.random_range(0..4), rng.random_range(1..80), rng.random_range(1..9));
        let row: Vec<u8> = (0..format.row_bytes(left + crop)).map(|_| rng.random()).collect();
        let colours: Vec<u8> = (0..left + crop).flat_map(|x| colour(format, &row, x)).collect();
        let [found, expected] = [(format, &row), (Rgb888, &colours)].map(|(format, bytes)| {
            let frame = Frame::new(format, left + crop, 1).with_crop(left, 0, crop, 1);
            let mut out = vec![0; 3 * to];
            plr_infer::resize(&frame, bytes, to, 1, 3, &mut [0; 24], &mut out).unwrap();
            out
        });
        assert_eq!(found, expected, "{format:?} from {left}: {crop} to {to}");
    }
}

#[test]
fn impossible_frames_get_typed_errors() {
    let file = RandomModel::new(edges(8, 8, 2, 8), 1).file();
    let (model, mut work) = (LoadedModel::load(&file).unwrap(), [0; 512]);
    let frame = Frame::new(Grey, 4, 2);
    for bad in [
        Frame::new(Grey, 0, 2),
        Frame::new(Rgb888, usize::MAX, usize::MAX),
        frame.with_stride(3),
        frame.with_crop(1, 0, 4, 2),
        frame.with_crop(usize::MAX, 0, 2, 2),
    ] {
        assert_eq!(
            model.classify_frame(&bad, &[0; 8], &mut work).err(),
            Some(InputError::InvalidFrame)
        );
    }
    let short = model.classify_frame(&frame, &[0; 7], &mut work).err();
    assert_eq!(short, Some(InputError::WrongLength { expected: 8, found: 7 }));
    let cramped = model.classify_frame(&frame, &[0; 8], &mut [0; 12]).err();
    assert_eq!(
        cramped,
        Some(InputError::WorkspaceTooSmall { expected: model.workspace_words(), found: 12 })
    );

    let early = model.start_frame(&frame, &mut work).unwrap().finish().err();
    assert_eq!(early, Some(InputError::WrongRowCount { expected: 2, found: 0 }));
    let mut rows = model.start_frame(&frame, &mut work).unwrap();
    let third = [0; 3].map(|_| rows.push(&[0; 4]))[2];
    assert_eq!(third, Err(InputError::WrongRowCount { expected: 2, found: 3 }));

    assert_eq!(model.classify_row(&[0.0; 64], &mut work).err(), Some(InputError::NeedsPicture));
    let file = RandomModel::new(sensor(8), 1).file();
    let rows_model = LoadedModel::load(&file).unwrap();
    assert_eq!(
        rows_model.classify_frame(&frame, &[0; 8], &mut work).err(),
        Some(InputError::NeedsRow)
    );
}
