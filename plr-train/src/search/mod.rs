//! `--budget`.
mod space;
use crate::{Error, fit::Task, recipe::Recipe};

/// A candidate that the search judged on validation data.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trial {
    /// The flags that describe it.
    pub flags: String,
    /// The size of its file.
    pub bytes: usize,
    /// Its accuracy on validation data, after brief training.
    pub accuracy: f64,
}

pub(crate) fn choose(task: &Task<'_>, base: Recipe) -> Result<(Recipe, Vec<Trial>), Error> {
    let space = space::Space { task, base };
    Ok((
        if task.settings.budget.is_some() { space.filled(base).unwrap() } else { base },
        Vec::new(),
    ))
}
