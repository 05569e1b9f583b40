//! The samples that a model takes, which later files must be brought to.

use std::path::PathBuf;

use crate::data::set::dataset::Dataset;
use crate::data::set::samples::{Samples, Shape};
use crate::data::set::schema::Schema;
use crate::data::set::windows::Cut;

/// The samples that a model, or the set that it was trained on, calls for.
#[derive(Clone, Debug)]
pub struct Expected {
    pub(crate) form: Form,
    pub(crate) schema: Schema,
    /// The file that labelled the training data, and so cannot label other rows in order.
    pub(crate) labels_file: Option<PathBuf>,
    /// The classes, if they are known. They show whether a folder or a file is named after one.
    pub(crate) classes: Vec<String>,
    /// Whether later files may get the flags of the training files, which need not all apply.
    pub(crate) shares_flags: bool,
}

/// The kind and the size of a sample.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Form {
    Pictures { shape: Shape, source: Shape },
    Table { columns: usize },
    Signals(Cut),
    Sounds(Cut),
}

impl Expected {
    fn new(form: Form, schema: Schema) -> Self {
        Self { form, schema, labels_file: None, classes: Vec::new(), shares_flags: false }
    }

    /// Samples like those of `data`.
    #[doc(hidden)]
    pub fn of(data: &Dataset) -> Self {
        let form = match data.samples {
            Samples::Pictures { shape, source, .. } => Form::Pictures { shape, source },
            Samples::Table { columns, .. } => Form::Table { columns },
            Samples::Signals(ref windows) => Form::Signals(windows.cut),
            Samples::Sounds(ref windows) => Form::Sounds(windows.cut),
        };
        let (labels_file, classes) = (data.labels_file.clone(), data.classes.clone());
        Self { form, schema: data.schema.clone(), labels_file, classes, shares_flags: true }
    }

    /// Pictures, resized to `shape`. Flat rows have the size `source`.
    #[doc(hidden)]
    pub fn pictures(shape: Shape, source: Shape, schema: Schema) -> Self {
        Self::new(Form::Pictures { shape, source }, schema)
    }

    /// Windows of a sensor's readings.
    #[doc(hidden)]
    pub fn signals(cut: Cut, schema: Schema) -> Self {
        Self::new(Form::Signals(cut), schema)
    }

    /// Windows of sound, which is brought to the rate of `cut`.
    pub(crate) fn sounds(cut: Cut, schema: Schema) -> Self {
        Self::new(Form::Sounds(cut), schema)
    }

    /// Rows of `columns` measurements.
    #[doc(hidden)]
    pub fn table(columns: usize, schema: Schema) -> Self {
        Self::new(Form::Table { columns }, schema)
    }
}
