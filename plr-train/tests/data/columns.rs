//! The roles of a table's columns.

use plr_train::data::{Expected, Labels, ReadOptions, read, read_like};
use plr_train::unstable::Schema;

use crate::{Scratch, assert_mentions, assert_refused, noise, outcome, plain, rows, table};

const CLASSES: [&str; 3] = ["idle", "walk", "run"];

/// 60 rows with `cell` before two readings and the label, under a header if it has a `name`.
fn log(name: Option<&str>, cell: impl Fn(usize) -> String) -> String {
    let header = name.map(|name| format!("{name},a,b,label\n")).unwrap_or_default();
    header + &table(|i| format!("{},{},{},{}", cell(i), noise(i, 1), noise(i, 2), CLASSES[i / 20]))
}

/// The samples of a [`log`] without its first column.
fn without_it() -> String {
    let row = |i: usize| format!("{},{},{}", CLASSES[i / 20], noise(i, 1), noise(i, 2));
    (0..60).map(row).collect::<Vec<_>>().join(" ")
}

type Cell = fn(usize) -> String;

#[test]
fn clocks_counters_and_copies_of_the_label_are_no_inputs() {
    let cases: [(Option<&str>, Cell, &str); 24] = [
        (Some("timestamp"), |i| (1000 + 50 * i).to_string(), "a clock"),
        (Some("Timestamp"), |i| (i * 7919 % 1000 * 3).to_string(), "a clock"),
        (Some("q"), |i| (1000 + 50 * i + i * i % 7).to_string(), "a clock"),
        (None, |i| (49_105_962_326_000 + 50_000_000 * i).to_string(), "a clock"),
        (None, |i| format!("{:.2}", 3.0 + i as f64 / 50.0), "a clock"),
        (Some("when"), |i| (1_700_000_000 + i / 10).to_string(), "a clock"),
        (Some("Time (s)"), |i| (i / 8).to_string(), "a clock"),
        (Some("t_ms"), |i| (i % 20 * 10).to_string(), "a clock"),
        (Some("newest"), |i| (1_700_000_000_000 - 20 * i).to_string(), "a clock"),
        (Some("event"), |i| (200 * i + i * i * 37 % 190).to_string(), "a clock"),
        (Some("shuffled"), |i| (500 + i * 37 % 60 * 20).to_string(), "a clock"),
        (Some("day"), |i| format!("2024-03-0{}", 1 + i % 2), "a clock"),
        (None, |i| format!("{}/3/24", 1 + i % 2), "a clock"),
        (Some("at"), |i| format!("3 Mar 2024 10:{i:02} PM"), "a clock"),
        (Some("time"), |i| (i * 37 % 60 * 50 + i % 7).to_string(), "a clock"),
        (Some("d"), |i| (20_240_301 + i % 2).to_string(), "a clock"),
        (Some("c0"), |i| (8 * i + i * i % 5).to_string(), "a clock"),
        (None, |i| (100 + i / 3).to_string(), "a counter"),
        (Some("k"), |i| (i + 17).to_string(), "a counter"),
        (Some("q"), |i| (9000 - 20 * i).to_string(), "a counter"),
        (Some("packet"), |i| (i % 16).to_string(), "a counter"),
        (Some("class_id"), |i| (i / 20).to_string(), "a copy of the label"),
        (Some("code"), |i| [7, 3, 12][i / 20].to_string(), "a copy of the label"),
        (Some("notes"), |_| String::new(), "as empty"),
    ];
    for (name, cell, reason) in cases {
        let scratch = Scratch::new();
        let loaded = read(&scratch.write("t.csv", log(name, cell)), &plain()).expect(reason);
        assert_eq!(rows(&loaded.data), without_it(), "{name:?} {}", cell(1));
        assert_mentions(&loaded.notes, reason);
    }
}

#[test]
fn sensors_stay_whatever_their_name_or_drift() {
    let cases: [(Option<&str>, Cell); 8] = [
        (Some("index"), |i| (400 + i * i * 31 % 211).to_string()),
        (Some("Id"), |i| (noise(i, 3) * 100.0).round().to_string()),
        (Some("echo_time"), |i| (300 + i * i * 31 % 211).to_string()),
        (Some("temp"), |i| format!("{:.2}", 20.0 + i as f64 / 50.0)),
        (Some("T"), |i| format!("{:.1}", 20.0 + (i / 7) as f64 / 10.0)),
        (Some("baseline"), |i| format!("{:.2}", 20.0 + i as f32 / 10.0 + noise(i, 3) / 20.0)),
        (None, |i| (500.0 + 2.0 * i as f32 + 3.0 * noise(i, 3)).round().to_string()),
        (None, |i| format!("{:.3}", 40.0 - 20.0 * (-(i as f64) / 20.0).exp())),
    ];
    for (name, cell) in cases {
        let found = outcome(log(name, cell), &plain()).unwrap();
        let first = cell(0).parse::<f32>().unwrap();
        assert!(found.starts_with(&format!("idle,{first},{},", noise(0, 1))), "{name:?}: {found}");
    }
}

#[test]
fn flags_overrule_every_guess() {
    let text = "timestamp,who,a,kind,b\n10,ann,1,x,2\n20,bob,3,y,4\n30,ann,5,x,6\n40,bob,7,y,8\n";
    let label = |name: &str| plain().label_column(name.parse().unwrap());
    let first = |options: ReadOptions| {
        outcome(text, &options).map(|all| all.split(' ').next().unwrap().to_owned())
    };
    assert_eq!(first(plain()).unwrap(), "x,1,2");
    assert_eq!(first(plain().columns(["b", "1"])).unwrap(), "x,2,10");
    assert_eq!(first(label("2").ignore_column("A")).unwrap(), "ann,2");
    assert_eq!(first(label("who").columns(["3-3", "5"])).unwrap(), "ann,1,2");
    assert_eq!(first(plain().group_column("kind")).unwrap(), "ann,1,2");
    assert_refused(first(plain().columns(["c"])), "no column is named \"c\"");
    assert_refused(first(plain().ignore_column("6")), "a number from 1 to 5");
    assert_refused(first(label("a").columns(["a"])), "keep one");
    assert_refused(first(plain().crop(0, 0, 1, 1)), "--crop is about pictures");
    let middle = table(|i| {
        format!("33,{},{},{},{};", CLASSES[i / 20], 9000 + 50 * i, noise(i, 1), noise(i, 2))
    });
    assert_eq!(outcome(middle, &label("2").ignore_column("1")).unwrap(), without_it());
}

#[test]
fn a_group_stays_on_one_side_of_a_split() {
    let scratch = Scratch::new();
    let paths = scratch.write("t.csv", log(Some("who"), |i| format!("p{}", i % 5)));
    let data = read(&paths, &plain().group_column("who")).unwrap().data;
    let (_, held_out) = data.split(&Vec::from_iter(0..60), 0.2, 1);
    assert!(held_out.len() == 12 && held_out.iter().all(|i| i % 5 == held_out[0] % 5));
}

#[test]
fn one_hot_columns_are_the_label() {
    let hot = |i: usize| ["1,0,0", "0,1,0", "0,0,1"][i / 20];
    let last = table(|i| format!("{},{},{}", noise(i, 1), noise(i, 2), hot(i)));
    let first =
        table(|i| format!("{},{},{}", hot(i).replace('1', "True"), noise(i, 1), noise(i, 2)));
    let copies =
        table(|i| format!("{},{},{},{}", noise(i, 1), noise(i, 2), hot(i), CLASSES[i / 20]));
    for text in [
        format!("a,b,idle,walk,run\n{last}"),
        format!("idle,walk,run,a,b\n{first}"),
        format!("a,b,is_idle,is_walk,is_run,label\n{copies}"),
    ] {
        assert_eq!(outcome(text, &plain()).unwrap(), without_it());
    }
    assert!(outcome(last, &plain()).unwrap().ends_with(&format!(
        " 2,{},{}",
        noise(59, 1),
        noise(59, 2)
    )));
}

#[test]
fn a_class_name_wins_over_its_number() {
    let text = table(|i| format!("{},{},{},{}", noise(i, 1), noise(i, 2), CLASSES[i / 20], i / 20));
    assert_eq!(outcome(text, &plain()).unwrap(), without_it());
}

#[test]
fn a_header_may_be_wavelengths() {
    let body = table(|i| format!("{},{},0.5,{}", noise(i, 1), noise(i, 2), CLASSES[i / 20]));
    let scratch = Scratch::new();
    let data =
        read(&scratch.write("t.csv", format!("410,435,460,fruit\n{body}")), &plain()).unwrap().data;
    assert_eq!(
        (data.len(), data.schema().column_names().unwrap()),
        (60, &["410", "435", "460"].map(String::from)[..])
    );
}

#[test]
fn later_files_lose_the_same_columns_without_flags() {
    let scratch = Scratch::new();
    for name in [None, Some("spare")] {
        let training = scratch.write("t.csv", log(name, |i| noise(i, 3).to_string()));
        let data = read(&training, &plain().ignore_column("1").skip_bad_rows(true)).unwrap().data;
        let schema = Schema::from_bytes(&data.schema().to_bytes(0)).unwrap();
        let later = |text: &str, labels| {
            let expected = Expected::table(2, schema.clone());
            rows(
                &read_like(&scratch.write("later.csv", text), &plain(), &expected, labels)
                    .unwrap()
                    .data,
            )
        };
        assert_eq!(later("9,1,2,run\n9,nan,2,run\n", Labels::Required), "run,1,2");
        assert_eq!(later("1,2,run\n", Labels::Required), "run,1,2");
        assert_eq!(later("9,1,2\n", Labels::Ignored), ",1,2");
        assert_eq!(later("1,2\n", Labels::Ignored), ",1,2");
    }
}
