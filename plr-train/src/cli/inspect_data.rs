//! `inspect DATA`: says what the files hold.

use std::io::{self, Write};
use std::path::PathBuf;

use serde::Serialize;

use crate::base::text::{printable, quoted};
use crate::cli::flags::data::DataFlags;
use crate::cli::print::json::write_json;
use crate::cli::print::messages::tell_all;
use crate::data::read::{Loaded, read_any};
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Samples;
use crate::data::set::warnings::warnings;
use crate::data::set::windows::Windows;

pub fn run(
    paths: &[PathBuf],
    flags: &DataFlags,
    background: &[String],
    csv: bool,
    json: bool,
) -> anyhow::Result<()> {
    let options = background.iter().fold(flags.options(), |options, it| options.background(it));
    let Loaded { data, test, notes, .. } = read_any(paths, &options)?;
    if let Some(label) =
        background.iter().find(|it| data.samples().cut().is_none() || !data.classes().contains(it))
    {
        anyhow::bail!("--background is {}, but no recording has that label", quoted(label));
    }
    let warnings = warnings(&data, test.as_ref());
    tell_all("note", &notes);
    tell_all("warning", &warnings);
    let background = background_of(&data, background);
    let mut out = io::stdout().lock();
    let written = if csv {
        [&data].into_iter().chain(&test).try_for_each(|set| set.write_csv(&mut out))
    } else if json {
        let json = Json {
            data: SetJson::of(&data),
            test: test.as_ref().map(SetJson::of),
            background: background.as_deref(),
            warnings: &warnings,
        };
        write_json(&mut out, &json)
    } else {
        let events = background.map_or(String::new(), |names| events_line(&names));
        match test {
            Some(test) => write!(out, "The training set\n{data}{events}\nThe test set\n{test}"),
            None => write!(out, "{data}{events}"),
        }
    };
    Ok(written?)
}

/// The classes that `train` would take for background, if the samples are labelled windows.
fn background_of<'a>(data: &'a Dataset, named: &[String]) -> Option<Vec<&'a str>> {
    data.samples().cut().filter(|_| data.is_labelled())?;
    let classes = data.classes().iter().zip(data.background_classes(named, &[]));
    Some(classes.filter_map(|(name, is_background)| is_background.then_some(&**name)).collect())
}

fn events_line(background: &[&str]) -> String {
    match background {
        [] => "events   no class is background\n".into(),
        names => {
            format!("events   background, which never fires: {}\n", printable(&names.join(", ")))
        }
    }
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    data: SetJson<'a>,
    test: Option<SetJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    background: Option<&'a [&'a str]>,
    warnings: &'a [String],
}

#[derive(Serialize)]
struct SetJson<'a> {
    samples: usize,
    labels: &'a [String],
    counts: Vec<usize>,
    range: Option<[f64; 2]>,
    #[serde(flatten)]
    shape: Option<ShapeJson<'a>>,
}

/// The keys that depend on the kind of the samples.
#[derive(Serialize)]
#[serde(untagged)]
enum ShapeJson<'a> {
    Pictures {
        shape: [usize; 2],
        held_shape: [usize; 2],
    },
    Table {
        shape: [usize; 1],
        columns: Option<&'a [String]>,
    },
    Windows {
        shape: [usize; 2],
        columns: Option<&'a [String]>,
        channels: usize,
        window: usize,
        step: usize,
        rate: Option<f64>,
        recordings: usize,
    },
}

impl<'a> ShapeJson<'a> {
    fn of_windows<T: Copy + Into<f32>>(windows: &Windows<T>, data: &'a Dataset) -> Self {
        let cut = windows.cut();
        Self::Windows {
            shape: [cut.window, cut.channels],
            columns: data.schema().column_names(),
            channels: cut.channels,
            window: cut.window,
            step: cut.step,
            rate: cut.rate.map(as_written),
            recordings: windows.extent().0,
        }
    }
}

impl<'a> SetJson<'a> {
    fn of(data: &'a Dataset) -> Self {
        let shape = match *data.samples() {
            Samples::Pictures { shape, source, .. } => Some(ShapeJson::Pictures {
                shape: [source.width, source.height],
                held_shape: [shape.width, shape.height],
            }),
            Samples::Table { columns, .. } => {
                Some(ShapeJson::Table { shape: [columns], columns: data.schema().column_names() })
            }
            Samples::Signals(ref windows) => Some(ShapeJson::of_windows(windows, data)),
            Samples::Sounds(ref windows) => Some(ShapeJson::of_windows(windows, data)),
        };
        Self {
            samples: data.len(),
            labels: data.classes(),
            counts: data.class_sizes(),
            range: data.value_range().map(|(low, high)| [low, high].map(as_written)),
            shape,
        }
    }
}

/// Widening alone would print 0.1 as 0.10000000149.
fn as_written(value: f32) -> f64 {
    value.to_string().parse().unwrap_or(value.into())
}
