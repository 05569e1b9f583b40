//! `inspect DATA`: says what the files hold.

use std::io::{self, Write};
use std::path::PathBuf;

use plr_train::data::{self, Dataset, Loaded, Samples};
use serde_json::{Value, json};

use super::data_flags::DataFlags;

pub fn run(paths: &[PathBuf], flags: &DataFlags, csv: bool, json: bool) -> anyhow::Result<()> {
    let Loaded { data, test, notes, .. } = data::read_any(paths, &flags.options())?;
    let warnings = data::warnings(&data, test.as_ref());
    notes.iter().for_each(|note| eprintln!("note: {note}"));
    warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    let mut out = io::stdout().lock();
    let written = if csv {
        [&data].into_iter().chain(&test).try_for_each(|set| set.write_csv(&mut out))
    } else if json {
        let mut object = describe(&data);
        object["test"] = test.as_ref().map(describe).into();
        object["warnings"] = warnings.into();
        writeln!(out, "{object}")
    } else if let Some(test) = test {
        write!(out, "The training set\n{data}\nThe test set\n{test}")
    } else {
        write!(out, "{data}")
    };
    match written {
        // The reader has seen enough, as `head` has.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written?),
    }
}

/// Widening alone would print 0.1 as 0.10000000149.
fn as_written(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(value.into())
}

fn describe(data: &Dataset) -> Value {
    let mut object = json!({
        "samples": data.len(),
        "labels": data.classes(),
        "counts": data.class_sizes(),
        "range": data.value_range().map(|(low, high)| [low, high].map(as_written)),
    });
    match *data.samples() {
        Samples::Pictures { shape, source, .. } => {
            object["shape"] = json!([source.width, source.height]);
            object["held_shape"] = json!([shape.width, shape.height]);
        }
        Samples::Table { columns, .. } => {
            object["shape"] = json!([columns]);
            object["columns"] = data.schema().column_names().into();
        }
        _ => {}
    }
    object
}
