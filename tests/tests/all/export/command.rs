//! What the command writes, and what it refuses.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use plr_tests::c_program::tool;
use plr_tests::command::{fails, json, plr_train, stand_in, succeeds};
use plr_tests::extent::cases;
use plr_train::device::Core;
use serde_json::json;

const DIGITS: &[u8] = include_bytes!("../../../../plr-infer/examples/digits.plr");

/// Exports `Parts 2.plr` in `dir`.
fn export(dir: &Path, flags: &str) -> Command {
    fs::write(dir.join("Parts 2.plr"), DIGITS).unwrap();
    let mut command = plr_train("export");
    command.current_dir(dir).arg("Parts 2.plr").args(flags.split(' '));
    command
}

#[test]
fn a_c_library_is_six_files_which_a_second_export_replaces() {
    let dir = tempfile::tempdir().unwrap();
    let files = [
        "parts_2.h",
        "libparts_2.a",
        "CMakeLists.txt",
        "zephyr/module.yml",
        "library.json",
        "example.c",
    ];
    let report = json(&mut export(dir.path(), "--cpu m0 -o a/b"));
    assert_eq!(report["files"], json!(files.map(|file| format!("a/b/{file}"))));

    succeeds(&mut export(dir.path(), "--cpu m0 -o a/b --name other"));
    let cmake = fs::read_to_string(dir.path().join("a/b/CMakeLists.txt")).unwrap();
    assert!(cmake.contains("libother.a") && !cmake.contains("parts_2"), "{cmake}");
}

#[test]
fn no_input_and_no_source_of_the_users_is_replaced() {
    let dir = tempfile::tempdir().unwrap();
    fs::write(dir.path().join("CMakeLists.txt"), "mine").unwrap();
    fails(&mut export(dir.path(), "--cpu m0 -o ."), "export to a folder of its own");
    fails(&mut export(dir.path(), "--cpu m0 -o CMakeLists.txt"), "give -o a folder");
    assert_eq!(fs::read_dir(&dir).unwrap().count(), 2);
    assert_eq!(fs::read(dir.path().join("CMakeLists.txt")).unwrap(), b"mine");

    fs::write(dir.path().join("libparts.a"), DIGITS).unwrap();
    let mut command = plr_train("export");
    command.current_dir(&dir).args(["libparts.a", "--cpu", "m0", "--name", "parts", "-o", "."]);
    fails(&mut command, "would replace");

    // Nor is a file of another kind, where the archive or the example would go.
    for name in ["libparts_2.a", "example.c"] {
        let out = tempfile::tempdir().unwrap();
        fs::write(out.path().join(name), "mine").unwrap();
        fails(export(dir.path(), "--cpu m0 -o").arg(out.path()), "may be your own work");
        assert_eq!(fs::read_dir(&out).unwrap().count(), 1);
    }
}

/// Every file and folder under `dir`, with each file's bytes.
fn contents(dir: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let mut all = BTreeMap::new();
    for path in fs::read_dir(dir).unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            all.extend(contents(&path));
        }
        all.insert(path.clone(), fs::read(path).unwrap_or_default());
    }
    all
}

fn edit(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap() + "\n// mine\n";
    fs::write(path, &text).unwrap();
    text
}

#[test]
fn a_later_export_renews_the_library_and_leaves_the_users_edits() {
    let forms = [
        ("c", &["example.c", "CMakeLists.txt"][..], "parts_2.h"),
        ("arduino", &["examples/Classify/Classify.ino"], "src/parts_2.h"),
        ("rust", &["src/main.rs", "Cargo.lock", "Cargo.toml", "memory.x"], "plr-infer/build.rs"),
    ];
    for (form, edited, library) in forms {
        let dir = tempfile::tempdir().unwrap();
        let (out, flags) = (dir.path().join("out"), format!("--cpu m0 -o out --for {form}"));
        succeeds(&mut export(dir.path(), &flags));
        let texts = Vec::from_iter(edited.iter().map(|path| edit(&out.join(path))));
        fs::remove_file(out.join(library)).unwrap();
        let output = export(dir.path(), &flags).output().unwrap();
        assert!(output.status.success() && out.join(library).is_file(), "{form}");
        for (path, text) in edited.iter().zip(texts) {
            assert_eq!(fs::read_to_string(out.join(path)).unwrap(), text);
            assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("your out/{path}")));
        }
    }
}

#[test]
fn what_the_user_has_not_edited_follows_the_flags_and_an_edited_library_stops_the_export() {
    let dir = tempfile::tempdir().unwrap();
    succeeds(&mut export(dir.path(), "--cpu m4 -o out --for rust"));
    let config = dir.path().join("out/.cargo/config.toml");
    fs::write(&config, fs::read_to_string(&config).unwrap().replace('\n', "\r\n")).unwrap();
    succeeds(&mut export(dir.path(), "--cpu m0 -o out --for rust"));
    assert!(fs::read_to_string(&config).unwrap().contains(Core::M0.target()));

    succeeds(&mut export(dir.path(), "--cpu m0 -o c"));
    edit(&dir.path().join("c/CMakeLists.txt"));
    let before = contents(dir.path());
    fails(&mut export(dir.path(), "--cpu m0 -o c --name other"), "it has been edited");
    assert_eq!(contents(dir.path()), before);
}

#[test]
fn an_export_that_runs_out_of_room_changes_nothing() {
    let dir = tempfile::tempdir().unwrap();
    succeeds(&mut export(dir.path(), "--cpu m4 -o out --for rust"));
    // The first files fit into 8 kB, and the lockfile does not.
    fs::remove_file(dir.path().join("out/Cargo.lock")).unwrap();
    let before = contents(dir.path());
    for out in ["out", "new/out"] {
        let usual = export(dir.path(), &format!("--cpu m0 -o {out} --for rust"));
        let mut limited = Command::new("bash");
        limited.current_dir(&dir).args(["-c", "trap '' XFSZ; ulimit -f 8; exec \"$@\"", "-"]);
        fails(limited.arg(usual.get_program()).args(usual.get_args()), "make room on the disk");
        assert_eq!(contents(dir.path()), before);
    }
}

#[test]
fn impossible_names_and_floats_are_refused() {
    let dir = tempfile::tempdir().unwrap();
    for name in ["2fast", "a-b", "../up", "größe", "stdint", "gcc", "all", &"a".repeat(41)] {
        fails(export(dir.path(), "--cpu m0 -o out --name").arg(name), "choose another with --name");
    }
    fails(&mut export(dir.path(), "--cpu m3 -o out --float-abi hard"), "leave --float-abi out");
    fails(&mut export(dir.path(), "-o out --float-abi soft"), "leave --float-abi out");
    fails(&mut export(dir.path(), "-o out --for rust"), "name it with --cpu");
    assert!(!dir.path().join("out").exists());
}

#[test]
fn missing_targets_are_named_all_at_once_and_leave_the_earlier_export() {
    let dir = tempfile::tempdir().unwrap();
    succeeds(&mut export(dir.path(), "--cpu m0 -o out"));
    let before = contents(dir.path());
    let mut command = export(dir.path(), "-o out");
    let script = "case $* in *thumbv7m*|*riscv*) echo /nowhere ;; *) echo / ;; esac";
    let _rustc = stand_in(command.env_remove("RUSTC"), "rustc", script);
    fails(&mut command, "rustup target add thumbv7m-none-eabi riscv32imc-unknown-none-elf`");
    assert_eq!(contents(dir.path()), before);
}

#[test]
fn a_rust_project_runs_under_qemu_with_the_hosts_scores() {
    let model = plr_infer::LoadedModel::load(DIGITS).unwrap();
    let scores =
        format!("scores {:?}\n", model.classify(&[0; 64], &mut [0; 512]).unwrap().scores());
    for core in cases(&[Core::M4], &[Core::Rv32]) {
        let dir = tempfile::tempdir().unwrap();
        succeeds(&mut export(dir.path(), &format!("--cpu {core} -o . --for rust")));
        let mut cargo = tool("cargo");
        cargo.current_dir(&dir).args(["run", "--quiet", "--release", "--target-dir"]);
        cargo.arg(Path::new(env!("CARGO_TARGET_TMPDIR")).join("examples"));
        cargo.env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS");
        let output = succeeds(&mut cargo);
        assert!(output.ends_with(&scores), "{core}: {output}");
    }
}
