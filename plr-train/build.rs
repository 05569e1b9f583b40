//! Takes a copy of the firmware's source into the crate, so that an installed binary needs no
//! checkout. `src/device/sources.rs` unpacks it.
//!
//! `carried/` names that source by symbolic links, which `cargo package` turns into files. A
//! package would leave out any folder with a `Cargo.toml`, so such names end in `.carried` there.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    let mut files = Vec::new();
    collect(Path::new("carried"), "", &mut files)?;
    files.sort();

    // A debug build that runs where it was built reads the checkout itself, so it is spared a
    // rebuild for each edit of the firmware. An edit of plr-infer rebuilds it in any case.
    let is_debug = env::var("PROFILE").as_deref() == Ok("debug");
    let mut list = String::from("&[\n");
    for (at, (name, source)) in files.iter().enumerate() {
        if !is_debug || !name.starts_with("firmware-example/") {
            println!("cargo::rerun-if-changed={}", source.display());
        }
        let bytes = match name.as_str() {
            "Cargo.toml" => with_members(&fs::read_to_string(source)?, &files).into_bytes(),
            _ => fs::read(source)?,
        };
        fs::write(out.join(at.to_string()), bytes)?;
        writeln!(list, "({name:?}, include_bytes!(\"{at}\")),").expect("a string takes any text");
    }
    fs::write(out.join("carried.rs"), list + "]")
}

/// Lists the files under `path`, each with its name in the unpacked workspace.
fn collect(path: &Path, name: &str, files: &mut Vec<(String, PathBuf)>) -> io::Result<()> {
    let path = followed(path)?;
    if path.is_file() {
        files.push((name.to_owned(), path));
        return Ok(());
    }
    for entry in fs::read_dir(path)? {
        let entry = entry?;
        let own = entry.file_name();
        let inner = format!("{name}/{}", own.to_string_lossy().trim_end_matches(".carried"));
        collect(&entry.path(), inner.trim_start_matches('/'), files)?;
    }
    Ok(())
}

/// Where git cannot make links, as on Windows, it writes a file that holds the link's target.
fn followed(path: &Path) -> io::Result<PathBuf> {
    let text = fs::read_to_string(path).unwrap_or_default();
    if text.starts_with("../") && !text.contains('\n') {
        return followed(&path.with_file_name(text));
    }
    path.canonicalize()
}

/// The workspace's manifest, with only the packages that are carried.
fn with_members(manifest: &str, files: &[(String, PathBuf)]) -> String {
    let members = files.iter().filter_map(|(name, _)| name.strip_suffix("/Cargo.toml"));
    let members = format!("members = {:?}", Vec::from_iter(members));
    let lines = manifest.lines().filter(|line| !line.starts_with("default-members = "));
    let lines = lines.map(|line| if line.starts_with("members = ") { &members } else { line });
    lines.flat_map(|line| [line, "\n"]).collect()
}
