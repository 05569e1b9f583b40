//! Joins recordings, of a sensor or of sound, into a set of windows.

mod bursts;
mod chosen;
mod cut;
pub(super) mod hint;
mod pieces;
mod rest;
mod signals;
mod sounds;
mod take;
mod timeline;
mod words;

use crate::base::data_error::DataError;
use crate::data::assemble::context::Context;
use crate::data::assemble::part::{Content, Part};
use crate::data::set::dataset::Dataset;
use crate::data::set::expected::Form;
use crate::data::set::schema::Schema;

/// Whether the parts are to be cut into windows. It is an error if the model takes none.
pub(super) fn are_meant(parts: &[Part], context: &Context) -> Result<bool, DataError> {
    let recording =
        parts.iter().find(|it| matches!(it.content, Content::Sound | Content::Signals(_)));
    if context.expected.is_none() || context.reads_recordings() {
        return Ok(recording.is_some() || context.reads_recordings());
    }
    match (recording, context.options.timing.flag()) {
        (Some(part), _) => Err(DataError::file(
            &part.path,
            "it is a recording, but the training data is pictures or single rows",
        )),
        (_, Some(flag)) => Err(DataError::Samples(format!(
            "{flag} is about recordings, but the training data is pictures or single rows; leave \
             the flag out"
        ))),
        _ => Ok(false),
    }
}

pub(super) fn join(
    parts: Vec<Part>,
    schema: Schema,
    context: &mut Context,
) -> Result<Dataset, DataError> {
    if context.options.shape.is_some() || context.options.column_major {
        let problem = "--shape and --column-major are about pictures, not recordings";
        return Err(DataError::file(&parts[0].path, problem));
    }
    let is_sound = parts.iter().any(|part| matches!(part.content, Content::Sound));
    match context.expected.map(|expected| expected.form) {
        Some(Form::Signals(cut)) => signals::join(parts, Some(cut), schema, context),
        Some(Form::Sounds(cut)) => sounds::join(parts, Some(cut), schema, context),
        _ if is_sound => sounds::join(parts, None, schema, context),
        _ => signals::join(parts, None, schema, context),
    }
}
