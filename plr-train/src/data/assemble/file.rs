//! Sends one file to the reader for its format.

use std::path::Path;

use crate::base::data_error::{DataError, InFile};
use crate::data::assemble::arrange::{Stacking, arrange};
use crate::data::assemble::context::Context;
use crate::data::assemble::options::Labels;
use crate::data::assemble::part::{Content, Part};
use crate::data::assemble::{bundle, folder, label_file, recording_file, table};
use crate::data::formats::detect::Format;
use crate::data::formats::file::OpenFile;
use crate::data::formats::libsvm::SparseRows;
use crate::data::formats::table::text;
use crate::data::formats::{array_file, json, libsvm};

pub(super) fn read_file(path: &Path, context: &mut Context) -> Result<Vec<Part>, DataError> {
    if context.label_files.iter().any(|file| file == path) {
        return Ok(Vec::new());
    }
    let opened = OpenFile::open(path)?;
    context.files.push(path.to_owned());
    let parts = match opened.format {
        Format::Picture => vec![folder::labelled(path, vec![path.to_owned()], false, context)?],
        format if format == Format::Sound || recording_file::has_sound_ending(path) => {
            vec![Part::new(path, Content::Sound, None)]
        }
        Format::Text => vec![read_text(path, opened, context)?],
        Format::Zip => bundle::read(
            path,
            array_file::variables(path, opened)?,
            Stacking::SamplesFirst,
            context,
        )?,
        Format::Matlab => bundle::read(
            path,
            array_file::variables(path, opened)?,
            Stacking::PicturesLast,
            context,
        )?,
        format => {
            let array = array_file::lone_array(opened).in_file(path)?;
            let labels = label_file::in_order(path, &array.ends(), context)?;
            let part =
                arrange(path, array, labels, Stacking::SamplesFirst, context).in_file(path)?;
            vec![Part { is_idx: format == Format::Idx, ..part }]
        }
    };
    if context.labels == Labels::Required && parts.iter().any(|part| part.labels.is_none()) {
        return Err(DataError::file(
            path,
            "the samples have no labels; pass --labels FILE, or --label-column first|last if a \
             column holds them",
        ));
    }
    if let Content::Rows(columns, _) = parts[0].content {
        context.first_table.get_or_insert_with(|| (columns, parts[0].schema.clone()));
    }
    Ok(parts)
}

fn read_text(path: &Path, opened: OpenFile, context: &mut Context) -> Result<Part, DataError> {
    let text = text::decode(opened.into_bytes(path)?).in_file(path)?;
    if json::is_json(&text) {
        return recording_file::from_json(path, &text, context).in_file(path);
    }
    let records = text::records(&text);
    let has_labels_apart =
        context.labels_file().is_some() || label_file::lies_beside(path, records.len(), context);
    let mut part = if libsvm::is_libsvm(&records) {
        sparse_part(path, libsvm::read(records).in_file(path)?, context)
    } else {
        table::read(path, records, has_labels_apart, context).in_file(path)?
    };
    if part.labels.is_none() || context.labels_file().is_some() {
        part.labels = label_file::in_order(path, &[part.content.len()], context)?;
    }
    Ok(part)
}

fn sparse_part(path: &Path, sparse: SparseRows, context: &mut Context) -> Part {
    context.note(path, "read as LIBSVM, with the label first on each line");
    let mut part = Part::new(path, Content::Sparse(sparse.rows), sparse.labels);
    part.lines = sparse.lines;
    part.schema.first_index = sparse.is_zero_based.then_some(0);
    part
}
