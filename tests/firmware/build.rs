//! Passes on the settings that the tests put into the environment. The defaults only let the crate
//! be linted.

use std::env;

fn main() {
    let here = env!("CARGO_MANIFEST_DIR");
    let digits = format!("{here}/../../plr-infer/examples/digits.plr");
    for name in
        ["PIXEL_MODEL", "EDGE_MODEL", "COLOUR_MODEL", "SENSOR_MODEL", "SIGNAL_MODEL", "RAM_BYTES"]
    {
        println!("cargo::rerun-if-env-changed={name}");
        let default = if name == "RAM_BYTES" { "0" } else { &digits };
        println!("cargo::rustc-env={name}={}", env::var(name).as_deref().unwrap_or(default));
    }
    if env::var("CARGO_CFG_TARGET_OS").as_deref() == Ok("none") {
        // The learner has the whole RAM of the micro:bit, as in the example.
        let learns = env::var_os("CARGO_FEATURE_LEARN").is_some();
        let memory = if learns { "../../firmware-example/learning" } else { "." };
        println!("cargo::rustc-link-search={here}/{memory}");
        println!("cargo::rustc-link-arg-bin=learning=-Tlink.x");
        println!("cargo::rustc-link-arg-bin=bands=-Tlink.x");
        println!("cargo::rustc-link-arg-bin=exact-ram=-Tlink.x");
    }
}
