//! `plr-train eval`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use plr_infer::Verdict;
use serde::Serialize;

use crate::base::output::FileKind;
use crate::cli::flags::data::DataFlags;
use crate::cli::flags::model::ModelArgs;
use crate::cli::flags::report::ReportFlag;
use crate::cli::flags::values::parse_share;
use crate::cli::output::Outputs;
use crate::cli::print::evaluation::{
    THRESHOLDS, accuracy_line, balance_line, foreign_labels_warning, percent, write_classes,
    write_confusion, write_coverage, write_mistakes,
};
use crate::cli::print::events::{EventsJson, write_events, write_thresholds};
use crate::cli::print::json::write_json;
use crate::cli::print::messages::{tell, tell_all};
use crate::cli::print::novelty::{StrangersJson, flagged_line, write_strangers};
use crate::cli::read::read_labelled;
use crate::cli::strangers::StrangersFlag;
use crate::model::detection::Detection;
use crate::model::evaluation::Evaluation;
use crate::model::strangers::Strangers;
use crate::report::Report;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,

    /// Labelled data: files, or folders of pictures, recordings or sounds
    #[arg(required = true, value_name = "DATA")]
    data: Vec<PathBuf>,

    /// Exits with 1 if the accuracy is below this share, such as 0.95 or 95%
    #[arg(long, value_name = "SHARE", value_parser = parse_share)]
    min_accuracy: Option<f64>,

    /// Writes every mistake: the sample, its label, the answer, its confidence and its verdict
    #[arg(long, value_name = "FILE.csv")]
    mistakes: Option<PathBuf>,

    #[command(flatten)]
    strangers: StrangersFlag,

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
    let outputs = Outputs::new(
        args.report
            .output()
            .into_iter()
            .chain(Some(FileKind::Mistakes).zip(args.mistakes.as_ref())),
        (args.data.iter().chain(&args.strangers.test_unknown).chain([&args.model.path]))
            .chain(args.reading.label_file()),
    )?;
    let data = read_labelled(&outputs, &args.data, &args.reading, &model)?;
    let evaluation = model.evaluate(&data)?;
    let strange = args.strangers.read(&outputs, &args.reading, &model.expected())?;
    let measure = |strange| Strangers::measure(&model, strange, evaluation.familiar_novelty());
    let strangers = strange.as_ref().map(measure).transpose()?;
    let report = || Ok(Report::of_model(&model, &data)?.with_strangers(strangers.as_ref()));
    args.report.write(&args.model.path, report)?;
    if let Some(path) = &args.mistakes {
        let mut text = Vec::new();
        evaluation.write_mistakes(&data, &mut text)?;
        FileKind::Mistakes.write(path, &text)?;
    }
    let detection = model.detection(&data, args.model.threshold.is_some())?;
    let mut warnings = evaluation.warnings();
    warnings.extend(foreign_labels_warning(&evaluation));
    warnings.extend(model.warnings(&data));
    warnings.extend_from_slice(data.samples().warnings());
    tell_all("warning", &warnings);

    let mut out = BufWriter::new(io::stdout().lock());
    let mut print = || {
        if args.json {
            let strangers = strangers.as_ref().map(StrangersJson::of);
            write_json(
                &mut out,
                &Json { strangers, ..Json::of(&evaluation, &warnings, detection.as_ref()) },
            )?;
        } else {
            detection.iter().try_for_each(|detection| write_events(&mut out, detection))?;
            if model.finds_anomalies() {
                writeln!(out, "{}", flagged_line(&evaluation))?;
            } else {
                writeln!(out, "{}\n{}", accuracy_line(&evaluation), balance_line(&evaluation))?;
            }
            write_strangers(&mut out, &model, strangers.as_ref())?;
            if model.finds_anomalies() {
                return out.flush();
            }
            detection.iter().try_for_each(|detection| write_thresholds(&mut out, detection))?;
            write_classes(&mut out, &evaluation)?;
            write_confusion(&mut out, &evaluation)?;
            write_mistakes(&mut out, &evaluation, &data)?;
            write_coverage(&mut out, &evaluation)?;
        }
        out.flush()
    };
    // The verdict comes first, so that a closed pipe cannot turn a failure into a success.
    let printed = print();
    if let Some(least) = args.min_accuracy.filter(|&least| evaluation.accuracy() < least) {
        let [accuracy, least] = [evaluation.accuracy(), least].map(|share| percent(Some(share)));
        tell(&format!("error: the accuracy of {accuracy} is below --min-accuracy, {least}"));
        return Ok(ExitCode::FAILURE);
    }
    // A file that could not be read was not classified rightly.
    let unreadable = data.provenance.unreadable_share;
    if args.min_accuracy.is_some_and(|least| evaluation.accuracy() * (1.0 - unreadable) < least) {
        let share = percent(Some(unreadable));
        tell(&format!(
            "error: {share} of the files gave no sample, and count against --min-accuracy"
        ));
        return Ok(ExitCode::FAILURE);
    }
    if let Some(loss) = args.min_accuracy.and(data.provenance.losses.first()) {
        tell(&format!("error: --min-accuracy cannot be met: {loss}"));
        return Ok(ExitCode::FAILURE);
    }
    printed?;
    Ok(ExitCode::SUCCESS)
}

#[derive(Serialize)]
struct Json<'a> {
    accuracy: f64,
    balanced_accuracy: f64,
    worst_class: &'a str,
    samples: usize,
    independent_samples: usize,
    interval: (f64, f64),
    labels: &'a [String],
    classes: Vec<ClassJson<'a>>,
    confusion: Vec<Vec<usize>>,
    coverage: Vec<CoverageJson>,
    unsure: f64,
    unknown: f64,
    calibration_error: f64,
    warnings: &'a [String],
    #[serde(flatten)]
    events: Option<EventsJson<'a>>,
    #[serde(flatten)]
    strangers: Option<StrangersJson>,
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
    fn of(
        evaluation: &'a Evaluation,
        warnings: &'a [String],
        detection: Option<&'a Detection>,
    ) -> Self {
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
            balanced_accuracy: evaluation.balanced_accuracy(),
            worst_class: evaluation.worst_class().0,
            samples: evaluation.samples(),
            independent_samples: evaluation.independent_samples(),
            interval: evaluation.interval(),
            labels,
            classes: classes.collect(),
            confusion: evaluation.confusion(),
            coverage: coverage.collect(),
            unsure: evaluation.share_of(Verdict::Unsure),
            unknown: evaluation.share_of(Verdict::Unknown),
            calibration_error: evaluation.calibration_error(),
            warnings,
            events: detection.map(EventsJson::of),
            strangers: None,
        }
    }
}
