//! Outputs replace no input, and a failed write leaves nothing behind.

use std::fs;
use std::process::Command;

use plr_tests::command::fails;

use super::fixtures::*;

/// A folder with `data/a.csv` and `data/b.csv`, and an adaptable model of them.
fn with_model() -> Folder {
    let folder = Folder::new();
    let mut rng = rng(1);
    for name in ["data/a.csv", "data/b.csv"] {
        folder.write(
            name,
            &[cloud("ok", 20, 0.0, &mut rng), cloud("fault", 20, 4.0, &mut rng)].concat(),
        );
    }
    folder.train("data --adaptable");
    folder
}

#[test]
fn no_output_replaces_a_file_that_was_found_in_a_folder() {
    let folder = with_model();
    std::os::unix::fs::symlink("data/a.csv", folder.path("link")).unwrap();
    let before = fs::read(folder.path("data/a.csv")).unwrap();
    for words in [
        "train data -o data/a.csv",
        "train data -o link",
        "train data --report ./data/../data/a.csv",
        "train data/b.csv --test data -o data/a.csv",
        "train data/b.csv --unknown data -o data/a.csv",
        "eval model.plr data --report data/a.csv",
        "eval model.plr data --mistakes data/a.csv",
        "eval model.plr data --mistakes model.plr",
        "eval model.plr data --mistakes out --report out",
        "adapt model.plr data -o data/a.csv",
        "adapt model.plr data/b.csv --test data -o data/a.csv",
    ] {
        fails(&mut folder.run(words), "would replace");
    }
    assert_eq!(fs::read(folder.path("data/a.csv")).unwrap(), before);
}

#[test]
fn no_output_replaces_labels_that_were_found_beside_the_data() {
    let folder = Folder::new();
    let rows = (0..20).map(|at| format!("{}.5,{}.25\n", at % 2 * 9, at * 7 % 11));
    fs::write(folder.path("x_train.csv"), rows.collect::<String>()).unwrap();
    fs::write(folder.path("y_train.csv"), "a\nb\n".repeat(10)).unwrap();
    fails(&mut folder.run("train x_train.csv -o y_train.csv"), "would replace");
}

#[test]
fn a_process_that_is_killed_while_it_writes_leaves_no_draft() {
    let folder = with_model();
    let before = fs::read(folder.path("model.plr")).unwrap();
    let train = folder.run("train data --iterations 1");
    // Writing past the limit on a file's size ends the process with a signal.
    let mut limited = Command::new("sh");
    limited.args(["-c", "ulimit -c 0; ulimit -f 1; exec \"$@\"", "sh"]);
    limited.arg(train.get_program()).args(train.get_args()).current_dir(folder.path(""));
    assert_eq!(limited.output().unwrap().status.code(), None);
    assert_eq!(fs::read(folder.path("model.plr")).unwrap(), before);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
}

#[test]
fn a_failed_report_says_that_the_model_was_written() {
    let folder = with_model();
    let words = "train data --iterations 1 -o new.plr --report /dev/full";
    fails(&mut folder.run(words), "the model was written to new.plr, but not the report");
    assert!(folder.path("new.plr").is_file());
}

#[test]
fn an_output_replaces_only_a_file_of_its_own_kind() {
    let folder = with_model();
    let own = ["new.plr", "page.html", "wrong.csv"];
    let commands = [
        ("train data/b.csv --iterations 1 -o", "new.plr"),
        ("adapt model.plr data -o", "new.plr"),
        ("train data --iterations 1 -o new.plr --report", "page.html"),
        ("eval model.plr data/b.csv --report", "page.html"),
        ("eval model.plr data/b.csv --mistakes", "wrong.csv"),
        ("flash model.plr --board pico --uf2", ""),
    ];
    for (words, name) in &commands[1..5] {
        folder.json(&format!("{words} {name}"));
        folder.json(&format!("{words} {name}"));
    }
    fs::write(folder.path("notes.html"), "<!DOCTYPE html><title>Notes</title>").unwrap();
    let files = [&own[..], &["data/a.csv", "notes.html"]].concat();
    let contents = || Vec::from_iter(files.iter().map(|name| fs::read(folder.path(name)).unwrap()));
    let before = contents();
    for (words, name) in commands {
        for other in files.iter().filter(|other| **other != name) {
            fails(&mut folder.run(&format!("{words} {other}")), "would replace");
        }
    }
    assert_eq!(contents(), before);
}
