//! Gives the linker the board's memory map, and the application its model and its stamp.

use std::path::{self, Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

const BOARDS: [&str; 4] = ["microbit-v1", "microbit-v2", "nucleo-f411re", "pico"];

fn main() {
    println!("cargo::rerun-if-env-changed=PLR_MODEL");
    println!("cargo::rerun-if-env-changed=PLR_STAMP");
    if env::var("CARGO_CFG_TARGET_OS").as_deref() != Ok("none") {
        return;
    }
    let features = env::var("CARGO_CFG_FEATURE").unwrap_or_default();
    let chosen: Vec<&str> = features.split(',').filter(|name| BOARDS.contains(name)).collect();
    let board = match chosen[..] {
        [] => "qemu",
        [board] => board,
        _ => return println!("cargo::error=choose one board, not {}", chosen.join(" and ")),
    };
    link(board);

    let model = env::var_os("PLR_MODEL").unwrap_or("../plr-infer/examples/digits.plr".into());
    let model = path::absolute(model).unwrap_or_default();
    if !model.is_file() {
        return println!("cargo::error=PLR_MODEL names no file: {}", model.display());
    }
    println!("cargo::rerun-if-changed={}", model.display());
    println!("cargo::rustc-env=MODEL={}", model.display());

    // A new stamp makes the board forget the models that were pushed to an earlier firmware.
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u32;
    let stamp = env::var("PLR_STAMP").unwrap_or(now.to_string());
    println!("cargo::rustc-env=STAMP={stamp}");
}

fn link(board: &str) {
    let source = Path::new("boards").join(board).with_extension("x");
    println!("cargo::rerun-if-changed={}", source.display());
    let map = fs::read_to_string(source).expect("each board has a memory map");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("memory.x"), map + "_flash_end = ORIGIN(FLASH) + LENGTH(FLASH);\n")
        .expect("OUT_DIR is writable");
    println!("cargo::rustc-link-search={}", out.display());
    // `--nmagic` keeps the ELF headers out of a flash that does not start at a multiple of 64K.
    println!("cargo::rustc-link-arg-bins=--nmagic");
    println!("cargo::rustc-link-arg-bins=-Tlink.x");
    if board != "qemu" {
        println!("cargo::rustc-link-arg-bins=-Tdefmt.x");
    }
}
