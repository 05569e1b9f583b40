//! The parts of the front ends' code. Functions take a set of them as a const parameter, so that a
//! firmware links only the parts that its model needs.

/// A set with a bit for each part. It is an integer, since a const parameter cannot be a struct.
pub type Parts = u64;

/// No code at all, as for a picture that is its own features.
pub const NONE: Parts = 0;
/// Everything, for models that arrive at run time.
pub const ALL: Parts = Parts::MAX;

/// Resizing to the model's picture size.
pub const RESIZE: Parts = 1 << 0;
/// Colour pixels.
pub const COLOUR: Parts = 1 << 1;
/// A picture's mean values.
pub const MEANS: Parts = 1 << 2;
/// A picture's edges.
pub const EDGES: Parts = 1 << 3;
/// The normalization of a picture's contrast.
pub const NORMALIZE: Parts = 1 << 4;
/// The scaling of a sensor row.
pub const ROW: Parts = 1 << 5;
/// A grid of mean values that is coarser than the picture.
pub const MEAN_GRID: Parts = 1 << 6;
/// The short way of resizing a whole picture by a whole number.
pub const BLOCKS: Parts = 1 << 7;
/// Camera frames, which bring the loop for their format with them.
pub const FRAMES: Parts = 1 << 8;
/// A picture's local contrast.
pub const CONTRAST: Parts = 1 << 9;
/// The edges of a picture at half its size.
pub const HALVES: Parts = 1 << 10;
/// The square roots of a picture's mean values.
pub const GAMMA: Parts = 1 << 11;
/// The counts of a picture's colours.
pub const COLOUR_COUNTS: Parts = 1 << 12;
/// The counts of a picture's patterns.
pub const PATTERNS: Parts = 1 << 13;
/// Counts of either kind.
pub const COUNTS: Parts = COLOUR_COUNTS | PATTERNS;

/// The scaling of a signal's readings.
pub const SIGNAL: Parts = 1 << 16;
/// A signal's summaries.
pub const SUMMARIES: Parts = 1 << 17;
/// The comparison of a signal's channels in pairs.
pub const PAIRS: Parts = 1 << 18;
/// A signal's spectrum, in frames of 128.
pub const SPECTRUM_128: Parts = 1 << 19;
/// A signal's spectrum, in frames of 256.
pub const SPECTRUM_256: Parts = 1 << 27;
/// A signal's spectrum, in any frames.
pub const SPECTRUM: Parts = SPECTRUM_128 | SPECTRUM_256;
/// A signal's shape.
pub const SHAPE: Parts = 1 << 20;
/// The rotation in each pair of a signal's channels.
pub const ROTATION: Parts = 1 << 14;
/// Filters with codes of 2 bits.
pub const FILTERS_2: Parts = 1 << 21;
/// Filters with codes of 4 bits.
pub const FILTERS_4: Parts = 1 << 22;
/// Filters with codes of 8 bits.
pub const FILTERS_8: Parts = 1 << 23;
/// Filters with any codes.
pub const FILTERS: Parts = FILTERS_2 | FILTERS_4 | FILTERS_8;
/// The mean of the filters' columns.
pub const MEAN: Parts = 1 << 24;
/// The highest of the filters' columns.
pub const MAX: Parts = 1 << 25;
/// The portable kernel, for filters that are not arranged for this core. Only models that arrive
/// at run time have it.
pub const ANY_ORDER: Parts = 1 << 26;

/// Sound's bands.
pub const SOUND: Parts = 1 << 32;

/// The front ends that take readings over time.
pub const STREAMS: Parts = SIGNAL | SOUND;
/// All that `LoadedModel::load` takes, with the cargo features of this build.
pub const LOADED: Parts =
    ALL & !STREAMS | when(cfg!(feature = "signal"), SIGNAL) | when(cfg!(feature = "sound"), SOUND);

/// `parts` if they are `needed`, and else none.
pub(crate) const fn when(needed: bool, parts: Parts) -> Parts {
    if needed { parts } else { NONE }
}

/// Runs a `step` that is inlined for an embedded model, whose sizes then become constants in it.
/// Models that arrive at run time share one copy.
#[inline(always)]
pub(crate) fn inline_if_embedded<const PARTS: Parts, T>(step: impl FnOnce() -> T) -> T {
    #[inline(never)]
    fn shared<T>(step: impl FnOnce() -> T) -> T {
        step()
    }
    if PARTS & ANY_ORDER != 0 { shared(step) } else { step() }
}

/// Whether the edges' code is linked once, with its sizes as arguments. Camera frames spend their
/// time on resizing, and their code is short of room.
pub(crate) const fn shares_edges(parts: Parts) -> bool {
    parts & FRAMES != 0
}
