//! `plr-train predict`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use plr_train::data::{Labels, printable};
use serde::Serialize;

use crate::cli::flags::data::DataFlags;
use crate::cli::flags::model::ModelArgs;
use crate::cli::print::json::write_json;
use crate::cli::read::read_like;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,

    /// Pictures, folders of pictures, or files of rows. A label column is ignored
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,

    /// Prints one JSON object a line
    #[arg(long)]
    json: bool,

    /// Adds what the front end makes of each input
    #[arg(long, requires = "json")]
    features: bool,

    #[command(flatten)]
    reading: DataFlags,
}

/// The line of one sample.
#[derive(Serialize)]
struct Json<'a> {
    input: &'a str,
    label: &'a str,
    scores: &'a [i32],
    confidence: u8,
    verdict: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    features: Option<&'a [u8]>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let model = args.model.open()?;
    let data = read_like(&args.inputs, &args.reading, &model.expected(), Labels::Ignored)?;
    let labels = model.labels();
    let mut out = BufWriter::new(io::stdout().lock());
    let features = args.features.then(|| model.features(&data)).transpose()?;
    for (index, answer) in model.predict(&data)?.into_iter().enumerate() {
        let input = data.origin(index);
        let label = &labels[answer.class];
        let verdict = answer.verdict.as_str();
        let confidence = answer.confidence;
        if args.json {
            let features = features.as_ref().map(|features| &features[index][..]);
            let json = Json {
                input: &input,
                label,
                scores: &answer.scores,
                confidence,
                verdict,
                features,
            };
            write_json(&mut out, &json)?;
        } else {
            writeln!(out, "{}\t{confidence}%\t{verdict}\t{}", printable(label), printable(&input))?;
        }
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
