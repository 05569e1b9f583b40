//! The flags of every command that reads data.

use std::path::PathBuf;

use crate::cli::flags::values::{parse_rate, parse_size};
use crate::data::rules::options::{LabelColumn, LabelPattern, ReadOptions};
use crate::data::rules::timing::Length;

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Reading data")]
pub struct DataFlags {
    /// Labels kept apart: one a sample, or a table with the columns file and label, and with start
    /// and end for stretches of recordings. IDX labels are found by their usual name without it
    #[arg(long, value_name = "FILE", conflicts_with = "label_pattern")]
    labels: Option<PathBuf>,

    /// The column that holds the label. Needed only when the table is ambiguous
    #[arg(long, value_name = "first|last|NAME|N")]
    label_column: Option<LabelColumn>,

    /// The label is in each file's name: the first group, or the whole match
    #[arg(long, value_name = "REGEX")]
    label_pattern: Option<LabelPattern>,

    /// The inputs of a table, by name or by number from 1, as in ax,ay,az or 2-7
    #[arg(long, value_name = "A,B,...", value_delimiter = ',')]
    columns: Vec<String>,

    /// A column to leave out, by name or by number from 1. May be repeated
    #[arg(long, value_name = "COLUMN")]
    ignore_column: Vec<String>,

    /// The column with the person, device or day. A group never lies on both sides of a split
    #[arg(long, value_name = "COLUMN", conflicts_with = "group_pattern")]
    group_column: Option<String>,

    /// The person, device or day is in each file's name or path
    #[arg(long, value_name = "REGEX")]
    group_pattern: Option<LabelPattern>,

    /// Leaves out rows with missing or unreadable values, and counts them
    #[arg(long)]
    skip_bad_rows: bool,

    /// The values that are black and white in pictures
    #[arg(long, value_name = "LOW:HIGH", value_parser = parse_range, allow_hyphen_values = true)]
    range: Option<(f32, f32)>,

    /// The part of each picture to use: its size, and its distance from the left and the top
    #[arg(long, value_name = "WxH+X+Y", value_parser = parse_crop)]
    crop: Option<[usize; 4]>,

    /// Flat rows are pictures of this size
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    shape: Option<(usize, usize)>,

    /// Flat rows run down each picture's columns, as MATLAB's do
    #[arg(long)]
    column_major: bool,

    /// Files are recordings, cut into windows of N readings, or of a time such as 2s or 250ms
    #[arg(long, value_name = "N")]
    window: Option<Length>,

    /// From one window to the next [default: a quarter of the window; 64ms for sound]
    #[arg(long, value_name = "N")]
    step: Option<Length>,

    /// Readings a second. Recordings with a rate of their own are resampled to it
    #[arg(long, value_name = "HZ", value_parser = parse_rate)]
    rate: Option<f32>,
}

impl DataFlags {
    pub fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default().column_major(self.column_major);
        if let Some(file) = &self.labels {
            options = options.labels(file);
        }
        if let Some(column) = &self.label_column {
            options = options.label_column(column.clone());
        }
        if let Some(pattern) = &self.label_pattern {
            options = options.label_pattern(pattern.clone());
        }
        if let Some((width, height)) = self.shape {
            options = options.shape(width, height);
        }
        if !self.columns.is_empty() {
            options = options.columns(self.columns.iter().map(|name| name.trim()));
        }
        if let Some((black, white)) = self.range {
            options = options.range(black, white);
        }
        if let Some([left, top, width, height]) = self.crop {
            options = options.crop(left, top, width, height);
        }
        options = options.skip_bad_rows(self.skip_bad_rows);
        options = self.ignore_column.iter().fold(options, ReadOptions::ignore_column);
        options = self.group_column.iter().fold(options, ReadOptions::group_column);
        options = self.group_pattern.iter().cloned().fold(options, ReadOptions::group_pattern);
        options = self.window.into_iter().fold(options, ReadOptions::window);
        options = self.step.into_iter().fold(options, ReadOptions::step);
        self.rate.into_iter().fold(options, ReadOptions::rate)
    }

    pub fn label_file(&self) -> Option<&PathBuf> {
        self.labels.as_ref()
    }

    /// The flags for a second data set. A file of labels in sample order belongs to the first
    /// alone, but a table of file names can serve folders of both.
    pub fn for_other_data(&self, labels: Option<&PathBuf>, paths: &[PathBuf]) -> Self {
        let shared = self.labels.as_ref().filter(|_| paths.iter().all(|path| path.is_dir()));
        Self { labels: labels.or(shared).cloned(), ..self.without_remembered() }
    }

    /// The flags for data that has no labels.
    pub fn without_labels(&self) -> Self {
        Self { labels: None, label_pattern: None, label_column: None, ..self.without_remembered() }
    }

    /// Leaves to the training set's schema what it remembers, since other files may be laid out
    /// otherwise, or be of another kind.
    fn without_remembered(&self) -> Self {
        Self {
            columns: Vec::new(),
            ignore_column: Vec::new(),
            group_column: None,
            group_pattern: None,
            skip_bad_rows: false,
            range: None,
            crop: None,
            ..self.clone()
        }
    }
}

fn parse_range(text: &str) -> Result<(f32, f32), String> {
    let end = |text: &str| text.trim().parse().ok().filter(|end: &f32| end.is_finite());
    let range = text.split_once(':').and_then(|(low, high)| end(low).zip(end(high)));
    range
        .filter(|(low, high)| low < high)
        .ok_or("expected the lower and the higher value, as in 18.5:40".into())
}

/// The left, top, width and height in `32x24+8+0`.
fn parse_crop(text: &str) -> Result<[usize; 4], String> {
    let place = |text: &str| text.trim().parse().ok();
    let crop = match text.split('+').collect::<Vec<_>>()[..] {
        [size, left, top] => parse_size(size).ok().zip(place(left).zip(place(top))),
        _ => None,
    };
    let crop = crop.map(|((width, height), (left, top))| [left, top, width, height]);
    crop.ok_or("expected a size and its distance from the left and the top, as in 32x24+8+0".into())
}
