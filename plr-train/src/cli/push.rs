//! `plr-train push`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use plr_train::Model;
use plr_train::device::Link;
use serde_json::json;

use super::verify::{progress, warn_of_resends};

#[derive(clap::Args)]
pub struct Args {
    /// The model file
    model: PathBuf,

    /// The board's serial port, such as /dev/ttyACM0 or COM3
    #[arg(long)]
    port: String,

    /// Prints one JSON object
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let model = Model::open(&args.model)?;
    let (mut link, bytes) = (Link::open(&args.port)?, model.bytes().len());
    link.push(model.bytes(), progress(bytes))?;
    warn_of_resends(&link);
    let (board, id) = (&link.status().board, format!("{:08x}", link.status().model_id));
    match args.json {
        true => writeln!(io::stdout(), "{}", json!({ "board": board, "id": id, "bytes": bytes })),
        false => writeln!(io::stdout(), "the {board} now runs model {id} ({bytes} bytes)"),
    }?;
    Ok(ExitCode::SUCCESS)
}
