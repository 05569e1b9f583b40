//! A checked model file, borrowed.

use crate::LoadError;
use crate::format::{self, Fields, Reader, attempt, require};
use crate::input::Input;
use crate::kernel::Layers;
use crate::prediction::Calibration;

/// What a model takes and what it answers.
///
/// ```
/// let model = plr_infer::LoadedModel::load(include_bytes!("../examples/digits.plr"))?;
/// let info = model.info();
/// assert_eq!((info.inputs(), info.classes()), (64, 10));
/// assert_eq!(info.picture_size(), Some((8, 8, 1)));
/// assert_eq!(info.label(7), Some("7"));
/// # Ok::<(), plr_infer::LoadError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ModelInfo<'a> {
    pub(crate) layers: Layers<'a>,
    pub(crate) input: Input<'a>,
    pub(crate) calibration: Calibration<'a>,
    pub(crate) classes: usize,
    pub(crate) labels: &'a str,
    extras: &'a [u8],
    id: u32,
}

impl<'a> ModelInfo<'a> {
    /// Checks a model file, at compile time or at run time.
    #[doc(hidden)]
    pub const fn parse(file: &'a [u8]) -> Result<Self, LoadError> {
        let fields = attempt!(format::open(file));
        let classes = fields.classes as usize;
        require!(classes >= 1 && classes <= format::MAX_CLASSES, "classes");
        let input = attempt!(Input::check(&fields));
        let Ok(labels) = str::from_utf8(fields.labels) else {
            return Err(LoadError::Invalid { field: "labels" });
        };
        require!(count_zeros(fields.labels) + 1 == classes, "labels");
        Ok(Self {
            layers: attempt!(Layers::check(&fields, input.features())),
            input,
            calibration: attempt!(Calibration::check(&fields)),
            classes,
            labels,
            extras: fields.extras,
            id: u32::from_le_bytes(fields.id),
        })
    }

    /// A model file's fields as they are stored, with only the envelope checked.
    #[doc(hidden)]
    pub const fn fields(file: &'a [u8]) -> Result<Fields<'a>, LoadError> {
        format::open(file)
    }

    /// The number of values in a raw sample: a picture's bytes, or a row's columns.
    pub const fn inputs(&self) -> usize {
        self.input.values()
    }

    /// A raw picture's width, height and channels, or `None` if the model takes sensor rows.
    pub const fn picture_size(&self) -> Option<(usize, usize, usize)> {
        self.input.source_size()
    }

    /// The number of real classes.
    pub const fn classes(&self) -> usize {
        self.classes
    }

    /// The number of hidden units, r.
    pub const fn hidden(&self) -> usize {
        self.layers.hidden
    }

    /// The names of the classes, in the order of the scores.
    pub fn labels(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let labels = self.labels;
        let mut start = 0;
        // `str::split` links a searcher that can panic.
        labels.as_bytes().split(|&byte| byte == 0).map(move |name| {
            let label = labels.get(start..start + name.len()).unwrap_or_default();
            start += name.len() + 1;
            label
        })
    }

    /// The name of a class.
    pub fn label(&self, class: usize) -> Option<&'a str> {
        self.labels().nth(class)
    }

    /// The stored confidence below which the verdict is [`Unsure`](crate::Verdict::Unsure).
    pub const fn unsure_below(&self) -> u8 {
        self.calibration.unsure_below
    }

    /// A checksum that tells models apart, and is the same on every core.
    pub const fn id(&self) -> u32 {
        self.id
    }

    #[doc(hidden)]
    pub const fn layers(&self) -> &Layers<'a> {
        &self.layers
    }

    #[doc(hidden)]
    pub const fn input(&self) -> &Input<'a> {
        &self.input
    }

    /// The optional record with this tag.
    #[doc(hidden)]
    pub const fn extra(&self, tag: u32) -> Option<&'a [u8]> {
        let mut reader = Reader::new(self.extras);
        while let (Some(found), Some(bytes)) = (reader.number(), reader.bytes()) {
            if found == tag {
                return Some(bytes);
            }
        }
        None
    }
}

const fn count_zeros(mut bytes: &[u8]) -> usize {
    let mut zeros = 0;
    while let [byte, rest @ ..] = bytes {
        zeros += (*byte == 0) as usize;
        bytes = rest;
    }
    zeros
}
