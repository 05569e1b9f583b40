//! What `--json` prints.

use std::io::{self, Write};

use serde::Serialize;

/// Writes one line of JSON. The keys are sorted, so the order of a struct's fields never shows.
pub fn write_json(out: &mut impl Write, object: &impl Serialize) -> io::Result<()> {
    writeln!(out, "{}", serde_json::to_value(object)?)
}
