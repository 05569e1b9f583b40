//! `plr-train verify`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use plr_infer::PixelFormat;
use plr_train::Model;
use plr_train::data::{Dataset, Labels, printable};
use plr_train::device::{Answer, Comparison, Core, Link, Mismatch, OptLevel, Project, Verifier};
use serde_json::{Value, json};

use super::{DataFlags, read_like, tell};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("device").required(true))]
pub struct Args {
    /// The model file
    model: PathBuf,

    /// Samples: files, or folders of pictures. They need no labels
    #[arg(required = true, value_name = "DATA")]
    data: Vec<PathBuf>,

    /// Builds the firmware for this core, and runs it under QEMU
    #[arg(long, group = "device", value_name = "CORE")]
    qemu: Option<Core>,

    /// Checks the board on this serial port
    #[arg(long, group = "device")]
    port: Option<String>,

    /// Checks only the first N samples
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    limit: Option<u32>,

    /// Sends the pictures as camera frames in this format
    #[arg(long, value_name = "FORMAT")]
    pixel_format: Option<Format>,

    /// The folder firmware-example of a PLR checkout
    #[arg(long, value_name = "DIR", conflicts_with = "port")]
    firmware: Option<PathBuf>,

    /// What the firmware is optimized for [default: 3]
    #[arg(long, value_name = "LEVEL", conflicts_with = "port")]
    opt_level: Option<OptLevel>,

    /// Prints one JSON object
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    reading: DataFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    #[value(alias = "gray")]
    Grey,
    Rgb565,
    Rgb565Be,
    Rgb888,
    Yuv422,
}

impl From<Format> for PixelFormat {
    fn from(format: Format) -> Self {
        match format {
            Format::Grey => Self::Grey,
            Format::Rgb565 => Self::Rgb565,
            Format::Rgb565Be => Self::Rgb565BigEndian,
            Format::Rgb888 => Self::Rgb888,
            Format::Yuv422 => Self::Yuv422,
        }
    }
}

/// A comparison, and what else was measured: as JSON, and as lines of text.
type Report = (Comparison, Value, String);

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let model = Model::open(&args.model)?;
    let data = read_like(&args.data, &args.reading, &model.expected(), Labels::Ignored)?;
    let verifier = Verifier::new(model.bytes(), &data)?;
    let verifier = args.limit.iter().fold(verifier, |verifier, &n| verifier.limit(n as usize));
    let verifier =
        args.pixel_format.map(Into::into).into_iter().fold(verifier, Verifier::pixel_format);
    let (comparison, mut json, text) = match args.qemu {
        Some(core) => under_qemu(&verifier, core, &args)?,
        None => on_board(&verifier, args.port.as_deref().unwrap_or_default())?,
    };
    let Comparison { samples, mismatches, first_mismatch, shrunk, .. } = comparison;
    if shrunk > 0 {
        tell(&format!("note: {shrunk} pictures were too large to send, so the host resized them"));
    }
    (json["samples"], json["mismatches"]) = (samples.into(), mismatches.into());
    let printed = match args.json {
        true => writeln!(io::stdout(), "{json}"),
        false => {
            writeln!(io::stdout(), "samples       {samples}\nmismatches    {mismatches}\n{text}")
        }
    };
    // A mismatch decides the exit code even if nobody reads the output.
    if let Some(mismatch) = first_mismatch {
        tell_mismatch(&mismatch, &data);
        return Ok(ExitCode::FAILURE);
    }
    printed?;
    Ok(ExitCode::SUCCESS)
}

fn under_qemu(verifier: &Verifier<'_>, core: Core, args: &Args) -> anyhow::Result<Report> {
    let project = Project::find(args.firmware.as_deref())?;
    tell(&format!("building the firmware for {core}; a core's first build takes longest"));
    let level = args.opt_level.unwrap_or_default();
    let (comparison, cost) =
        verifier.under_qemu(&project, core, level, progress(verifier.samples()))?;
    let elf = cost.elf.to_string_lossy();
    let json = json!({
        "core": core.name(),
        "instructions": cost.instructions,
        "code_bytes": cost.code_bytes,
        "ram_bytes": cost.ram_bytes,
        "elf": elf,
    });
    let text = format!(
        "instructions  {} an inference on {core}\ncode          {} bytes\n\
         RAM           {} bytes\nfirmware      {}",
        cost.instructions,
        cost.code_bytes,
        cost.ram_bytes,
        printable(&elf)
    );
    Ok((comparison, json, text))
}

fn on_board(verifier: &Verifier<'_>, port: &str) -> anyhow::Result<Report> {
    let mut link = Link::open(port)?;
    let (comparison, time) = verifier.on_board(&mut link, progress(verifier.samples()))?;
    warn_of_resends(&link);
    let (board, micros) = (&link.status().board, time.as_micros() as u64);
    let json = json!({ "board": board, "microseconds": micros, "resent": link.resent() });
    Ok((comparison, json, format!("time          {micros} µs an inference on the {board}")))
}

pub fn warn_of_resends(link: &Link) {
    if link.resent() > 0 {
        let count = link.resent();
        tell(&format!("note: {count} messages were lost or late on the line, and were sent again"));
    }
}

/// Shows a bar in a terminal until the closure is dropped.
pub fn progress(total: usize) -> impl FnMut(usize) {
    let style = ProgressStyle::with_template("{elapsed:>3} [{bar:20}] {pos}/{len}")
        .map_or_else(|_| ProgressStyle::default_bar(), |style| style.progress_chars("=> "));
    let bar =
        ProgressBar::new(total as u64).with_style(style).with_finish(ProgressFinish::AndClear);
    move |done| bar.set_position(done as u64)
}

fn tell_mismatch(mismatch: &Mismatch, data: &Dataset) {
    let describe = |answer: &Answer| {
        let Answer { scores, class, confidence, verdict, .. } = answer;
        format!("{scores:?}, class {class}, {confidence}%, {}", verdict.as_str())
    };
    tell(&format!(
        "error: the device differs from the host, first on {}\n  host:   {}\n  device: {}",
        printable(&data.origin(mismatch.index)),
        describe(&mismatch.host),
        mismatch.device.as_ref().map_or("refused the sample".into(), describe)
    ));
}
