//! Makes a part of a file that is a recording by its format: sound, or an export in JSON.

use std::path::Path;

use crate::base::data_error::Parsed;
use crate::data::assemble::context::Context;
use crate::data::assemble::part::{Content, Part};
use crate::data::assemble::table::trained::find_trained;
use crate::data::formats::json;
use crate::data::set::schema::Columns;

/// A file with one of these endings is meant as sound, so it is named if it cannot be read.
const SOUND_ENDINGS: [&str; 6] = ["flac", "mp3", "oga", "ogg", "wav", "wave"];

pub(super) fn has_sound_ending(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default().to_ascii_lowercase();
    SOUND_ENDINGS.iter().any(|known| ending == *known)
}

/// The recordings of a JSON file, with their channels in the order of the training data.
pub(super) fn from_json(path: &Path, text: &str, context: &mut Context) -> Parsed<Part> {
    let mut signals = json::read(text)?;
    let trained = context.schema().map_or(&Columns::Unnamed, |schema| &schema.columns);
    let is_named = matches!(trained, Columns::Names(_) | Columns::Hashes(..));
    match find_trained(trained, &signals.names)? {
        Some(order) => signals.keep(&order),
        None if is_named && !signals.names.is_empty() => context.note(
            path,
            "no channel has a name from the training data, so they were taken in their order",
        ),
        None => {}
    }
    let channels = signals.channels;
    let names = std::mem::take(&mut signals.names);
    let labels = signals.labels.take();
    let mut part = Part::new(path, Content::Signals(signals), labels);
    if !names.is_empty() {
        part.schema.columns = Columns::Names(names);
    }
    context.first_table.get_or_insert_with(|| (channels, part.schema.clone()));
    Ok(part)
}
