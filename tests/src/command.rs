//! Running the `plr-train` command.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;

/// The root of this checkout.
pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this package lies in the workspace")
}

/// The arguments that name the embedded digits.
pub fn digits() -> [PathBuf; 3] {
    [checkout().join("plr-train/examples/digits.csv.gz"), "--shape".into(), "8x8".into()]
}

/// A subcommand of the `plr-train` that `cargo test --workspace` has built.
pub fn plr_train(subcommand: &str) -> Command {
    let tests = env::current_exe().expect("the tests have a path");
    let program = tests.ancestors().nth(2).expect("they lie in `deps`").join("plr-train");
    assert!(program.is_file(), "plr-train is not built; run `cargo test --workspace`");
    let mut command = Command::new(program);
    command.arg(subcommand);
    // A binary that has been moved would build in the user's cache folder, from cold.
    if env::var_os("PLR_CACHE_DIR").is_none() {
        command.env("PLR_CACHE_DIR", checkout().join("firmware-example/target/plr"));
    }
    command
}

/// The output of a command that must succeed.
#[track_caller]
pub fn succeeds(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into_owned()
}

/// The object that a command prints with `--json`.
#[track_caller]
pub fn json(command: &mut Command) -> Value {
    serde_json::from_str(&succeeds(command.arg("--json"))).expect("one JSON object")
}

/// Checks that a command exits with 1, and that its message holds `words`.
#[track_caller]
pub fn fails(command: &mut Command, words: &str) {
    let output = command.output().expect("the command starts");
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains(words), "{command:?}: {message}");
}

/// Makes `command` find a shell script in place of `program`, for as long as the folder lives.
pub fn stand_in(command: &mut Command, program: &str, script: &str) -> TempDir {
    let dir = tempfile::tempdir().expect("a temporary folder");
    let file = dir.path().join(program);
    fs::write(&file, format!("#!/bin/sh\n{script}\n")).expect("a writable folder");
    fs::set_permissions(&file, fs::Permissions::from_mode(0o755)).expect("our own file");
    let path = env::var("PATH").unwrap_or_default();
    command.env("PATH", format!("{}:{path}", dir.path().display()));
    dir
}
