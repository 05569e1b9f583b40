//! `plr-train inspect`.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use crate::cli::flags::data::DataFlags;
use crate::cli::inspect_data;
use crate::model::file::Model;

#[derive(clap::Args)]
pub struct Args {
    /// A model file, or data files and folders
    #[arg(required = true, value_name = "MODEL|DATA")]
    paths: Vec<PathBuf>,

    /// Prints the data as it was read: one sample a line, label first, no header
    #[arg(long, conflicts_with = "json")]
    csv: bool,

    /// Prints one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    reading: DataFlags,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    match &args.paths[..] {
        [path] if is_model(path) => {
            anyhow::ensure!(
                !args.csv,
                "{} is a model, and --csv prints data; try --json",
                path.display()
            );
            let summary = Model::open(path)?.summary();
            let text =
                if args.json { serde_json::to_string(&summary)? } else { summary.to_string() };
            writeln!(io::stdout(), "{text}")?;
        }
        paths => inspect_data::run(paths, &args.reading, args.csv, args.json)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// The name counts too, so that a damaged model is reported as one.
fn is_model(path: &Path) -> bool {
    let mut magic = [0; 4];
    let starts_as_model = path.is_file()
        && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && plr_infer::format::stated_len(&magic) != Err(plr_infer::LoadError::NotAModel);
    starts_as_model || path.extension().is_some_and(|extension| extension == "plr")
}
