//! `plr-train predict`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use plr_train::data::{Labels, printable};
use serde_json::json;

use super::{DataFlags, ModelArgs, read_like};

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

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let model = args.model.open()?;
    let data = read_like(&args.inputs, &args.reading, &model.expected(), Labels::Ignored)?;
    let (labels, mut out) = (model.labels(), BufWriter::new(io::stdout().lock()));
    let features = args.features.then(|| model.features(&data)).transpose()?;
    for (index, answer) in model.predict(&data)?.into_iter().enumerate() {
        let (input, label, verdict) =
            (data.origin(index), &labels[answer.class], answer.verdict.as_str());
        let confidence = answer.confidence;
        if args.json {
            let mut line = json!({
                "input": input, "label": label, "scores": answer.scores, "confidence": confidence, "verdict": verdict,
            });
            if let Some(features) = &features {
                line["features"] = json!(features[index]);
            }
            writeln!(out, "{line}")?;
        } else {
            writeln!(out, "{}\t{confidence}%\t{verdict}\t{}", printable(label), printable(&input))?;
        }
    }
    out.flush()?;
    Ok(ExitCode::SUCCESS)
}
