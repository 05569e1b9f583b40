//! `plr-train train`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use plr_infer::Verdict;
use serde::Serialize;

use crate::base::error::Error;
use crate::base::output::FileKind;
use crate::base::settings::{FrontEnd, Settings};
use crate::base::text::printable;
use crate::cli::flags::data::DataFlags;
use crate::cli::flags::report::ReportFlag;
use crate::cli::flags::training::TrainFlags;
use crate::cli::output::Outputs;
use crate::cli::print::evaluation::{accuracy_line, balance_line, foreign_labels_warning, percent};
use crate::cli::print::events::{EventsJson, write_events};
use crate::cli::print::json::write_json;
use crate::cli::print::messages::tell_all;
use crate::cli::print::novelty::{StrangersJson, flagged_line, verdicts_line, write_strangers};
use crate::cli::print::progress::TrainingBar;
use crate::cli::read::read_sparing;
use crate::cli::strangers::StrangersFlag;
use crate::data;
use crate::data::read::Loaded;
use crate::data::rules::options::{Labels, ReadOptions};
use crate::data::set::dataset::Dataset;
use crate::data::set::expected::Expected;
use crate::data::set::warnings::warnings;
use crate::model::anomalies::{NORMAL, all_normal};
use crate::model::footprint::Footprint;
use crate::model::strangers::Strangers;
use crate::model::summary::Summary;
use crate::report::Report;
use crate::train::holdout::Split;
use crate::train::trained::Trained;
use crate::train::trainer::Trainer;

#[derive(clap::Args)]
pub struct Args {
    /// Labelled data: files, or folders of pictures, recordings or sounds with a subfolder a class.
    /// With --normal it needs no labels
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
    strangers: StrangersFlag,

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
    let inputs = args.data.iter().chain(&args.test).chain(&args.unknown).chain(labels());
    let inputs = inputs.chain(&args.strangers.test_unknown);
    let outputs = Outputs::new(
        [(FileKind::Model, &args.output)].into_iter().chain(args.report.output()),
        inputs,
    )?;
    rayon::ThreadPoolBuilder::new().num_threads(settings.threads.unwrap_or(0)).build_global()?;
    let (data, test, junk) = read(&args, &settings, &outputs)?;
    let strange = args.strangers.read(&outputs, &args.reading, &Expected::of(&data))?;
    let on_data = warnings(&data, test.as_ref());
    tell_all("warning", &on_data);

    let bar = TrainingBar::new();
    let trainer = test.iter().fold(Trainer::new(&data, &settings), Trainer::test_on);
    let trained =
        junk.iter().fold(trainer, Trainer::unknown).run_with(&|progress| bar.show(progress));
    drop(bar);
    let mut trained = trained?;
    trained.model.save(&args.output)?;
    tell_all("warning", &trained.warnings);
    trained.warnings.splice(..0, on_data);
    let output = printable(&args.output.to_string_lossy());
    let measure = |strange| Strangers::measure(&trained.model, strange, trained.familiar_novelty());
    let strangers = strange.as_ref().map(measure).transpose()?;
    let report = || Ok(Report::of_training(&trained, &data).with_strangers(strangers.as_ref()));
    (args.report.write(&args.output, report)).map_err(|error| {
        anyhow::anyhow!("the model was written to {output}, but not the report: {error}")
    })?;
    // The report has its own words for this.
    let foreign = trained.test.as_ref().and_then(|test| foreign_labels_warning(&test.evaluation));
    tell_all("warning", foreign.as_slice());
    trained.warnings.extend(foreign);

    let mut out = io::stdout().lock();
    if args.json {
        let strangers = strangers.as_ref().map(StrangersJson::of);
        write_json(&mut out, &Json { strangers, ..Json::of(&trained) })?;
    } else {
        write_text(&mut out, &output, &trained)?;
        write_strangers(&mut out, &trained.model, strangers.as_ref())?;
    }
    Ok(ExitCode::SUCCESS)
}

fn write_text(out: &mut impl Write, output: &str, trained: &Trained<'_>) -> io::Result<()> {
    writeln!(out, "wrote      {output}, from {} samples", trained.samples)?;
    writeln!(out, "{}", trained.model.summary())?;
    writeln!(out, "in all     {}, on a Cortex-M0", footprint_text(trained.model.footprint()))?;
    if let Some(footprint) = trained.model.footprint_for_frames() {
        writeln!(out, "           {}, for camera frames", footprint_text(footprint))?;
    }
    if !trained.trials.is_empty() {
        writeln!(out, "chosen     {}", trained.flags)?;
    }
    trained.operating_point.iter().try_for_each(|point| writeln!(out, "threshold  {point}"))?;
    let Some(test) = &trained.test else {
        let figure = if trained.model.finds_anomalies() { "flagged" } else { "accuracy" };
        return writeln!(out, "{figure:11}not measured: no samples were kept for testing");
    };
    let float = percent(Some(test.float_accuracy));
    writeln!(out, "split      {}", test.split_description)?;
    trained.detection.iter().try_for_each(|detection| write_events(out, detection))?;
    if trained.model.finds_anomalies() {
        return writeln!(out, "{}", flagged_line(&test.evaluation));
    }
    let accuracy = format!("{}; float model {float}", accuracy_line(&test.evaluation));
    let balanced = balance_line(&test.evaluation);
    let [first, second] =
        if trained.is_uneven { [balanced, accuracy] } else { [accuracy, balanced] };
    writeln!(out, "{first}\n{second}\n{}", verdicts_line(&test.evaluation))
}

fn footprint_text(footprint: Footprint) -> String {
    let Footprint { flash_bytes, code_bytes, ram_bytes, .. } = footprint;
    let [flash, code, ram] =
        [flash_bytes, code_bytes, ram_bytes].map(|bytes| bytes as f64 / 1024.0);
    format!("about {flash:.1} kB of flash ({code:.1} kB of it code) and {ram:.1} kB of RAM")
}

/// The training data, the test data and the examples of junk.
fn read(
    args: &Args,
    settings: &Settings,
    outputs: &Outputs<'_>,
) -> anyhow::Result<(Dataset, Option<Dataset>, Option<Dataset>)> {
    let colour = settings.reads_colour();
    let mut options = colour.into_iter().fold(args.reading.options(), ReadOptions::colour);
    options = options.recordings(settings.front_end == Some(FrontEnd::Signal));
    options = settings.background.iter().fold(options, ReadOptions::background);
    if settings.normal {
        options = options.one_class(NORMAL);
    }
    if let Some((width, height)) = settings.resize {
        options = options.resize(width, height);
    }
    let Loaded { data, mut test, notes, files, .. } = data::read(&args.data, &options)?;
    outputs.spare(&files)?;
    tell_all("note", &notes);
    if test.is_some() && args.flags.holdout.is_some_and(|share| share > 0.0) {
        let problem = "cannot apply, as the data has a test part of its own; leave it out";
        return Err(Error::setting("--holdout", problem).into());
    }
    let expected = Expected::of(&data);
    if !args.test.is_empty() {
        let flags = args.reading.for_other_data(args.test_labels.as_ref(), &args.test);
        let labels = if settings.normal { Labels::Ignored } else { Labels::Required };
        let read = read_sparing(outputs, &args.test, &flags, &expected, labels)?;
        test = Some(if settings.normal { all_normal(&read) } else { read });
    }
    let junk = (!args.unknown.is_empty()).then(|| {
        read_sparing(
            outputs,
            &args.unknown,
            &args.reading.without_labels(),
            &expected,
            Labels::Ignored,
        )
    });
    Ok((data, test, junk.transpose()?))
}

#[derive(Serialize)]
struct Json<'a> {
    accuracy: Option<f64>,
    balanced_accuracy: Option<f64>,
    worst_class: Option<&'a str>,
    interval: Option<(f64, f64)>,
    float_accuracy: Option<f64>,
    /// The share of the test samples with that verdict.
    unknown: Option<f64>,
    #[serde(flatten)]
    strangers: Option<StrangersJson>,
    split: Option<Split>,
    /// The number of test samples.
    samples: usize,
    independent_samples: usize,
    training_samples: usize,
    bytes: usize,
    footprint: Footprint,
    footprint_for_frames: Option<Footprint>,
    flags: &'a str,
    rank: Option<usize>,
    gap: Option<f64>,
    model: Summary,
    warnings: &'a [String],
    #[serde(flatten)]
    events: Option<EventsJson<'a>>,
}

impl<'a> Json<'a> {
    fn of(trained: &'a Trained<'_>) -> Self {
        let test = trained.test.as_ref();
        let last = trained.history.last();
        Self {
            accuracy: test.map(|test| test.evaluation.accuracy()),
            balanced_accuracy: test.map(|test| test.evaluation.balanced_accuracy()),
            worst_class: test.map(|test| test.evaluation.worst_class().0),
            interval: test.map(|test| test.evaluation.interval()),
            float_accuracy: test.map(|test| test.float_accuracy),
            unknown: test.map(|test| test.evaluation.share_of(Verdict::Unknown)),
            strangers: None,
            split: test.map(|test| test.split),
            samples: test.map_or(0, |test| test.evaluation.samples()),
            independent_samples: test.map_or(0, |test| test.evaluation.independent_samples()),
            training_samples: trained.samples,
            bytes: trained.model.bytes().len(),
            footprint: trained.model.footprint(),
            footprint_for_frames: trained.model.footprint_for_frames(),
            flags: &trained.flags,
            rank: last.map(|last| last.rank),
            gap: last.map(|last| last.gap),
            model: trained.model.summary(),
            warnings: &trained.warnings,
            events: trained.detection.as_ref().map(EventsJson::of),
        }
    }
}
