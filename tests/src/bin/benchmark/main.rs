//! Measures inference on every core, and rewrites the tables of `docs/performance.md`.
//! `scripts/benchmark` runs it.

mod fashion;
mod page;
mod refit;
mod streams;
mod tables;

use std::path::Path;
use std::process::ExitCode;

use page::Page;
use plr_tests::device::or_fail;
use plr_train::device::Core;

const USAGE: &str = "\
Usage: scripts/benchmark [--fashion FOLDER [--plr-train PROGRAM]]
       scripts/benchmark --refit [rv32]
       scripts/benchmark --streams [CORE]

Rewrites the tables of docs/performance.md.

  --fashion FOLDER     Also trains on the Fashion-MNIST in FOLDER, and times the trainer
  --plr-train PROGRAM  Trains with PROGRAM instead of a new release build
  --streams [CORE]     Only rewrites the table of signals, or prints a profile on CORE
  --refit [rv32]       Only fits the cost model again, for Cortex-M or for RISC-V";

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (fashion, program) = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] => (None, None),
        ["--fashion", folder] => (Some(Path::new(folder)), None),
        ["--fashion", folder, "--plr-train", program] => {
            (Some(Path::new(folder)), Some(Path::new(program)))
        }
        ["--streams"] => {
            Page(root.join("docs/performance.md")).rewrite("streams", &streams::costs());
            return ExitCode::SUCCESS;
        }
        ["--streams", name]
            if let Some(&core) = Core::ALL.iter().find(|core| core.name() == name) =>
        {
            println!("{}", streams::profile(core));
            return ExitCode::SUCCESS;
        }
        ["--refit", "rv32"] => {
            let path = root.join("plr-train/src/model/cost/rv32.csv");
            or_fail(plr_train::unstable::write_atomically(&path, refit::risc_v().as_bytes()));
            return ExitCode::SUCCESS;
        }
        ["--refit"] => {
            let path = root.join("plr-train/src/model/cost/weights.csv");
            let before = or_fail(std::fs::read_to_string(&path));
            or_fail(plr_train::unstable::write_atomically(
                &path,
                refit::cortex_m(&before).as_bytes(),
            ));
            return ExitCode::SUCCESS;
        }
        _ => {
            eprintln!("{USAGE}");
            return ExitCode::from(2);
        }
    };
    let page = Page(root.join("docs/performance.md"));
    if let Some(folder) = fashion {
        fashion::time_trainer(&root, program, folder);
        for (section, limits) in fashion::MODELS {
            page.rewrite(section, &fashion::small_model(&root, program, folder, limits));
        }
    }
    tables::rewrite_all(&page);
    page.rewrite("streams", &streams::costs());
    ExitCode::SUCCESS
}
