//! The sizes of a stack of filters.

/// How the last layer's values over time become one feature for each unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pooling {
    Mean,
    Max,
}

/// One layer: `units` filters, each over the last `length` frames, once in `stride` frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LayerShape {
    pub units: usize,
    pub length: usize,
    pub stride: usize,
    /// The bits of a weight: 2 or 4.
    pub bits: u8,
}

/// A layer in its place in the stack.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stage {
    pub shape: LayerShape,
    /// The bytes in each frame that it takes.
    pub channels: usize,
    /// The frames that it takes from one window.
    pub frames: usize,
}

impl Stage {
    /// The weights of one filter.
    pub fn inputs(&self) -> usize {
        self.channels * self.shape.length
    }

    /// The frames that it gives for one window. There is no padding.
    pub fn columns(&self) -> usize {
        self.frames.checked_sub(self.shape.length).map_or(0, |rest| rest / self.shape.stride + 1)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Design {
    /// The bytes in a frame.
    pub channels: usize,
    /// The frames in a window.
    pub frames: usize,
    pub layers: Vec<LayerShape>,
    pub pooling: Pooling,
}

impl Design {
    pub fn stages(&self) -> Vec<Stage> {
        let mut stages: Vec<Stage> = Vec::new();
        for &shape in &self.layers {
            let channels = stages.last().map_or(self.channels, |below| below.shape.units);
            let frames = stages.last().map_or(self.frames, Stage::columns);
            stages.push(Stage { shape, channels, frames });
        }
        stages
    }

    /// The pooled values: one for each unit of the last layer.
    pub fn features(&self) -> usize {
        self.layers.last().map_or(0, |last| last.units)
    }

    /// The multiplications for one window.
    pub fn products(&self) -> usize {
        self.stages().iter().map(|stage| stage.columns() * stage.inputs() * stage.shape.units).sum()
    }
}
