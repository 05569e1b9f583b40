//! Folders of pictures.

use plr_train::data::{Expected, Labels, read, read_like};

use crate::pictures::flat;
use crate::{Scratch, assert_mentions, assert_refused, plain, rows};

/// A folder of one-pixel pictures whose values count up from 1.
fn folder(names: &[&str]) -> Scratch {
    let scratch = Scratch::new();
    for (name, grey) in names.iter().zip(1..) {
        scratch.write(name, flat(1, 1, grey));
    }
    scratch
}

#[test]
fn folders_are_classes_in_natural_order_and_litter_is_not() {
    let scratch = folder(&[
        "10/a.PNG",
        "2/deep/er/b.png",
        "1/no-ending",
        ".ipynb_checkpoints/c.png",
        "__MACOSX/1/d.png",
    ]);
    for litter in [".DS_Store", "1/Thumbs.db", "2/._b.png", "README"] {
        scratch.write(litter, "litter");
    }
    let loaded = scratch.read("", &plain()).unwrap();
    assert_eq!(loaded.data.classes(), ["1", "2", "10"]);
    assert_eq!(rows(&loaded.data), "1,3 2,2 10,1");
    assert!(loaded.notes.is_empty() && loaded.data.origin(2).ends_with("a.PNG"));
    assert!(loaded.data.schema().to_bytes(100).is_empty());

    let test = folder(&["1/a.png", "10/b.png"]);
    let test = read_like(&[test.path("")], &plain(), &Expected::of(&loaded.data), Labels::Required);
    assert_eq!(rows(&test.unwrap().data), "1,1 10,2");
}

#[test]
fn whatever_is_left_out_is_named_and_counted() {
    let scratch = folder(&["cafe\u{301}/a.png", "猫/c.png", "loose.png"]);
    scratch.write("猫/b.png", &flat(1, 1, 0)[..40]);
    scratch.write("猫/d.heic", "not read");
    scratch.write("猫/notes.doc", "stray");
    let loaded = scratch.read("", &plain()).unwrap();
    assert_eq!(rows(&loaded.data), "café,1 猫,2");
    for text in ["b.png", "d.heic", "2 unreadable pictures of 4", "notes.doc", "loose.png"] {
        assert_mentions(&loaded.notes, text);
    }
}

#[test]
fn flags_for_tables_are_refused_unless_they_came_with_the_training_table() {
    let scratch = folder(&["set/a/1.png", "set/b/2.png"]);
    let by_column = plain().label_column("last".parse().unwrap());
    assert_refused(scratch.read("set", &by_column), "--label-column is about tables");
    for options in [plain().shape(1, 1), plain().column_major(true)] {
        assert_refused(scratch.read("set", &options), "is about flat rows");
    }
    let options = by_column.shape(1, 1);
    let training = read(&scratch.write("rows.csv", "200,a\n100,b\n"), &options).unwrap().data;
    let test =
        read_like(&[scratch.path("set")], &options, &Expected::of(&training), Labels::Required);
    assert_eq!(rows(&test.unwrap().data), "a,1 b,2");
}

#[test]
fn mixed_sizes_take_the_commonest() {
    let scratch = Scratch::new();
    for (name, side) in [("a/1.png", 5), ("a/2.png", 2), ("b/3.png", 2)] {
        scratch.write(name, flat(side, side, 9));
    }
    assert!(scratch.read("", &plain()).unwrap().data.to_string().contains("2x2 grey"));
}

#[test]
fn train_and_test_are_found_inside_a_wrapper() {
    let scratch =
        folder(&["set/Train/a/1.png", "set/Train/b/2.png", "set/test/b/3.png", "set/val/a/4.png"]);
    let loaded = scratch.read("", &plain()).unwrap();
    assert_eq!([rows(&loaded.data), rows(&loaded.test.unwrap())], ["a,1 b,2", "b,3"]);
    assert_mentions(&loaded.notes, "4.png");
}

#[test]
fn several_flat_folders_are_a_class_each() {
    let scratch = folder(&["cats/1.png", "dogs/2.png"]);
    let loaded = read(&[scratch.path("cats"), scratch.path("dogs")], &plain());
    assert_eq!(rows(&loaded.unwrap().data), "cats,1 dogs,2");
}

#[test]
fn labels_may_sit_in_file_names() {
    let scratch = folder(&["6 -2.jpg", "6.0_b.jpg", "6_a.jpg", "NaN_c.jpg", "other.jpg"]);
    assert_refused(scratch.read("", &plain()), "--label-pattern");
    let pattern = |text: &str| plain().label_pattern(text.parse().unwrap());
    for text in [r"^(NaN|\d)", r"^NaN|^[\d.]*\d"] {
        let loaded = scratch.read("", &pattern(text)).unwrap();
        assert_eq!(rows(&loaded.data), "6,1 6,2 6,3 NaN,4");
        assert_mentions(&loaded.notes, "other.jpg");
    }
    assert_refused(scratch.read("", &pattern("^z")), "matches none");
}

#[test]
fn labels_may_sit_in_a_table_of_file_names() {
    let scratch = folder(&["img/1.png", "img/2.png"]);
    let read = |table: &str| {
        let [labels] = scratch.write("labels.csv", table);
        scratch.read("img", &plain().labels(labels)).map(|loaded| rows(&loaded.data))
    };
    for table in [
        "2.png,b\n1.png,a\n",
        "My list\nanimal;file\na;img\\1.png\nb;./img/2.png\nc;absent.png\n",
        "id,label\n1,a\n2,b\n",
        ",file,source,class\n0,1.png,web,a\n1,2.png,web,b\n",
        "1.png a\n2.png b\n",
    ] {
        assert_eq!(read(table).as_deref(), Ok("a,1 b,2"), "{table}");
    }
    assert_refused(read("1.png,a\n1.png,b\n"), "line 2: \"1.png\" has another label");
    assert_refused(read("3.png,a\n"), "lists none");
}

#[test]
fn prediction_takes_single_files_and_flat_folders() {
    let training = folder(&["a/1.png", "b/2.png"]).read("", &plain()).unwrap().data;
    let scratch = folder(&["flat/1.png", "flat/2.png", "3.png"]);
    let paths = [scratch.path("flat"), scratch.path("3.png")];
    let loaded = read_like(&paths, &plain(), &Expected::of(&training), Labels::Ignored).unwrap();
    assert_eq!(rows(&loaded.data), ",1 ,2 ,3");
}

#[cfg(unix)]
#[test]
fn a_link_to_a_folder_above_is_not_followed() {
    let scratch = folder(&["a/1.png", "b/2.png"]);
    std::os::unix::fs::symlink(scratch.path(""), scratch.path("a/up")).unwrap();
    assert_eq!(rows(&scratch.read("", &plain()).unwrap().data), "a,1 b,2");
}
