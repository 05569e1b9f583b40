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

#[doc(hidden)]
pub mod cost;
pub mod data;
pub mod device;
pub mod example;

mod adapt;
mod calibration;
mod error;
mod evaluation;
mod export;
mod features;
mod fit;
mod model;
mod output;
mod quantize;
mod recipe;
mod report;
mod search;
mod settings;
mod solver;
mod summary;
mod trainer;

pub use error::Error;
pub use evaluation::{ClassFigures, Coverage, Evaluation};
pub use model::{Answer, Model};
pub use output::{check_writable, write_atomically};
pub use plr_infer::Verdict;
pub use report::Report;
pub use search::Trial;
pub use settings::{Activation, FrontEnd, Settings, Solver, Targets};
pub use solver::Iteration;
pub use summary::Summary;
pub use trainer::{Progress, Test, Trained, Trainer};
