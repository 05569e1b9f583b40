//! Turns what cargo links into an archive that does a firmware no harm.
//!
//! A Rust static library exports `memcpy`, `sqrtf` and all soft-float arithmetic, and would replace
//! the firmware's own. Here those helpers are private copies, so the archive neither changes the
//! firmware's results nor depends on its libraries.

mod member;

use std::error::Error;
use std::io::Cursor;

use ar_archive_writer::{ArchiveKind, DEFAULT_OBJECT_READER, NewArchiveMember};

use super::linked::Linked;
use super::split::Split;

pub(super) fn member_name(prefix: &str, index: usize) -> String {
    format!("{prefix}_{index}.o")
}

/// The archive, in which every global name starts with `prefix` and an underscore.
pub(super) fn write(linked: &Linked<'_>, prefix: &str) -> Result<Vec<u8>, Box<dyn Error>> {
    let split = Split::of(linked, prefix)?;
    let mut members = Vec::new();
    for (at, sections) in split.members.iter().enumerate() {
        let bytes = member::write(linked, &split, sections)?;
        let name = member_name(prefix, at);
        members.push(NewArchiveMember::new(bytes, &DEFAULT_OBJECT_READER, name));
    }
    let mut out = Cursor::new(Vec::new());
    ar_archive_writer::write_archive_to_stream(&mut out, &members, ArchiveKind::Gnu, false, None)?;
    Ok(out.into_inner())
}
