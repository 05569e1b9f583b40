//! A checked model file, borrowed.

use crate::arch::bugs::OrBug;
use crate::error::{LoadError, attempt, require};
use crate::format::envelope::{self, CRC_BYTES};
use crate::format::events::Events;
use crate::format::fields::{Fields, extra};
use crate::format::limits::MAX_CLASSES;
use crate::format::reader::Reader;
use crate::format::timing::Timing;
use crate::front_end::FrontEnd;
use crate::front_end::parts::{self, Parts};
use crate::layers::Layers;
use crate::model::calibration::Calibration;
use crate::novelty::layout::{Form, Novelty};

/// What a model takes and what it answers.
///
/// ```
/// let model = plr_infer::LoadedModel::load(include_bytes!("../../examples/digits.plr"))?;
/// let info = model.info();
/// assert_eq!((info.inputs(), info.classes()), (64, 10));
/// assert_eq!(info.picture_size(), Some((8, 8, 1)));
/// assert_eq!(info.label(7), Some("7"));
/// # Ok::<(), plr_infer::LoadError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ModelInfo<'a> {
    pub(crate) layers: Layers<'a>,
    pub(crate) front_end: FrontEnd<'a>,
    pub(crate) calibration: Calibration<'a>,
    pub(crate) novelty: Novelty<'a>,
    pub(crate) classes: usize,
    pub(crate) labels: &'a str,
    extras: &'a [u8],
    id: u32,
}

/// A type that stands for one embedded file, so that its code is compiled with its sizes known.
pub trait Embedded {
    /// The file, checked.
    const INFO: &'static ModelInfo<'static>;
}

impl<'a> ModelInfo<'a> {
    /// Checks a model file, at compile time or at run time.
    #[doc(hidden)]
    pub const fn parse(file: &'a [u8]) -> Result<Self, LoadError> {
        Self::parse_among::<{ parts::ALL }>(file)
    }

    /// The same, but only the streams among `PARTS` are known.
    pub(crate) const fn parse_among<const PARTS: Parts>(file: &'a [u8]) -> Result<Self, LoadError> {
        let fields = attempt!(envelope::open(file));
        let classes = fields.classes as usize;
        require!(classes >= 1 && classes <= MAX_CLASSES, "classes");
        let front_end = attempt!(FrontEnd::check_among::<PARTS>(&fields));
        let Ok(labels) = str::from_utf8(fields.labels) else {
            return Err(LoadError::Invalid { field: "labels" });
        };
        require!(count_zeros(fields.labels) + 1 == classes, "labels");
        let novelty = attempt!(Novelty::check(&fields, front_end.features()));
        let layers = if matches!(novelty.form, Form::Normal) {
            require!(classes == 2 && fields.hidden == 0 && fields.tables.is_empty(), "hidden");
            Layers::none(novelty.order)
        } else {
            let layers = attempt!(Layers::check(&fields, front_end.features()));
            // D ends the last field, so the other fields and the CRC are its margins.
            let Some(classifier) = layers.classifier.within(file, CRC_BYTES) else {
                return Err(LoadError::Invalid { field: "tables" });
            };
            Layers { classifier, ..layers }
        };
        Ok(Self {
            layers,
            novelty,
            front_end,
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
        envelope::open(file)
    }

    /// The number of values in a raw sample: a picture's bytes, a row's columns, or the readings
    /// of a window times their channels.
    pub const fn inputs(&self) -> usize {
        self.front_end.inputs()
    }

    /// A raw picture's width, height and channels, or `None` if the model takes no pictures.
    pub const fn picture_size(&self) -> Option<(usize, usize, usize)> {
        match &self.front_end {
            FrontEnd::Picture(picture) => Some(picture.source_size()),
            _ => None,
        }
    }

    /// The rate, the window and the step, or `None` if the model takes pictures or rows.
    pub const fn timing(&self) -> Option<Timing> {
        match self.front_end.stream() {
            Some((timing, ..)) => Some(timing),
            None => None,
        }
    }

    /// The values in one reading of a stream, or `None` if the model takes pictures or rows.
    pub const fn channels(&self) -> Option<usize> {
        match self.front_end.stream() {
            Some((_, channels, _)) => Some(channels),
            None => None,
        }
    }

    /// Whether a class stands for nothing happening, so that a [`Detector`](crate::Detector) never
    /// reports it.
    pub fn is_background(&self, class: usize) -> bool {
        self.events().is_background(class)
    }

    /// A model need have no such record.
    #[doc(hidden)]
    pub fn events(&self) -> Events<'a> {
        self.extra(extra::EVENTS).and_then(Events::read).unwrap_or_default()
    }

    /// The number of real classes.
    pub const fn classes(&self) -> usize {
        self.classes
    }

    /// Whether the model was trained on normal data alone. Its two classes are then `anomaly` and
    /// `normal`, and an anomaly has the verdict [`Unknown`](crate::Verdict::Unknown).
    pub const fn finds_anomalies(&self) -> bool {
        matches!(self.novelty.form, Form::Normal)
    }

    /// The number of features, which sizes a `NormalLearner`.
    pub const fn features(&self) -> usize {
        self.front_end.features()
    }

    /// The scores that a model writes: those of the real classes, and of junk if there is that.
    #[inline(always)]
    pub(crate) const fn outputs(&self) -> usize {
        if self.finds_anomalies() { self.classes } else { self.layers.outputs() }
    }

    /// The words that scoring takes: the scores, and novelty's residuals.
    #[doc(hidden)]
    #[inline(always)]
    pub const fn score_words(&self) -> usize {
        self.outputs() + self.novelty.residual_words()
    }

    /// The number of hidden units, r.
    pub const fn hidden(&self) -> usize {
        self.layers.hidden()
    }

    /// The names of the classes, in the order of the scores.
    pub fn labels(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let labels = self.labels;
        let mut start = 0;
        // `str::split` links a searcher that can panic.
        labels.as_bytes().split(|&byte| byte == 0).map(move |name| {
            let label = labels.get(start..start + name.len()).or_bug();
            start += name.len() + 1;
            label
        })
    }

    /// The names of the classes as the file holds them, with a zero byte between each two.
    #[doc(hidden)]
    pub const fn label_bytes(&self) -> &'a [u8] {
        self.labels.as_bytes()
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
    pub const fn novelty(&self) -> &Novelty<'a> {
        &self.novelty
    }

    #[doc(hidden)]
    pub const fn input(&self) -> &FrontEnd<'a> {
        &self.front_end
    }

    /// The optional record with this tag.
    #[doc(hidden)]
    pub const fn extra(&self, tag: u32) -> Option<&'a [u8]> {
        record(self.extras, tag)
    }

    /// Whether the model was trained on the axes of the micro:bit's own software, such as CreateAI.
    /// Those are x, −y and z of its accelerometer chip.
    pub fn has_microbit_axes(&self) -> bool {
        let schema = self.extra(extra::SCHEMA).unwrap_or_default();
        record(schema, extra::MICROBIT_AXES.into()).is_some()
    }
}

/// The bytes with this tag, in a list of tags and their bytes.
const fn record(records: &[u8], tag: u32) -> Option<&[u8]> {
    let mut reader = Reader::new(records);
    while let (Some(found), Some(bytes)) = (reader.number(), reader.bytes()) {
        if found == tag {
            return Some(bytes);
        }
    }
    None
}

const fn count_zeros(mut bytes: &[u8]) -> usize {
    let mut zeros = 0;
    while let [byte, rest @ ..] = bytes {
        zeros += (*byte == 0) as usize;
        bytes = rest;
    }
    zeros
}
