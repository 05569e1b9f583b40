//! Labels from folders, file names and lists, for every kind of file.

use std::collections::HashSet;

use plr_train::data::{Expected, Labels, Loaded, read, read_like};
use plr_train::unstable::warnings;

use crate::files::npy;
use crate::pictures::flat;
use crate::{Scratch, assert_mentions, assert_refused, noise, plain, rows};

/// A folder with a table of 20 rows under each name. `row` gets the file's and the row's number.
fn tables(names: &[&str], header: &str, row: impl Fn(usize, usize) -> String) -> Scratch {
    let scratch = Scratch::new();
    for (file, name) in names.iter().enumerate() {
        let rows: String = (0..20).map(|i| row(file, 20 * file + i) + "\n").collect();
        scratch.write(name, format!("{header}{rows}"));
    }
    scratch
}

fn pictures(names: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    names.iter().zip(1..).for_each(|(name, grey)| drop(scratch.write(name, flat(1, 1, grey))));
    scratch
}

/// The inputs, and each class with its size.
fn outline(loaded: Result<Loaded, String>) -> String {
    let data = loaded.unwrap().data;
    let inputs = rows(&data).split(' ').next().unwrap().matches(',').count();
    let classes = data.classes().iter().zip(data.class_sizes());
    classes.fold(inputs.to_string(), |all, (name, size)| format!("{all} {name}:{size}"))
}

fn readings(file: usize, i: usize) -> String {
    format!("{},{}", noise(i, 1) + 3.0 * file as f32, noise(i, 2))
}

#[test]
fn a_file_for_each_class_is_labelled_by_its_name() {
    let names = ["lime.0.csv", "lime.1.txt", "plum.csv"];
    type Row = fn(usize, usize) -> String;
    let cases: [(&str, Row, usize); 7] = [
        ("r,g\n", readings, 2),
        ("", readings, 2),
        ("timestamp,r,g\n", |file, i| format!("{},{}", 250 * i, readings(file, i)), 2),
        ("r,g,tilt\n", |file, i| format!("{},{}", readings(file, i), i * i / 3 % 4), 3),
        ("", |file, i| format!("{},{},{}", 9 * file + i * i % 7, i * i % 5, i % 2), 3),
        ("r,g,status\n", |file, i| format!("{},{}", readings(file, i), ["OK", "LOW"][i % 2]), 2),
        ("r,g,board\n", |file, i| format!("{},nano", readings(file, i)), 2),
    ];
    for (header, row, inputs) in cases {
        let scratch = tables(&names, header, row);
        assert_eq!(
            outline(scratch.read("", &plain())),
            format!("{inputs} lime:40 plum:20"),
            "{header}"
        );
    }
}

#[test]
fn a_label_column_is_not_overruled_by_names_that_are_no_classes() {
    let by_class = |_, i: usize| format!("{},{}", readings(i % 2, i), i % 2);
    for (names, header) in [
        (["part1.csv", "part2.csv"], ""),
        (["part1.csv", "part2.csv"], "a,b,status\n"),
        (["kitchen.csv", "garden.csv"], "a,b,activity\n"),
        (["ann/log.csv", "bob/log.csv"], "a,b,label\n"),
    ] {
        assert_eq!(
            outline(tables(&names, header, by_class).read("", &plain())),
            "2 0:20 1:20",
            "{names:?}"
        );
    }
}

#[test]
fn a_flag_settles_between_names_and_a_column_that_could_both_be_labels() {
    for header in ["", "a,b,quality\n"] {
        let by_class = |_, i: usize| format!("{},{}", readings(i % 2, i), i % 2);
        let scratch = tables(&["kitchen.csv", "garden.csv"], header, by_class);
        assert_refused(
            scratch.read("", &plain()),
            "--label-column with its number, or --label-pattern",
        );
        let by_column = plain().label_column("3".parse().unwrap());
        assert_eq!(outline(scratch.read("", &by_column)), "2 0:20 1:20");
        let by_name = plain().label_pattern("^[^.]+".parse().unwrap());
        assert_eq!(outline(scratch.read("", &by_name)), "3 garden:20 kitchen:20");
    }
}

#[test]
fn one_class_takes_the_place_of_every_label() {
    let options = plain().one_class("normal");
    let by_class = |_, i: usize| format!("{},{}", readings(0, i), i % 2);
    for (header, inputs) in [("", 3), ("a,b,label\n", 2)] {
        let scratch = tables(&["up/1.csv", "down/1.csv"], header, by_class);
        assert_eq!(outline(scratch.read("", &options)), format!("{inputs} normal:40"));
    }
    assert_eq!(outline(pictures(&["1.png", "a/2.png"]).read("", &options)), "1 normal:2");
}

#[test]
fn class_folders_label_tables_frames_and_arrays() {
    let scratch = tables(&["set/up/1.csv", "set/up/2.csv", "set/down/1.csv"], "", readings);
    scratch.write("set/up/notes.txt", "taken indoors\n");
    assert_eq!(outline(scratch.read("", &plain())), "2 down:20 up:40");
    assert_eq!(outline(scratch.read("set", &plain().shape(2, 20))), "40 down:1 up:2");
    let days = tables(&["day1/up.csv", "day1/down.csv", "day2/up.csv"], "", readings);
    assert_eq!(outline(days.read("", &plain())), "2 down:20 up:40");
    let numbered = tables(&["class1/a.csv", "class2/b.csv"], "", readings);
    assert_eq!(outline(numbered.read("", &plain())), "2 class1:20 class2:20");
    let files = ["set/up/1.csv", "set/down/1.csv"].map(|name| scratch.path(name));
    assert_eq!(read(&files, &plain()).unwrap().data.classes(), ["down", "up"]);
    for (sizes, options) in [("4,", plain()), ("2, 2", plain().shape(2, 2))] {
        let scratch = Scratch::new();
        for name in ["up/1.npy", "up/2.npy", "down/1.npy"] {
            scratch.write(name, npy("<f4", false, sizes, &[1.0, 2.0, 3.0, 4.0]));
        }
        assert_eq!(outline(scratch.read("", &options)), "4 down:1 up:2");
    }
}

#[test]
fn later_files_are_labelled_as_the_training_files_were() {
    let names = ["ann_up_1.csv", "ann_down_1.csv", "bob_up_1.csv", "bob_down_1.csv"];
    let scratch = tables(&names, "a,b\n", readings);
    let options = plain()
        .label_pattern("_([a-z]+)_".parse().unwrap())
        .group_pattern("^[a-z]+".parse().unwrap());
    let data = scratch.read("", &options).unwrap().data;
    let (_, held_out) = data.split(&Vec::from_iter(0..80), 0.5, 1);
    assert_eq!(held_out.iter().map(|&sample| sample / 40).collect::<HashSet<_>>().len(), 1);
    let by_name =
        tables(&["up.csv", "down.csv"], "a,b\n", readings).read("", &plain()).unwrap().data;
    for (trained, name, path) in [
        (&data, "cy_up_7.csv", "cy_up_7.csv"),
        (&data, "new/up/7.csv", "new"),
        (&by_name, "up.7.csv", "up.7.csv"),
        (&by_name, "up/7.csv", "up/7.csv"),
    ] {
        let later = tables(&[name], "a,b\n", readings);
        let loaded =
            read_like(&[later.path(path)], &plain(), &Expected::of(trained), Labels::Required);
        assert_eq!(loaded.expect(name).data.classes(), ["up"], "{name}");
    }
    assert_refused(
        scratch.read("", &options.group_pattern("^z".parse().unwrap())),
        "--group-pattern",
    );
}

#[test]
fn split_folders_go_by_their_usual_names() {
    for [training, test] in [
        ["seg_train/seg_train", "seg_test/seg_test"],
        ["training_set", "test_set"],
        ["TrainData", "ValidationData"],
    ] {
        let names = [
            format!("{training}/a/1.png"),
            format!("{training}/b/1.png"),
            format!("{test}/b/1.png"),
        ];
        let scratch = pictures(&names.each_ref().map(String::as_str));
        let loaded = scratch.read("", &plain()).unwrap();
        assert_eq!([rows(&loaded.data), rows(&loaded.test.unwrap())], ["a,1 b,2", "b,3"]);
    }
    let classes = pictures(&["train_horn/1.png", "test_tone/1.png"]);
    assert_eq!(outline(classes.read("", &plain())), "1 test_tone:1 train_horn:1");
}

#[test]
fn exports_bring_their_own_lists() {
    let scratch =
        pictures(&["training/p.png", "training/q.png", "training/r.png", "testing/s.png"]);
    let item = |path: &str, label: &str| {
        format!(r#"{{"path":"{path}","label":{{"type":"label","label":"{label}"}}}}"#)
    };
    let unlabelled = r#"{"path":"r.png","label":{"type":"unlabeled"}}"#;
    scratch.write(
        "training/info.labels",
        format!(r#"{{"files":[{},{},{unlabelled}]}}"#, item("p.png", "b"), item("q.png", "a")),
    );
    scratch.write("testing/info.labels", format!(r#"{{"files":[{}]}}"#, item("s.png", "a")));
    let impulse = scratch.read("", &plain()).unwrap();
    assert!(impulse.files.contains(&scratch.path("testing/info.labels")));

    let scratch = pictures(&["train/p.png", "train/q.png", "train/r.png", "test/s.png"]);
    scratch.write("train/_classes.csv", "filename, b, a\np.png, 1, 0\nq.png, 0, 1\nr.png, 1, 1\n");
    scratch.write("test/_classes.csv", "filename, a, b\ns.png, 1, 0\n");
    for loaded in [impulse, scratch.read("", &plain()).unwrap()] {
        assert_eq!([rows(&loaded.data), rows(&loaded.test.unwrap())], ["b,1 a,2", "a,4"]);
        assert_mentions(&loaded.notes, "r.png");
    }
    let named = pictures(&["cat.1.png", "cat.2.png", "dog.1.png", "dog.2.png"]);
    assert_eq!(outline(named.read("", &plain())), "1 cat:2 dog:2");
    let listed = tables(&["1.csv", "2.csv"], "", readings);
    listed.write("labels.csv", "file,label\n1.csv,up\n2.csv,down\n");
    assert_eq!(outline(listed.read("", &plain())), "2 down:20 up:20");
}

#[test]
fn nothing_is_left_unread_without_a_word() {
    let scratch = tables(&["raw/a/1.csv", "raw/b/1.csv", "more/1.csv"], "", readings);
    scratch.write("people.csv", "age,label\n30,f\n40,m\n");
    assert_mentions(&scratch.read("", &plain()).unwrap().notes, "left out 3 files in subfolders");
    let scratch = pictures(&["a/1.png", "b/1.png"]);
    scratch.write("c/1.heic", "not read");
    std::fs::create_dir(scratch.path("d")).unwrap();
    let found = warnings(&scratch.read("", &plain()).unwrap().data, None);
    assert_mentions(
        &found,
        &format!("{}, {}", scratch.path("c").display(), scratch.path("d").display()),
    );
}

#[cfg(target_os = "linux")]
#[test]
fn folder_names_that_are_not_utf8_stay_apart() {
    use std::os::unix::ffi::OsStrExt;
    let scratch = pictures(&["a/1.png", "b/1.png"]);
    for (old, new) in [("a", b"caf\xe9"), ("b", b"caf\xe8")] {
        std::fs::rename(scratch.path(old), scratch.path("").join(std::ffi::OsStr::from_bytes(new)))
            .unwrap();
    }
    assert_eq!(scratch.read("", &plain()).unwrap().data.classes(), ["caf\\xe8", "caf\\xe9"]);
}
