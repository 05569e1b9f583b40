//! `plr-train adapt`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use serde::Serialize;

use crate::base::output::FileKind;
use crate::base::text::printable;
use crate::cli::flags::data::DataFlags;
use crate::cli::output::Outputs;
use crate::cli::print::evaluation::percent;
use crate::cli::print::json::write_json;
use crate::cli::print::messages::{tell, tell_all};
use crate::cli::read::read_labelled;
use crate::data;
use crate::data::rules::options::Labels;
use crate::model::adaptation::{Adaptation, Basis};
use crate::model::anomalies::all_normal;
use crate::model::file::Model;

#[derive(clap::Args)]
pub struct Args {
    /// A model that was trained with --adaptable
    #[arg(value_name = "MODEL")]
    model: PathBuf,

    /// Labelled samples to learn. Labels that the model lacks become classes. For a model of --normal,
    /// the samples of one new normal
    #[arg(required = true, value_name = "DATA")]
    data: Vec<PathBuf>,

    /// The model file to write
    #[arg(short, long, value_name = "MODEL2")]
    output: PathBuf,

    /// Data to measure accuracy on, before and after. May be repeated [default: each part of the
    /// samples is held out in turn]
    #[arg(long, value_name = "DATA")]
    test: Vec<PathBuf>,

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
    bytes_before: usize,
    accuracy_before: f64,
    accuracy_after: f64,
    measured_on: Basis,
    warnings: &'a [String],
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let model = Model::open(&args.model)?;
    anyhow::ensure!(
        model.is_adaptable(),
        "{} holds no record to learn from; train it with --adaptable",
        printable(&args.model.to_string_lossy())
    );
    let inputs = args.data.iter().chain(&args.test).chain([&args.model]);
    let outputs =
        Outputs::new([(FileKind::Model, &args.output)], inputs.chain(args.reading.label_file()))?;
    let expected = model.expected();
    let labels = if model.finds_anomalies() { Labels::Ignored } else { Labels::Required };
    let mut loaded = data::read_like(&args.data, &args.reading.options(), &expected, labels)?;
    if model.finds_anomalies() {
        (loaded.data, loaded.test) =
            (all_normal(&loaded.data), loaded.test.as_ref().map(all_normal));
    }
    outputs.spare(&loaded.files)?;
    tell_all("note", &loaded.notes);
    let mut test = loaded.test;
    if test.is_some() {
        tell("note: the data has a training part and a test part; using the training part");
    }
    if !args.test.is_empty() {
        let flags = args.reading.for_other_data(None, &args.test);
        test = Some(read_labelled(&outputs, &args.test, &flags, &model)?);
    }
    let adaptation = model.adapt_and_measure(&loaded.data, test.as_ref())?;
    adaptation.model.save(&args.output)?;
    tell_all("warning", &adaptation.warnings);

    let labels = adaptation.model.labels();
    let json = Json {
        bytes: adaptation.model.bytes().len(),
        labels: &labels,
        added: &labels[model.labels().len()..],
        samples: loaded.data.len(),
        bytes_before: model.bytes().len(),
        accuracy_before: adaptation.before,
        accuracy_after: adaptation.after,
        measured_on: adaptation.basis,
        warnings: &adaptation.warnings,
    };
    let mut out = io::stdout().lock();
    if args.json {
        write_json(&mut out, &json)?;
    } else {
        write_text(&mut out, &printable(&args.output.to_string_lossy()), &json, &adaptation)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn write_text(
    out: &mut impl Write,
    output: &str,
    facts: &Json<'_>,
    adaptation: &Adaptation,
) -> io::Result<()> {
    let Json { bytes, bytes_before, samples, added, .. } = facts;
    let is_normal = adaptation.model.finds_anomalies();
    writeln!(out, "wrote      {output}, after {samples} more samples")?;
    if !added.is_empty() {
        writeln!(out, "added      {}", printable(&added.join(", ")))?;
    }
    writeln!(out, "{}", adaptation.model.summary())?;
    if bytes > bytes_before {
        let kept = if is_normal { "a new mode" } else { "the sums of the samples" };
        writeln!(out, "grew       from {bytes_before} to {bytes} bytes, as it keeps {kept}")?;
    }
    let shown = |right: f64| percent(Some(if is_normal { 1.0 - right } else { right }));
    let [before, after] = [adaptation.before, adaptation.after].map(shown);
    let figure = if is_normal { "flagged" } else { "accuracy" };
    let basis = match adaptation.basis {
        Basis::Folds => "samples, each held out in turn",
        Basis::Learned => "samples that it has learned",
        _ => "test samples",
    };
    writeln!(out, "{figure:11}{before} before, {after} after, on {} {basis}", adaptation.samples)
}
