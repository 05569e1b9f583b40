//! From features to the scores and the novelty.

use crate::arch::bugs::OrBug;
use crate::arch::operands::dense::Dense;
use crate::layers::kernel::{self, Kernel};
use crate::model::info::{Embedded, ModelInfo};
use crate::novelty::layout::Form;

/// Writes the scores at the start of `out`, which has the model's `score_words`, and gives the
/// novelty. `out_of_range` says that a sensor's value left its range.
pub(super) type Scorer = fn(&ModelInfo<'_>, &[u8], out_of_range: bool, out: &mut [i32]) -> u8;

/// The [`Scorer`] for any model.
pub(super) fn any(
    info: &ModelInfo<'_>,
    features: &[u8],
    out_of_range: bool,
    out: &mut [i32],
) -> u8 {
    let projection = &info.layers.projection;
    let kernel = kernel::select(projection, info.layers.is_aligned());
    score::<true>(info, (projection, kernel), info.novelty.form, features, out_of_range, out)
}

/// The [`Scorer`] for `E`, with its sizes known. A learner replaces neither W nor the form of novelty.
#[inline(always)]
pub(super) fn embedded<E: Embedded>(
    info: &ModelInfo<'_>,
    features: &[u8],
    out_of_range: bool,
    out: &mut [i32],
) -> u8 {
    let kernel = const { kernel::select(&E::INFO.layers.projection, true) };
    let projection = &E::INFO.layers.projection;
    score::<false>(info, (projection, kernel), E::INFO.novelty.form, features, out_of_range, out)
}

#[inline(always)]
fn score<const ANY_ORDER: bool>(
    info: &ModelInfo<'_>,
    (projection, kernel): (&Dense<'_>, Kernel),
    form: Form,
    features: &[u8],
    out_of_range: bool,
    out: &mut [i32],
) -> u8 {
    let at_least = if out_of_range { u8::MAX } else { 0 };
    if form == Form::None {
        kernel(projection, &info.layers.classifier, features, out);
        return at_least;
    }
    let outputs = if form == Form::Normal { 2 } else { info.layers.outputs() };
    let (scores, work) = out.split_at_mut_checked(outputs).or_bug();
    let work = bytemuck::try_cast_slice_mut(work).or_bug();
    if form == Form::Normal {
        let novelty = info.novelty.of_sample::<ANY_ORDER>(features, work) | at_least;
        if let [anomaly, normal] = scores {
            (*anomaly, *normal) = (novelty.into(), (u8::MAX - novelty).into());
        }
        return novelty;
    }
    kernel(projection, &info.layers.classifier, features, scores);
    let real = scores.get(..info.classes).or_bug();
    info.novelty.of_scores::<ANY_ORDER>(form, features, real, work) | at_least
}
