//! The orders in which W and D can be stored, and the conversion between them.

use super::envelope::{ORDER_OFFSET, seal};
use super::{attempt, require};
use crate::kernel::Layers;
use crate::{LoadError, ModelInfo};

/// An arrangement of W and D. Every order holds the same values in the same number of bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// W and D by hidden unit: what `plr-train` writes.
    Rows = 0,
}

impl Order {
    pub(crate) const fn from_code(code: u32) -> Option<Self> {
        match code {
            0 => Some(Self::Rows),
            _ => None,
        }
    }

    /// Where the weight from `feature` to `unit` lies, counted in weights.
    pub(crate) const fn weight_index(self, layers: &Layers, unit: usize, feature: usize) -> usize {
        match self {
            Self::Rows => unit * layers.features + feature,
        }
    }

    /// Where the entry of D from `unit` to `output` lies.
    pub(crate) const fn classifier_index(
        self,
        layers: &Layers,
        unit: usize,
        output: usize,
    ) -> usize {
        match self {
            Self::Rows => unit * layers.outputs + output,
        }
    }
}

/// Copies the model `file` to `out`, which is as long, with W and D in `order`.
pub const fn reorder(file: &[u8], order: Order, out: &mut [u8]) -> Result<(), LoadError> {
    let layers = attempt!(ModelInfo::parse(file)).layers;
    require!(out.len() == file.len(), "length");
    out.copy_from_slice(file);
    if layers.order as u8 == order as u8 {
        return Ok(());
    }
    let classifier_at = file.len() - 4 - layers.classifier.len();
    let weights_at = classifier_at - layers.weights.len();
    let mask = u8::MAX >> (8 - layers.bits);
    let mut unit = 0;
    while unit < layers.hidden {
        let mut feature = 0;
        while feature < layers.features {
            let bit = order.weight_index(&layers, unit, feature) * layers.bits;
            let byte = &mut out[weights_at + bit / 8];
            *byte = *byte & !(mask << (bit % 8)) | layers.code(unit, feature) << (bit % 8);
            feature += 1;
        }
        let mut output = 0;
        while output < layers.outputs {
            let at = classifier_at + order.classifier_index(&layers, unit, output);
            out[at] = layers.classifier_entry(unit, output) as u8;
            output += 1;
        }
        unit += 1;
    }
    out[ORDER_OFFSET] = order as u8;
    seal(out);
    Ok(())
}
