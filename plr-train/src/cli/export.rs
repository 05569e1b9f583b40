//! `plr-train export`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use serde::Serialize;

use crate::base::cores::Core;
use crate::base::text::printable;
use crate::cli::output::check_output;
use crate::cli::print::json::write_json;
use crate::cli::print::messages::tell;
use crate::device::project::Project;
use crate::export::{Exporter, FloatAbi, Form, name_for};
use crate::model::file::Model;

#[derive(clap::Args)]
pub struct Args {
    /// The model file
    model: PathBuf,

    /// Serves this core alone, and for C writes an archive [default: every core, as NAME.S]
    #[arg(long, value_name = "CORE")]
    cpu: Option<Core>,

    /// The folder to write
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,

    /// What to write
    #[arg(long = "for", value_name = "FORM", default_value = "c")]
    form: Form,

    /// What starts the names of files, functions and macros [default: the model file's name]
    #[arg(long)]
    name: Option<String>,

    /// With --cpu: whether the code uses the FPU [default: hard, if the core has an FPU]
    #[arg(long, value_name = "ABI")]
    float_abi: Option<FloatAbi>,

    /// Makes no unaligned load, for samples in memory where those fault, such as an STM32's SDRAM
    #[arg(long)]
    strict_align: bool,

    /// The folder firmware-example of a PLR checkout
    #[arg(long, value_name = "DIR")]
    firmware: Option<PathBuf>,

    /// Prints one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Json<'a> {
    name: &'a str,
    files: Vec<String>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let model = Model::open(&args.model)?;
    let dir = &args.output;
    anyhow::ensure!(dir.is_dir() || !dir.exists(), "{} is a file; give -o a folder", dir.display());
    let name = args.name.unwrap_or_else(|| name_for(&args.model));
    let Args { form, cpu: core, float_abi: floats, strict_align, .. } = args;
    let exporter = Exporter { model: &model, name: &name, form, core, floats, strict_align };
    let project = Project::find(args.firmware.as_deref())?;
    if form != Form::Rust {
        let cores = core.map_or("every core", Core::name);
        tell(&format!("building the library for {cores}; a core's first build takes longest"));
    }
    let files = exporter.build(&project)?;

    let paths: Vec<PathBuf> = files.paths().map(|path| dir.join(path)).collect();
    for path in paths.iter().filter(|path| path.exists()) {
        check_output(path, [&args.model])?;
    }
    let kept: Vec<PathBuf> = files.write(dir)?.into_iter().map(|path| dir.join(path)).collect();
    for path in &kept {
        let path = printable(&path.to_string_lossy()).to_string();
        tell(&format!("kept your {path}; for a new one, remove it and export again"));
    }

    let written = paths.iter().filter(|path| !kept.contains(path));
    let paths = written.map(|path| path.to_string_lossy().into_owned());
    let mut out = io::stdout().lock();
    if args.json {
        write_json(&mut out, &Json { name: &name, files: paths.collect() })?;
    } else if args.form == Form::Rust {
        let dir = dir.to_string_lossy();
        writeln!(out, "wrote a firmware project; run `cargo run` in {}", printable(&dir))?;
    } else {
        paths.into_iter().try_for_each(|path| writeln!(out, "wrote {}", printable(&path)))?;
    }
    Ok(ExitCode::SUCCESS)
}
