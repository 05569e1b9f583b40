//! `plr-train push`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use serde::Serialize;

use crate::cli::print::json::write_json;
use crate::cli::print::messages::warn_of_resends;
use crate::cli::print::progress::counting_bar;
use crate::device::serial::link::Link;
use crate::model::file::Model;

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

#[derive(Serialize)]
struct Json<'a> {
    board: &'a str,
    id: &'a str,
    bytes: usize,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let model = Model::open(&args.model)?;
    let mut link = Link::open(&args.port)?;
    let bytes = model.bytes().len();
    link.push(model.bytes(), counting_bar(bytes))?;
    warn_of_resends(&link);
    let board = &link.status().board;
    let id = format!("{:08x}", link.status().model_id);
    let mut out = io::stdout().lock();
    if args.json {
        write_json(&mut out, &Json { board, id: &id, bytes })?;
    } else {
        writeln!(out, "the {board} now runs model {id} ({bytes} bytes)")?;
    }
    Ok(ExitCode::SUCCESS)
}
