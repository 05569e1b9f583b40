//! Notes, warnings and errors, on stderr.

use std::io::{self, Write};

use crate::base::text::printable;
use crate::device::serial::link::Link;

/// Prints to stderr. Nothing can be done if that is closed, and `eprintln!` would panic.
pub fn tell(line: &str) {
    line.lines().try_for_each(|line| writeln!(io::stderr(), "{}", printable(line))).ok();
}

/// Prints each line after its `kind`, such as `note` or `warning`.
pub fn tell_all(kind: &str, lines: &[String]) {
    lines.iter().for_each(|line| tell(&format!("{kind}: {}", printable(line))));
}

pub fn warn_of_resends(link: &Link) {
    if link.resent() > 0 {
        let count = link.resent();
        tell(&format!("note: {count} messages were lost or late on the line, and were sent again"));
    }
}
