//! `plr-train verify`.

use std::fmt;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use plr_infer::PixelFormat;
use serde::Serialize;

use crate::base::cores::Core;
use crate::base::text::printable;
use crate::cli::flags::data::DataFlags;
use crate::cli::print::json::write_json;
use crate::cli::print::messages::{tell, warn_of_resends};
use crate::cli::print::progress::counting_bar;
use crate::cli::read::read_like;
use crate::data::rules::options::Labels;
use crate::data::set::dataset::Dataset;
use crate::device::listening::Listening;
use crate::device::project::{OptLevel, Project};
use crate::device::serial::link::Link;
use crate::device::verify::{Comparison, Mismatch, Verifier};
use crate::model::answer::Answer;
use crate::model::file::Model;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("device").required(true))]
pub struct Args {
    /// The model file
    model: PathBuf,

    /// Samples: files, or folders of pictures or recordings. They need no labels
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
    #[value(alias = "yuyv")]
    Yuv422,
    Uyvy,
    Bgr888,
}

impl From<Format> for PixelFormat {
    fn from(format: Format) -> Self {
        match format {
            Format::Grey => Self::Grey,
            Format::Rgb565 => Self::Rgb565,
            Format::Rgb565Be => Self::Rgb565BigEndian,
            Format::Rgb888 => Self::Rgb888,
            Format::Yuv422 => Self::Yuv422,
            Format::Uyvy => Self::Uyvy,
            Format::Bgr888 => Self::Bgr888,
        }
    }
}

#[derive(Serialize)]
struct Json<'a> {
    samples: usize,
    mismatches: usize,
    #[serde(flatten)]
    measured: &'a Measured,
}

/// What the device shows beside its answers.
#[derive(Serialize)]
#[serde(untagged)]
enum Measured {
    Qemu {
        core: &'static str,
        instructions: u64,
        code_bytes: usize,
        ram_bytes: usize,
        elf: String,
        #[serde(flatten)]
        running: Option<Running>,
    },
    Board {
        board: String,
        microseconds: u64,
        resent: usize,
        #[serde(skip_serializing_if = "Option::is_none")]
        core_share: Option<f64>,
    },
}

/// What a running stream takes under QEMU.
#[derive(Serialize)]
struct Running {
    instructions_per_step: u64,
    instructions_per_second: Option<u64>,
    longest_call: u64,
}

/// The clock at which a share of the core is given, with one cycle for each instruction.
const MEGAHERTZ: f64 = 64.0;

impl From<Listening> for Running {
    fn from(listening: Listening) -> Self {
        Self {
            instructions_per_step: listening.instructions_per_step,
            instructions_per_second: listening.instructions_per_second,
            longest_call: listening.longest_call,
        }
    }
}

impl fmt::Display for Running {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "stream        {} instructions a step", self.instructions_per_step)?;
        if let Some(count) = self.instructions_per_second {
            let share = count as f64 / (1e6 * MEGAHERTZ);
            let percent = 100.0 * share;
            write!(f, ", {count} a second: about {percent:.2}% of a core at {MEGAHERTZ} MHz")?;
        }
        writeln!(f, "\nlongest call  {} instructions", self.longest_call)
    }
}

impl fmt::Display for Measured {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Qemu { core, instructions, code_bytes, ram_bytes, elf, running } => {
                writeln!(f, "instructions  {instructions} an inference on {core}")?;
                running.iter().try_for_each(|running| running.fmt(f))?;
                writeln!(f, "code          {code_bytes} bytes")?;
                writeln!(f, "RAM           {ram_bytes} bytes")?;
                write!(f, "firmware      {}", printable(elf))
            }
            Self::Board { board, microseconds, core_share, .. } => {
                write!(f, "time          {microseconds} µs an inference on the {board}")?;
                core_share.iter().try_for_each(|share| {
                    write!(f, "\nstream        {:.2}% of the board's time", 100.0 * share)
                })
            }
        }
    }
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let model = Model::open(&args.model)?;
    let data = read_like(&args.data, &args.reading, &model.expected(), Labels::Ignored)?;
    let verifier = Verifier::new(model.bytes(), &data)?;
    let verifier = args.limit.iter().fold(verifier, |verifier, &n| verifier.limit(n as usize));
    let verifier =
        args.pixel_format.map(Into::into).into_iter().fold(verifier, Verifier::pixel_format);
    let (comparison, measured) = match args.qemu {
        Some(core) => under_qemu(&verifier, core, &args)?,
        None => on_board(&verifier, args.port.as_deref().unwrap_or_default())?,
    };
    let Comparison { samples, mismatches, first_mismatch, shrunk, frames, .. } = comparison;
    if let Some(format) = frames.filter(|_| args.pixel_format.is_none()) {
        tell(&format!(
            "note: the pictures went as camera frames ({format:?}), as they differ from the model's \
             in size or colour or are large; the figures include converting them"
        ));
    }
    if shrunk > 0 {
        tell(&format!("note: {shrunk} pictures were too large to send, so the host resized them"));
    }
    let mut out = io::stdout().lock();
    let printed = if args.json {
        write_json(&mut out, &Json { samples, mismatches, measured: &measured })
    } else {
        writeln!(out, "samples       {samples}\nmismatches    {mismatches}\n{measured}")
    };
    // A mismatch decides the exit code even if nobody reads the output.
    if let Some(mismatch) = first_mismatch {
        tell_mismatch(&mismatch, &data);
        return Ok(ExitCode::FAILURE);
    }
    printed?;
    Ok(ExitCode::SUCCESS)
}

fn under_qemu(
    verifier: &Verifier<'_>,
    core: Core,
    args: &Args,
) -> anyhow::Result<(Comparison, Measured)> {
    let project = Project::find(args.firmware.as_deref())?;
    tell(&format!("building the firmware for {core}; a core's first build takes longest"));
    let level = args.opt_level.unwrap_or_default();
    let (comparison, cost) =
        verifier.under_qemu(&project, core, level, counting_bar(verifier.samples()))?;
    let measured = Measured::Qemu {
        core: core.name(),
        instructions: cost.instructions,
        code_bytes: cost.code_bytes,
        ram_bytes: cost.ram_bytes,
        elf: cost.elf.to_string_lossy().into_owned(),
        running: cost.listening.map(Running::from),
    };
    Ok((comparison, measured))
}

fn on_board(verifier: &Verifier<'_>, port: &str) -> anyhow::Result<(Comparison, Measured)> {
    let mut link = Link::open(port)?;
    let (comparison, time) = verifier.on_board(&mut link, counting_bar(verifier.samples()))?;
    warn_of_resends(&link);
    let measured = Measured::Board {
        board: link.status().board.clone(),
        microseconds: time.as_micros() as u64,
        resent: link.resent(),
        core_share: comparison.busy_share,
    };
    Ok((comparison, measured))
}

fn tell_mismatch(mismatch: &Mismatch, data: &Dataset) {
    let describe = |answer: &Answer| {
        let Answer { scores, class, confidence, verdict, novelty, .. } = answer;
        format!("{scores:?}, class {class}, {confidence}%, novelty {novelty}, {}", verdict.as_str())
    };
    tell(&format!(
        "error: the device differs from the host, first on {}\n  host:   {}\n  device: {}",
        printable(&data.origin(mismatch.index)),
        describe(&mismatch.host),
        mismatch.device.as_ref().map_or("refused the sample".into(), describe)
    ));
}
