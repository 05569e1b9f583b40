//! Measures random models under QEMU. `scripts/measure` runs it.

mod markdown;
mod refit;
mod streams;
mod tables;

use std::fs;
use std::process::ExitCode;

use plr_tests::command::checkout;
use plr_tests::device::or_fail;
use plr_tests::peers::cmsis_nn;
use plr_train::device::Core;
use serde_json::{Value, json};

const USAGE: &str = "\
Usage: scripts/measure WHAT

  refit [rv32|streams]
                  Fits the cost model again: for Cortex-M, for RISC-V, or for signals and sound
  profile CORE    Prints each function's instructions for one window of a signal
  kernels, footprint, frames, streams, spectrum, cost, cmsis-nn
                  Prints these figures as JSON, for scripts/benchmark";

fn main() -> ExitCode {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let costs = checkout().join("plr-train/src/model/cost");
    match Vec::from_iter(arguments.iter().map(String::as_str))[..] {
        ["refit", "rv32"] => or_fail(fs::write(costs.join("rv32.csv"), refit::risc_v())),
        ["refit", "streams"] => or_fail(fs::write(costs.join("streams.csv"), refit::streams())),
        ["refit"] => {
            let before = or_fail(fs::read_to_string(costs.join("weights.csv")));
            or_fail(fs::write(costs.join("weights.csv"), refit::cortex_m(&before)));
        }
        ["profile", name] if let Some(&core) = Core::ALL.iter().find(|it| it.name() == name) => {
            println!("{}", streams::profile(core));
        }
        [what] if let Some(figures) = figures(what) => println!("{figures}"),
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    }
    ExitCode::SUCCESS
}

fn figures(what: &str) -> Option<Value> {
    Some(match what {
        "kernels" => json!(tables::kernels()),
        "footprint" => json!(tables::footprints()),
        "frames" => json!(tables::frames()),
        "streams" => json!(streams::costs()),
        "spectrum" => json!(streams::against_cmsis_dsp()),
        "cost" => json!(tables::cost_errors()),
        "cmsis-nn" => {
            let cortex_m = Core::ALL.iter().filter(|&&core| core != Core::Rv32);
            cortex_m.map(|&core| (core.name(), cmsis_nn(core).instructions[0])).collect()
        }
        _ => return None,
    })
}
