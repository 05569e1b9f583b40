//! The flags of every command that reads data.

use std::path::PathBuf;

use plr_train::data::{LabelColumn, LabelPattern, Length, ReadOptions};

use crate::cli::flags::values::{parse_rate, parse_size};

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Reading data")]
pub struct DataFlags {
    /// Labels kept apart: one a sample, or a table of file name and label. IDX labels are found
    /// by their usual name without it
    #[arg(long, value_name = "FILE", conflicts_with = "label_pattern")]
    labels: Option<PathBuf>,

    /// The column that holds the label. Needed only when the table is ambiguous
    #[arg(long, value_name = "first|last|NAME")]
    label_column: Option<LabelColumn>,

    /// The label is in each file's name: the first group, or the whole match
    #[arg(long, value_name = "REGEX")]
    label_pattern: Option<LabelPattern>,

    /// Flat rows are pictures of this size
    #[arg(long, value_name = "WxH", value_parser = parse_size)]
    shape: Option<(usize, usize)>,

    /// Flat rows run down each picture's columns, as MATLAB's do
    #[arg(long)]
    column_major: bool,

    /// Files are recordings, cut into windows of N readings, or of a time such as 2s or 250ms
    #[arg(long, value_name = "N")]
    window: Option<Length>,

    /// From one window to the next [default: a quarter of the window; 160ms for sound]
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
        Self { labels: labels.or(shared).cloned(), ..self.clone() }
    }

    /// The flags for data that has no labels.
    pub fn without_labels(&self) -> Self {
        Self { labels: None, label_pattern: None, label_column: None, ..self.clone() }
    }
}
