//! Text tables and LIBSVM.

use plr_train::data::{LabelColumn, read};
use proptest::prelude::*;

use crate::damage::seeded;
use crate::files::gzip;
use crate::{Scratch, assert_mentions, assert_refused, outcome, plain, rows, table};

const CLEAN: &str = "café,1.5,-2 tea,1234.5,4";

#[test]
fn every_dialect_gives_the_same_samples() {
    for text in [
        "1.5,-2,café\n1234.5,4,tea\n",
        "café,1.5,-2\r\ntea,1234.5,4",
        "a,b,kind\r1.5,-2,café\r1234.5,4,tea\r",
        "\u{feff}a;b;kind\n1,5;-2;café\n1.234,5;4;tea\n",
        "1,5\t-2\tcafé\n1\u{a0}234,5\t4\ttea\n",
        "  1.5   -2 café\n1234.5\t4 tea \n",
        "1,5 -2 café\n1234,5 4 tea\n",
        "1.5,\t-2,\tcafé\n1234.5,\t4,\ttea\n",
        "1.5|-2|café\n1234.5|4|tea\n",
        "\"1.5\", \"-2\", \"café\"\n\"1,234.5\",\"4\",\"tea\"\n",
        "\"1,5\",-2,café\n\"1234,5\",4,tea\n",
        "1.5e0,(2),cafe\u{301}\n1.2345E+03,４,tea\0\n",
        "1.5,\u{2212}2, café ,\n\n , ,\n1234.5,4.0,tea,\n,,,\n",
        "sep=;\nExport of 3 May\nRows;2\n\na;b;kind\n(m);(s);\n1.5;2-;café\n1234.5;4;tea\n",
        "Size,,Result\nwidth,height,kind\n1.5,-2,café\n1234.5,4,tea\n",
        "Measured in 2024,,\n1.5,-2,café\n# a pause\n1234.5,4,tea\n",
        "# a b kind\n1.5 -2 café\n1234.5 4 tea\n",
        "```csv\na,b,kind\n1.5,-2,café\na,b,kind\n1234.5,4,tea\n```\n",
        ",a,b,kind\n7,1.5,-2,café\n3,1234.5,4,tea\n",
        "Unnamed: 0,a,b,kind\n0,1.5,-2,café\n1,1234.5,4,tea\n",
        ",0,1,2\n0,1.5,-2,café\n1,1234.5,4,tea\n",
        "0,1,label\n1.5,-2,café\n1234.5,4,tea\n",
        "\"a\" \"b\" \"kind\"\n\"1\" 1.5 -2 \"café\"\n\"2\" 1234.5 4 \"tea\"\n",
        "PatientId,a,Label,b,remark\n17,1.5,café,-2,\"two\nlines\"\n4,1234.5,tea,4,5\" wide\n",
    ] {
        assert_eq!(outcome(text, &plain()).as_deref(), Ok(CLEAN), "{text:?}");
    }
}

#[test]
fn every_encoding_gives_the_same_samples() {
    let text = "1.5,-2,café\n1234.5,4,tea\n";
    let utf16 =
        |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
    let (first, second) = text.as_bytes().split_at(7);
    for bytes in [
        utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
        utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        text.chars().map(|letter| letter as u8).collect(),
        [gzip(first), gzip(second)].concat(),
    ] {
        assert_eq!(outcome(&bytes, &plain()).as_deref(), Ok(CLEAN), "{bytes:?}");
    }
    assert_refused(outcome(utf16(text, u16::to_le_bytes), &plain()), "save it as UTF-8");
    let japanese = b"1,2,\x82\xa0\x82\xe9\x82\xad\n3,4,\x82\xcd\x82\xb5\x82\xe9\n";
    assert_eq!(outcome(japanese, &plain()).unwrap(), "あるく,1,2 はしる,3,4");
}

#[test]
fn a_bad_value_is_named_with_its_line_and_column() {
    for bad in ["", "NaN", "inf", "n/a", "#DIV/0!", "1e99", "about 3", "10²"] {
        let first = format!("{bad},2,a\n3,4,b\n5,6,a\n");
        assert_refused(outcome(first, &plain()), "line 1, column 1:");
        let later = format!("x,y,kind\r\n\r\n1,2,a\r\n3,{bad},b\r\n5,6,a\r\n");
        assert_refused(outcome(later, &plain()), "line 4, column 2 (\"y\"):");
    }
    for (text, cause) in [
        ("1,2,3,a\n7,8\n4,5,6,b\n", "line 2, column 3: the row has 2 cells"),
        ("1,2,a\n3,4,b\n5,6,7,a\n", "line 3: the row has 4 cells"),
        ("1,5;a\n2.5;b\n", "another decimal mark"),
        ("1,234\t2\ta\n5\t6\tb\n", "decimals or thousands"),
        ("x,w,label\n1,2 kg,a\n3,4 kg,b\n", "\"2 kg\" is not a number"),
        ("a,b,label\n", "no rows"),
        ("", "empty"),
    ] {
        assert_refused(outcome(text, &plain()), cause);
    }
    let scratch = Scratch::new();
    scratch.write("t.csv", "1,2,a\n3,4,\n5,6,b\n");
    assert_mentions(&scratch.read("t.csv", &plain()).unwrap().notes, "1 row with no label: line 2");
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn numbers_round_as_the_standard_library_rounds_them(
        numbers in prop::collection::vec("-?[0-9]{1,6}(\\.[0-9]{1,7})?", 40),
    ) {
        let expected = numbers.iter().map(|text| (text.parse::<f32>().unwrap() + 0.0).to_string());
        let expected = format!("a,0.5,{}", expected.collect::<Vec<_>>().join(","));
        let row = format!("0.5;{};a", numbers.join(";"));
        for text in [row.replace(';', ","), row.replace('.', ",")] {
            prop_assert_eq!(&outcome(text, &plain()).unwrap(), &expected);
        }
    }
}

#[test]
fn a_numeric_label_is_found_at_either_end_and_reported() {
    let dark = ["0"; 20].join(",");
    let scratch = Scratch::new();
    for (text, column, first_row) in [
        (table(|i| format!("{i}.5,7,{}", i / 20)), 3, "0,0.5,7 "),
        (table(|i| format!("{}.0,7,{i}.5", i % 3)), 1, "0,7,0.5 "),
        (table(|i| format!("{},{dark},{}", i % 3, i / 58 * i)), 1, "0,0,0,"),
        (table(|i| format!("0,{dark},{}", i % 3)), 22, "0,0,0,"),
        (table(|i| format!("{},7,{}", i % 20 * 5, i % 3)), 3, "0,0,7 "),
        (table(|i| format!("{i},0.5,7,{}", i % 3)), 4, "0,0.5,7 "),
        (table(|i| format!("12:{i:02}:00,0.5,7,{}", i % 3)), 4, "0,0.5,7 "),
    ] {
        scratch.write("t.csv", &text);
        let loaded = scratch.read("t.csv", &plain()).expect(&text);
        assert_eq!(loaded.data.classes(), ["0", "1", "2"]);
        assert!(rows(&loaded.data).starts_with(first_row), "{text}");
        assert_mentions(&loaded.notes, &format!("took column {column} as the label"));
    }
}

#[test]
fn an_ambiguous_table_names_the_flag_that_settles_it() {
    let numbers = table(|i| format!("{},0.5,{}", i % 2, i % 3 + 1));
    let mixed = table(|i| format!("{},0.5,7.5,{}", ["f", "m"][i % 2], i % 3 + 1));
    for text in [&numbers, &mixed] {
        assert_refused(outcome(text, &plain()), "--label-column");
    }
    let lone = table(|i| format!("{}.37", i * i % 59));
    assert_refused(outcome(&lone, &plain()), "among column 1; pass");
    let first_row = |text: &str, column: &str| {
        let options = plain().label_column(column.parse().unwrap());
        outcome(text, &options).map(|rows| rows.split(' ').next().unwrap().to_owned())
    };
    assert_eq!(first_row(&numbers, "first").unwrap(), "0,0.5,1");
    assert_eq!(first_row(&numbers, "last").unwrap(), "1,0,0.5");
    assert_eq!(first_row("id,a,Mode,c\n9,1,2,3\n", "mode").unwrap(), "2,1,3");
    assert_eq!(first_row("id,a,b,c\n9,1,2,3\n", "first").unwrap(), "1,2,3");
    assert_refused(first_row("a,b\n1,2\n", "kind"), "the header has \"a\", \"b\"");
}

#[test]
fn one_number_is_one_class_however_it_is_written() {
    let text = "x;label\n0,5;1\n2;1,0\n3;+1\n4;1.000e+00\n5;10\n6;2\n7;-1\n8;007\n";
    let scratch = Scratch::new();
    let data = read(&scratch.write("t.csv", text), &plain()).unwrap().data;
    assert_eq!(data.classes(), ["-1", "1", "2", "007", "10"]);
    assert_eq!(data.labels()[..4], [1; 4]);
    assert!(data.origin(1).ends_with("t.csv:3"));
}

#[test]
fn flat_rows_become_pictures_on_any_usual_scale() {
    let options = plain().shape(3, 2).label_column(LabelColumn::First);
    for (row, pixels) in [
        ("0,0.2,0.4,0.6,0.8,1", "0,51,102,153,204,255"),
        ("0,1,2,4,8,16", "0,16,32,64,128,255"),
        ("0,1,2,4,8,200", "0,1,2,4,8,200"),
        ("-1,-1,0,0,1,1", "0,0,128,128,255,255"),
        ("-3,-1,0,0,1,2", "0,102,153,153,204,255"),
    ] {
        assert_eq!(outcome(format!("7,{row}"), &options), Ok(format!("7,{pixels}")));
    }
    let transposed = outcome("7,10,40,20,50,30,60", &options.clone().column_major(true));
    assert_eq!(transposed.unwrap(), "7,10,20,30,40,50,60");
    assert_refused(outcome("7,1,2,3,4", &options), "a picture of 3x2 has 6");
    assert_refused(outcome("a,1,2", &plain().column_major(true)), "--shape");
}

#[test]
fn files_are_joined_by_label_and_column_name() {
    let scratch = Scratch::new();
    let [first] = scratch.write("x.csv", "a,b,kind\n1,2,up\n3,4,down\n");
    let [second] = scratch.write("y.csv", "kind;B;A\nup;6;5\n");
    let data = read(&[first, second], &plain()).unwrap().data;
    assert_eq!(rows(&data), "up,1,2 down,3,4 up,5,6");
}

#[test]
fn labels_may_lie_in_a_file_of_their_own() {
    let scratch = Scratch::new();
    scratch.write("X_train.txt", "1 2\n3 4\n");
    for labels in [
        "big cat\ndog\n",
        "animal\nbig cat\ndog\n",
        "id,label\n0,big cat\n1,dog\n",
        "Answers,\nlabel,\nbig cat,\ndog,\n",
    ] {
        scratch.write("y_train.txt", labels);
        assert_eq!(
            rows(&scratch.read("X_train.txt", &plain()).unwrap().data),
            "big cat,1,2 dog,3,4"
        );
    }
    let [three] = scratch.write("three.txt", "1\n2\n3\n");
    assert_refused(scratch.read("X_train.txt", &plain().labels(&three)), "3 labels");
    assert_refused(outcome("1 2\n3 4\n", &plain().labels(three)), "3 labels");
    // A list of the class names is not a label for each row.
    scratch.write("data.csv", "0.5,0\n1.5,1\n2.5,0\n3.5,1\n");
    scratch.write("labels.csv", "cat\ndog\n");
    assert_eq!(scratch.read("data.csv", &plain()).unwrap().data.classes(), ["0", "1"]);
}

#[test]
fn libsvm_fills_in_zeros_across_files() {
    let scratch = Scratch::new();
    let [first] =
        scratch.write("1.dat", "# made by hand\n+1 1:0.5 2:-1\r\n-1 qid:4 2:3 # why\n-1\n");
    let [second] = scratch.write("2.dat", "1.0 3:2e1\n");
    let data = read(&[first, second], &plain()).unwrap().data;
    assert_eq!(rows(&data), "1,0.5,-1,0 -1,0,3,0 -1,0,0,0 1,0,0,20");
    assert_eq!(outcome("a 0:1 2:3\nb 1:2\n", &plain()).unwrap(), "a,1,0,3 b,0,2,0");
    for (line, cause) in
        [("1 1:nan", "line 3: \"1:nan\""), ("1 2:1 2:2", "twice"), ("1,2 1:1", "several labels")]
    {
        assert_refused(outcome(format!("1 1:1\n2 1:2\n{line}\n"), &plain()), cause);
    }
}
