//! Chooses the kernel family. Stable Rust shows no `target_feature` for DSP or Helium, so this
//! goes by the target's name, the cargo features and `-C target-cpu`.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!(r#"cargo::rustc-check-cfg=cfg(kernel, values(none(), "m0", "m3", "dsp", "mve"))"#);
    println!("cargo::rustc-check-cfg=cfg(mainline)");
    let target = env::var("TARGET").unwrap_or_default();
    if target.starts_with("thumbv8m.main") {
        println!("cargo::rustc-cfg=mainline");
    }
    if let Some(family) = family(&target) {
        println!("cargo::rustc-cfg=kernel");
        println!(r#"cargo::rustc-cfg=kernel="{family}""#);
    }
}

fn family(target: &str) -> Option<&'static str> {
    match target.split('-').next()? {
        "thumbv6m" | "thumbv8m.base" => Some("m0"),
        "thumbv7m" => Some("m3"),
        "thumbv7em" => Some("dsp"),
        "thumbv8m.main" => match mainline_family() {
            // Helium faults until the FPU is switched on, which only hard-float startup code does.
            "mve" if !target.ends_with("hf") => Some("dsp"),
            family => Some(family),
        },
        _ => None,
    }
}

fn mainline_family() -> &'static str {
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let cpu = flags.rsplit('\x1f').find_map(|flag| Some(flag.split_once("target-cpu=")?.1));
    let cpu_is = |names: &[&str]| cpu.is_some_and(|cpu| names.contains(&cpu));
    let lacks = |extension| flags.split(['\x1f', '=', ',']).any(|word| word == extension);
    let has_dsp = !lacks("-dsp");
    if env::var_os("CARGO_FEATURE_MVE").is_some()
        || cpu_is(&["cortex-m52", "cortex-m55", "cortex-m85"]) && has_dsp && !lacks("-mve")
    {
        "mve"
    } else if env::var_os("CARGO_FEATURE_DSP").is_some()
        || cpu_is(&["cortex-m33", "cortex-m35p", "cortex-m52", "cortex-m55", "cortex-m85"])
            && has_dsp
    {
        "dsp"
    } else {
        "m3"
    }
}
