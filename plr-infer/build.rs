//! Describes the target to `src/arch`, which alone reads these settings:
//!
//! - `microcontroller`: flash and stack are scarce, so loops stay rolled and nothing may panic.
//! - `thumb`: the processor runs Thumb code. The value names the kind of core to tune for.
//! - `mainline`: the core is an ARMv8-M mainline one.
//! - `riscv`: the core is a 32-bit RISC-V one.
//! - `strict_align`: `-C target-feature=+strict-align` forbids unaligned loads.
//!
//! Stable Rust shows no `target_feature` for DSP or Helium, so this goes by the target's name, the
//! cargo features and `-C target-cpu`.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!(r#"cargo::rustc-check-cfg=cfg(thumb, values(none(), "m0", "m3", "dsp", "mve"))"#);
    println!("cargo::rustc-check-cfg=cfg(microcontroller, mainline, riscv, strict_align)");
    let target = env::var("TARGET").unwrap_or_default();
    let thumb = thumb_core(&target);
    let is_riscv = target.starts_with("riscv32") && target.contains("-none-");
    if is_riscv {
        println!("cargo::rustc-cfg=riscv");
    }
    if is_flagged("+strict-align") {
        println!("cargo::rustc-cfg=strict_align");
    }
    if thumb.is_some() || is_riscv {
        println!("cargo::rustc-cfg=microcontroller");
    }
    if let Some(core) = thumb {
        println!("cargo::rustc-cfg=thumb");
        println!(r#"cargo::rustc-cfg=thumb="{core}""#);
    }
    if target.starts_with("thumbv8m.main") {
        println!("cargo::rustc-cfg=mainline");
    }
}

fn thumb_core(target: &str) -> Option<&'static str> {
    match target.split('-').next()? {
        "thumbv6m" | "thumbv8m.base" => Some("m0"),
        "thumbv7m" => Some("m3"),
        "thumbv7em" => Some("dsp"),
        "thumbv8m.main" => match mainline_core() {
            // Helium faults until the FPU is switched on, which only hard-float startup code does.
            "mve" if !target.ends_with("hf") => Some("dsp"),
            core => Some(core),
        },
        _ => None,
    }
}

fn mainline_core() -> &'static str {
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    let cpu = flags.rsplit('\x1f').find_map(|flag| Some(flag.split_once("target-cpu=")?.1));
    let cpu_is = |names: &[&str]| cpu.is_some_and(|cpu| names.contains(&cpu));
    let has_dsp = !is_flagged("-dsp");
    if env::var_os("CARGO_FEATURE_MVE").is_some()
        || cpu_is(&["cortex-m52", "cortex-m55", "cortex-m85"]) && has_dsp && !is_flagged("-mve")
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

/// Whether the compiler's flags hold this entry of `-C target-feature`.
fn is_flagged(feature: &str) -> bool {
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default();
    flags.split(['\x1f', '=', ',']).any(|word| word == feature)
}
