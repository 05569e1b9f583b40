//! The IDX format, in which MNIST and its relatives come.

use std::io::Read;

use crate::base::data_error::Parsed;
use crate::data::formats::array::{Array, Element};
use crate::data::formats::stream::read_announced;

fn element(code: u8) -> Option<Element> {
    Some(match code {
        0x08 => Element::Unsigned(1),
        0x09 => Element::Signed(1),
        0x0b => Element::Signed(2),
        0x0c => Element::Signed(4),
        0x0d => Element::Float(4),
        0x0e => Element::Float(8),
        _ => return None,
    })
}

pub(crate) fn is_idx(head: &[u8]) -> bool {
    matches!(head, &[0, 0, code, 1..=4, ..] if element(code).is_some())
}

pub(crate) fn read(reader: &mut dyn Read, most_bytes: u64) -> Parsed<Array> {
    let mut next = |count| read_announced(reader, count, most_bytes);
    let magic = next(4)?;
    let element = element(magic[2]).ok_or("this is not an IDX file")?;
    let sizes = next(4 * usize::from(magic[3]))?;
    let (sizes, _) = sizes.as_chunks();
    let sizes: Vec<usize> = sizes.iter().map(|&size| u32::from_be_bytes(size) as usize).collect();
    Array { sizes, element, big_endian: true, column_major: false, bytes: Vec::new() }
        .filled(reader, most_bytes)
}
