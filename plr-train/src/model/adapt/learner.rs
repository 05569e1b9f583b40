//! Runs the device's learner on the host.

use plr_infer::format::{self, Fields, MAX_ADAPTABLE_HIDDEN, MAX_CLASSES};
use plr_infer::{LearnError, Learner, LoadedModel};

use crate::base::error::Error;

/// A learner with room for any adaptable model.
pub(super) type HostLearner<'m> = Learner<'m, MAX_ADAPTABLE_HIDDEN, MAX_CLASSES, { 1 << 20 }>;

/// Runs `job` on a thread whose stack can hold the learner, and the copies of it that a build
/// without optimization makes. Only the pages that are touched take memory.
pub(super) fn with_learner<T: Send>(
    model: &LoadedModel<'_>,
    job: impl FnOnce(&mut HostLearner<'_>) -> Result<T, LearnError> + Send,
) -> Result<T, Error> {
    let thread = std::thread::Builder::new().stack_size(12 * size_of::<HostLearner>());
    std::thread::scope(|scope| {
        let running = thread.spawn_scoped(scope, || job(&mut HostLearner::new(model)?));
        let running = running.map_err(|cause| {
            Error::Unsuitable(format!("cannot start the learner: {cause}; free some memory"))
        })?;
        Ok(running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?)
    })
}

/// The fences of `fields`, after a learner has doubled them so often.
pub(super) fn widened_fences(fields: &Fields<'_>, doublings: u8) -> Vec<u8> {
    fields.fences.iter().map(|&fence| format::widened(fence, doublings)).collect()
}
