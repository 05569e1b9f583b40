//! Prints the imports that break the layers. Usage: `plr-layers [CHECKOUT [CRATE]]`

use std::env;
use std::path::Path;
use std::process::ExitCode;

use plr_layers::layout::{INFER, TRAIN};

fn main() -> ExitCode {
    let checkout = env::args().nth(1).unwrap_or_else(|| ".".to_owned());
    let layouts = match env::args().nth(2).as_deref() {
        None => vec![INFER, TRAIN],
        Some("plr-infer") => vec![INFER],
        Some("plr-train") => vec![TRAIN],
        Some(other) => {
            eprintln!("error: `{other}` has no layers; name plr-infer or plr-train");
            return ExitCode::FAILURE;
        }
    };
    let mut status = ExitCode::SUCCESS;
    for layout in layouts {
        let folder = Path::new(&checkout).join(layout.folder);
        let faults = plr_layers::faults(&folder, &layout).unwrap_or_else(|error| vec![error]);
        println!("{}: {} faults", layout.folder, faults.len());
        for fault in faults {
            println!("  {fault}");
            status = ExitCode::FAILURE;
        }
    }
    status
}
