//! `plr-train predict`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use plr_infer::Verdict;
use serde::Serialize;

use crate::base::error::Error;
use crate::base::text::printable;
use crate::cli::flags::data::DataFlags;
use crate::cli::flags::model::ModelArgs;
use crate::cli::print::json::write_json;
use crate::cli::print::messages::{tell, tell_all};
use crate::cli::read::read_like;
use crate::data::rules::options::Labels;
use crate::model::anomalies::Departure;
use crate::model::answer::Answer;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,

    /// Pictures, folders of pictures, files of rows, recordings or sounds. A label column is ignored
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,

    /// Prints a line for each event in a recording, as a device would fire it, not for each window
    #[arg(long)]
    events: bool,

    /// Prints one JSON object a line
    #[arg(long)]
    json: bool,

    /// Adds what the front end makes of each input
    #[arg(long, requires = "json")]
    features: bool,

    #[command(flatten)]
    reading: DataFlags,
}

/// The line of one sample, window or event.
#[derive(Serialize)]
struct Line<'a> {
    input: &'a str,
    label: &'a str,
    scores: &'a [i32],
    confidence: u8,
    verdict: &'a str,
    novelty: u8,
    /// Those of an anomaly.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    departures: Vec<Departure>,
    #[serde(skip_serializing_if = "Option::is_none")]
    time: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    features: Option<&'a [u8]>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let model = args.model.open()?;
    if args.model.threshold.is_some() && !args.events {
        return Err(Error::setting("--threshold", "changes only events; add --events").into());
    }
    let data = read_like(&args.inputs, &args.reading, &model.expected(), Labels::Ignored)?;
    tell_all("warning", data.samples().warnings());
    tell_all("warning", &model.warnings(&data));
    let labels = model.labels();
    let mut out = BufWriter::new(io::stdout().lock());
    let departures = model.departures(&data);
    let features =
        (args.features || departures.is_some()).then(|| model.features(&data)).transpose()?;
    let mut write = |index: usize, input: &str, answer: &Answer, time: Option<f64>| {
        let features =
            features.as_ref().and_then(|features| features.get(index)).map(Vec::as_slice);
        let of_anomaly =
            departures.as_ref().zip(features).filter(|_| answer.verdict == Verdict::Unknown);
        let line = Line {
            input,
            label: &labels[answer.class],
            scores: &answer.scores,
            confidence: answer.confidence,
            verdict: answer.verdict.as_str(),
            novelty: answer.novelty,
            departures: of_anomaly.map_or(Vec::new(), |(departures, own)| departures.of(own)),
            time: time.map(|seconds| (seconds * 1e6).round() / 1e6),
            features: features.filter(|_| args.features),
        };
        if args.json { write_json(&mut out, &line) } else { line.write(&mut out) }
    };
    if args.events || data.samples().cut().is_some() {
        let moments = model.listen(&data)?;
        if args.events && moments.iter().all(|moment| moment.event.is_none()) {
            tell(
                "note: no event fired. One needs several windows in a row, so a clip must be longer \
                 than a window; without --events, every window gets a line",
            );
        }
        for (index, mut moment) in moments.into_iter().enumerate() {
            match moment.event {
                Some(confidence) if args.events => moment.answer.confidence = confidence,
                None if args.events => continue,
                _ => {}
            }
            write(index, moment.recording, &moment.answer, Some(moment.time))?;
        }
    } else {
        for (index, answer) in model.predict(&data)?.iter().enumerate() {
            write(index, &data.origin(index), answer, None)?;
        }
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}

impl Line<'_> {
    fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let Self { confidence, verdict, .. } = self;
        write!(
            out,
            "{}\t{confidence}%\t{verdict}\t{}",
            printable(self.label),
            printable(self.input)
        )?;
        if let Some(seconds) = self.time {
            write!(out, "\t{seconds:.3}")?;
        }
        for (at, departure) in self.departures.iter().enumerate() {
            write!(out, "{}{departure}", if at == 0 { "\t" } else { "; " })?;
        }
        writeln!(out)
    }
}
