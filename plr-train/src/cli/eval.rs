//! `plr-train eval`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use plr_train::data::Labels;
use plr_train::{Evaluation, Report, Verdict};
use serde::Serialize;

use crate::cli::flags::data::DataFlags;
use crate::cli::flags::model::ModelArgs;
use crate::cli::flags::report::ReportFlag;
use crate::cli::print::evaluation::{
    THRESHOLDS, accuracy_line, warn_of_foreign_labels, write_classes, write_confusion,
    write_coverage,
};
use crate::cli::print::json::write_json;
use crate::cli::read::read_like;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,

    /// Labelled data: files, or folders of pictures
    #[arg(required = true, value_name = "DATA")]
    data: Vec<PathBuf>,

    #[command(flatten)]
    report: ReportFlag,

    /// Prints one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    reading: DataFlags,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let model = args.model.open()?;
    args.report
        .check(args.data.iter().chain([&args.model.path]).chain(args.reading.label_file()))?;
    let data = read_like(&args.data, &args.reading, &model.expected(), Labels::Required)?;
    let evaluation = model.evaluate(&data)?;
    args.report.write(&args.model.path, || Report::of_model(&model, &data))?;
    warn_of_foreign_labels(&evaluation);
    let mut out = BufWriter::new(io::stdout().lock());
    if args.json {
        write_json(&mut out, &Json::of(&evaluation))?;
    } else {
        writeln!(out, "{}", accuracy_line(&evaluation))?;
        write_classes(&mut out, &evaluation)?;
        write_confusion(&mut out, &evaluation)?;
        write_coverage(&mut out, &evaluation)?;
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

#[derive(Serialize)]
struct Json<'a> {
    accuracy: f64,
    samples: usize,
    interval: (f64, f64),
    labels: &'a [String],
    classes: Vec<ClassJson<'a>>,
    confusion: Vec<Vec<usize>>,
    coverage: Vec<CoverageJson>,
    unsure: f64,
    unknown: f64,
    calibration_error: f64,
}

#[derive(Serialize)]
struct ClassJson<'a> {
    label: &'a str,
    samples: usize,
    recall: Option<f64>,
    precision: Option<f64>,
}

#[derive(Serialize)]
struct CoverageJson {
    unsure_below: u8,
    answered: f64,
    accuracy: Option<f64>,
}

impl<'a> Json<'a> {
    fn of(evaluation: &'a Evaluation) -> Self {
        let labels = evaluation.labels();
        let classes = labels.iter().zip(evaluation.classes()).map(|(label, class)| ClassJson {
            label,
            samples: class.samples,
            recall: class.recall,
            precision: class.precision,
        });
        let coverage = THRESHOLDS.into_iter().map(|unsure_below| {
            let coverage = evaluation.coverage(unsure_below);
            CoverageJson { unsure_below, answered: coverage.answered, accuracy: coverage.accuracy }
        });
        Self {
            accuracy: evaluation.accuracy(),
            samples: evaluation.samples(),
            interval: evaluation.interval(),
            labels,
            classes: classes.collect(),
            confusion: evaluation.confusion(),
            coverage: coverage.collect(),
            unsure: evaluation.share_of(Verdict::Unsure),
            unknown: evaluation.share_of(Verdict::Unknown),
            calibration_error: evaluation.calibration_error(),
        }
    }
}
