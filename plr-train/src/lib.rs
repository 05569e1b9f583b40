//! Trains a projective low-rank classifier, and exports it for `plr-infer` to run on a Cortex-M.
//! The `plr-train` command is a thin shell around this library.
//!
//! ```
//! use plr_train::{Settings, Trainer};
//!
//! let digits = plr_train::example::digits(); // or `plr_train::data::read`
//! let settings = Settings::default();
//! let trained = Trainer::new(&digits, &settings).run()?;
//! assert!(trained.test.unwrap().evaluation.accuracy() > 0.97);
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("digits.plr");
//! trained.model.save(path)?;
//! # Ok::<(), plr_train::Error>(())
//! ```

pub mod data;
pub mod device;
pub mod example;
pub mod export;

mod base;
mod front_end;
mod model;
mod report;
mod solver;
mod train;

pub use base::error::Error;
pub use base::output::{check_writable, write_atomically};
pub use base::settings::{Activation, FrontEnd, Settings, Solver, Targets};
pub use base::signal_features::SignalFeatures;
pub use model::adaptation::{Adaptation, Basis};
pub use model::answer::Answer;
#[doc(hidden)]
pub use model::cost;
pub use model::evaluation::{ClassFigures, Coverage, Evaluation};
pub use model::events::{FalseAlarms, Moment};
pub use model::file::Model;
pub use model::footprint::Footprint;
pub use model::summary::Summary;
pub use plr_infer::Verdict;
pub use report::Report;
pub use solver::solution::Iteration;
pub use train::holdout::Split;
pub use train::progress::{Progress, Trial};
pub use train::trainer::{Test, Trained, Trainer};
