//! The sides of a picture or of a grid.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Size {
    pub width: usize,
    pub height: usize,
}

impl Size {
    pub const fn new(width: u32, height: u32) -> Self {
        Self { width: width as usize, height: height as usize }
    }

    pub const fn area(self) -> usize {
        self.width * self.height
    }

    pub const fn equals(self, other: Self) -> bool {
        self.width == other.width && self.height == other.height
    }

    /// Whether both sides lie between 1 and those of `most`.
    pub const fn is_within(self, most: Self) -> bool {
        self.width >= 1
            && self.width <= most.width
            && self.height >= 1
            && self.height <= most.height
    }
}
