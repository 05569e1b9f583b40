//! The values of samples in memory, and the sizes that they may have.

use std::fmt;

use crate::base::data_error::DataError;
use crate::data::set::limits;
use crate::data::set::windows::{Cut, Windows};

/// The size of a picture. Its bytes run row by row, with a pixel's channels side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    /// Pixels in a row.
    pub width: usize,
    /// Rows.
    pub height: usize,
    /// 1 for grey, 3 for red, green and blue.
    pub channels: usize,
}

impl Shape {
    /// The number of bytes in one picture.
    pub fn values(self) -> usize {
        self.width * self.height * self.channels
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let colour = if self.channels == 1 { "grey" } else { "colour" };
        write!(f, "{}x{} {colour}", self.width, self.height)
    }
}

/// The values of all samples, one sample after another.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Samples {
    /// Pictures of one size.
    #[non_exhaustive]
    Pictures {
        /// The size at which the pictures are held.
        shape: Shape,
        /// The size that they had before they were resized while loading. It equals `shape` if
        /// they were not resized, if their sizes differ, or if they were very large.
        source: Shape,
        /// The pixels, from 0 to 255.
        pixels: Vec<u8>,
    },
    /// Rows of finite measurements.
    #[non_exhaustive]
    Table {
        /// Values in a row.
        columns: usize,
        /// The measurements.
        values: Vec<f32>,
    },
    /// Windows of a sensor's finite readings.
    Signals(Windows<f32>),
    /// Windows of sound, in one channel.
    Sounds(Windows<i16>),
}

impl Samples {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Pictures { shape, pixels, .. } => pixels.len() / shape.values(),
            Self::Table { columns, values } => values.len() / columns,
            Self::Signals(windows) => windows.len(),
            Self::Sounds(windows) => windows.len(),
        }
    }

    /// One sample as it lies in memory.
    pub(crate) fn bytes(&self, index: usize) -> &[u8] {
        match self {
            Self::Pictures { shape, pixels, .. } => {
                &pixels[index * shape.values()..][..shape.values()]
            }
            Self::Table { columns, values } => {
                bytemuck::cast_slice(&values[index * columns..][..*columns])
            }
            Self::Signals(windows) => bytemuck::cast_slice(windows.get(index).values()),
            Self::Sounds(windows) => bytemuck::cast_slice(windows.get(index).values()),
        }
    }

    /// How the recordings are cut, if the samples are windows.
    pub fn cut(&self) -> Option<Cut> {
        match self {
            Self::Signals(windows) => Some(windows.cut),
            Self::Sounds(windows) => Some(windows.cut),
            _ => None,
        }
    }

    /// What was wrong with the recordings, if the samples are windows: gaps, other rates, and
    /// files that are too short, cut or silent. [`warnings`](crate::data::warnings) includes these.
    pub fn warnings(&self) -> &[String] {
        match self {
            Self::Signals(windows) => &windows.warnings,
            Self::Sounds(windows) => &windows.warnings,
            _ => &[],
        }
    }

    /// If the samples are windows: the name of this one's recording, and the seconds from the
    /// start of that to the window's end.
    ///
    /// # Panics
    /// If the index is out of range.
    #[doc(hidden)]
    pub fn end_of(&self, index: usize) -> Option<(&str, f64)> {
        match self {
            Self::Signals(windows) => Some(windows.end_of(index)),
            Self::Sounds(windows) => Some(windows.end_of(index)),
            _ => None,
        }
    }
}

/// Refuses a shape at which a set cannot hold its pictures.
pub(crate) fn check_held(shape: Shape) -> Result<(), DataError> {
    let sides = 1..=limits::HELD_SIDE;
    if sides.contains(&shape.width)
        && sides.contains(&shape.height)
        && [1, 3].contains(&shape.channels)
    {
        return Ok(());
    }
    Err(DataError::Samples(format!(
        "pictures cannot be held at {}x{} with {} channels: the limits are 1 to {} pixels a side \
         and 1 or 3 channels; choose another --resize",
        shape.width,
        shape.height,
        shape.channels,
        limits::HELD_SIDE
    )))
}

pub(crate) fn check_columns(columns: usize) -> Result<(), String> {
    if (1..=limits::COLUMNS).contains(&columns) {
        return Ok(());
    }
    Err(format!(
        "the rows have {columns} values, and the limit is 1 to {}; pass --shape WxH if they are \
         pictures",
        limits::COLUMNS
    ))
}
