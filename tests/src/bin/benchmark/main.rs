//! Fits the cost model's weights to QEMU's counts.

mod refit;

fn main() -> std::io::Result<()> {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../plr-train/src/cost/weights.csv");
    std::fs::write(path, refit::weights())
}
