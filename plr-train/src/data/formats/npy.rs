//! NumPy's .npy files, and the zip archives of them that are .npz files.

use std::io::{Cursor, Read};

use npyz::{DType, Endianness, NpyHeader, Order, TypeChar};
use zip::ZipArchive;

use crate::base::data_error::Parsed;
use crate::base::text::printable;
use crate::data::formats::array::{Array, Element, Variable};
use crate::data::formats::stream::{damaged, read_announced};
use crate::data::set::limits;

/// The header of an array of plain numbers is far shorter.
const MOST_HEADER_BYTES: usize = 4096;
const RECORDS: &str = "the array holds records with named fields; save plain numbers, or CSV";

pub(crate) fn read(reader: &mut dyn Read, most_bytes: u64) -> Parsed<Array> {
    announced(reader, most_bytes)?.filled(reader, most_bytes)
}

/// The whole readings of a recording, and a warning if they are not as many as the header says. A
/// board writes that first, and may be stopped at any time.
pub(crate) fn read_recording(
    reader: &mut dyn Read,
    most_bytes: u64,
) -> Parsed<(Array, Option<String>)> {
    let mut array = announced(reader, most_bytes)?;
    let (&[stated] | &[stated, 1..=limits::CHANNELS], false) =
        (&array.sizes[..], array.column_major)
    else {
        return Ok((array.filled(reader, most_bytes)?, None));
    };
    let width = array.sizes.get(1).unwrap_or(&1) * array.element.bytes();
    reader.take(limits::BYTES + 1).read_to_end(&mut array.bytes).map_err(damaged)?;
    let readings = limits::bytes_of([array.bytes.len()])? / width;
    array.bytes.truncate(readings * width);
    array.sizes[0] = readings;
    let warning = format!("read the {readings} readings that it holds; its header states {stated}");
    Ok((array, (readings != stated).then_some(warning)))
}

/// The array that the header announces, still without its bytes.
fn announced(reader: &mut dyn Read, most_bytes: u64) -> Parsed<Array> {
    let header = header(reader, most_bytes)?;
    let DType::Plain(kind) = header.dtype() else {
        return Err(RECORDS.into());
    };
    let element = match (kind.type_char(), kind.num_bytes().unwrap_or(0)) {
        (TypeChar::Bool | TypeChar::Uint, bytes @ 1..=8) => Element::Unsigned(bytes),
        (TypeChar::Int, bytes @ 1..=8) => Element::Signed(bytes),
        (TypeChar::Float, bytes @ (2 | 4 | 8)) => Element::Float(bytes),
        (TypeChar::ByteStr, bytes @ 1..) => Element::Utf8(bytes),
        (TypeChar::UnicodeStr, bytes @ 1..) => Element::Utf32(bytes),
        _ => {
            return Err(format!(
                "the type {kind} is not read; save the array with astype('float32')"
            ));
        }
    };
    let sizes: Vec<usize> = header.shape().iter().map(|&size| size as usize).collect();
    let bytes = Vec::new();
    let big_endian = kind.endianness() == Endianness::Big;
    Ok(Array { sizes, element, big_endian, column_major: header.order() == Order::Fortran, bytes })
}

/// npyz trusts the header's length and sizes, and its parser takes exponential time on nested
/// brackets. So it gets only a header that has passed these checks.
fn header(reader: &mut dyn Read, most_bytes: u64) -> Parsed<NpyHeader> {
    let damaged = |cause: &str| {
        format!("the NumPy header is damaged ({}); save the array again", printable(cause))
    };
    let mut next = |count| read_announced(reader, count, most_bytes);
    let length_bytes = match next(8)?[..] {
        [0x93, b'N', b'U', b'M', b'P', b'Y', 1, _] => 2,
        [0x93, b'N', b'U', b'M', b'P', b'Y', 2 | 3, _] => 4,
        _ => return Err(damaged("its version is not known")),
    };
    let length =
        next(length_bytes)?.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte));
    if length > MOST_HEADER_BYTES {
        return Err(damaged("it is too long"));
    }
    // Python 2 wrote long integers as 60000L.
    let text = String::from_utf8_lossy(&next(length)?).replace("L,", ",").replace("L)", ")");
    if text.contains("'|O") {
        return Err(
            "the array holds pickled Python objects; save it with astype(str) or astype('float32')"
                .into(),
        );
    } else if text.contains('[') {
        return Err(RECORDS.into());
    } else if text.matches(['(', '{']).count() > 2 {
        return Err(damaged("it has too many brackets"));
    }
    let shape = text.split(['(', ')']).nth(1).unwrap_or_default();
    let sizes = shape.split(',').map(str::trim).filter(|size| !size.is_empty());
    limits::bytes_of(sizes.map(|size| size.parse().unwrap_or(usize::MAX).max(1)))?;
    let checked =
        [b"\x93NUMPY\x02\x00", &(text.len() as u32).to_le_bytes()[..], text.as_bytes()].concat();
    NpyHeader::from_reader(&checked[..])
        .map_err(|cause| damaged(cause.to_string().lines().next().unwrap_or_default()))
}

pub(crate) fn read_archive(bytes: Vec<u8>) -> Parsed<Vec<Variable>> {
    let damaged =
        |cause| format!("the zip archive cannot be read ({cause}); copy or save it again");
    let mut room = limits::unpacked(bytes.len() as u64);
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    if archive.file_names().flatten().any(|name| name == "xl/workbook.bin" || name == "content.xml")
    {
        return Err("this kind of spreadsheet is not read; save it as .xlsx or CSV".into());
    } else if ["format.npy", "shape.npy", "data.npy"]
        .iter()
        .all(|name| archive.index_for_name(name).is_some())
    {
        return Err("this is a sparse matrix of SciPy's; save it with \
                    numpy.savez(file, X=matrix.toarray(), y=labels)"
            .into());
    } else if !archive.file_names().flatten().any(|name| name.ends_with(".npy")) {
        return Err("this zip archive holds no NumPy arrays; unpack it and pass the folder".into());
    }
    let mut variables = Vec::new();
    for index in 0..archive.len() {
        let mut file = archive.by_index(index).map_err(damaged)?;
        if let Some(name) = file.name().map_err(damaged)?.strip_suffix(".npy").map(String::from) {
            let most_bytes = file.size();
            room = room.checked_sub(most_bytes).ok_or(limits::UNPACKS_TOO_FAR)?;
            variables.push(Variable { name, array: read(&mut file, most_bytes) });
        }
    }
    Ok(variables)
}
