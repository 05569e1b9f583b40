//! Reads from a stream what its header announces, without trusting that header.

use std::io::{self, Read};

use crate::base::data_error::{CUT_SHORT, Parsed};
use crate::data::set::limits;

/// Reads the `count` bytes that a header announced, unless the file cannot hold so many.
pub(crate) fn read_announced(
    reader: &mut dyn Read,
    count: usize,
    most_bytes: u64,
) -> Parsed<Vec<u8>> {
    let cut_short = || format!("a header announces {count} bytes, but {CUT_SHORT}");
    if count as u64 > most_bytes {
        return Err(cut_short());
    }
    let mut bytes = limits::reserved(count)?;
    reader.take(count as u64).read_to_end(&mut bytes).map_err(damaged)?;
    if bytes.len() < count {
        return Err(cut_short());
    }
    Ok(bytes)
}

/// Checks that nothing follows, which also makes a decompressor check its checksum.
pub(crate) fn expect_end(reader: &mut dyn Read) -> Parsed<()> {
    match reader.read(&mut [0]).map_err(damaged)? {
        0 => Ok(()),
        _ => Err("the file holds more data than its header announces; write it again".into()),
    }
}

pub(super) fn damaged(cause: io::Error) -> String {
    match cause.kind() {
        io::ErrorKind::UnexpectedEof => CUT_SHORT.into(),
        io::ErrorKind::FileTooLarge => cause.to_string(),
        _ => format!("the file is damaged ({cause}); copy or download it again"),
    }
}
