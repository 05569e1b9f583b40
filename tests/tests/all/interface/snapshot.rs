//! Lists, one item a line, that may grow and never shrink.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::{env, fs};

use plr_tests::command::checkout;

pub type Items = BTreeSet<String>;

pub fn folder(kind: &str) -> PathBuf {
    checkout().join("tests/interface").join(kind)
}

/// Fails unless `found` is what the command's list of this `kind` holds. With
/// `PLR_RECORD_INTERFACE` set, it first adds the new items to the list.
#[track_caller]
pub fn check(kind: &str, command: &str, found: &Items) {
    let path = folder(kind).join(format!("{command}.txt"));
    let text = if path.exists() { fs::read_to_string(&path).unwrap() } else { String::new() };
    let mut recorded: Items = text.lines().map(str::to_owned).collect();
    let gone: Vec<_> = recorded.difference(found).collect();
    assert!(
        gone.is_empty(),
        "`{command}` lost or changed {kind} that programs rely on; bring them back: {gone:#?}"
    );

    if env::var_os("PLR_RECORD_INTERFACE").is_some() {
        recorded.extend(found.iter().cloned());
        let lines: String = recorded.iter().map(|item| format!("{item}\n")).collect();
        fs::write(&path, lines).unwrap();
    }
    let new: Vec<_> = found.difference(&recorded).collect();
    assert!(new.is_empty(), "`{command}` has new {kind}; run scripts/record-interface: {new:#?}");
}
