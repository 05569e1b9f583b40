//! Samples in memory, with their labels.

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
}

/// Samples with a label each.
#[derive(Clone, Debug, PartialEq)]
pub struct Dataset {
    pub(crate) samples: Samples,
    pub(crate) labels: Vec<usize>,
    pub(crate) classes: Vec<String>,
}

impl Dataset {
    /// The values of all samples.
    pub fn samples(&self) -> &Samples {
        &self.samples
    }

    /// Each sample's index into [`classes`](Self::classes).
    pub fn labels(&self) -> &[usize] {
        &self.labels
    }

    /// The names of the classes.
    pub fn classes(&self) -> &[String] {
        &self.classes
    }
}
