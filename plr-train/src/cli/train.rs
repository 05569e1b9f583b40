//! `plr-train train`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use plr_train::data::{self, Dataset, Expected, Labels, Loaded, ReadOptions};
use plr_train::{Report, Settings, Summary, Trained, Trainer};
use serde::Serialize;

use crate::cli::flags::data::DataFlags;
use crate::cli::flags::report::ReportFlag;
use crate::cli::flags::training::TrainFlags;
use crate::cli::output::check_output;
use crate::cli::print::evaluation::{accuracy_line, percent, warn_of_foreign_labels};
use crate::cli::print::json::write_json;
use crate::cli::print::messages::tell_all;
use crate::cli::print::progress::TrainingBar;
use crate::cli::read::read_like;

#[derive(clap::Args)]
pub struct Args {
    /// Labelled data: files, or folders of pictures with a subfolder for each class
    #[arg(required = true, value_name = "DATA")]
    data: Vec<PathBuf>,

    /// The model file to write
    #[arg(short, long, value_name = "MODEL", default_value = "model.plr")]
    output: PathBuf,

    /// Data to measure accuracy on, which is used for nothing else. May be repeated
    #[arg(long, value_name = "DATA")]
    test: Vec<PathBuf>,

    /// The labels of --test, if they are kept apart
    #[arg(long, value_name = "FILE", requires = "test")]
    test_labels: Option<PathBuf>,

    /// Examples of what should get the verdict `unknown`. May be repeated
    #[arg(long, value_name = "DATA")]
    unknown: Vec<PathBuf>,

    #[command(flatten)]
    report: ReportFlag,

    /// Prints one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    flags: TrainFlags,

    #[command(flatten)]
    reading: DataFlags,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let settings = args.flags.settings();
    settings.check()?;
    let labels = || args.test_labels.iter().chain(args.reading.label_file());
    let inputs = || args.data.iter().chain(&args.test).chain(&args.unknown).chain(labels());
    check_output(&args.output, inputs())?;
    args.report.check(inputs().chain([&args.output]))?;
    rayon::ThreadPoolBuilder::new().num_threads(settings.threads.unwrap_or(0)).build_global()?;
    let (data, test, junk) = read(&args, &settings)?;

    let bar = TrainingBar::new();
    let trainer = test.iter().fold(Trainer::new(&data, &settings), Trainer::test_on);
    let trained =
        junk.iter().fold(trainer, Trainer::unknown).run_with(&|progress| bar.show(progress));
    drop(bar);
    let trained = trained?;
    trained.model.save(&args.output)?;
    args.report.write(&args.output, || Ok(Report::of_training(&trained, &data)))?;

    tell_all("warning", &trained.warnings);
    trained.test.iter().for_each(|test| warn_of_foreign_labels(&test.evaluation));
    let mut out = io::stdout().lock();
    if args.json {
        write_json(&mut out, &Json::of(&trained))?;
        return Ok(ExitCode::SUCCESS);
    }
    writeln!(
        out,
        "wrote      {}, from {} samples\n{}",
        args.output.display(),
        trained.samples,
        trained.model.summary()
    )?;
    if !trained.trials.is_empty() {
        writeln!(out, "chosen     {}", trained.flags)?;
    }
    match &trained.test {
        Some(test) => writeln!(
            out,
            "{}; float model {}",
            accuracy_line(&test.evaluation),
            percent(Some(test.float_accuracy))
        )?,
        None => writeln!(out, "accuracy   not measured: no samples were kept for testing")?,
    }
    Ok(ExitCode::SUCCESS)
}

/// The training data, the test data and the examples of junk.
fn read(
    args: &Args,
    settings: &Settings,
) -> anyhow::Result<(Dataset, Option<Dataset>, Option<Dataset>)> {
    let mut options = args.reading.options().colour(settings.colour.unwrap_or(settings.searches()));
    options = settings.background.iter().fold(options, ReadOptions::background);
    if let Some((width, height)) = settings.resize {
        options = options.resize(width, height);
    }
    let Loaded { data, mut test, notes, .. } = data::read(&args.data, &options)?;
    tell_all("note", &notes);
    let expected = Expected::of(&data);
    if !args.test.is_empty() {
        let flags = args.reading.for_other_data(args.test_labels.as_ref(), &args.test);
        test = Some(read_like(&args.test, &flags, &expected, Labels::Required)?);
    }
    tell_all("warning", &data::warnings(&data, test.as_ref()));
    let junk = (!args.unknown.is_empty()).then(|| {
        read_like(&args.unknown, &args.reading.without_labels(), &expected, Labels::Ignored)
    });
    Ok((data, test, junk.transpose()?))
}

#[derive(Serialize)]
struct Json<'a> {
    accuracy: Option<f64>,
    float_accuracy: Option<f64>,
    /// The number of test samples.
    samples: usize,
    training_samples: usize,
    bytes: usize,
    flags: &'a str,
    rank: Option<usize>,
    gap: Option<f64>,
    model: Summary,
}

impl<'a> Json<'a> {
    fn of(trained: &'a Trained<'_>) -> Self {
        let test = trained.test.as_ref();
        let last = trained.history.last();
        Self {
            accuracy: test.map(|test| test.evaluation.accuracy()),
            float_accuracy: test.map(|test| test.float_accuracy),
            samples: test.map_or(0, |test| test.evaluation.samples()),
            training_samples: trained.samples,
            bytes: trained.model.bytes().len(),
            flags: &trained.flags,
            rank: last.map(|last| last.rank),
            gap: last.map(|last| last.gap),
            model: trained.model.summary(),
        }
    }
}
