//! `plr-train inspect`.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::parser::ValueSource;
use clap::{ArgMatches, Args as _};

use crate::base::text::shown;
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

    /// A class in which nothing happens, so that all its windows count. May be repeated
    #[arg(long, value_name = "LABEL")]
    background: Vec<String>,

    /// Prints one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    reading: DataFlags,
}

pub fn run(args: Args, given: &ArgMatches) -> anyhow::Result<ExitCode> {
    match &args.paths[..] {
        [path] if is_model(path) => {
            let own = args.csv.then_some("csv").or(args.background.first().and(Some("background")));
            if let Some(flag) = own.map(String::from).or_else(|| reading_flag(given)) {
                let path = shown(path);
                let problem =
                    format!("--{flag} is about data, but {path} is a model; leave it out\n");
                clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, problem).exit();
            }
            let summary = Model::open(path)?.summary();
            let text =
                if args.json { serde_json::to_string(&summary)? } else { summary.to_string() };
            writeln!(io::stdout(), "{text}")?;
        }
        paths => inspect_data::run(paths, &args.reading, &args.background, args.csv, args.json)?,
    }
    Ok(ExitCode::SUCCESS)
}

/// The first flag for reading data that was given.
fn reading_flag(given: &ArgMatches) -> Option<String> {
    let flags = DataFlags::augment_args(clap::Command::new(""));
    let is_given =
        |id: &clap::Id| given.value_source(id.as_str()) == Some(ValueSource::CommandLine);
    flags.get_arguments().find(|flag| is_given(flag.get_id()))?.get_long().map(String::from)
}

/// The name counts too, so that a damaged model is reported as one.
fn is_model(path: &Path) -> bool {
    let mut magic = [0; 4];
    let starts_as_model = path.is_file()
        && std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok()
        && plr_infer::format::stated_len(&magic) != Err(plr_infer::LoadError::NotAModel);
    starts_as_model || path.extension().is_some_and(|extension| extension == "plr")
}
