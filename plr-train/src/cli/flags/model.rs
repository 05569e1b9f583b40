//! The model that `eval` and `predict` run.

use std::path::PathBuf;

use crate::base::error::Error;
use crate::model::file::Model;

/// A model file, and the threshold to judge its answers with.
#[derive(clap::Args)]
pub struct ModelArgs {
    /// The model file
    #[arg(value_name = "MODEL")]
    pub path: PathBuf,

    /// Answers below this confidence are `unsure` [default: the model's own]
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(..=100))]
    unsure_below: Option<u8>,

    /// Events fire at this averaged confidence. A higher one gives fewer false alarms, and misses
    /// more [default: the model's own]
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(1..=100))]
    pub threshold: Option<u8>,
}

impl ModelArgs {
    pub fn open(&self) -> anyhow::Result<Model> {
        let model = Model::open(&self.path)?;
        if self.threshold.is_some() && model.loaded().info().timing().is_none() {
            let problem = "is about events, and this model takes no recordings; try --unsure-below";
            return Err(Error::setting("--threshold", problem).into());
        }
        let model = self.threshold.into_iter().fold(model, Model::with_threshold);
        Ok(self.unsure_below.into_iter().fold(model, Model::with_unsure_below))
    }
}
