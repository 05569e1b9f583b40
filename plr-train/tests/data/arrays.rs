//! IDX, NumPy and MATLAB.

use plr_train::data::{LabelColumn, read};
use plr_train::unstable::Samples;

use crate::files::{Matlab, gzip, idx, npy, npy_raw, npz};
use crate::{Scratch, assert_refused, outcome, plain, rows};

const BY_ROW: [f64; 6] = [10.0, 20.0, 30.0, 40.0, 50.0, 60.0];
const BY_COLUMN: [f64; 6] = [10.0, 40.0, 20.0, 50.0, 30.0, 60.0];
const ROWS: &str = "1,10,20,30 0,40,50,60";

#[test]
fn idx_labels_are_found_by_their_usual_name() {
    let (pictures, labels) = (idx(&[2, 1, 3], &[1, 2, 3, 4, 5, 6]), idx(&[2], &[10, 2]));
    for (name, pictures, labels_name) in [
        ("t10k-images-idx3-ubyte", pictures.clone(), "t10k-labels-idx1-ubyte"),
        ("train-images.idx3-ubyte.gz", gzip(&pictures), "train-labels.idx1-ubyte"),
    ] {
        let scratch = Scratch::new();
        scratch.write(name, pictures);
        assert_refused(scratch.read(name, &plain()), "--labels");
        scratch.write(labels_name, idx(&[4], &[0; 4]));
        assert_refused(scratch.read(name, &plain()), "4 labels");
        scratch.write(labels_name, gzip(&labels));
        let data = scratch.read(name, &plain()).unwrap().data;
        assert_eq!(rows(&data), "10,1,2,3 2,4,5,6");
        assert!(matches!(data.samples(), Samples::Pictures { shape, .. } if shape.width == 3));
        assert!(data.schema().to_bytes(100).is_empty());
    }
}

#[test]
fn a_folder_of_data_files_splits_by_their_names() {
    let scratch = Scratch::new();
    for (name, pixel) in [("train", 1), ("t10k", 2)] {
        scratch.write(&format!("{name}-images-idx3-ubyte"), idx(&[1, 1, 1], &[pixel]));
        scratch.write(&format!("{name}-labels-idx1-ubyte"), idx(&[1], &[7]));
    }
    scratch.write("README.md", "Two pictures.");
    let loaded = scratch.read("", &plain()).unwrap();
    assert_eq!([rows(&loaded.data), rows(&loaded.test.unwrap())], ["7,1", "7,2"]);
}

#[test]
fn numpy_types_orders_and_byte_orders_agree() {
    for kind in ["|u1", "|i1", "<i2", ">u2", "<i4", ">i8", "<f4", ">f4", "<f8", ">f8"] {
        for (fortran, values) in [(false, BY_ROW), (true, BY_COLUMN)] {
            let scratch = Scratch::new();
            scratch.write("y.npy", npy(kind, fortran, "2L, 1L", &[1.0, 0.0]));
            let data = read(&scratch.write("X.npy", npy(kind, fortran, "2, 3", &values)), &plain());
            assert_eq!(rows(&data.unwrap().data), ROWS, "{kind} {fortran}");
        }
    }
    let halves = npy_raw("<f2", false, "1, 3", &[0x00, 0x3c, 0x00, 0xc1, 0x00, 0x34]);
    assert_eq!(outcome(halves, &plain()).unwrap(), ",1,-2.5,0.25");
    let last = plain().label_column(LabelColumn::Last);
    assert_eq!(
        outcome(npy(">i2", false, "1, 3", &[-300.0, 2.0, -1.0]), &last).unwrap(),
        "-1,-300,2"
    );
}

#[test]
fn npz_keys_and_label_forms_agree() {
    let samples = npy("<f8", false, "2, 3", &BY_ROW);
    for (keys, labels) in [
        (["X", "y"], npy("<i8", false, "2,", &[1.0, 0.0])),
        (["images", "labels"], npy("<f4", false, "2, 3", &[0.0, 1.0, 0.0, 1.0, 0.0, 0.0])),
        (["arr_0", "arr_1"], npy_raw("|S2", false, "2,", b"1\x000\0")),
        (["spectra", "kinds"], npy_raw(">U1", false, "2,", b"\0\0\x001\0\0\x000")),
    ] {
        let file = npz(&[(keys[1], labels), (keys[0], samples.clone())], true);
        assert_eq!(outcome(file, &plain()).as_deref(), Ok(ROWS), "{keys:?}");
    }
}

#[test]
fn keras_archives_bring_their_test_set_on_the_same_scale() {
    let label = npy("|u1", false, "1,", &[3.0]);
    let picture = |values| npy("|u1", false, "1, 1, 2", values);
    let arrays = [
        ("x_test", picture(&[0.0, 1.0])),
        ("x_train", picture(&[9.0, 255.0])),
        ("y_train", label.clone()),
        ("y_test", label),
    ];
    let scratch = Scratch::new();
    let loaded = read(&scratch.write("set.npz", npz(&arrays, false)), &plain()).unwrap();
    assert_eq!([rows(&loaded.data), rows(&loaded.test.unwrap())], ["3,9,255", "3,0,1"]);
}

#[test]
fn sensor_windows_stay_measurements() {
    let windows = npy("<f4", false, "1, 2, 2", &[-9.5, 0.25, 3.0, 1.0]);
    assert_eq!(outcome(&windows, &plain()).unwrap(), ",-9.5,0.25,3,1");
    assert_eq!(outcome(&windows, &plain().shape(2, 2)).unwrap(), ",0,199,255,214");
}

#[test]
fn channels_may_come_first_or_last() {
    for (shape, values) in [("1, 1, 2, 3", BY_ROW), ("1, 3, 1, 2", BY_COLUMN)] {
        let pixels = outcome(npy("|u1", false, shape, &values), &plain().colour(true));
        assert_eq!(pixels.unwrap(), ",10,20,30,40,50,60", "{shape}");
    }
}

#[test]
fn matlab_layouts_agree() {
    for matlab in [Matlab('<'), Matlab('>')] {
        let samples = |name, kind| matlab.dense(name, kind, &[2.0, 3.0], &BY_COLUMN);
        let labels = |name| matlab.dense(name, "u1", &[2.0, 1.0], &[1.0, 0.0]);
        let entries: [&[f64]; 3] =
            [&[0.0, 1.0, 0.0, 1.0, 0.0, 1.0], &[0.0, 2.0, 4.0, 6.0], &BY_COLUMN];
        for variables in [
            vec![samples("fea", "f8"), labels("gnd")],
            vec![labels("Y"), samples("X", "i4")],
            vec![matlab.compressed(&samples("X", "f4")), matlab.compressed(&labels("Y"))],
            vec![matlab.dense("X", "i2", &[3.0, 2.0], &BY_ROW), labels("Y")],
            vec![matlab.dense("X", "u1", &[1.0, 3.0, 2.0], &BY_ROW), labels("Y")],
            vec![matlab.sparse("X", &[2.0, 3.0], entries), matlab.strings("Y", &["1", "0"])],
            vec![matlab.record("set", "Xy", &[samples("", "u2"), labels("")])],
        ] {
            assert_eq!(outcome(matlab.file(&variables), &plain()).as_deref(), Ok(ROWS));
        }
    }
}

#[test]
fn what_is_not_read_says_how_to_save_it() {
    let matlab = Matlab('<');
    let mut version_7_3 = matlab.file(&[]);
    version_7_3[125] = 2;
    let version_4 =
        [[0u32, 1, 1, 0, 2].map(u32::to_le_bytes).as_flattened(), b"x\0", &[0; 8]].concat();
    let matrix = npy("<f8", false, "2, 3", &BY_ROW);
    for (file, cause) in [
        (version_7_3, "v7.3 file; load it and save it again"),
        (version_4, "v4 file; load it and save it again"),
        (matlab.file(&[matlab.strings("note", &["hello"])]), "no data set among \"note\""),
        (npz(&[("a", matrix.clone()), ("b", matrix)], false), "\"a\" (2 x 3), \"b\" (2 x 3)"),
        (npy_raw("|O", false, "1,", b"."), "astype"),
        (npy_raw("<c8", false, "1,", &[0; 8]), "astype"),
        (npy("<f8", false, "2, 2", &[1.0, 2.0, f64::NAN, 4.0]), "sample 2, value 1 is NaN"),
        (b"\x89HDF\r\n\x1a\n".to_vec(), "HDF5"),
        ((0..=255).collect(), "format is not known"),
    ] {
        assert_refused(outcome(file, &plain()), cause);
    }
}
