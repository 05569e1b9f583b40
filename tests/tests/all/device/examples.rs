//! The examples and the guide, run as a user runs them.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use plr_tests::command::{checkout, succeeds};
use plr_tests::device::{or_fail, project};
use plr_tests::extent::cases;
use plr_tests::shapes;
use plr_train::device::Core;
use plr_train::unstable::OptLevel;

/// `cargo run --release` in `dir`.
fn cargo_run(dir: &Path) -> Command {
    let mut cargo = Command::new("cargo");
    cargo.args(["run", "--release", "--quiet"]).current_dir(dir);
    cargo.env("CARGO_TARGET_DIR", PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("examples"));
    cargo.env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS").env_remove("PLR_MODEL");
    cargo
}

/// The output of the example. With the profile and the folder of the other tests' firmware, its
/// dependencies need no build of their own.
fn run_example(model: Option<&Path>) -> String {
    let mut cargo = cargo_run(project().source());
    let shared = project().source().join("target/plr/targets").join(Core::M4.target());
    cargo.env("CARGO_BUILD_BUILD_DIR", shared).env("CARGO_INCREMENTAL", "0");
    cargo.envs(["DEBUG", "STRIP"].map(|key| (format!("CARGO_PROFILE_RELEASE_{key}"), "false")));
    succeeds(cargo.envs(model.map(|model| ("PLR_MODEL", model))))
}

#[test]
fn cargo_run_classifies_real_digits_with_the_model_that_is_named() {
    let right = |output: &str| (0..10).filter(|n| output.contains(&format!("{n} -> {n} "))).count();
    let output = run_example(None);
    assert!(right(&output) >= 9, "{output}");

    let dir = tempfile::tempdir().unwrap();
    let random = dir.path().join("random model.plr");
    fs::write(&random, shapes::file(shapes::colour(), 4, 0)).unwrap();
    let output = run_example(Some(&random));
    assert!(output.matches(" -> ").count() == 10 && right(&output) < 5, "{output}");
}

#[test]
fn the_minimal_example_runs_in_8_kb_of_flash_and_4_kb_of_ram_on_the_m0() {
    let map = fs::read_to_string(project().source().join("minimal/memory.x")).unwrap();
    assert!(map.contains("0x00000000, LENGTH = 8K") && map.contains("0x20000000, LENGTH = 4K"));
    let digits = fs::read(checkout().join("plr-infer/examples/digits.plr")).unwrap();
    assert!(digits.len() > 1536 && plr_infer::ModelInfo::fields(&digits).unwrap().edge_width > 0);
    for level in cases(&[OptLevel::Speed], &[OptLevel::Size]) {
        let [elf] =
            or_fail(project().build("plr-minimal", Core::M0, level).binaries(["plr-minimal"]));
        assert_eq!(succeeds(&mut Core::M0.qemu(&elf)), "1\n");
    }
}

/// Each code block of a section of the guide, with the line that leads to it.
fn blocks<'a>(guide: &'a str, heading: &str) -> Vec<(&'a str, &'a str)> {
    let section = guide.split("\n## ").find(|section| section.starts_with(heading)).unwrap();
    let parts: Vec<&str> = section.split("```").collect();
    let block = |&[prose, code]: &[&'a str; 2]| {
        (prose.trim_end().lines().last().unwrap(), code.split_once('\n').unwrap().1)
    };
    parts.as_chunks().0.iter().map(block).collect()
}

#[test]
fn the_firmware_of_todays_guide_and_of_the_released_one_runs_outside_the_workspace() {
    let dir = tempfile::tempdir().unwrap();
    std::os::unix::fs::symlink(checkout(), dir.path().join("plr")).unwrap();
    let root = dir.path().join("my-firmware");
    ["src", ".cargo"].iter().for_each(|folder| fs::create_dir_all(root.join(folder)).unwrap());
    for model in ["digits.plr", "gestures.plr"] {
        fs::copy(checkout().join("plr-infer/examples").join(model), root.join(model)).unwrap();
    }
    fs::copy(checkout().join("Cargo.lock"), root.join("Cargo.lock")).unwrap();

    // A project that both guides share is built once.
    let mut built = BTreeSet::new();
    for page in ["docs/embedding.md", "tests/released/embedding.md"] {
        let guide = fs::read_to_string(checkout().join(page)).unwrap();
        let (bare_metal, mut files) = (blocks(&guide, "Bare metal"), BTreeMap::new());
        // RTIC makes the calls of the first, and its chip's crate is slow to build.
        for heading in cases(&["Bare metal", "Streams", "Embassy"], &["RTIC"]) {
            for (lead, code) in blocks(&guide, heading) {
                match lead.strip_prefix('`').and_then(|lead| lead.strip_suffix("`:")) {
                    Some(file) => files.insert(root.join(file), code.to_owned()),
                    None => files.insert(root.join("Cargo.toml"), [bare_metal[0].1, code].concat()),
                };
            }
            if !built.insert(files.clone()) {
                continue;
            }
            files.iter().for_each(|(path, code)| fs::write(path, code).unwrap());
            let output = succeeds(&mut cargo_run(&root));
            match heading {
                "Streams" => assert_eq!(output, "it is a shake\n", "{page}"),
                _ => assert!(output.starts_with("it is a 1"), "{page}, {heading}: {output}"),
            }
        }
    }
}
