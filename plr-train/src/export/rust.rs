//! A small firmware project in Rust, with its own copy of plr-infer.

use std::fs;
use std::path::Path;

use super::files::{Files, Kind};
use super::processor::Processor;
use super::template::Values;
use crate::base::cores::{Architecture, Core};
use crate::device::error::Error;
use crate::device::project::Project;
use crate::model::file::Model;

/// What the project takes of plr-infer.
const COPIED: [&str; 5] = [
    "plr-infer/Cargo.toml",
    "plr-infer/build.rs",
    "plr-infer/LICENSE-APACHE",
    "plr-infer/LICENSE-MIT",
    "plr-infer/src",
];

pub(super) fn files(
    project: &Project,
    model: &Model,
    processor: Processor,
    mut values: Values,
) -> Result<Files, Error> {
    let core = processor.core;
    let workspace = project.source().join("..");
    let manifest = workspace.join("Cargo.toml");
    let manifest = fs::read_to_string(&manifest).map_err(Error::at(&manifest))?;
    values.set("inherited", inherited(&manifest));
    values.flag("arm", core.spec().architecture == Architecture::Arm);
    values.flag("riscv", core.spec().architecture == Architecture::RiscV);
    values.set("features", format!("{:?}", core.feature().as_slice()));
    values.set("target", processor.target());
    values.set(
        "rustflags",
        format!("{:?}", [&["-Clink-arg=-Tlink.x"], processor.rustflags()].concat()),
    );
    values.set("runner", runner(core));

    let mut files = Files::default();
    files.add("Cargo.toml", Kind::Starter, values.fill(include_str!("templates/Cargo.toml.in")));
    files.add(
        ".cargo/config.toml",
        Kind::Starter,
        values.fill(include_str!("templates/config.toml.in")),
    );
    files.add("memory.x", Kind::Starter, core.memory_map(usize::MAX));
    files.add("src/main.rs", Kind::Starter, values.fill(include_str!("templates/main.rs.in")));
    files.add("src/model.plr", Kind::Model, model.bytes());
    let lockfile = workspace.join("Cargo.lock");
    files.add("Cargo.lock", Kind::Starter, fs::read(&lockfile).map_err(Error::at(&lockfile))?);
    for path in COPIED {
        copy(&workspace, Path::new(path), &mut files)?;
    }
    Ok(files)
}

/// The tables of PLR's manifest from which plr-infer's inherits.
fn inherited(manifest: &str) -> String {
    let mut is_kept = false;
    let lines = manifest.lines().filter(|line| {
        if line.starts_with('[') {
            is_kept = line.starts_with("[workspace.");
        }
        is_kept && !line.starts_with('#') && !line.contains("path =")
    });
    lines.collect::<Vec<_>>().join("\n").trim_end().to_owned()
}

/// QEMU's command, without the ELF file that cargo appends.
fn runner(core: Core) -> String {
    let qemu = core.qemu(Path::new(""));
    let words = [qemu.get_program()].into_iter().chain(qemu.get_args());
    words.map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ").trim_end().to_owned()
}

fn copy(workspace: &Path, path: &Path, files: &mut Files) -> Result<(), Error> {
    let source = workspace.join(path);
    if !source.is_dir() {
        files.add(path, Kind::Copy, fs::read(&source).map_err(Error::at(&source))?);
        return Ok(());
    }
    let names = fs::read_dir(&source).and_then(|all| all.map(|one| Ok(one?.file_name())).collect());
    let mut names: Vec<_> = names.map_err(Error::at(&source))?;
    names.sort();
    names.iter().try_for_each(|name| copy(workspace, &path.join(name), files))
}
