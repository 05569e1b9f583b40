//! Files that are read for a model that exists already.

use plr_train::data::{Expected, Labels, ReadOptions, read, read_like};
use plr_train::unstable::{Samples, Schema};

use crate::files::{idx, npy};
use crate::{Scratch, assert_refused, plain, rows};

/// Reads `later` with what a model remembers of `training` in `room` bytes.
fn later(
    training: &str,
    options: &ReadOptions,
    room: usize,
    later: impl AsRef<[u8]>,
    labels: Labels,
) -> Result<String, String> {
    let scratch = Scratch::new();
    let data = read(&scratch.write("first", training), options).unwrap().data;
    let schema = Schema::from_bytes(&data.schema().to_bytes(room)).unwrap();
    let expected = match *data.samples() {
        Samples::Pictures { shape, source, .. } => Expected::pictures(shape, source, schema),
        Samples::Table { columns, .. } => Expected::table(columns, schema),
        _ => unreachable!(),
    };
    let loaded = read_like(&scratch.write("later", later), &plain(), &expected, labels);
    loaded.map(|loaded| rows(&loaded.data)).map_err(|error| error.to_string())
}

const NAMED: &str = "pressure,humidity,weather\n990,0.5,rain\n1030,0.25,sun\n";

#[test]
fn columns_are_matched_by_name_or_by_hash() {
    for room in [100, 12] {
        let read = |text, labels| later(NAMED, &plain(), room, text, labels);
        assert_eq!(
            read("weather,Humidity,pressure\nsun,1,2\n", Labels::Required).unwrap(),
            "sun,2,1"
        );
        assert_eq!(read("id,humidity,pressure\n7,1,2\n", Labels::Ignored).unwrap(), ",2,1");
        assert_eq!(read("humidity,pressure,weather\n1,2,\n", Labels::Ignored).unwrap(), ",2,1");
        assert_refused(
            read("pressure,wind,weather\n1,2,sun\n", Labels::Required),
            "lacks these columns",
        );
    }
}

#[test]
fn a_changed_order_is_refused_when_the_names_had_no_room() {
    let read = |text| later(NAMED, &plain(), 9, text, Labels::Required);
    assert_eq!(read("pressure,humidity,weather\n1,2,sun\n").unwrap(), "sun,1,2");
    assert_refused(read("humidity,pressure,weather\n1,2,sun\n"), "another order");
}

#[test]
fn the_label_is_where_the_training_file_had_it_or_absent() {
    let read = |text: &[u8], labels| later("0,1.5,2.5\n1,3.5,4.5\n", &plain(), 0, text, labels);
    assert_eq!(read(b"1,2,0\n", Labels::Required).unwrap(), "1,2,0");
    assert_eq!(read(b"1,2,0\n", Labels::Ignored).unwrap(), "1,2,0");
    assert_eq!(read(b"2,0\n", Labels::Ignored).unwrap(), ",2,0");
    assert_eq!(read(b"2,0,?\n", Labels::Ignored).unwrap(), ",2,0");
    assert_eq!(read(b"1 1:2\n", Labels::Required).unwrap(), "1,2,0");
    assert_eq!(read(&npy("<f4", false, "2,", &[2.0, 0.0]), Labels::Ignored).unwrap(), ",2,0");
    assert_refused(read(b"2,0\n", Labels::Required), "no labels");
    assert_refused(read(b"5,2,3,4,5\n", Labels::Ignored), "the training data has 2");
    assert_refused(read(&idx(&[1, 2, 2], &[0; 4]), Labels::Ignored), "holds pictures");
}

#[test]
fn an_index_is_not_taken_for_a_measurement_in_rows_without_labels() {
    let text: String = (0..10).map(|row| format!("{row},7,8\n")).collect();
    let found = later("1.5,2.5,0\n3.5,4.5,1\n", &plain(), 0, text, Labels::Ignored);
    assert_eq!(found.unwrap(), [",7,8"; 10].join(" "));
}

#[test]
fn rows_are_scaled_and_turned_as_the_training_file_was() {
    let options = plain().shape(2, 2).column_major(true).resize(1, 1);
    let read = |text| later("0,4,8,16,a\n", &options, 0, text, Labels::Ignored);
    assert_eq!(read("0,1,0,0\n").unwrap(), ",0,0,16,0");
    assert_refused(read("0,255,0,0\n"), "a scale of 0 to 16");
    assert_refused(read("0,0.5,1,0\n"), "a scale of 0 to 16");
}

#[test]
fn the_training_labels_are_not_reused_for_the_test_file() {
    let scratch = Scratch::new();
    let [labels] = scratch.write("answers", "a\nb\n");
    let options = plain().labels(labels);
    let training = read(&scratch.write("first", idx(&[2, 1, 1], &[1, 2])), &options).unwrap().data;
    let test = scratch.write("second", idx(&[2, 1, 1], &[3, 4]));
    let loaded = read_like(&test, &options, &Expected::of(&training), Labels::Required);
    assert_refused(loaded.map_err(|error| error.to_string()), "no labels");
}

#[test]
fn the_stored_bytes_are_fixed_and_can_grow() {
    let scratch = Scratch::new();
    let schema = |text: &str, options| {
        read(&scratch.write("t", text), &options).unwrap().data.schema().clone()
    };
    let named = schema("ab,c,k\n1,2,x\n", plain());
    assert_eq!(named.to_bytes(99), b"\x04\x01\x02\x07\x06\x02\x02ab\x01c\x06\x02\x01k");
    assert_eq!(named.to_bytes(0), [4, 1, 2]);
    let long = schema(NAMED, plain());
    assert_eq!(long.to_bytes(12), [4, 1, 2, 8, 6, 0, 2, 148, 145, 47, 197]);
    assert_eq!(long.to_bytes(9), [4, 1, 2, 9, 4, 46, 0, 154, 184]);
    let rows = schema("0,4,8,16,a\n", plain().shape(2, 2).column_major(true));
    assert_eq!(rows.to_bytes(0), [1, 1, 16, 3, 0, 4, 1, 4]);
    let numbered = schema("k,p1,p2,p3\nx,1,2,3\n", plain()).to_bytes(9);
    assert_eq!(numbered, b"\x04\x01\x00\x0a\x04\x01p\x01\x03");
    assert_eq!(Schema::from_bytes(&numbered).unwrap().column_names().unwrap(), ["p1", "p2", "p3"]);
    let grown = [&[200, 2, 9, 9], &named.to_bytes(99)[..]].concat();
    assert_eq!(Schema::from_bytes(&grown).unwrap().column_names().unwrap(), ["ab", "c"]);
    assert!(Schema::from_bytes(&grown[..grown.len() - 1]).is_err());
}
