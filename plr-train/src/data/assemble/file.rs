//! Sends one file to the reader for its format.

use std::path::Path;

use crate::base::data_error::{DataError, InFile};
use crate::data::assemble::arrange::{Stacking, arrange};
use crate::data::assemble::context::{Apart, Context};
use crate::data::assemble::part::{Content, Part};
use crate::data::assemble::sources::entry::Entry;
use crate::data::assemble::table::Lines;
use crate::data::assemble::{bundle, label_file, recording_file, table};
use crate::data::formats::detect::Format;
use crate::data::formats::file::OpenFile;
use crate::data::formats::libsvm::SparseRows;
use crate::data::formats::table::text;
use crate::data::formats::{array_file, json, libsvm, sound};

/// `apart` says how far the entry's label overrules the file's own.
pub(super) fn read_file(
    entry: &Entry,
    apart: Apart,
    context: &mut Context,
) -> Result<Vec<Part>, DataError> {
    let path = &entry.path;
    let apart = if entry.label.is_some() || context.keeps_unlabelled() { apart } else { Apart::No };
    let opened = OpenFile::open(path)?;
    context.files.push(path.to_owned());
    let mut parts = match opened.format {
        Format::Picture => vec![Part::new(path, Content::Files(vec![path.clone()]), None)],
        format if format == Format::Sound || sound::has_sound_ending(path) => {
            vec![Part::new(path, Content::Sound, None)]
        }
        Format::Text | Format::Workbook => vec![read_text(path, opened, apart, context)?],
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
            let (mut array, warning) = match context.reads_recordings() {
                true => array_file::recorded_array(opened),
                false => array_file::lone_array(opened).map(|array| (array, None)),
            }
            .in_file(path)?;
            context.warnings.extend(warning.map(|it| DataError::file(path, it).to_string()));
            let labels = label_file::in_order(path, &array.ends(), context)?;
            if entry.label.is_some() && labels.is_none() && is_lone_sample(&array.sizes, context) {
                array.sizes.insert(0, 1);
            }
            let part =
                arrange(path, array, labels, Stacking::SamplesFirst, context).in_file(path)?;
            vec![Part { is_idx: format == Format::Idx, ..part }]
        }
    };
    for part in &mut parts {
        let each = |name: &String| vec![name.clone(); part.content.len()];
        if entry.label.is_some() && (part.labels.is_none() || apart == Apart::Stated) {
            part.labels = entry.label.as_ref().map(each);
            context.pending_note.take().inspect(|note| context.note(&entry.root, note));
        }
        part.groups = part.groups.take().or(entry.group.as_ref().map(each));
        part.is_test |= entry.is_test;
    }
    if context.needs_labels() && parts.iter().any(|part| part.labels.is_none()) {
        return Err(DataError::file(
            path,
            "the samples have no labels; pass --labels FILE, --label-column if a column holds them, \
             or --label-pattern '^[^.]+' if the file is named after its class",
        ));
    }
    if let Content::Rows(columns, _) = parts[0].content {
        context.first_table.get_or_insert_with(|| (columns, parts[0].schema.clone()));
    }
    Ok(parts)
}

/// In a file that stands for one class, a vector is a row, and three channels make a picture.
fn is_lone_sample(sizes: &[usize], context: &Context) -> bool {
    matches!(sizes, [_] | [4..=usize::MAX, 4..=usize::MAX, 3]) && !context.reads_recordings()
}

fn read_text(
    path: &Path,
    opened: OpenFile,
    apart: Apart,
    context: &mut Context,
) -> Result<Part, DataError> {
    let (text, note) = opened.into_text(path)?;
    note.inspect(|note| context.note(path, note));
    // One flat object a line is a table of pairs.
    let is_log = text
        .lines()
        .take(2)
        .filter(|line| line.starts_with('{') && line.trim_end().ends_with('}'))
        .count()
        == 2;
    if json::is_json(&text) && !is_log {
        return recording_file::from_json(path, &text, context).in_file(path);
    }
    let records = text::records(&text);
    let has_labels_apart =
        context.labels_file().is_some() || label_file::lies_beside(path, records.len(), context);
    let mut part = if libsvm::is_libsvm(&records) {
        sparse_part(path, libsvm::read(records).in_file(path)?, context)
    } else {
        let apart = if has_labels_apart && apart != Apart::Stated { Apart::Beside } else { apart };
        let is_ended = text.ends_with(['\n', '\r']);
        table::read(path, Lines { records, is_ended, is_rewritten: false, apart }, context)
            .in_file(path)?
    };
    if part.labels.is_none() && (has_labels_apart || apart == Apart::No)
        || context.labels_file().is_some()
    {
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
