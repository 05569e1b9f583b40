//! The firmware's source when nobody names a folder: the copy that this crate carries.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::{env, fs};

use super::error::Error;

/// Each file's path in the workspace, and its bytes. `build.rs` lists them.
static CARRIED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/carried.rs"));

/// The checkout that this program was compiled from, if the program still lies in that build's
/// folder, as it does under `cargo run` and `cargo test`.
pub(super) fn own_checkout() -> Option<&'static Path> {
    let checkout = Path::new(env!("CARGO_MANIFEST_DIR")).parent()?;
    // OUT_DIR is `build/NAME/out` in the profile's folder.
    let profile = Path::new(env!("OUT_DIR")).ancestors().nth(3)?.canonicalize().ok()?;
    let is_in_place = env::current_exe().ok()?.canonicalize().ok()?.starts_with(profile);
    // Cargo marks its own copy of a git dependency, which is no place to build in.
    (is_in_place && !checkout.join(".cargo-ok").exists()).then_some(checkout)
}

/// Unpacks the carried workspace into `cache`, unless it is there already, and returns its folder.
/// The caller holds the cache's lock.
pub(super) fn unpack(cache: &Path) -> Result<PathBuf, Error> {
    let mut hasher = DefaultHasher::new();
    CARRIED.hash(&mut hasher);
    let workspace = cache.join(format!("source-{:016x}", hasher.finish()));
    for (name, bytes) in CARRIED {
        let path = workspace.join(name);
        // Cargo drops from the lockfile what the carried packages do not use.
        let is_whole = |found: Vec<u8>| found == *bytes || *name == "Cargo.lock";
        if fs::read(&path).is_ok_and(is_whole) {
            continue;
        }
        let partial = cache.join("partial");
        fs::create_dir_all(path.parent().unwrap_or(&workspace))
            .and_then(|()| fs::write(&partial, bytes))
            .and_then(|()| fs::rename(&partial, &path))
            .map_err(|cause| Error::Cache { path: path.clone(), cause })?;
    }
    Ok(workspace)
}

/// A hash of the source files in `workspace`, which is the same for the carried copy of a checkout.
pub(super) fn fingerprint(workspace: &Path) -> String {
    let mut hasher = DefaultHasher::new();
    // The carried workspace has fewer members, and so its own manifest and lockfile.
    for (name, _) in CARRIED.iter().filter(|(name, _)| name.contains('/')) {
        fs::read(workspace.join(name)).ok().hash(&mut hasher);
    }
    format!("{:016x}", hasher.finish())
}
