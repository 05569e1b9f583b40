//! Serial captures and spreadsheets.

use plr_train::data::read;
use plr_train::data::{Expected, Labels, read_like};
use plr_train::unstable::{printable, read_any};

use crate::files::{npy, npz, row, workbook_of};
use crate::{Scratch, assert_mentions, assert_refused, noise, outcome, plain, rows, table};

/// 60 lines of a form in which `X`, `Y` and `L` are the readings and the label, and `S` counts.
fn lines(form: &str) -> String {
    table(|i| {
        let form =
            form.replace('X', &noise(i, 1).to_string()).replace('Y', &noise(i, 2).to_string());
        form.replace('S', &format!("{i:02}")).replace('L', ["still", "shake"][i % 2])
    })
}

fn clean() -> String {
    lines("L,X,Y").trim_end().replace('\n', " ")
}

#[test]
fn every_way_to_print_a_line_gives_the_same_samples() {
    for form in [
        "10:15:S.007 -> X,Y,L",
        "10:15:S.007 > X\tY\tL",
        "10:15:S.007 X,Y,L",
        "[2024-03-01 10:15:S] X Y L",
        "[00:00:S.234,567] <inf> main: X, Y, L",
        "\u{1b}[0;32mI (1S0) imu: X,Y,L\u{1b}[0m",
        "ax:X,ay:Y,label:L",
        "ax=X ay=Y label=L",
        "ax: X\tay: Y\tlabel: L",
        "ax X ay Y label L",
        "Accel x: X, Accel y: Y, L",
        "10:15:S.007 -> t:1S00, temp:XC, rh:Y%, label:L",
        "(X, Y, 'L')",
        "[X, Y] L",
        "b'X,Y,L\\r\\n'",
        "X,Y,L;",
        "1S00: X,Y,L",
        "[IMU] X,Y,L",
        "L ax:X ay:Y",
        "Temp: X *C  Hum: Y %  label: L",
        r#"{"ax": X, "ay": Y, "label": "L"}"#,
        r#"{"label": "L", "b": "X", "a": "Y"}"#,
        r#"{"imu": {"acc": [X, Y]}, "label": "L"}"#,
        "{'ax': X, 'ay': Y, 'label': 'L'}",
        "acc: X Y label: L",
        "Accel: x=X y=Y label=L",
        "sensor 1: X, sensor 2: Y, L",
        "[imu] x:X y:Y L",
        "L: x=X y=Y",
        "x:\tX\ty:\tY\tlabel:\tL",
        "time: 2024-03-01 10:15:S, x: X, y: Y, label: L",
    ] {
        assert_eq!(outcome(lines(form), &plain()), Ok(clean()), "{form}");
    }
    let arff = "% made\n@RELATION r\n@attribute 'a x' numeric\n@attribute y real\n@attribute class {still,shake}\n@data\n";
    assert_eq!(outcome(arff.to_owned() + &lines("X,Y,'L'"), &plain()), Ok(clean()));
    assert_eq!(outcome("a,b,label\n1,0x03E8,x\n2,0x0a,y\n", &plain()).unwrap(), "x,1,1000 y,2,10");
    assert_refused(outcome(lines("q=X,Y,L"), &plain().columns(["z"])), "\"q\"");
}

#[test]
fn a_line_of_json_is_read_as_json() {
    let text = lines(r#"{"x": X, "y": Y, "label": "caf\u00e9: \"L\", [hot]"}"#);
    let first = format!(r#""café: ""still"", [hot]",{},{} "#, noise(0, 1), noise(0, 2));
    for text in [text.replace('\n', "\r"), text.replacen('\n', "\n \n", 1)] {
        assert!(outcome(text, &plain()).unwrap().starts_with(&first));
    }
    let unlabelled =
        lines(r#"{"x": X, "y": Y, "label": "L"}"#) + r#"{"x": 1, "y": 2, "label": null}"#;
    assert_eq!(outcome(unlabelled, &plain()), Ok(clean()));
}

#[test]
fn a_value_that_equals_its_name_makes_no_row_of_the_names() {
    let text = "a:1.5,b:2,kind:kind\na:3.5,b:4,kind:other\na:5.5,b:0,kind:kind\n";
    assert_eq!(outcome(text, &plain()).unwrap(), "kind,1.5,2 other,3.5,4 kind,5.5,0");
}

#[test]
fn a_wide_row_between_spaces_is_no_line_of_pairs() {
    let row = |label: &str| format!("{label}{}\n", " 0.5".repeat(30_000));
    let found = outcome(row("up") + &row("down"), &plain()).unwrap();
    assert_eq!(found, (row("up") + &row("down")).trim().replace(' ', ",").replace('\n', " "));
}

#[test]
fn banners_restarts_and_torn_lines_are_left_out_with_a_note() {
    let body = lines("X,Y,L");
    let (first, second) = body.split_at(body.match_indices('\n').nth(29).unwrap().0 + 1);
    let boot = "ets Jun  8 2016 00:22:57\nrst:0x1 (POWERON_RESET),boot:0x13\nIMU ok\nx,y,label\n";
    let scratch = Scratch::new();
    for (text, note) in [
        (format!("logging started\nx,y,label\n{body}logging stopped after 60 rows\n"), "2 lines"),
        (format!("{boot}{first}{boot}{second}"), "7 lines"),
        (format!("{first}{boot}{second}"), "4 lines"),
        (format!("{boot}{first}0.4\n{boot}{second}"), "cut short: line 35"),
        (format!("7,shake\n{body}"), "cut short: line 1"),
        (format!("{body}0.25,-"), "cut short: line 61"),
        (format!("{body}0.25,1,sha"), "cut short: line 61"),
        (format!("{first}1,2,\n3,4,?\n{second}"), "2 rows with no label: line 31, line 32"),
        (format!("y:3,label:still\nready\n{}ax:1.", lines("ax:X,ay:Y,label:L")), "cut short"),
    ] {
        let loaded = read_any(&scratch.write("log.txt", &text), &plain()).expect(&text);
        assert_eq!(rows(&loaded.data), clean(), "{text}");
        assert_mentions(&loaded.notes, note);
    }
    let moved = format!("x,y,label\n{first}y,x,label\n{second}");
    assert_refused(outcome(moved, &plain()), "line 32");
}

#[test]
fn a_failed_reading_names_the_flag_that_skips_it() {
    let scratch = Scratch::new();
    for bad in ["nan,1,still", "1,ovf,shake", "1,,still", "1,still", "1,2,3,4,shake"] {
        let text = lines("X,Y,L").replacen("still\n", &format!("still\n{bad}\n"), 1);
        assert_refused(outcome(&text, &plain()), "--skip-bad-rows to leave out 1 such row");
        let loaded = read(&scratch.write("t.csv", text), &plain().skip_bad_rows(true)).unwrap();
        assert_eq!(rows(&loaded.data), clean(), "{bad}");
        assert_mentions(&loaded.notes, "1 row with a missing or unreadable value: line 2");
    }
}

#[test]
fn a_header_that_runs_into_the_first_row_is_named() {
    let rows = table(|i| format!("{},{},{},{}", 20 * i, noise(i, 1), noise(i, 2), i % 2));
    for header in ["time[ms],x[mg],y[", "time,x,y,label"] {
        assert_refused(outcome(header.to_owned() + &rows, &plain()), "line 1: the header is cut");
    }
}

/// A workbook of sheets, each given as its `<row>` elements.
fn workbook(sheets: &[&str]) -> Vec<u8> {
    let sheet = |(rows, n): (&&str, u32)| (format!("name=\"S{n}\""), rows.to_string(), "");
    workbook_of(&sheets.iter().zip(1..).map(sheet).collect::<Vec<_>>())
}

#[test]
fn the_largest_sheet_of_a_workbook_is_a_table() {
    let sheet = [
        row(1, &["Trial 3"]),
        row(3, &["a", "b", "kind"]),
        row(4, &["1.234", "-2", "up, fast"]),
        row(5, &["3", "4", "down"]),
    ];
    let scratch = Scratch::new();
    let file = workbook(&[&row(1, &["Read me"]), &sheet.concat()]);
    let loaded = read(&scratch.write("t.xlsx", file), &plain()).unwrap();
    assert_eq!(rows(&loaded.data), "\"up, fast\",1.234,-2 down,3,4");
    assert!(loaded.data.origin(1).ends_with("t.xlsx:5"));
    assert_mentions(&loaded.notes, "left out \"S1\"");
    let corners =
        row(1, &["x"]) + "<row r=\"1048576\"><c r=\"XFD1048576\" t=\"b\"><v>1</v></c></row>";
    assert!(outcome(workbook(&[&corners]), &plain()).is_err());
}

#[test]
fn hidden_sheets_lose_merged_labels_fill_down_and_sheets_may_be_classes() {
    let sheet = |attributes: &str, rows: &[&str], more| {
        let cells = |(cells, n): (&&str, usize)| row(n, &cells.split(',').collect::<Vec<_>>());
        (attributes.replace('\'', "\""), rows.iter().zip(1..).map(cells).collect(), more)
    };
    let merged = r#"<mergeCells><mergeCell ref="D2:D3"/></mergeCells>"#;
    let old = ["a,b,label", "5,5,x", "6,6,y", "7,7,x", "8,8,y"];
    let file = workbook_of(&[
        sheet("name='Old' state='hidden'", &old, ""),
        sheet("name='New'", &["a,b,label", "1.5,2,up", "0.5,7,", "3,4,down"], merged),
    ]);
    assert_eq!(outcome(file, &plain()).unwrap(), "up,1.5,2 up,0.5,7 down,3,4");
    let named = |first: &str, second: &str| {
        workbook_of(&[
            sheet(&format!("name='{first}'"), &["a,b", "1.5,2.5", "0.5,7.5"], ""),
            sheet(&format!("name='{second}'"), &["a,b", "3.5,4.5"], ""),
        ])
    };
    assert_eq!(
        outcome(named("up", "down"), &plain()).unwrap(),
        "up,1.5,2.5 up,0.5,7.5 down,3.5,4.5"
    );
    let scratch = Scratch::new();
    let last = plain().label_column(plr_train::data::LabelColumn::Last);
    let loaded = read(&scratch.write("t.xlsx", named("Day1", "Day2")), &last).unwrap();
    assert_mentions(&loaded.notes, "left out \"Day2\"");

    // Class folders win over the names of sheets. Files that are named for people might not.
    for name in ["set/run/1.xlsx", "set/walk/1.xlsx", "people/ann.xlsx", "people/bob.xlsx"] {
        scratch.write(name, named("left", "right"));
    }
    let loaded = scratch.read("set", &plain()).unwrap();
    assert_eq!(loaded.data.classes(), ["run", "walk"]);
    assert_mentions(&loaded.notes, "left out \"right\"");
    let later = scratch.write("later.xlsx", named("run", "walk"));
    let like = read_like(&later, &plain(), &Expected::of(&loaded.data), Labels::Required);
    assert_eq!(like.unwrap().data.class_sizes(), [2, 1]);
    assert_refused(
        scratch.read("people", &plain()),
        "column 1 (\"class sheet\") and the file's name",
    );
    let first = plain().label_column(plr_train::data::LabelColumn::First);
    assert_eq!(scratch.read("people", &first).unwrap().data.classes(), ["left", "right"]);
}

#[test]
fn what_is_no_data_is_refused_by_name() {
    let part = npy("<i4", false, "2,", &[1.0, 2.0]);
    let sparse = ["indices", "indptr", "format", "shape", "data"].map(|name| (name, part.clone()));
    assert_refused(outcome(npz(&sparse, true), &plain()), "sparse matrix of SciPy's");
    for level in 1..=9 {
        assert_refused(outcome(format!("BZh{level}1AY&SY"), &plain()), "bzip2");
    }
}

#[test]
fn direction_overrides_do_not_reach_the_terminal() {
    assert_eq!(printable("a\u{202e}b\u{2066}"), "a\\u{202e}b\\u{2066}");
}
