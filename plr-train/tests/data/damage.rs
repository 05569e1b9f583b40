//! Files that are cut, changed at random, or claim more than they hold.

use image::ImageFormat;
use plr_train::data::{Expected, Labels, Length, read_like};
use plr_train::unstable::{Samples, Schema, read_any};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use crate::files::{Matlab, examples, gzip, idx, npy_raw, npz};
use crate::pictures::{half_white_jpeg, png, primaries};
use crate::{Scratch, assert_refused, outcome, plain};

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

static FILES: std::sync::LazyLock<Vec<(&str, Vec<u8>)>> = std::sync::LazyLock::new(|| {
    let pictures = [ImageFormat::Png, ImageFormat::Bmp, ImageFormat::Pnm].map(primaries);
    let pictures = pictures.into_iter().chain([half_white_jpeg()]).map(|file| ("picture", file));
    examples().into_iter().chain(pictures).collect()
});

#[test]
fn a_cut_binary_file_never_gives_other_values() {
    let values = |rows: String| {
        rows.split(' ').map(|row| row.split_once(',').unwrap().1.to_owned()).collect::<Vec<_>>()
    };
    for (reader, file) in FILES.iter() {
        let whole = outcome(file, &plain()).map(values).unwrap();
        for length in 0..file.len() {
            let cut = outcome(&file[..length], &plain());
            // Text has no length to check, and the first bytes of a header are text.
            if !["table", "libsvm"].contains(reader)
                && length >= 10
                && let Ok(cut) = cut
            {
                assert_eq!(values(cut), whole, "{reader} cut to {length}");
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn changed_bytes_cause_no_panic(
        file: Index,
        changes in prop::collection::vec(
            (any::<Index>(), prop_oneof![any::<u8>(), prop::sample::select(b"\0\xff,;\n\" 1".to_vec())]),
            1..5,
        ),
    ) {
        let mut bytes = file.get(&FILES).1.clone();
        for (place, byte) in changes {
            *place.get_mut(&mut bytes) = byte;
        }
        let scratch = Scratch::new();
        let paths = scratch.write("file", &bytes);
        if let Ok(loaded) = read_any(&paths, &plain()) {
            prop_assert!(!loaded.data.is_empty());
            prop_assert!(Schema::from_bytes(&loaded.data.schema().to_bytes(16)).is_ok());
            let again = read_like(&paths, &plain(), &Expected::of(&loaded.data), Labels::Ignored);
            prop_assert!(again.is_ok(), "{again:?} from {:?}", String::from_utf8_lossy(&bytes));
            // Rows with no label count only when they are to be answered.
            prop_assert!(again.unwrap().data.len() >= loaded.data.len());
        }
    }
}

/// 32 MiB of rows in a few dozen kilobytes.
fn bomb() -> Vec<u8> {
    gzip(&b"1,a\n".repeat(1 << 18)).repeat(32)
}

#[test]
fn a_tiny_file_that_claims_huge_sizes_is_refused() {
    let matlab = Matlab('<');
    let liar = npy_raw("<f8", false, "500000, 784", &[]);
    let mut inflated = matlab.dense("X", "u1", &[1.0, 1.0], &[1.0]);
    inflated[4..8].copy_from_slice(&u32::MAX.to_le_bytes());
    let mut bmp = primaries(ImageFormat::Bmp);
    bmp[18..26].copy_from_slice([10_000u32; 2].map(u32::to_le_bytes).as_flattened());
    let mut jpeg = half_white_jpeg();
    let frame = jpeg.windows(2).position(|pair| pair == [0xff, 0xc0]).unwrap();
    jpeg[frame + 5..frame + 9].fill(0x3f);
    for (file, cause) in [
        (idx(&[u32::MAX; 3], &[]), "limit of 4 GiB"),
        (gzip(&idx(&[3_000_000, 28, 28], &[])), "cut short"),
        (idx(&[0, u32::MAX, u32::MAX], &[]), "holds no samples"),
        (npz(&[("x_train", liar.clone())], true), "cut short"),
        (liar, "cut short"),
        (npy_raw("|u1", false, "4294967296, 4294967296", &[]), "limit of 4 GiB"),
        (b"\x93NUMPY\x02\x00\xff\xff\xff\xff".to_vec(), "too long"),
        (matlab.file(&[matlab.dense("X", "f8", &[2e9, 2e9], &[1.0])]), "limit of 4 GiB"),
        (
            matlab.file(&[matlab.sparse("X", &[1.6e7, 1.0], [&[0.0], &[0.0, 1.0], &[1.0]])]),
            "leave out the empty ones",
        ),
        (matlab.file(&[matlab.compressed(&inflated)]), "200 times its size"),
        (bomb(), "200 times its size"),
        ("1,".repeat(1 << 21).into_bytes(), "1048576 cells"),
        (b"1 2000000000:1\n".to_vec(), "1 to 32768"),
        ("1 32768:1\n".repeat(5000).into_bytes(), "one in a thousand"),
        (png(60_000, 60_000, [8, 0], &[], &[0]), "16384 pixels a side"),
        (png(16_000, 16_000, [16, 6], &[], &[0]), "limit of 400 MiB"),
        (png(10_000, 10_000, [8, 2], &[], &[0]), "cut short"),
        (b"P5 16000 16000 255\n\0".to_vec(), "cut short"),
        (bmp, "cut short"),
        (jpeg, "cut short"),
    ] {
        assert_refused(outcome(file, &plain()), cause);
    }
}

/// A recording of two sensors, with the newest row first, and lists of its stretches.
fn recording_and_lists() -> Vec<String> {
    let rows = (0..24).rev().map(|at| format!("{at}0,acc,{}.5\n{at}3,gyro,{}\n", at % 5, at % 3));
    let region = r#"{"start":0,"end":110,"timeserieslabels":["a"]}"#;
    let part = r#"{"label":"a","startIndex":2,"endIndex":19}"#;
    vec![
        format!("time_ms,sensor,x\n{}", rows.collect::<String>()),
        "file,start,end,label\nday,0,0.1,a\nday,0.1,0.2,b\n".into(),
        "0.0\t0.1\ta\n0.15\t0.2\tb\n".into(),
        format!(r#"[{{"csv":"/data/upload/1/ab-day","label":[{region}]}}]"#),
        format!(r#"{{"files":[{{"path":"day","label":{{"labels":[{part}]}}}}]}}"#),
    ]
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn changed_recordings_and_lists_give_finite_windows_or_an_error(
        list in 1..5usize,
        changes in prop::collection::vec(
            (any::<bool>(), any::<Index>(), prop::sample::select(b"0019-.,e\n\t\" a".to_vec())),
            0..6,
        ),
    ) {
        let texts = recording_and_lists();
        let mut files = [0, list].map(|at| texts[at].clone().into_bytes());
        for &(is_list, place, byte) in &changes {
            *place.get_mut(&mut files[usize::from(is_list)]) = byte;
        }
        let scratch = Scratch::new();
        let [labels] = scratch.write("list", &files[1]);
        let options = plain().window(Length::Readings(4)).labels(labels);
        match read_any(&scratch.write("day", &files[0]), &options) {
            Ok(loaded) => {
                let Samples::Signals(windows) = loaded.data.samples() else { panic!("no signals") };
                let mut values = (0..windows.len()).flat_map(|at| windows.get(at).values());
                prop_assert!(!windows.is_empty() && values.all(|value| value.is_finite()));
            }
            Err(error) => prop_assert!(!changes.is_empty(), "{error}"),
        }
    }
}
