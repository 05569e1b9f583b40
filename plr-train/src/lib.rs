//! Trains a projective low-rank classifier, and exports it for `plr-infer` to run on a Cortex-M.
//! The library reads data, trains, measures and reports. Devices, exports and the finer settings
//! belong to the `plr-train` command.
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
#[doc(hidden)]
pub mod unstable;

mod base;
mod cli;
mod export;
mod front_end;
mod model;
mod report;
mod solver;
mod train;

pub use base::error::Error;
pub use base::settings::{Activation, FrontEnd, Settings};
pub use model::answer::Answer;
pub use model::evaluation::Evaluation;
pub use model::events::Moment;
pub use model::file::Model;
pub use model::summary::Summary;
pub use plr_infer::Verdict;
pub use report::Report;
pub use train::trained::{Test, Trained};
pub use train::trainer::Trainer;
