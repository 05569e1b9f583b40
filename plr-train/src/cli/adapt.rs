//! `plr-train adapt`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use plr_train::Model;
use plr_train::data::{self, Labels, printable};
use serde::Serialize;

use crate::cli::flags::data::DataFlags;
use crate::cli::output::check_output;
use crate::cli::print::json::write_json;
use crate::cli::print::messages::{tell, tell_all};

#[derive(clap::Args)]
pub struct Args {
    /// A model that was trained with --adaptable
    #[arg(value_name = "MODEL")]
    model: PathBuf,

    /// Labelled samples to learn. Labels that the model lacks become classes
    #[arg(required = true, value_name = "DATA")]
    data: Vec<PathBuf>,

    /// The model file to write
    #[arg(short, long, value_name = "MODEL2")]
    output: PathBuf,

    /// Prints one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    reading: DataFlags,
}

#[derive(Serialize)]
struct Json<'a> {
    bytes: usize,
    labels: &'a [String],
    added: &'a [String],
    samples: usize,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let model = Model::open(&args.model)?;
    anyhow::ensure!(
        model.is_adaptable(),
        "{} holds no record to learn from; train it with --adaptable",
        args.model.display()
    );
    check_output(
        &args.output,
        args.data.iter().chain([&args.model]).chain(args.reading.label_file()),
    )?;
    let loaded =
        data::read_like(&args.data, &args.reading.options(), &model.expected(), Labels::Required)?;
    tell_all("note", &loaded.notes);
    if loaded.test.is_some() {
        tell("note: the data has a training part and a test part; using the training part");
    }
    let adapted = model.adapt(&loaded.data)?;
    adapted.save(&args.output)?;

    let labels = adapted.labels();
    let samples = loaded.data.len();
    let added = &labels[model.labels().len()..];
    for new in added {
        let same_but_for_case = |old: &&String| old.to_lowercase() == new.to_lowercase();
        if let Some(old) = model.labels().iter().find(same_but_for_case) {
            tell(&format!("warning: {new:?} became a class of its own, beside {old:?}"));
        }
    }
    let mut out = io::stdout().lock();
    if args.json {
        let bytes = adapted.bytes().len();
        write_json(&mut out, &Json { bytes, labels: &labels, added, samples })?;
    } else {
        writeln!(out, "wrote      {}, after {samples} more samples", args.output.display())?;
        if !added.is_empty() {
            writeln!(out, "added      {}", printable(&added.join(", ")))?;
        }
        writeln!(out, "{}", adapted.summary())?;
    }
    Ok(ExitCode::SUCCESS)
}
