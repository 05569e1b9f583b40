//! Where the training file had its inputs and its label.

use serde::{Deserialize, Serialize};

use crate::data::set::limits;

/// Where the labels were. The order is part of the model format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum LabelSource {
    /// In the file, in a file of labels, or for pictures in class folders.
    #[default]
    Within,
    Folder,
    FileName,
    Pattern(String),
}

/// The places of a table's columns, counted from 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub width: usize,
    /// In the order in which the model takes them.
    pub inputs: Vec<usize>,
    pub label: Option<usize>,
}

/// The width, the label, and the start and the length of each run of inputs.
type Stored = (usize, Option<usize>, Vec<(usize, usize)>);

impl Layout {
    /// A table of nothing but its inputs, with the label before the one at `label`.
    pub fn plain(inputs: usize, label: Option<usize>) -> Self {
        let width = inputs + usize::from(label.is_some());
        Self { width, inputs: (0..width).filter(|&column| Some(column) != label).collect(), label }
    }

    /// How many inputs stand before the label.
    pub fn label_position(&self) -> Option<usize> {
        self.label.map(|label| self.inputs.iter().filter(|&&column| column < label).count())
    }

    pub fn stored(&self) -> Stored {
        let runs = self.inputs.chunk_by(|a, b| a + 1 == *b).map(|run| (run[0], run.len()));
        (self.width, self.label, runs.collect())
    }

    /// Nothing, unless each column lies in the table and has one role.
    pub fn from_stored((width, label, runs): Stored) -> Option<Self> {
        let mut is_taken = vec![false; Some(width).filter(|&width| width <= limits::CELLS)?];
        let mut take =
            |column: usize| (!std::mem::replace(is_taken.get_mut(column)?, true)).then_some(column);
        let columns =
            runs.into_iter().flat_map(|(start, length)| start..start.saturating_add(length));
        let inputs: Vec<usize> = columns.map(&mut take).collect::<Option<_>>()?;
        let is_valid = !inputs.is_empty() && label.is_none_or(|label| take(label).is_some());
        is_valid.then_some(Self { width, inputs, label })
    }
}
