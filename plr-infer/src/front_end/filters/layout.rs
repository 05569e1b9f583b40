//! The filters' checked sizes and tables.

use crate::arch::operands::dense::{Activation, Dense};
use crate::arch::operands::order::{GROUP_UNITS, Order, Shape};
use crate::dsp::workspace::words_for;
use crate::error::{LoadError, require};
use crate::format::reader::Reader;
use crate::front_end::filters::fields::{LayerFields, MAX_LAYERS, Pooling};
use crate::front_end::parts::{self, Parts};

/// The most columns in a window. With more, a scaled sum of them could overflow.
const MAX_COLUMNS: usize = 8192;
/// The most values in a frame.
const MAX_INPUTS: usize = 128;

/// A stack of filters, which may have no layers.
#[derive(Clone, Copy, Debug)]
pub struct Filters<'a> {
    sizes: &'a [[u8; 6]],
    tables: &'a [u8],
    /// The last layer's columns from one window to the next.
    pub(super) step_columns: u32,
    /// The bytes of the frames that all layers keep, each layer's from a multiple of four.
    history_bytes: u32,
    /// The last layer's columns in a window.
    pub(super) columns: u16,
    /// The windows that can be under way at once.
    pub(super) slots: u16,
    /// The values in a frame of the first layer.
    inputs: u8,
    order: Order,
    pub(super) pooling: Pooling,
}

/// One layer, ready to run.
pub(crate) struct Layer<'a> {
    pub dense: Dense<'a>,
    /// The bytes by which its frames move on after a column.
    pub stride_bytes: usize,
}

/// The way through the layers.
pub(crate) struct Walk<'a> {
    sizes: &'a [[u8; 6]],
    tables: Reader<'a>,
    inputs: usize,
    order: Order,
}

impl<'a> Walk<'a> {
    /// The bytes that the next layer looks at, if there is one.
    #[inline(always)]
    pub const fn next_bytes(&self) -> Option<usize> {
        match self.sizes {
            [[length, ..], ..] => Some(*length as usize * self.inputs),
            [] => None,
        }
    }

    /// The next layer, or `None` after the last one, and at one whose tables are missing.
    #[inline(always)]
    pub const fn next(&mut self) -> Option<Layer<'a>> {
        let [[length, stride, units, bits, sum_shift, scale_shift], rest @ ..] = self.sizes else {
            return None;
        };
        let shape = Shape {
            features: *length as usize * self.inputs,
            units: *units as usize,
            bits: *bits as usize,
        };
        let stride_bytes = *stride as usize * self.inputs;
        let (Some(words), Some(weights), Some(_)) = (
            self.tables.take(4 * shape.units),
            self.tables.take(shape.bytes()),
            self.tables.take(shape.bytes().wrapping_neg() % 4),
        ) else {
            return None;
        };
        self.sizes = rest;
        self.inputs = shape.units;
        let activation = Activation {
            sum_shift: *sum_shift as u32,
            scale_shift: *scale_shift as u32,
            table: None,
        };
        match Dense::new(shape, self.order, words, weights, activation) {
            Some(dense) => Some(Layer { dense, stride_bytes }),
            None => None,
        }
    }
}

impl<'a> Filters<'a> {
    /// No filters.
    pub const NONE: Self = Self {
        sizes: &[],
        tables: &[],
        step_columns: 0,
        history_bytes: 0,
        columns: 0,
        slots: 0,
        inputs: 0,
        order: Order::Rows,
        pooling: Pooling::Max,
    };

    /// Checks the `bytes` that end a section, in a file of this `order`. A frame has `inputs`
    /// bytes, and `window` and `step` count frames.
    pub const fn check(
        bytes: &'a [u8],
        order: u32,
        inputs: usize,
        window: usize,
        step: usize,
    ) -> Result<Self, LoadError> {
        const INVALID: LoadError = LoadError::Invalid { field: "filters" };
        let (count, pooling, rest) = match bytes {
            [] => return Ok(Self::NONE),
            [count, pooling, rest @ ..] => (*count as usize, Pooling::from_code(*pooling), rest),
            _ => return Err(INVALID),
        };
        let (Some(order), Some(pooling), Some((sizes, tables))) =
            (Order::from_code(order), pooling, rest.split_at_checked(6 * count))
        else {
            return Err(INVALID);
        };
        require!(count >= 1 && count <= MAX_LAYERS && inputs <= MAX_INPUTS, "filters");
        let sizes = sizes.as_chunks().0;
        let mut filters =
            Self { sizes, tables, inputs: inputs as u8, order, pooling, ..Self::NONE };
        let mut columns = window;
        let mut step_columns = step;
        let mut walk = filters.walk();
        while let [[length, stride, units, bits, sum_shift, scale_shift], ..] = *walk.sizes {
            let (length, stride) = (length as usize, stride as usize);
            require!(stride >= 1 && stride <= length && length <= columns, "filters");
            require!((units as usize).is_multiple_of(GROUP_UNITS) && bits <= 8, "filters");
            require!(sum_shift < 32 && scale_shift < 32, "filters");
            require!(step_columns.is_multiple_of(stride), "step");
            let Some(layer) = walk.next() else { return Err(INVALID) };
            filters.history_bytes += layer.dense.shape().features.next_multiple_of(4) as u32;
            columns = (columns - length) / stride + 1;
            step_columns /= stride;
        }
        require!(walk.tables.is_empty() && columns <= MAX_COLUMNS, "filters");
        require!(step_columns >= 1, "step");
        filters.columns = columns as u16;
        filters.step_columns = step_columns as u32;
        filters.slots = columns.div_ceil(step_columns) as u16;
        Ok(filters)
    }

    #[inline(always)]
    pub(crate) const fn walk(&self) -> Walk<'a> {
        Walk {
            sizes: self.sizes,
            tables: Reader::new(self.tables),
            inputs: self.inputs as usize,
            order: self.order,
        }
    }

    /// The units of the last layer, each of which gives a feature.
    pub const fn features(&self) -> usize {
        match self.sizes {
            [.., [_, _, units, ..]] => *units as usize,
            [] => 0,
        }
    }

    /// The bytes of all layers' words and codes, which end the section.
    pub(crate) const fn table_bytes(&self) -> usize {
        self.tables.len()
    }

    /// The parts of the code that these filters need.
    pub const fn parts(&self) -> Parts {
        let mut parts = parts::NONE;
        let mut sizes = self.sizes;
        while let [[_, _, _, bits, ..], rest @ ..] = sizes {
            parts |= match bits {
                8 => parts::FILTERS_8,
                4 => parts::FILTERS_4,
                _ => parts::FILTERS_2,
            };
            parts |= if matches!(self.pooling, Pooling::Max) { parts::MAX } else { parts::MEAN };
            sizes = rest;
        }
        parts
    }

    /// The words of workspace: the layers' frames, the last column, and the windows under way.
    pub const fn words(&self) -> usize {
        words_for(self.state_bytes()) + self.slots as usize * self.slot_words()
    }

    /// The bytes of the layers' frames and the last column.
    pub(super) const fn state_bytes(&self) -> usize {
        self.history_bytes as usize + self.features()
    }

    pub(super) const fn slot_words(&self) -> usize {
        match self.pooling {
            Pooling::Mean { .. } => self.features(),
            Pooling::Max => words_for(self.features()),
        }
    }

    /// The values in a frame of the first layer.
    pub const fn inputs(&self) -> usize {
        self.inputs as usize
    }

    /// How the last layer's columns are pooled.
    pub const fn pooling(&self) -> Pooling {
        self.pooling
    }

    /// Each layer's sizes, without its words and codes.
    pub fn layers(&self) -> impl Iterator<Item = LayerFields<'static>> + use<'a> {
        self.sizes.iter().map(|&[length, stride, units, bits, sum_shift, scale_shift]| {
            LayerFields {
                length,
                stride,
                units,
                bits,
                sum_shift,
                scale_shift,
                words: &[],
                codes: &[],
            }
        })
    }
}
