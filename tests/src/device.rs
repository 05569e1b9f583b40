//! Running models under QEMU, and holding the answers to the host's.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use plr_infer::LoadedModel;
use plr_train::Answer;
use plr_train::device::Core;
use plr_train::unstable::{
    Entry, Harness, OptLevel, Outcome, Project, Sample, StreamBlock, Values,
};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::command::checkout;

/// Unwraps with the error's own words, which say how to install a missing tool.
#[track_caller]
pub fn or_fail<T>(result: Result<T, impl std::fmt::Display>) -> T {
    result.unwrap_or_else(|error| panic!("{error}"))
}

/// This checkout's firmware.
pub fn project() -> Project {
    or_fail(Project::find(Some(checkout())))
}

/// The firmware that loads `model` at run time. It is built once for each core.
pub fn loading(core: Core, model: &[u8]) -> Harness {
    static BUILT: LazyLock<Mutex<HashMap<Core, Harness>>> = LazyLock::new(Mutex::default);
    let mut built = BUILT.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let build = || or_fail(Harness::loading(&project(), core, OptLevel::Speed, model));
    built.entry(core).or_insert_with(build).with_model(model, 0)
}

/// The firmware that embeds `model`.
pub fn embedding(core: Core, model: &[u8], entry: Entry) -> Harness {
    or_fail(Harness::embedding(&project(), core, OptLevel::Speed, model, entry))
}

/// Runs `samples`, all of which the model must accept, and checks every answer against the host's.
#[track_caller]
pub fn run_and_compare(harness: &Harness, model: &[u8], samples: &[Sample<'_>]) -> Vec<Outcome> {
    let outcomes = or_fail(harness.run(samples));
    let model = or_fail(LoadedModel::load(model));
    for (at, (sample, outcome)) in samples.iter().zip(&outcomes).enumerate() {
        let expected = Some(or_fail(Answer::on_host(&model, sample)));
        assert_eq!(outcome.answer, expected, "sample {at} on {}", harness.elf().display());
    }
    outcomes
}

/// What a device is given for a recording, in pushes of at most `block` values. The window and the
/// step count values too.
pub fn pieces<'a, T: Clone>(
    recording: &'a [T],
    [window, step]: [usize; 2],
    block: usize,
) -> Vec<Sample<'a>>
where
    Cow<'a, [T]>: Into<Values<'a>>,
{
    let later = (window + step..=recording.len()).step_by(step);
    let later = later.map(|end| StreamBlock::next(&recording[..end], step, block));
    let first = StreamBlock::first(&recording[..window], block);
    [first].into_iter().chain(later).map(Sample::Stream).collect()
}

/// Holds an estimate of code or RAM to what was measured.
#[track_caller]
pub fn assert_within_a_fifth(estimate: usize, measured: usize) {
    assert!(
        5 * estimate.abs_diff(measured) <= measured,
        "{estimate} estimated, {measured} measured"
    );
}

/// Seeded random bytes.
pub fn noise(count: usize, seed: u64) -> Vec<u8> {
    ChaCha8Rng::seed_from_u64(seed).random_iter().take(count).collect()
}
