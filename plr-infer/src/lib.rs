//! Runs a classifier that `plr-train` exported, on any Cortex-M or on the host, with the same
//! scores everywhere. It is `no_std`, allocates nothing, cannot panic, and reads the weights in
//! place from flash.
//!
//! [`include_model!`] embeds a model and links only the code that this model needs:
//!
//! ```
//! use plr_infer::{Model, Verdict};
//!
//! static MODEL: Model<64, 10> = plr_infer::include_model!("../examples/digits.plr");
//!
//! let one = [[0, 0, 0, 255, 255, 0, 0, 0]; 8];
//! let prediction = MODEL.classify(one.as_flattened().try_into().unwrap());
//! assert_eq!(prediction.label(), "1");
//! assert_eq!(prediction.verdict(), Verdict::Class);
//! ```
//!
//! [`LoadedModel`] runs a model that arrives at run time. Both take camera [`Frame`]s of any size.
//! With the feature `learn`, a `Learner` refits the classifier on the device.
#![no_std]

mod assembly;
mod embedded;
mod error;
mod info;
mod input;
mod kernel;
#[cfg(feature = "learn")]
mod learn;
mod loaded;
mod prediction;

/// What `plr-train` and [`include_model!`] are built on. Firmware needs none of it.
#[doc(hidden)]
pub mod format;
#[cfg(feature = "link")]
pub mod link;

/// The version of heapless whose lists [`Prediction::top`] returns.
pub use heapless;

pub use embedded::Model;
pub use error::{InputError, LoadError};
pub use info::ModelInfo;
pub use input::{Frame, PixelFormat, resize};
#[cfg(feature = "learn")]
pub use learn::{LearnError, Learner, MAX_LEARNED_SAMPLES};
pub use loaded::{FrameRows, LoadedModel};
pub use prediction::{Prediction, Ranked, Verdict};
