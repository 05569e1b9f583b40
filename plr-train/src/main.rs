//! The `plr-train` command.

fn main() {}
