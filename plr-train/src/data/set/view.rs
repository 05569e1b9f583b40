//! Which part of a picture counts, and which of its values are black and white.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::data_error::Parsed;
use crate::data::set::samples::Shape;

/// A rectangle in a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Crop {
    pub left: usize,
    pub top: usize,
    pub width: usize,
    pub height: usize,
}

impl Crop {
    /// The rectangle in each of these pictures. Pictures of its own size are taken as cut already.
    pub fn cut<T: Copy>(self, from: Shape, values: Vec<T>) -> Parsed<(Shape, Vec<T>)> {
        let Self { left, top, width, height } = self;
        if (from.width, from.height) == (width, height) {
            return Ok((from, values));
        }
        self.check(from.width, from.height)?;
        let line = from.width * from.channels;
        let rows = (values.chunks_exact(from.values()))
            .flat_map(|picture| picture.chunks_exact(line).skip(top).take(height));
        let kept = rows.flat_map(|row| &row[left * from.channels..][..width * from.channels]);
        Ok((Shape { width, height, ..from }, kept.copied().collect()))
    }

    pub fn check(self, width: usize, height: usize) -> Parsed<()> {
        let fits = |start: usize, length: usize, room| start.saturating_add(length) <= room;
        if self.width.min(self.height) > 0
            && fits(self.left, self.width, width)
            && fits(self.top, self.height, height)
        {
            return Ok(());
        }
        Err(format!(
            "the crop {self} does not lie within a picture of {width}x{height}; pass a --crop that \
             does"
        ))
    }
}

impl fmt::Display for Crop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}+{}+{}", self.width, self.height, self.left, self.top)
    }
}

/// Which values the range of a set applies to. The order is part of the model format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum RangeScope {
    /// Rows and arrays. Picture files run from 0 to the most that they can hold.
    #[default]
    Numbers,
    /// Picture files of more than 8 bits too.
    DeepFiles,
    /// Every picture.
    All,
}

/// How a picture file is turned into the pixels of a set.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct View {
    pub crop: Option<Crop>,
    pub range: Option<(f32, f32)>,
    pub scope: RangeScope,
}

impl View {
    /// The black and the white of a picture file, unless they are the ends of its own scale.
    pub fn range_of_file(&self, is_deep: bool) -> Option<(f32, f32)> {
        self.range.filter(|_| {
            self.scope == RangeScope::All || is_deep && self.scope == RangeScope::DeepFiles
        })
    }
}

/// Turns a value into a pixel. Values beyond the range become black or white.
pub(crate) fn shade((black, white): (f32, f32)) -> impl Fn(f32) -> u8 + Copy {
    let black = f64::from(black);
    let span = f64::from(white) - black;
    move |value| ((f64::from(value) - black) * 255.0 / span + 0.5) as u8
}
