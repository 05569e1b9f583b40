//! How many cases the tests run. Each build of a firmware takes seconds, so they build what covers
//! every kernel and every `cfg`, and only with `PLR_FULL=1` every combination of those.

use plr_train::device::Core;

/// One core for each family of kernels. The M7 and the M33 run the M4's.
const FAMILIES: &[Core] = &[Core::M0, Core::M3, Core::M4, Core::M55, Core::Rv32];

/// Whether this is the run before a release.
pub fn is_full() -> bool {
    std::env::var_os("PLR_FULL").is_some_and(|value| !value.is_empty())
}

/// The `usual` cases, and in a full run the `further` ones too.
pub fn cases<T: Clone>(usual: &[T], further: &[T]) -> Vec<T> {
    [usual, if is_full() { further } else { &[] }].concat()
}

/// A core of each family, or in a full run every core.
pub fn cores() -> &'static [Core] {
    if is_full() { Core::ALL } else { FAMILIES }
}
