//! The model file: its bytes, and what happens when they are wrong.

use plr_infer::format::{self, Fields};
use plr_infer::{Frame, LoadError, LoadedModel, ModelInfo, PixelFormat};
use plr_tests::random_model::{RandomModel, edges, pixels, sensor};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn small_file() -> Vec<u8> {
    RandomModel::new(pixels(3, 3, 1), 1).file()
}

fn error_of(file: &[u8]) -> LoadError {
    LoadedModel::load(file).unwrap_err()
}

fn reseal(file: &mut [u8]) {
    let (covered, crc) = file.split_last_chunk_mut::<4>().unwrap();
    *crc = format::crc32(covered).to_le_bytes();
}

#[test]
fn every_truncation_is_named() {
    let file = small_file();
    for length in 0..file.len() {
        match error_of(&file[..length]) {
            LoadError::Truncated { found, .. } => assert_eq!(found, length),
            error => assert!(length < 4 && error == LoadError::NotAModel),
        }
    }
}

#[test]
fn every_flipped_bit_is_refused() {
    let mut file = small_file();
    for bit in 0..file.len() * 8 {
        file[bit / 8] ^= 1 << (bit % 8);
        let error = error_of(&file);
        assert!(bit / 8 < format::HEADER_BYTES || matches!(error, LoadError::Damaged { .. }));
        file[bit / 8] ^= 1 << (bit % 8);
    }
}

#[test]
fn blank_flash_trailing_bytes_and_newer_versions_are_named() {
    assert_eq!(error_of(&[0; 500]), LoadError::NotAModel);
    assert_eq!(error_of(&[0xFF; 500]), LoadError::NotAModel);
    let mut file = small_file();
    let expected = file.len();
    file.push(0);
    assert_eq!(error_of(&file), LoadError::TrailingBytes { expected, found: expected + 1 });
    file[4] = 4;
    assert_eq!(error_of(&file), LoadError::UnknownVersion { found: 4 });
}

#[test]
fn the_const_reader_agrees_with_postcard_and_tables_are_aligned() {
    for fields in [pixels(200, 3, 3), edges(28, 28, 4, 8), sensor(5), pixels(1, 1, 1)] {
        let file = RandomModel::new(fields, 2).file();
        let body = &file[format::HEADER_BYTES..file.len() - 4];
        let by_postcard: Fields = postcard::from_bytes(body).unwrap();
        assert_eq!(ModelInfo::fields(&file).unwrap(), by_postcard);
        assert_eq!((by_postcard.tables.as_ptr().addr() - file.as_ptr().addr()) % 4, 0);
    }
}

#[test]
fn unknown_extras_are_skipped() {
    let mut fields = pixels(3, 3, 1);
    fields.extras = &[200, 1, 2, 7, 7, 1, 1, 9];
    let file = RandomModel::new(fields, 1).file();
    let model = LoadedModel::load(&file).unwrap();
    assert_eq!((model.info().extra(1), model.info().extra(2)), (Some(&[9][..]), None));
}

#[test]
fn a_model_at_any_address_gives_the_same_scores() {
    let (file, sample) = (small_file(), [9, 200, 3, 77, 0, 255, 128, 127, 31]);
    let scores = [0, 1, 2, 3].map(|offset| {
        let shifted = [&[0; 3][..offset], &file].concat();
        let model = LoadedModel::load(&shifted[offset..]).unwrap();
        model.classify(&sample, &mut [0; 64]).unwrap().scores().to_vec()
    });
    assert!(scores.iter().all(|other| *other == scores[0]));
}

#[test]
fn mutated_fields_under_a_valid_crc_never_panic() {
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    let mut accepted = 0;
    for fields in [pixels(4, 4, 3), edges(9, 7, 2, 4), sensor(3)] {
        let original = RandomModel::new(fields, 3).file();
        for _ in 0..5000 {
            let mut file = original.clone();
            for _ in 0..rng.random_range(1..4) {
                file[rng.random_range(format::HEADER_BYTES..80)] =
                    rng.random::<u8>() >> rng.random_range(0..8);
            }
            reseal(&mut file);
            let Ok(model) = LoadedModel::load(&file) else { continue };
            accepted += 1;
            let mut work = vec![0; model.workspace_words()];
            let sample = vec![200; model.info().inputs()];
            assert!(model.classify(&sample, &mut work).unwrap().confidence() <= 100);
            let frame =
                model.classify_frame(&Frame::new(PixelFormat::Rgb565, 5, 4), &[99; 40], &mut work);
            assert_eq!(frame.is_ok(), model.info().picture_size().is_some());
        }
    }
    assert!(accepted > 500);
}
