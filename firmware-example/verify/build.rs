//! Turns the settings that `plr-train` passes in the environment into a memory map, a `cfg` and
//! the model's sizes. The defaults only let the crate be linted.

use std::path::PathBuf;
use std::{env, fs};

const MEASURED: [&str; 4] = ["plr_classify", "plr_start_frame", "plr_push_row", "plr_finish_frame"];

fn setting(name: &str, default: &str) -> String {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).unwrap_or_else(|_| default.to_owned())
}

fn main() {
    println!(
        r#"cargo::rustc-check-cfg=cfg(entry, values("bytes", "values", "frames", "stream", "loaded"))"#
    );
    if env::var("CARGO_CFG_TARGET_OS").as_deref() != Ok("none") {
        return;
    }
    println!(r#"cargo::rustc-cfg=entry="{}""#, setting("PLR_VERIFY_ENTRY", "bytes"));
    let digits = concat!(env!("CARGO_MANIFEST_DIR"), "/../../plr-infer/examples/digits.plr");
    println!("cargo::rustc-env=MODEL={}", setting("PLR_VERIFY_MODEL", digits));

    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let (inputs, classes) =
        (setting("PLR_VERIFY_INPUTS", "64"), setting("PLR_VERIFY_CLASSES", "10"));
    let memory = setting("PLR_VERIFY_MEMORY", "");
    let sizes = format!("const INPUTS: usize = {inputs};\nconst CLASSES: usize = {classes};\n");
    fs::write(out.join("sizes.rs"), sizes).expect("OUT_DIR is writable");
    fs::write(out.join("memory.x"), memory).expect("OUT_DIR is writable");
    println!("cargo::rustc-link-search={}", out.display());
    println!("cargo::rustc-link-arg-bin=harness=-Tlink.x");

    println!("cargo::rustc-link-arg-bin=footprint=--entry=plr_classify");
    // An embedded model is weighed with one way in, and `classify_frame` holds all steps of a frame.
    for function in MEASURED.iter().filter(|_| setting("PLR_VERIFY_ENTRY", "bytes") != "frames") {
        println!("cargo::rustc-link-arg-bin=footprint=--undefined={function}");
    }
}
