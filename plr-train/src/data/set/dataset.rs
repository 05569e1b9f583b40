//! Samples in memory, with their labels.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::OnceLock;

use crate::base::data_error::DataError;
use crate::base::thinning::picked;
use crate::data::set::duplicates::Duplicates;
use crate::data::set::labels;
use crate::data::set::origin::{Origin, Source};
use crate::data::set::provenance::Provenance;
use crate::data::set::samples::{Samples, Shape, check_columns, check_held};
use crate::data::set::schema::Schema;
use crate::data::set::ties::Ties;

/// Samples with a label each, or with none at all.
///
/// ```
/// use plr_train::data::Dataset;
///
/// let data = Dataset::from_table(1, vec![990.0, 1030.0, 995.0], &["low", "high", "low"])?;
/// assert_eq!(data.classes(), ["high", "low"]);
/// assert_eq!(data.labels(), [1, 0, 1]);
/// # Ok::<(), plr_train::data::DataError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Dataset {
    pub(crate) samples: Samples,
    pub(crate) labels: Vec<usize>,
    pub(crate) classes: Vec<String>,
    pub(crate) origins: Vec<Origin>,
    pub(crate) schema: Schema,
    /// The file of `--labels`, if the set was read with one.
    pub(crate) labels_file: Option<PathBuf>,
    /// The readers fill this in, before anything is split.
    pub(crate) provenance: Provenance,
    duplicates: OnceLock<Duplicates>,
    pub(crate) ties: OnceLock<Ties>,
}

/// Sets are equal if their samples and labels are, wherever they were read from.
impl PartialEq for Dataset {
    fn eq(&self, other: &Self) -> bool {
        self.samples == other.samples
            && self.labels == other.labels
            && self.classes == other.classes
    }
}

impl Dataset {
    /// Pictures of one shape, one after another. With no labels, the set is unlabelled.
    #[doc(hidden)]
    pub fn from_pictures(
        shape: Shape,
        pixels: Vec<u8>,
        labels: &[impl AsRef<str>],
    ) -> Result<Self, DataError> {
        check_held(shape)?;
        check_whole(pixels.len(), shape.values())?;
        Self::in_memory(Samples::Pictures { shape, source: shape, pixels }, labels)
    }

    /// Rows of `columns` finite values, one after another. With no labels, the set is unlabelled.
    pub fn from_table(
        columns: usize,
        values: Vec<f32>,
        labels: &[impl AsRef<str>],
    ) -> Result<Self, DataError> {
        check_columns(columns).map_err(DataError::Samples)?;
        check_whole(values.len(), columns)?;
        if let Some(at) = values.iter().position(|value| !value.is_finite()) {
            return Err(DataError::Samples(format!(
                "row {}, column {} is {}; every value must be finite",
                at / columns + 1,
                at % columns + 1,
                values[at]
            )));
        }
        Self::in_memory(Samples::Table { columns, values }, labels)
    }

    fn in_memory(samples: Samples, labels: &[impl AsRef<str>]) -> Result<Self, DataError> {
        let origins = Source::default().origins(samples.len()).collect();
        Self::new(samples, labels, origins, Schema::default())
    }

    pub(crate) fn new(
        samples: Samples,
        names: &[impl AsRef<str>],
        origins: Vec<Origin>,
        schema: Schema,
    ) -> Result<Self, DataError> {
        if !names.is_empty() && names.len() != samples.len() {
            return Err(DataError::Samples(format!(
                "there are {} samples but {} labels",
                samples.len(),
                names.len()
            )));
        }
        let (labels, classes) = labels::index(names).map_err(|(sample, problem)| {
            DataError::Samples(format!("{}: {problem}", origins[sample]))
        })?;
        Ok(Self {
            samples,
            labels,
            classes,
            origins,
            schema,
            labels_file: None,
            provenance: Provenance::default(),
            duplicates: OnceLock::new(),
            ties: OnceLock::new(),
        })
    }

    /// The values of all samples.
    #[doc(hidden)]
    pub fn samples(&self) -> &Samples {
        &self.samples
    }

    /// Each sample's index into [`classes`](Self::classes). It is empty if the set is unlabelled.
    pub fn labels(&self) -> &[usize] {
        &self.labels
    }

    /// The names of the classes, in natural order: `2` comes before `10`.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }

    /// The number of samples in each class.
    #[doc(hidden)]
    pub fn class_sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.classes.len()];
        self.labels.iter().for_each(|&label| sizes[label] += 1);
        sizes
    }

    /// The number of samples.
    pub fn len(&self) -> usize {
        self.origins.len()
    }

    /// Whether there are no samples.
    pub fn is_empty(&self) -> bool {
        self.origins.is_empty()
    }

    /// Whether the samples have labels.
    #[doc(hidden)]
    pub fn is_labelled(&self) -> bool {
        !self.classes.is_empty()
    }

    /// What it takes to read a later file as this one was read.
    #[doc(hidden)]
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// A copy of the given samples, in the given order. It keeps every class name.
    ///
    /// # Panics
    /// If an index is out of range.
    pub fn subset(&self, indices: &[usize]) -> Self {
        fn pick<T: Clone>(items: &[T], width: usize, indices: &[usize]) -> Vec<T> {
            let rows: Vec<&[T]> = indices.iter().map(|i| &items[i * width..][..width]).collect();
            rows.concat()
        }
        let samples = match &self.samples {
            Samples::Pictures { shape, source, pixels } => Samples::Pictures {
                shape: *shape,
                source: *source,
                pixels: pick(pixels, shape.values(), indices),
            },
            Samples::Table { columns, values } => {
                Samples::Table { columns: *columns, values: pick(values, *columns, indices) }
            }
            Samples::Signals(windows) => Samples::Signals(windows.subset(indices)),
            Samples::Sounds(windows) => Samples::Sounds(windows.subset(indices)),
        };
        Self {
            samples,
            labels: picked(&self.labels, indices),
            classes: self.classes.clone(),
            origins: picked(&self.origins, indices),
            schema: self.schema.clone(),
            labels_file: self.labels_file.clone(),
            provenance: self.provenance.subset(indices),
            duplicates: OnceLock::new(),
            ties: OnceLock::new(),
        }
    }

    /// A copy whose samples have these indices into `classes`.
    pub(crate) fn relabelled(&self, labels: Vec<usize>, classes: Vec<String>) -> Self {
        Self { labels, classes, ..self.subset(&Vec::from_iter(0..self.len())) }
    }

    /// Where a sample came from: `cats/1.png`, `rows.csv:17` (a line) or `images.idx#3` (the
    /// third sample).
    ///
    /// # Panics
    /// If the index is out of range.
    #[doc(hidden)]
    pub fn origin(&self, index: usize) -> String {
        match &self.samples {
            Samples::Signals(windows) => windows.origin(index),
            Samples::Sounds(windows) => windows.origin(index),
            _ => self.origins[index].to_string(),
        }
    }

    /// A picture at its full size and in its own colours. A picture file is decoded again.
    /// Resizing the result with plr-infer gives exactly the pixels that the set holds.
    ///
    /// # Panics
    /// If the index is out of range.
    #[doc(hidden)]
    pub fn original(&self, index: usize) -> Result<(Shape, Vec<u8>), DataError> {
        let Samples::Pictures { shape, .. } = self.samples else {
            return Err(DataError::Samples(
                "the samples are rows of a table, not pictures; pass --shape WxH if they are"
                    .into(),
            ));
        };
        let held = || Ok((shape, self.samples.bytes(index).to_vec()));
        self.origins[index].original().unwrap_or_else(held)
    }

    pub(crate) fn duplicates(&self) -> &Duplicates {
        cached(&self.duplicates, || Duplicates::of(&self.samples))
    }

    /// The samples of `test` that this set holds too, as pairs of indices into `test` and `self`.
    pub(crate) fn shared_with(&self, test: &Self) -> Vec<(usize, usize)> {
        let known: HashMap<_, _> = self.duplicates().keys(&self.samples).collect();
        let tested = test.duplicates().keys(&test.samples);
        tested.filter_map(|(key, index)| Some((index, *known.get(&key)?))).collect()
    }

    /// The name of a sample's class, which is empty if the set is unlabelled.
    pub(crate) fn label_name(&self, index: usize) -> &str {
        self.labels.get(index).map_or("", |&class| &self.classes[class])
    }
}

/// Works outside the lock: a thread that waits for parallel work may pick up a job that asks again.
pub(crate) fn cached<T>(cell: &OnceLock<T>, make: impl FnOnce() -> T) -> &T {
    cell.get().unwrap_or_else(|| {
        let value = make();
        cell.get_or_init(|| value)
    })
}

fn check_whole(values: usize, width: usize) -> Result<(), DataError> {
    if values.is_multiple_of(width) {
        return Ok(());
    }
    Err(DataError::Samples(format!("{values} values are not a whole number of samples of {width}")))
}
