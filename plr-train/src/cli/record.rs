//! `plr-train record`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::Serialize;
use signal_hook::consts::{SIGINT, SIGTERM};

use crate::base::text::printable;
use crate::cli::print::json::write_json;
use crate::cli::print::messages::tell;
use crate::device::record::recorder::{Recorded, Recorder};

#[derive(clap::Args)]
pub struct Args {
    /// The board's serial port, such as /dev/ttyACM0 or COM3
    #[arg(long)]
    port: String,

    /// The class of what is recorded
    #[arg(long, value_name = "NAME")]
    label: String,

    /// The folder of the data set. The recording becomes a new file in its subfolder NAME
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,

    /// How long to record. Without it, Ctrl-C ends the recording
    #[arg(long, value_name = "N", value_parser = parse_seconds)]
    seconds: Option<f64>,

    /// The speed of the serial port
    #[arg(long, default_value_t = plr_infer::link::BAUD, value_parser = clap::value_parser!(u32).range(1..))]
    baud: u32,

    /// Prints one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Json<'a> {
    file: &'a str,
    readings: usize,
    rate: Option<f64>,
    dropped: usize,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let is_stopped = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register(signal, Arc::clone(&is_stopped))?;
    }
    let recorder = Recorder::open(&args.port, args.baud)?;
    tell(&format!("recording {}; Ctrl-C ends it and keeps the readings", printable(&args.label)));
    let goes_on = |_| !is_stopped.load(Ordering::Relaxed);
    let recorded = recorder.record(&args.output, &args.label, args.seconds, goes_on)?;
    let Recorded { readings, rate, dropped, other_lines, pauses, .. } = recorded;
    let file = recorded.file.to_string_lossy();
    if other_lines > 0 {
        tell(&format!("note: lines of text that were no readings: {other_lines}"));
    }
    if pauses > 0 {
        tell(&format!("warning: pauses of the board, which no window will span: {pauses}"));
    }
    let mut out = io::stdout().lock();
    if args.json {
        write_json(&mut out, &Json { file: &file, readings, rate, dropped })?;
    } else {
        let rate = rate.map_or("an unknown rate".into(), |rate| format!("{rate:.1} Hz"));
        writeln!(
            out,
            "wrote {}: {readings} readings at {rate}, {dropped} dropped",
            printable(&file)
        )?;
    }
    match recorded.interruption {
        Some(error) => {
            anyhow::bail!("{error}; the readings until then are in {}", printable(&file))
        }
        None => Ok(ExitCode::SUCCESS),
    }
}

fn parse_seconds(text: &str) -> Result<f64, String> {
    let seconds = text.trim().trim_end_matches('s').parse().ok();
    seconds
        .filter(|&seconds| seconds > 0.0)
        .ok_or_else(|| "expected seconds, as in 10 or 2.5".into())
}
