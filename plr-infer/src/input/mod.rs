//! From a raw sample to features: frames, resizing, the front ends and sensor scaling.

mod divide;
mod edges;
mod frame;
mod means;
mod pipeline;
mod resizer;
mod sensor;
mod workspace;

pub use frame::{Frame, PixelFormat, luma};
pub use resizer::resize;
pub use sensor::widened;

pub(crate) use pipeline::Pipeline;

use crate::format::{Fields, MAX_FEATURES, MAX_PICTURE_SIDE, attempt, require};
use crate::{InputError, LoadError};
use edges::EdgeGrid;
use means::Means;
use sensor::Scaling;
use workspace::{Workspace, words_for};

/// The parts of the input code. Functions take a set of them as a const parameter, so that a
/// firmware links only the parts that its model needs.
pub mod uses {
    /// Resizing to the model's picture size.
    pub const RESIZE: u8 = 1;
    /// Colour pixels.
    pub const COLOUR: u8 = 2;
    /// The grid of mean values.
    pub const MEANS: u8 = 4;
    /// The edge front end.
    pub const EDGES: u8 = 8;
    /// Contrast normalization.
    pub const NORMALIZE: u8 = 16;
    /// Sensor scaling.
    pub const SENSOR: u8 = 32;
    /// A grid of mean values that is coarser than the picture.
    pub const MEAN_GRID: u8 = 64;
    /// The short way of resizing a whole picture by a whole number.
    pub const BLOCKS: u8 = 128;
    /// Everything, for models that arrive at run time.
    pub const ALL: u8 = u8::MAX;
}

/// Runs a `step` that is inlined for an embedded model, whose sizes then become constants in it.
/// Models that arrive at run time share one copy.
#[inline(always)]
fn inline_if_embedded<const USES: u8, T>(step: impl FnOnce() -> T) -> T {
    #[inline(never)]
    fn shared<T>(step: impl FnOnce() -> T) -> T {
        step()
    }
    if USES == uses::ALL { shared(step) } else { step() }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Size {
    pub width: usize,
    pub height: usize,
}

impl Size {
    const fn new(width: u32, height: u32) -> Self {
        Self { width: width as usize, height: height as usize }
    }

    const fn area(self) -> usize {
        self.width * self.height
    }

    const fn equals(self, other: Self) -> bool {
        self.width == other.width && self.height == other.height
    }

    /// Whether both sides lie between 1 and those of `most`.
    const fn is_within(self, most: Self) -> bool {
        self.width >= 1
            && self.width <= most.width
            && self.height >= 1
            && self.height <= most.height
    }
}

/// A model's checked description of its input. The features are the means, then the edges.
#[derive(Clone, Copy, Debug)]
pub struct Input<'a> {
    /// 0 for sensor rows.
    channels: usize,
    source: Size,
    picture: Size,
    means: Size,
    edges: EdgeGrid,
    normalize: bool,
    scaling: Scaling<'a>,
}

impl<'a> Input<'a> {
    /// Checks the fields that describe the input.
    pub const fn check(fields: &Fields<'a>) -> Result<Self, LoadError> {
        const NONE: Size = Size::new(0, 0);
        const LARGEST_SOURCE: Size = Size::new(16_384, 16_384);
        const LARGEST_PICTURE: Size = Size::new(MAX_PICTURE_SIDE as u32, MAX_PICTURE_SIDE as u32);
        let source = Size::new(fields.source_width, fields.source_height);
        let picture = Size::new(fields.width, fields.height);
        let means = Size::new(fields.mean_width, fields.mean_height);
        require!(matches!(fields.channels, 0 | 1 | 3), "channels");
        require!(fields.normalize <= 1, "normalize");
        if fields.channels == 0 {
            require!(source.is_within(Size::new(MAX_FEATURES as u32, 1)), "source_width");
            require!(picture.equals(NONE), "width");
        } else {
            require!(source.is_within(LARGEST_SOURCE), "source_width");
            require!(picture.is_within(LARGEST_PICTURE), "width");
        }
        require!(means.equals(NONE) || means.is_within(picture), "mean_width");
        let input = Self {
            channels: fields.channels as usize,
            source,
            picture,
            means,
            edges: attempt!(EdgeGrid::check(fields, picture)),
            normalize: fields.normalize == 1,
            scaling: attempt!(Scaling::check(fields)),
        };
        require!(input.features() >= 1 && input.features() <= MAX_FEATURES, "mean_width");
        Ok(input)
    }

    const fn is_sensor(&self) -> bool {
        self.channels == 0
    }

    #[cfg(feature = "learn")]
    pub(crate) fn widen_fences(&mut self, times: u8) {
        self.scaling.widening = times;
    }

    const fn mean_features(&self) -> usize {
        self.means.area() * self.channels
    }

    /// The number of features, d.
    pub const fn features(&self) -> usize {
        if self.is_sensor() {
            self.source.width
        } else {
            self.mean_features() + self.edges.features()
        }
    }

    pub(crate) const fn values(&self) -> usize {
        if self.is_sensor() { self.source.width } else { self.source.area() * self.channels }
    }

    pub(crate) const fn source_size(&self) -> Option<(usize, usize, usize)> {
        if self.is_sensor() {
            None
        } else {
            Some((self.source.width, self.source.height, self.channels))
        }
    }

    /// The parts of the code that a raw sample passes through: none if it is its own features.
    pub const fn uses(&self) -> u8 {
        if self.is_sensor() {
            return uses::SENSOR;
        }
        let resizes = !self.source.equals(self.picture);
        let has_edges = self.edges.features() > 0;
        if !resizes && !has_edges && !self.normalize && self.means.equals(self.picture) {
            return 0;
        }
        (resizes as u8 * (uses::RESIZE | uses::BLOCKS))
            | ((self.channels == 3) as u8 * uses::COLOUR)
            | ((self.mean_features() > 0) as u8 * uses::MEANS)
            | ((Means::words(self) > 0) as u8 * uses::MEAN_GRID)
            | (has_edges as u8 * uses::EDGES)
            | (self.normalize as u8 * uses::NORMALIZE)
    }

    /// The parts of the code that a camera frame may pass through.
    pub const fn frame_uses(&self) -> u8 {
        let front_end = if self.uses() == 0 { uses::MEANS } else { self.uses() };
        front_end & !uses::BLOCKS | uses::RESIZE | uses::COLOUR
    }

    /// The words of workspace that a raw sample needs.
    pub const fn sample_words(&self) -> usize {
        match self.uses() {
            0 => 0,
            uses::SENSOR => words_for(self.features()),
            parts => {
                Pipeline::words(self, if parts & uses::RESIZE != 0 { self.channels } else { 0 })
            }
        }
    }

    /// The words of workspace that suffice for any raw sample or frame.
    pub const fn frame_words(&self) -> usize {
        if self.is_sensor() { self.sample_words() } else { Pipeline::words(self, 3) }
    }

    /// The features of a raw sample given as bytes, and whether it strays out of range.
    #[inline(always)]
    pub fn of_bytes<'w, const USES: u8>(
        &self,
        raw: &'w [u8],
        work: &'w mut [u32],
    ) -> Result<(&'w [u8], bool), InputError> {
        self.check_length(raw.len())?;
        if USES & uses::SENSOR != 0 && self.is_sensor() {
            return self.scale(raw.iter().map(|&value| f32::from(value)), work);
        }
        if USES & (uses::MEANS | uses::EDGES) == 0 || (USES == uses::ALL && self.uses() == 0) {
            return Ok((raw, false));
        }
        Ok((Pipeline::whole::<USES>(self, raw, work)?, false))
    }

    /// The features of a sensor row, and whether it strays out of range.
    #[inline(always)]
    pub fn of_values<'w, const USES: u8>(
        &self,
        row: &[f32],
        work: &'w mut [u32],
    ) -> Result<(&'w [u8], bool), InputError> {
        if USES & uses::SENSOR == 0 || !self.is_sensor() {
            return Err(InputError::NeedsPicture);
        }
        self.check_length(row.len())?;
        self.scale(row.iter().copied(), work)
    }

    #[inline(always)]
    fn check_length(&self, found: usize) -> Result<(), InputError> {
        let expected = self.values();
        if found == expected { Ok(()) } else { Err(InputError::WrongLength { expected, found }) }
    }

    #[inline(always)]
    fn scale<'w>(
        &self,
        row: impl Iterator<Item = f32>,
        work: &'w mut [u32],
    ) -> Result<(&'w [u8], bool), InputError> {
        let features = Workspace::new(work, words_for(self.features()))?.bytes(self.features());
        let strays = self.scaling.apply(row, features)?;
        Ok((features, strays))
    }
}
