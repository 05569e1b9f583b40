//! The example firmware.

fn main() {}
