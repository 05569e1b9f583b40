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
        _ => {
            lone_array(opened).map(|array| vec![Variable { name: String::new(), array: Ok(array) }])
        }
    }
    .in_file(path)
}

/// The array of a format that holds only one.
pub(crate) fn lone_array(mut opened: OpenFile) -> Parsed<Array> {
    match opened.format {
        Format::Idx => idx::read(&mut opened.reader, opened.most_bytes),
        Format::Npy => npy::read(&mut opened.reader, opened.most_bytes),
        Format::Foreign(advice) => Err(advice.into()),
        _ => Err("this is a picture, where an array or a table is needed".into()),
    }
}

/// Like [`lone_array`], for a recording. That may have been stopped early, which gives a warning.
pub(crate) fn recorded_array(mut opened: OpenFile) -> Parsed<(Array, Option<String>)> {
    match opened.format {
        Format::Npy => npy::read_recording(&mut opened.reader, opened.most_bytes),
        _ => lone_array(opened).map(|array| (array, None)),
    }
}
