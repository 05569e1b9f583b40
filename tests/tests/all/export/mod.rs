//! `plr-train export`, and the firmware that is built from what it writes.

mod archive;
mod assembly;
mod build_systems;
mod command;
mod normals;
mod programs;
mod streams;

use std::sync::LazyLock;

use plr_tests::c_program::{Bench, Chip};

const DIGITS: &[u8] = include_bytes!("../../../../plr-infer/examples/adaptable.plr");
const GESTURES: &[u8] = include_bytes!("../../../../plr-infer/examples/gestures.plr");

/// A bench with `digits` and `listener`, exported with no flags. They are built only once.
fn for_every_core(chip: Chip) -> Bench {
    static BUILT: LazyLock<Bench> = LazyLock::new(|| {
        // A static is never dropped, so its folder lies where `cargo clean` finds it.
        let mut bench = Bench::within(env!("CARGO_TARGET_TMPDIR").as_ref(), Chip::M0);
        bench.export("digits", DIGITS, "");
        bench.export("listener", GESTURES, "");
        bench
    });
    let mut bench = Bench::new(chip);
    bench.copy_exports(&BUILT);
    bench
}
