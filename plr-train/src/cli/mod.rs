//! The commands. Each parses its flags, calls the library and prints.

mod adapt;
mod eval;
mod export;
mod flags;
mod flash;
mod inspect;
mod inspect_data;
mod output;
mod predict;
mod print;
mod push;
mod read;
mod record;
mod strangers;
mod train;
mod verify;

use std::io;
use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches};

use crate::base::error::Error;
use print::messages::tell;

const BAD_USAGE: u8 = 2;

/// Trains classifiers that fit a few kilobytes of flash, and checks them on a Cortex-M
#[derive(clap::Parser)]
#[command(name = "plr-train", version)]
enum Cli {
    /// Trains a model, quantizes it, exports it and reports its accuracy
    Train(Box<train::Args>),
    /// Measures a model's accuracy on labelled data
    Eval(eval::Args),
    /// Labels pictures, rows, or the windows and events of recordings
    Predict(predict::Args),
    /// Says what a model or a data set holds
    Inspect(inspect::Args),
    /// Saves the readings that a board prints as a labelled recording
    Record(record::Args),
    /// Teaches an adaptable model new samples and classes, as a device would
    Adapt(adapt::Args),
    /// Runs a model under QEMU or on a board, and compares every score with the host's
    Verify(verify::Args),
    /// Writes a model as a library for C or Arduino, or as a firmware project in Rust
    Export(export::Args),
    /// Builds the example firmware around a model, and flashes it to a board
    Flash(flash::Args),
    /// Replaces the model on a running board, through its serial port
    Push(push::Args),
}

impl Cli {
    fn run(self, given: &ArgMatches) -> anyhow::Result<ExitCode> {
        match self {
            Self::Train(args) => train::run(*args),
            Self::Eval(args) => eval::run(args),
            Self::Predict(args) => predict::run(args),
            Self::Inspect(args) => inspect::run(args, given),
            Self::Record(args) => record::run(args),
            Self::Adapt(args) => adapt::run(args),
            Self::Verify(args) => verify::run(args),
            Self::Export(args) => export::run(args),
            Self::Flash(args) => flash::run(args),
            Self::Push(args) => push::run(args),
        }
    }
}

/// Runs the command that the program's arguments name.
pub fn main() -> ExitCode {
    let matches = Cli::command().get_matches();
    let command = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    let (_, given) = matches.subcommand().expect("clap requires a command");
    command.run(given).unwrap_or_else(|error| {
        // A reader such as `head` has seen enough.
        if error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        tell(&format!("error: {error}"));
        match error.downcast_ref() {
            Some(Error::Setting { .. }) => ExitCode::from(BAD_USAGE),
            _ => ExitCode::FAILURE,
        }
    })
}
