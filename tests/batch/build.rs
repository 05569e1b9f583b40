//! Lists the models that the environment names, and writes the memory map.

use std::path::PathBuf;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-env-changed=PLR_BATCH_ENTRIES");
    println!("cargo::rerun-if-env-changed=PLR_BATCH_MEMORY");
    if env::var("CARGO_CFG_TARGET_OS").as_deref() != Ok("none") {
        return;
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let entries = env::var("PLR_BATCH_ENTRIES").unwrap_or_default();
    let calls = entries.split_terminator(';').enumerate();
    let calls: String = calls.map(|(at, entry)| format!("run!({at}, {entry});\n")).collect();
    fs::write(out.join("calls.rs"), format!("{{\n{calls}}}\n")).expect("OUT_DIR is writable");

    let memory = env::var("PLR_BATCH_MEMORY").unwrap_or_default();
    fs::write(out.join("memory.x"), memory).expect("OUT_DIR is writable");
    println!("cargo::rustc-link-search={}", out.display());
    println!("cargo::rustc-link-arg=-Tlink.x");
}
