//! When the classes are so uneven that each must count equally.

use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Samples;

/// A class is rare with less than this part of an even share.
const RARE_PART: usize = 4;
/// A class of fewer samples cannot be learned, and may be a mistyped label. To weigh it in full
/// would harm all others.
const FEWEST_SAMPLES: usize = 5;

/// Whether a class is rare among `samples`. Hours of background sound make no word rare, as the
/// detector's threshold weighs that against them.
pub(super) fn has_rare_class(data: &Dataset, samples: &[usize], is_background: &[bool]) -> bool {
    let mut sizes = vec![0_usize; data.classes().len()];
    let is_sound = matches!(data.samples(), Samples::Sounds(_));
    let labels = samples.iter().map(|&sample| data.labels()[sample]);
    labels.filter(|&label| !(is_sound && is_background[label])).for_each(|label| sizes[label] += 1);
    sizes.retain(|&size| size >= FEWEST_SAMPLES);
    let total: usize = sizes.iter().sum();
    sizes.iter().any(|size| RARE_PART * sizes.len() * size < total)
}
