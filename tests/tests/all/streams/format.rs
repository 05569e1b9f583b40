//! Files of format version 2.

use plr_infer::format::{self, Order};
use plr_infer::{LoadError, LoadedModel, ModelInfo};
use plr_tests::command::checkout;
use plr_tests::random_model::RandomModel;
use plr_tests::random_signal::RandomSignal;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{alone, workspace};

#[test]
fn what_fits_version_1_is_written_as_it_was() {
    for name in ["edges-colour", "features-4", "pixels-resized-normalized-sigmoid"] {
        let file = std::fs::read(checkout().join(format!("tests/golden/v1/{name}.plr"))).unwrap();
        let fields = ModelInfo::fields(&file).unwrap();
        assert_eq!(format::write(&fields, &mut [0; 4096]).unwrap(), file, "{name}");
    }
}

#[test]
fn a_section_makes_a_later_version_and_ends_at_a_multiple_of_four() {
    let mut versions = std::collections::BTreeSet::new();
    for seed in 0..20 {
        let fields = RandomSignal::varied(seed).fields();
        let file = RandomModel::new(fields, 1).file();
        let read = ModelInfo::fields(&file).unwrap();
        versions.insert(file[4]);
        assert_eq!(read.section, fields.section);
        assert_eq!(read.section.as_ptr_range().end, read.tables.as_ptr());
        assert_eq!((read.tables.as_ptr().addr() - file.as_ptr().addr()) % 4, 0);
    }
    // Only the newer kinds of features need version 3.
    assert_eq!(versions, [2, 3].into());
}

#[test]
fn an_unknown_front_end_is_named() {
    let file = RandomSignal::activities().file();
    let mut fields = ModelInfo::fields(&file).unwrap();
    fields.section = &[77, 1, 2];
    let error = LoadedModel::load(format::write(&fields, &mut [0; 8192]).unwrap()).err();
    assert_eq!(error, Some(LoadError::UnknownFrontEnd { tag: 77 }));
}

#[test]
fn reordering_moves_the_filters_and_keeps_the_scores() {
    for signal in (0..62).map(RandomSignal::varied).filter(|signal| !signal.layers.is_empty()) {
        let (file, window) = (signal.file(), signal.recording(0, 1));
        let expected = alone(&LoadedModel::load(&file).unwrap(), &window);
        for order in [Order::Pairs, Order::Dsp, Order::Helium] {
            let (mut arranged, mut back) = (file.clone(), file.clone());
            format::reorder(&file, order, &mut arranged).unwrap();
            assert_eq!(alone(&LoadedModel::load(&arranged).unwrap(), &window), expected);
            format::reorder(&arranged, Order::Rows, &mut back).unwrap();
            assert!(back == file);
        }
    }
}

#[test]
fn mutated_sections_under_a_valid_crc_never_panic() {
    let mut rng = ChaCha8Rng::seed_from_u64(5);
    let mut accepted = 0;
    for signal in (0..31).map(RandomSignal::varied) {
        let original = signal.file();
        for _ in 0..150 {
            let mut file = original.clone();
            for _ in 0..rng.random_range(1..3) {
                file[rng.random_range(format::HEADER_BYTES..120)] =
                    rng.random::<u8>() >> rng.random_range(0..8);
            }
            let (covered, crc) = file.split_last_chunk_mut::<4>().unwrap();
            *crc = format::crc32(covered).to_le_bytes();
            let Ok(model) = LoadedModel::load(&file) else { continue };
            accepted += 1;
            let values =
                Vec::from_iter((0..2 * model.info().inputs()).map(|_| rng.random::<i16>()));
            let mut predictions = 0;
            let mut work = workspace(&model);
            let mut stream = model.stream(&mut work).unwrap();
            stream.push(&values[..model.info().inputs() + 40.min(values.len() / 2)], |_| {
                predictions += 1
            });
            assert!(predictions > 0);
            format::reorder(&file, Order::Dsp, &mut file.clone()).unwrap();
        }
    }
    assert!(accepted > 500, "{accepted}");
}
