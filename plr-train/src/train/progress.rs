//! What a training run tells of itself while it goes.

use crate::solver::solution::Iteration;

/// What a [`Trainer`](crate::Trainer) is doing.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// The search has judged a candidate.
    Tried(&'a Trial),
    /// A long step of training begins.
    Stage(&'static str),
    /// The solver has finished an iteration on the final model.
    #[non_exhaustive]
    Solved {
        /// Its state.
        iteration: &'a Iteration,
        /// How many such reports there will be, at most.
        of: usize,
    },
}

/// A candidate that the search judged on validation data.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trial {
    /// The flags that describe it.
    pub flags: String,
    /// The size of its file.
    pub bytes: usize,
    /// Its accuracy on validation data, after brief training. It is the balanced accuracy if
    /// classes are weighed equally.
    pub accuracy: f64,
}
