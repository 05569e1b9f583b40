//! Finds the firmware's source, and builds it with cargo into a cache that runs share.

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{self, Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Once;
use std::time::Duration;

use etcetera::BaseStrategy;
use tempfile::NamedTempFile;

use super::error::Error;
use super::sources;
use crate::base::cores::Core;

/// How long the cache keeps a model or an image that no build has used.
const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 3600);
const PROFILE: [&str; 7] = [
    "opt-level=3",
    "lto=true",
    "codegen-units=1",
    "debug=false",
    "strip=false",
    "debug-assertions=false",
    "overflow-checks=false",
];
const INSTALL_RUST: &str = "firmware is built with it: install Rust from https://rustup.rs";

/// What the compiler optimizes for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, clap::ValueEnum)]
#[non_exhaustive]
pub enum OptLevel {
    /// opt-level 3
    #[default]
    #[value(name = "3")]
    Speed,
    /// opt-level s
    #[value(name = "s")]
    Size,
}

/// The firmware's source, and the cache of its builds.
#[derive(Clone, Debug)]
pub struct Project {
    source: PathBuf,
    cache: PathBuf,
}

impl Project {
    /// Takes the folder `firmware-example` in `dir`, which may also be the checkout above it, and
    /// builds in `target/plr` there. Without `dir`, a program that cargo runs from a checkout takes
    /// that one. Any other builds the source that this crate carries, in `plr` in the user's cache
    /// folder. `PLR_CACHE_DIR` names another cache in each case.
    pub fn find(dir: Option<&Path>) -> Result<Self, Error> {
        let chosen = env::var_os("PLR_CACHE_DIR").filter(|dir| !dir.is_empty());
        let chosen = chosen.map(|dir| path::absolute(&dir).map_err(Error::at(&dir))).transpose()?;
        let source = match dir {
            Some(dir) => {
                let dir = path::absolute(dir).map_err(Error::at(dir))?;
                Some(firmware_in(&dir).ok_or(Error::NoFirmware(dir))?)
            }
            None => sources::own_checkout().and_then(firmware_in),
        };
        if let Some(source) = source {
            return Ok(Self { cache: chosen.unwrap_or_else(|| source.join("target/plr")), source });
        }
        let cache = chosen.map_or_else(users_cache, Ok)?;
        let _lock = lock(&cache)?;
        Ok(Self { source: sources::unpack(&cache)?.join("firmware-example"), cache })
    }

    /// The folder `firmware-example`.
    pub fn source(&self) -> &Path {
        &self.source
    }

    /// Prepares to build `package`, which is one of the firmware's workspace, for `core`.
    #[doc(hidden)]
    pub fn build(&self, package: &str, core: Core, level: OptLevel) -> Build<'_> {
        let mut cargo = Command::new("cargo");
        cargo.current_dir(&self.source).args(["build", "--quiet", "--release", "--color=never"]);
        cargo.args(["--package", package]);
        // Whatever the user has set for their own builds must not change this one.
        cargo.env("CARGO_ENCODED_RUSTFLAGS", "").env("CARGO_INCREMENTAL", "0");
        let mut profile = PROFILE.map(str::to_owned).to_vec();
        if level == OptLevel::Size {
            // Generic and inline code takes the level of the crate that uses it, so the builds of
            // the other dependencies can be shared.
            let for_size = |name| format!(r#"package.{name}.opt-level="s""#);
            profile.extend(["plr-infer", package].map(for_size));
        }
        cargo.args(profile.iter().map(|setting| format!("--config=profile.release.{setting}")));
        let mut build =
            Build { project: self, core, target: core.target(), cargo, files: Vec::new() };
        if let Some(feature) = core.feature() {
            build = build.feature(&format!("plr-infer/{feature}"));
        }
        build
    }

    /// Fails with one command that installs all of these Rust targets that are missing.
    pub(crate) fn require_targets<'t>(
        &self,
        targets: impl IntoIterator<Item = &'t str>,
    ) -> Result<(), Error> {
        let mut missing = Vec::new();
        for target in targets {
            let output = Command::new(env::var_os("RUSTC").unwrap_or(OsString::from("rustc")))
                .args(["--print", "target-libdir", "--target", target])
                .current_dir(&self.source)
                .output()
                .map_err(Error::starting("rustc", INSTALL_RUST))?;
            // If rustc itself fails, cargo will say why.
            let folder = String::from_utf8_lossy(&output.stdout);
            if output.status.success() && !Path::new(folder.trim()).is_dir() {
                missing.push(target);
            }
        }
        let Some(first) = missing.first() else { return Ok(()) };
        Err(Error::NotInstalled {
            what: format!("the Rust target {first}"),
            remedy: format!("run `rustup target add {}`", missing.join(" ")),
        })
    }

    /// Stores `bytes` under a name made from them, so that no other run replaces the file.
    fn store(&self, stem: &str, extension: &str, bytes: &[u8]) -> Result<PathBuf, Error> {
        let mut hasher = DefaultHasher::new();
        bytes.hash(&mut hasher);
        let dir = self.cache.join("files");
        let path = dir.join(format!("{stem}-{:016x}.{extension}", hasher.finish()));
        if fs::read(&path).is_ok_and(|stored| stored == bytes) {
            return Ok(path);
        }
        let write = || {
            fs::create_dir_all(&dir)?;
            let mut partial = NamedTempFile::new_in(&dir)?;
            partial.write_all(bytes)?;
            partial.persist(&path).map_err(io::Error::from)
        };
        write().map_err(Error::at(&path))?;
        Ok(path)
    }

    /// Drops from `folder` what was built from another source, such as another release's. Cargo goes
    /// by the files' ages, and would take that for this source's if it is newer.
    fn claim(&self, folder: &Path, target: &str) -> Result<(), Error> {
        let stamp = folder.join("source");
        let own = sources::fingerprint(self.source.parent().unwrap_or(&self.source));
        if fs::read_to_string(&stamp).is_ok_and(|last| last == own) {
            return Ok(());
        }
        if folder.join(target).exists() {
            let mut cargo = Command::new("cargo");
            cargo.current_dir(&self.source).args(["clean", "--quiet", "--workspace", "--release"]);
            run(cargo.args(["--target", target]).arg("--target-dir").arg(folder))?;
        }
        fs::write(&stamp, own).map_err(Error::at(&stamp))
    }

    /// Deletes the stored files that no build has used for a long time.
    fn forget_unused(&self) {
        for entry in fs::read_dir(self.cache.join("files")).into_iter().flatten().flatten() {
            let used = entry.metadata().and_then(|file| file.accessed());
            if used.is_ok_and(|used| used.elapsed().is_ok_and(|age| age > KEPT_FOR)) {
                // A file that stays only takes room.
                fs::remove_file(entry.path()).ok();
            }
        }
    }
}

fn run(cargo: &mut Command) -> Result<(), Error> {
    let output =
        cargo.stdin(Stdio::null()).output().map_err(Error::starting("cargo", INSTALL_RUST))?;
    if !output.status.success() {
        return Err(Error::Build(String::from_utf8_lossy(&output.stderr).trim().to_owned()));
    }
    Ok(())
}

fn firmware_in(dir: &Path) -> Option<PathBuf> {
    let places = [dir.join("firmware-example"), dir.to_owned()];
    places.into_iter().find(|source| source.join("verify/Cargo.toml").is_file())
}

fn users_cache() -> Result<PathBuf, Error> {
    let folders = etcetera::choose_base_strategy()
        .map_err(|cause| Error::Cache { path: "~".into(), cause: io::Error::other(cause) })?;
    Ok(folders.cache_dir().join("plr"))
}

/// Waits until no other run works in `folder`. Cargo's own lock ends before its output is read.
fn lock(folder: &Path) -> Result<File, Error> {
    fs::create_dir_all(folder)
        .and_then(|()| File::create(folder.join("lock")))
        .and_then(|lock| lock.lock().map(|()| lock))
        .map_err(|cause| Error::Cache { path: folder.to_owned(), cause })
}

/// One run of cargo, from [`Project::build`].
#[derive(Debug)]
#[must_use]
pub struct Build<'a> {
    project: &'a Project,
    core: Core,
    target: &'static str,
    cargo: Command,
    files: Vec<(String, Vec<u8>)>,
}

impl Build<'_> {
    /// Turns a cargo feature on.
    pub fn feature(mut self, feature: &str) -> Self {
        self.cargo.args(["--features", feature]);
        self
    }

    /// Builds for another target than the core's usual one.
    pub(crate) fn target(self, target: &'static str) -> Self {
        Self { target, ..self }
    }

    /// Sets an environment variable for the build.
    pub fn env(mut self, name: &str, value: impl ToString) -> Self {
        self.cargo.env(name, value.to_string());
        self
    }

    /// Sets an environment variable to the path of a copy of `model`.
    pub fn model(mut self, name: &str, model: &[u8]) -> Self {
        self.files.push((name.to_owned(), model.to_vec()));
        self
    }

    /// Builds these binaries, and returns ELF files that later builds leave alone.
    pub fn binaries<const N: usize>(mut self, names: [&str; N]) -> Result<[PathBuf; N], Error> {
        // Cargo builds one thing at a time in a folder, so each target has its own.
        let folder = self.project.cache.join("targets").join(self.target);
        let _lock = lock(&folder)?;
        static TIDIED: Once = Once::new();
        TIDIED.call_once(|| self.project.forget_unused());
        for (name, bytes) in &self.files {
            self.cargo.env(name, self.project.store("model", "plr", bytes)?);
        }
        self.cargo.args(names.iter().flat_map(|&name| ["--bin", name]));
        self.cargo.args(["--target", self.target]).arg("--target-dir").arg(&folder);
        self.project.require_targets([self.target])?;
        self.project.claim(&folder, self.target)?;
        run(&mut self.cargo)?;
        let built = folder.join(self.target).join("release");
        let mut paths = names.map(|name| built.join(name));
        for (path, name) in paths.iter_mut().zip(names) {
            let elf = fs::read(&*path).map_err(Error::at(&*path))?;
            *path = self.project.store(&format!("{name}-{}", self.core), "elf", &elf)?;
        }
        Ok(paths)
    }
}
