//! The `plr-train` command.

mod cli;

use std::io;
use std::process::ExitCode;

use clap::Parser;

const BAD_USAGE: u8 = 2;

fn main() -> ExitCode {
    cli::Cli::parse().run().unwrap_or_else(|error| {
        // A reader such as `head` has seen enough.
        if error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
        {
            return ExitCode::SUCCESS;
        }
        cli::tell(&format!("error: {error}"));
        match error.downcast_ref() {
            Some(plr_train::Error::Setting { .. }) => ExitCode::from(BAD_USAGE),
            _ => ExitCode::FAILURE,
        }
    })
}
