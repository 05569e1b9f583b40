//! Turns the settings that `plr-train` passes in the environment into a `cfg` and the model's
//! sizes. The defaults only let the crate be linted.

use std::path::PathBuf;
use std::{env, fs};

fn setting(name: &str, default: &str) -> String {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).unwrap_or_else(|_| default.to_owned())
}

fn main() {
    println!(r#"cargo::rustc-check-cfg=cfg(input, values("picture", "row", "signal", "sound"))"#);
    println!("cargo::rustc-check-cfg=cfg(streams)");
    println!(r#"cargo::rustc-check-cfg=cfg(learns, values("classes", "normals"))"#);
    if env::var("CARGO_CFG_TARGET_OS").as_deref() != Ok("none") {
        return;
    }
    let input = setting("PLR_C_INPUT", "picture");
    println!(r#"cargo::rustc-cfg=input="{input}""#);
    if input == "signal" || input == "sound" {
        println!("cargo::rustc-cfg=streams");
    }
    if env::var_os("CARGO_FEATURE_LEARN").is_some() {
        println!(r#"cargo::rustc-cfg=learns="{}""#, setting("PLR_C_LEARNS", "classes"));
    }
    let digits = concat!(env!("CARGO_MANIFEST_DIR"), "/../../plr-infer/examples/adaptable.plr");
    println!("cargo::rustc-env=MODEL={}", setting("PLR_C_MODEL", digits));

    let sizes = [("INPUTS", "64"), ("CLASSES", "10")].map(|(name, default)| {
        format!("pub const {name}: usize = {};\n", setting(&format!("PLR_C_{name}"), default))
    });
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("sizes.rs"), sizes.concat()).expect("OUT_DIR is writable");

    // No program, but one object file that also holds the compiler's helpers, each in a section of
    // its own. `plr-train` shares the sections out among an archive's members.
    for argument in ["--relocatable", "--unique", "--no-gc-sections"] {
        println!("cargo::rustc-link-arg-bins={argument}");
    }
}
