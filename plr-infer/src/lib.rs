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
//! A model of motion, vibration or sound listens to a [`Stream`], and a [`Detector`] finds its events.
//!
//! Each prediction has a [`novelty`](Prediction::novelty), which tells inputs of no trained class from
//! familiar ones. A model that was trained on normal data alone answers `normal` or `anomaly`.
//!
//! # Features
//!
//! All are off by default.
//!
//! | Feature | What it adds |
//! |---|---|
//! | `learn` | `Learner`, which refits the classifier on the device, and `NormalLearner`, which adds a new normal |
//! | `link` | The serial link to `plr-train`, and flash slots for pushed models |
//! | `signal` | Models of signals in [`LoadedModel::load`]. [`include_model!`] does not need it |
//! | `sound` | The same for models of sound |
//! | `defmt` | `defmt::Format` for predictions, verdicts and errors |
//! | `dsp` | Kernels for the DSP extension, which most Cortex-M33 chips have |
//! | `mve` | Kernels for Helium, as on the Cortex-M55 and M85, on a hard-float target |
//!
//! `dsp` and `mve` matter only on the `thumbv8m.main` targets, whose names do not say which
//! extensions a chip has. `-C target-cpu` says the same.
#![no_std]

// The layers, from the lowest up. Each imports only from those before it.

mod error;

mod arch;

/// The model file, whose bytes `docs/format.md` describes. This module also re-exports what
/// `plr-train` and [`include_model!`] need of the other layers. Firmware needs none of it.
#[doc(hidden)]
pub mod format {
    pub(crate) mod crc;
    pub(crate) mod envelope;
    pub(crate) mod events;
    pub(crate) mod fields;
    pub(crate) mod limits;
    pub(crate) mod picture;
    pub(crate) mod reader;
    pub(crate) mod timing;

    pub use crc::crc32;
    pub use envelope::{HEADER_BYTES, NEWEST_VERSION, VERSION, encoded_len, stated_len, write};
    pub use events::Events;
    pub use fields::{Fields, extra};
    pub use limits::{MAX_CELL_SIDE, MAX_CLASSES, MAX_FEATURES, MAX_HIDDEN, MAX_PICTURE_SIDE};
    pub use picture::{COLOUR_COUNTS, Extension, MAX_COUNTED_PIXELS, PATTERN_COUNTS};
    pub use timing::{Timing, tag};

    pub use crate::arch::operands::order::Order;
    pub use crate::front_end::picture::pixel_format::luma;
    pub use crate::front_end::readings::Readings;
    pub use crate::front_end::row::widened;
    pub use crate::front_end::{FrontEnd, parts};
    pub use crate::layers::Layers;
    #[cfg(feature = "learn")]
    pub use crate::learn::record::{MAX_ADAPTABLE_HIDDEN, Record};
    pub use crate::model::embedded::Aligned;
    pub use crate::model::info::Embedded;
    pub use crate::model::reorder::reorder;

    /// The filters that end a section.
    pub mod filters {
        pub use crate::front_end::filters::fields::{LayerFields, MAX_LAYERS, Pooling, write};
        pub use crate::front_end::filters::layout::Filters;
    }

    /// The field `novelty`.
    pub mod novelty {
        pub use crate::novelty::distance::{MOST_CLASS_RESIDUAL, Mode};
        pub use crate::novelty::head::Head;
        pub use crate::novelty::layout::{
            DIRECTION_BITS, DIRECTIONS, Form, MAX_NOVELTY_FEATURES, Novelty, set_bytes,
        };
        pub use crate::novelty::score::{MARGIN_STEPS, squash};
    }

    /// The section of the front end `signal`.
    pub mod signal {
        pub use crate::front_end::signal::channel::Channel;
        pub use crate::front_end::signal::fields::{
            MAX_CHANNELS, MAX_LAGS, MAX_WINDOW, SignalFields,
        };
        pub use crate::front_end::signal::layout::Signal;
    }

    /// The section of the front end `sound`.
    pub mod sound {
        pub use crate::front_end::sound::bands::{FRAME, STEPS_TO_DOUBLE, bands};
        pub use crate::front_end::sound::fields::{Analysis, SoundFields};
    }
}

mod layers;

mod dsp;

mod novelty;

mod front_end;

mod model;

#[cfg(feature = "learn")]
mod learn;
#[cfg(feature = "link")]
pub mod link;

/// The version of heapless whose lists [`Prediction::top`] returns.
pub use heapless;

pub use error::{InputError, LoadError};
pub use format::timing::Timing;
pub use front_end::picture::frame::Frame;
pub use front_end::picture::pixel_format::PixelFormat;
pub use front_end::picture::resizer::resize;
pub use front_end::readings::Value;
#[cfg(feature = "learn")]
pub use learn::{
    error::LearnError, learner::Learner, normal::NormalLearner, sums::MAX_LEARNED_SAMPLES,
};
pub use model::detector::{Detector, Event};
pub use model::embedded::Model;
pub use model::frame_rows::FrameRows;
pub use model::info::ModelInfo;
pub use model::loaded::LoadedModel;
pub use model::prediction::{Prediction, Ranked, Verdict};
pub use model::stream::Stream;
pub use novelty::score::UNKNOWN_FROM;
