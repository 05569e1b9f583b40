//! Why the learner refused.

use core::fmt;

use crate::error::InputError;

/// Why a [`Learner`](crate::Learner) or a [`NormalLearner`](crate::NormalLearner) refused a model, a
/// sample, a refit or a saved state.
///
/// ```
/// use plr_infer::{LearnError, Learner, LoadedModel};
///
/// let model = LoadedModel::load(include_bytes!("../../examples/digits.plr"))?;
/// assert_eq!(Learner::<64, 10>::new(&model).err(), Some(LearnError::NotAdaptable));
/// # Ok::<(), plr_infer::LoadError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LearnError {
    /// The model was trained without `--adaptable`.
    NotAdaptable,
    /// The model's record for learning does not agree with its sizes.
    InvalidRecord,
    /// The model is larger than the learner's type allows.
    ModelTooLarge {
        /// The `HIDDEN` needed.
        hidden: usize,
        /// The `CLASSES` needed.
        classes: usize,
    },
    /// The sample does not suit the model.
    Input(InputError),
    /// A new label is empty, or holds a zero byte.
    InvalidLabel,
    /// The learner's type has no room for an added class.
    NoRoomForClass {
        /// The `CLASSES` needed.
        classes: usize,
        /// The `LABEL_BYTES` needed.
        label_bytes: usize,
    },
    /// The sums hold [`MAX_LEARNED_SAMPLES`](crate::MAX_LEARNED_SAMPLES) already.
    TooManySamples,
    /// The refit's equations have no solution in f32.
    Singular,
    /// The buffer is too short for the state.
    BufferTooSmall {
        /// The bytes needed.
        expected: usize,
        /// The bytes given.
        found: usize,
    },
    /// The bytes do not start as a saved state does. Erased flash gives this.
    NoState,
    /// The state has a format version that this release does not know.
    UnknownVersion {
        /// The state's version.
        found: u8,
    },
    /// The state is cut short, or does not match its CRC or its own sizes.
    DamagedState,
    /// The state, or the frame, belongs to another model.
    OtherModel {
        /// The identity of the learner's model.
        expected: u32,
        /// The identity of the other.
        found: u32,
    },
    /// A classifier was given to a `NormalLearner`, or a model of normal data to a `Learner`.
    OtherLearner,
    /// The `NormalLearner`'s type has no room for the model's features, or for another normal.
    NoRoomForNormal {
        /// The `FEATURES` needed.
        features: usize,
        /// The `NORMALS` needed.
        normals: usize,
    },
    /// Too few samples were shown to tell how a new normal varies.
    TooFewSamples {
        /// The samples needed.
        expected: usize,
        /// The samples shown.
        found: usize,
    },
}

impl LearnError {
    /// The cause and the remedy, without the values, for builds and for logs that cannot format.
    pub const fn summary(&self) -> &'static str {
        match self {
            Self::NotAdaptable => "the model cannot learn; train it with --adaptable",
            Self::InvalidRecord => "the model's record for learning is invalid; train it again",
            Self::ModelTooLarge { .. } => "the model is too large; raise the learner's capacity",
            Self::Input(_) => "the sample does not suit the model",
            Self::InvalidLabel => "a label must not be empty or hold a zero byte",
            Self::NoRoomForClass { .. } => "no room for a class; raise the learner's capacity",
            Self::TooManySamples => "at most 65,535 samples can be learned; show fewer",
            Self::Singular => "the refit has no solution; show more varied samples",
            Self::BufferTooSmall { .. } => "the state does not fit; give a longer buffer",
            Self::NoState => "no learner's state was saved here",
            Self::UnknownVersion { .. } => "the state's format is unknown; update PLR",
            Self::DamagedState => "the state is damaged; restore another copy",
            Self::OtherModel { .. } => "this belongs to another model; learn again for this one",
            Self::OtherLearner => "use NormalLearner for a model of normal data, and else Learner",
            Self::NoRoomForNormal { .. } => "no room for a normal; raise the learner's capacity",
            Self::TooFewSamples { .. } => "too few samples for a new normal; show more",
        }
    }
}

impl fmt::Display for LearnError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.summary())?;
        match self {
            Self::ModelTooLarge { hidden, classes } => {
                write!(f, " ({hidden} hidden units, {classes} classes)")
            }
            Self::Input(cause) => write!(f, ": {cause}"),
            Self::NoRoomForClass { classes, label_bytes } => {
                write!(f, " ({classes} classes, {label_bytes} bytes of labels)")
            }
            Self::BufferTooSmall { expected, found } => {
                write!(f, " ({found} bytes, expected {expected})")
            }
            Self::UnknownVersion { found } => write!(f, " (version {found})"),
            Self::OtherModel { expected, found } => {
                write!(f, " (id {found:08x}, expected {expected:08x})")
            }
            Self::NoRoomForNormal { features, normals } => {
                write!(f, " ({features} features, {normals} normals)")
            }
            Self::TooFewSamples { expected, found } => {
                write!(f, " ({found} samples, expected {expected})")
            }
            _ => Ok(()),
        }
    }
}

impl core::error::Error for LearnError {}

impl From<InputError> for LearnError {
    fn from(cause: InputError) -> Self {
        Self::Input(cause)
    }
}
