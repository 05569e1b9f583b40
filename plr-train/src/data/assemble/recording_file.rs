//! Makes a part of an export of recordings in JSON.

use std::path::Path;

use crate::base::data_error::Parsed;
use crate::base::text::{listed, quoted};
use crate::data::assemble::context::Context;
use crate::data::assemble::options::ReadOptions;
use crate::data::assemble::part::{Content, Part};
use crate::data::assemble::table::trained::find_trained;
use crate::data::formats::json::{self, Signals};
use crate::data::formats::table::names::same_name;
use crate::data::set::expected::Form;
use crate::data::set::schema::Columns;

/// The recordings of a JSON file, with their channels in the order of the training data.
pub(super) fn from_json(path: &Path, text: &str, context: &mut Context) -> Parsed<Part> {
    let mut signals = json::read(text)?;
    // Earlier releases trained on such sound as on a sensor's readings.
    if signals.is_sound && !context.expected.is_some_and(|it| matches!(it.form, Form::Signals(_))) {
        return Ok(Part::new(path, Content::Sound, None));
    }
    if context.schema().is_none() {
        signals.keep(&asked_channels(&signals, context.options)?);
    }
    context.has_tables |= context.options.group_column.is_none();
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

/// The channels that `--columns` and `--ignore-column` leave. Later files follow by their names.
fn asked_channels(signals: &Signals, options: &ReadOptions) -> Parsed<Vec<usize>> {
    let find = |name: &String| {
        let by_number = name.parse().ok().filter(|number| (1..=signals.channels).contains(number));
        let by_name = signals.names.iter().position(|own| same_name(own, name));
        by_name.or(by_number.map(|number| number - 1)).ok_or_else(|| {
            let names = listed(signals.names.iter().map(|name| quoted(name)));
            format!("no channel is named {}; the file has {names}", quoted(name))
        })
    };
    let ignored: Vec<usize> = options.ignored_columns.iter().map(find).collect::<Parsed<_>>()?;
    let mut channels: Vec<usize> = match &options.columns {
        Some(names) => names.iter().map(find).collect::<Parsed<_>>()?,
        None => (0..signals.channels).collect(),
    };
    channels.retain(|channel| !ignored.contains(channel));
    Some(channels).filter(|it| !it.is_empty()).ok_or("--ignore-column leaves no channel".into())
}
