//! Chooses the code that computes a model's scores.

use crate::arch::loops::Loops;
use crate::arch::operands::classifier::Classifier;
use crate::arch::operands::dense::Dense;
use crate::arch::{Native, portable};

/// Fills `scores`, one for each output, from `features`. Every kernel gives the same result.
pub(crate) type Kernel = fn(&Dense<'_>, &Classifier<'_>, features: &[u8], scores: &mut [i32]);

/// Whether this core has a tuned kernel that can read `dense`, whose tables lie at a multiple of
/// four if `aligned`. A const function cannot see that for itself.
pub(crate) const fn is_tuned(dense: &Dense<'_>, aligned: bool) -> bool {
    aligned && matches!(Native::TUNED_ORDER, Some(order) if order as u8 == dense.order() as u8)
}

/// This core's kernel for the projection of a whole model file.
pub(crate) const fn select(dense: &Dense<'_>, aligned: bool) -> Kernel {
    match (is_tuned(dense, aligned), dense.shape().bits) {
        (true, 8) => Native::scores::<8>,
        (true, 4) => Native::scores::<4>,
        (true, _) => Native::scores::<2>,
        (false, _) => portable_scores,
    }
}

fn portable_scores(
    dense: &Dense<'_>,
    classifier: &Classifier<'_>,
    features: &[u8],
    scores: &mut [i32],
) {
    portable::dense::scores(dense, classifier, features, Native::total(features), scores);
}
