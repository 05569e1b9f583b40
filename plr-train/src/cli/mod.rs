//! The commands. Each parses its flags, calls the library and prints.

mod adapt;
mod data_flags;
mod eval;
mod flash;
mod inspect;
mod inspect_data;
mod predict;
mod progress;
mod push;
mod report;
mod train;
mod train_flags;
mod verify;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use data_flags::DataFlags;
use plr_train::Model;
use plr_train::data::{self, Dataset, Expected, Labels};

/// Trains classifiers that fit a few kilobytes of flash, and checks them on a Cortex-M
#[derive(clap::Parser)]
#[command(name = "plr-train", version)]
pub enum Cli {
    /// Trains a model, quantizes it, exports it and reports its accuracy
    Train(Box<train::Args>),
    /// Measures a model's accuracy on labelled data
    Eval(eval::Args),
    /// Labels pictures or rows
    Predict(predict::Args),
    /// Says what a model or a data set holds
    Inspect(inspect::Args),
    /// Teaches an adaptable model new samples and classes, as a device would
    Adapt(adapt::Args),
    /// Runs a model under QEMU or on a board, and compares every score with the host's
    Verify(verify::Args),
    /// Builds the example firmware around a model, and flashes it to a board
    Flash(flash::Args),
    /// Replaces the model on a running board, through its serial port
    Push(push::Args),
}

impl Cli {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Train(args) => train::run(*args),
            Self::Eval(args) => eval::run(args),
            Self::Predict(args) => predict::run(args),
            Self::Inspect(args) => inspect::run(args),
            Self::Adapt(args) => adapt::run(args),
            Self::Verify(args) => verify::run(args),
            Self::Flash(args) => flash::run(args),
            Self::Push(args) => push::run(args),
        }
    }
}

/// Prints to stderr. Nothing can be done if that is closed, and `eprintln!` would panic.
pub fn tell(line: &str) {
    writeln!(io::stderr(), "{line}").ok();
}

fn tell_all(kind: &str, lines: &[String]) {
    lines.iter().for_each(|line| tell(&format!("{kind}: {}", data::printable(line))));
}

/// Reads data as a model or its training set needs it. Of data in two parts, it gives the test part.
fn read_like(
    paths: &[PathBuf],
    flags: &DataFlags,
    expected: &Expected,
    labels: Labels,
) -> anyhow::Result<Dataset> {
    let loaded = data::read_like(paths, &flags.options(), expected, labels)?;
    tell_all("note", &loaded.notes);
    if loaded.test.is_some() {
        tell("note: the data has a training part and a test part; using the test part");
    }
    Ok(loaded.test.unwrap_or(loaded.data))
}

/// Fails before any work if `output` cannot be written, or is one of the `inputs`.
fn check_output<'a>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> anyhow::Result<()> {
    let place = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    let is_input = inputs.into_iter().any(|input| place(input) == place(output));
    anyhow::ensure!(
        !is_input,
        "writing {} would replace another file of this command; choose another name",
        output.display()
    );
    Ok(plr_train::check_writable(output)?)
}

/// A model file, and the threshold to judge its answers with.
#[derive(clap::Args)]
struct ModelArgs {
    /// The model file
    #[arg(value_name = "MODEL")]
    path: PathBuf,

    /// Answers below this confidence are `unsure` [default: the model's own]
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(..=100))]
    unsure_below: Option<u8>,
}

impl ModelArgs {
    fn open(&self) -> anyhow::Result<Model> {
        let model = Model::open(&self.path)?;
        Ok(self.unsure_below.into_iter().fold(model, Model::with_unsure_below))
    }
}
