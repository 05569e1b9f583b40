//! Sends a binary file to the reader of its arrays.

use std::path::Path;

use crate::base::data_error::{DataError, InFile, Parsed};
use crate::data::formats::array::{Array, Variable};
use crate::data::formats::detect::Format;
use crate::data::formats::file::OpenFile;
use crate::data::formats::{idx, matlab, npy};

/// The arrays in a binary file, with their names if it has any.
pub(crate) fn variables(path: &Path, opened: OpenFile) -> Result<Vec<Variable>, DataError> {
    match opened.format {
        Format::Zip => npy::read_archive(opened.into_bytes(path)?),
        Format::Matlab => matlab::read(&opened.into_bytes(path)?),
        _ => lone_array(opened, false)
            .map(|(array, _)| vec![Variable { name: String::new(), array: Ok(array) }]),
    }
    .in_file(path)
}

/// The array of a format that holds only one. A recording that was stopped early gives a warning.
pub(crate) fn lone_array(opened: OpenFile, is_recording: bool) -> Parsed<(Array, Option<String>)> {
    let OpenFile { format, mut reader, most_bytes, .. } = opened;
    match format {
        Format::Npy if is_recording => npy::read_recording(&mut reader, most_bytes),
        Format::Npy => Ok((npy::read(&mut reader, most_bytes)?, None)),
        Format::Idx => Ok((idx::read(&mut reader, most_bytes)?, None)),
        Format::Foreign(advice) => Err(advice.into()),
        _ => Err("this is a picture, where an array or a table is needed".into()),
    }
}
