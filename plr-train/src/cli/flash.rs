//! `plr-train flash`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::anyhow;
use serde::Serialize;

use crate::base::output::FileKind;
use crate::base::text::printable;
use crate::cli::print::json::write_json;
use crate::cli::print::messages::tell;
use crate::device::boards::Board;
use crate::device::flash::probe::ProbeRs;
use crate::device::project::Project;
use crate::model::file::Model;

#[derive(clap::Args)]
pub struct Args {
    /// The model file
    model: PathBuf,

    /// The board
    #[arg(long)]
    board: Board,

    /// Builds the firmware, and flashes nothing
    #[arg(long)]
    build_only: bool,

    /// For a Pico with no debug probe: writes a UF2 file, or copies it to the Pico's USB drive
    #[arg(long, value_name = "FILE|DRIVE")]
    uf2: Option<PathBuf>,

    /// The folder firmware-example of a PLR checkout
    #[arg(long, value_name = "DIR")]
    firmware: Option<PathBuf>,

    /// Prints one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Json<'a> {
    board: &'a str,
    elf: &'a str,
    uf2: Option<&'a str>,
    flash_bytes: usize,
    flashed: bool,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let board = args.board;
    if args.uf2.is_some() && board != Board::Pico {
        tell(&format!("error: --uf2 is for the pico; the {board} is flashed through its probe"));
        return Ok(ExitCode::from(2));
    }
    let model = Model::open(&args.model)?;
    board.check(model.bytes())?;
    if let Some(file) = args.uf2.as_ref().filter(|path| !path.is_dir()) {
        FileKind::Uf2.check(file)?;
    }
    let project = Project::find(args.firmware.as_deref())?;
    let flashes = !args.build_only && args.uf2.is_none();
    let probe = flashes.then(|| ProbeRs::find(board)).transpose()?;

    tell(&format!("building the firmware for the {board}; a board's first build takes longest"));
    let image = board.build(&project, model.bytes())?;
    let uf2 = args.uf2.zip(image.uf2()).map(|(path, uf2)| write_uf2(&path, &uf2)).transpose()?;
    probe.iter().try_for_each(|probe| probe.flash(&image))?;

    let elf = image.elf().to_string_lossy();
    let bytes = image.bytes().len();
    let uf2 = uf2.as_ref().map(|path| path.to_string_lossy());
    let mut out = io::stdout().lock();
    if args.json {
        let json = Json {
            board: board.name(),
            elf: &elf,
            uf2: uf2.as_deref(),
            flash_bytes: bytes,
            flashed: flashes,
        };
        write_json(&mut out, &json)?;
    } else {
        let done = if flashes { "flashed" } else { "built" };
        writeln!(out, "{done} {bytes} bytes for the {board}\nELF  {}", printable(&elf))?;
        uf2.iter().try_for_each(|uf2| writeln!(out, "UF2  {}", printable(uf2)))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn write_uf2(path: &Path, uf2: &[u8]) -> anyhow::Result<PathBuf> {
    if !path.is_dir() {
        FileKind::Uf2.write(path, uf2)?;
        return Ok(path.to_owned());
    }
    // The Pico restarts with the last block, so a temporary file could never be renamed.
    let file = path.join("plr.uf2");
    FileKind::Uf2
        .check_existing(&file)
        .and_then(|()| std::fs::write(&file, uf2))
        .map_err(|cause| anyhow!("cannot write {}: {cause}", file.display()))?;
    Ok(file)
}
