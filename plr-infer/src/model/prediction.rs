//! Scores, and what follows from them: the label, the ranking, the confidence and the verdict.

use crate::arch::Native;
use crate::arch::bugs::OrBug;
use crate::arch::hints::{keep_rolled, opaque, opaque_view};
use crate::arch::loops::Loops;
use crate::model::info::ModelInfo;
use crate::novelty::score::UNKNOWN_FROM;

/// Whether to trust a prediction's label.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Verdict {
    /// The label is probably right.
    Class,
    /// The confidence is below the threshold.
    Unsure,
    /// The [novelty](Prediction::novelty) is 128 or more: the sample is of no trained class, or is an
    /// anomaly.
    Unknown,
}

impl Verdict {
    /// `class`, `unsure` or `unknown`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Class => "class",
            Self::Unsure => "unsure",
            Self::Unknown => "unknown",
        }
    }
}

/// One entry of [`Prediction::top`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub struct Ranked<'a> {
    /// The class's index.
    pub class: usize,
    /// The class's name.
    pub label: &'a str,
    /// The class's score.
    pub score: i32,
}

/// A model's answer for one sample. `S` holds the scores: an array, or a part of the workspace.
///
/// ```
/// # static MODEL: plr_infer::Model<64, 10> =
/// #     plr_infer::include_model!("../../examples/digits.plr");
/// let prediction = MODEL.classify(&[0; 64]);
/// assert_eq!(prediction.verdict(), plr_infer::Verdict::Unknown);
///
/// let best = prediction.top::<3>();
/// assert_eq!(best[0].label, prediction.label());
/// assert_eq!(best[0].score.abs_diff(best[1].score), prediction.margin());
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Prediction<'a, S> {
    info: &'a ModelInfo<'a>,
    scores: S,
    class: usize,
    novelty: u8,
}

impl<'a, S: AsRef<[i32]>> Prediction<'a, S> {
    /// `junk` is the junk class's score.
    #[inline(always)]
    pub(crate) fn new(info: &'a ModelInfo<'a>, scores: S, junk: Option<i32>, novelty: u8) -> Self {
        Self::ranked(info, scores, junk, novelty, false)
    }

    /// A loop whose length is known only at run time `is_rolled`, or it would take much flash.
    #[inline(always)]
    fn ranked(
        info: &'a ModelInfo<'a>,
        scores: S,
        junk: Option<i32>,
        novelty: u8,
        is_rolled: bool,
    ) -> Self {
        let (class, best) = argmax(scores.as_ref(), is_rolled);
        let novelty = if junk.is_some_and(|junk| junk > best) { u8::MAX } else { novelty };
        Self { info, scores, class, novelty }
    }

    /// The answer for a sample that gave no features. `zeros` are its scores.
    #[inline(always)]
    pub(crate) fn unknown(info: &'a ModelInfo<'a>, zeros: S) -> Self {
        Self { info, scores: zeros, class: 0, novelty: u8::MAX }
    }

    pub(crate) fn info(&self) -> &'a ModelInfo<'a> {
        self.info
    }

    /// The index of the class with the highest score. A tie goes to the lowest index.
    pub fn class(&self) -> usize {
        self.class
    }

    /// The name of that class, whatever the verdict.
    pub fn label(&self) -> &'a str {
        self.info.label(self.class).or_bug()
    }

    /// The score of every real class.
    pub fn scores(&self) -> &[i32] {
        self.scores.as_ref()
    }

    /// How far the best score lies above the second best.
    pub fn margin(&self) -> u32 {
        margin(self.scores(), self.class)
    }

    /// The `K` best classes, best first.
    pub fn top<const K: usize>(&self) -> heapless::Vec<Ranked<'a>, K> {
        let mut top = heapless::Vec::<Ranked<'a>, K>::new();
        for (class, (label, &score)) in self.info.labels().zip(self.scores()).enumerate() {
            let mut carried = Ranked { class, label, score };
            for entry in top.iter_mut().skip_while(|entry| entry.score >= score) {
                core::mem::swap(entry, &mut carried);
            }
            // When the list is full, the entry that is carried out of it is the one to drop.
            top.push(carried).ok();
        }
        top
    }

    /// The chance that the label is right, in percent, as calibrated on validation data.
    pub fn confidence(&self) -> u8 {
        self.info.calibration.confidence(self.margin())
    }

    /// How unlike the training data the sample is, from 0 to 255. From [`UNKNOWN_FROM`] on, the
    /// verdict is [`Verdict::Unknown`]. Junk, and a sensor's value that lies far outside the training
    /// range, give 255. A model that was trained without novelty gives 0 for all else.
    pub fn novelty(&self) -> u8 {
        self.novelty
    }

    /// The verdict, with the threshold that the model stores.
    pub fn verdict(&self) -> Verdict {
        self.verdict_at(self.info.unsure_below())
    }

    /// The verdict, where a confidence below `unsure_below` is [`Verdict::Unsure`].
    pub fn verdict_at(&self, unsure_below: u8) -> Verdict {
        self.verdict_for(self.confidence(), unsure_below)
    }

    /// The confidence and the verdict, for the work of one. A caller that has this model's info as
    /// a constant passes it as `known`, which halves the code.
    #[doc(hidden)]
    #[inline(always)]
    pub fn judged(&self, known: Option<&ModelInfo<'_>>) -> (u8, Verdict) {
        let info = known.unwrap_or(self.info);
        let confidence = info.calibration.confidence(margin(self.scores(), self.class));
        (confidence, self.verdict_for(confidence, info.unsure_below()))
    }

    #[inline(always)]
    fn verdict_for(&self, confidence: u8, unsure_below: u8) -> Verdict {
        if self.novelty >= UNKNOWN_FROM {
            Verdict::Unknown
        } else if confidence < unsure_below {
            Verdict::Unsure
        } else {
            Verdict::Class
        }
    }
}

impl<'a> Prediction<'a, &'a [i32]> {
    /// The answer for what a scorer wrote, which starts with the scores of all outputs.
    #[inline(always)]
    pub(crate) fn of_outputs(info: &'a ModelInfo<'a>, scores: &'a [i32], novelty: u8) -> Self {
        let (real, rest) = scores.split_at_checked(info.classes()).or_bug();
        let junk = rest.first().copied().filter(|_| info.layers.outputs() > info.classes());
        Self::ranked(info, real, junk, novelty, true)
    }
}

#[cfg(feature = "defmt")]
impl<S: AsRef<[i32]>> defmt::Format for Prediction<'_, S> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(f, "{=str} {=u8}% {}", self.label(), self.confidence(), self.verdict());
    }
}

/// The first index of the highest score, and that score.
#[inline(always)]
fn argmax(scores: &[i32], is_rolled: bool) -> (usize, i32) {
    let mut best = (0, i32::MIN);
    // Without conditional instructions, the unrolled loop is no faster.
    let is_rolled = is_rolled || !Native::HAS_CONDITIONAL_MOVES || scores.len() > 16;
    let count = if is_rolled { opaque(scores.len()) } else { scores.len() };
    for (class, &score) in (0..count).zip(scores) {
        if score > best.1 {
            best = (class, score);
        }
        if is_rolled {
            keep_rolled();
        }
    }
    best
}

/// How far the score of `best` lies above all the others.
#[inline(always)]
fn margin(scores: &[i32], best: usize) -> u32 {
    let mut second = i32::MIN;
    for (class, &score) in opaque_view(scores).iter().enumerate() {
        if class != best {
            second = second.max(score);
        }
        keep_rolled();
    }
    scores.get(best).map(|score| score.wrapping_sub(second) as u32).or_bug()
}
