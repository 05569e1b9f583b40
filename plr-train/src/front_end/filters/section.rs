//! Filters as a model file holds them, and what they cost there.

use plr_infer::format::Order;
use plr_infer::format::filters::{self, Filters, LayerFields};

use super::design::{Design, LayerShape, Pooling};
use super::integer::IntegerLayer;
use crate::base::cores::Core;
use crate::front_end::traits::CostTerms;

impl Design {
    /// The sizes of a model's filters, for windows of so many frames.
    pub fn of(filters: &Filters<'_>, frames: usize) -> Self {
        let shape = |layer: LayerFields<'_>| LayerShape {
            units: layer.units.into(),
            length: layer.length.into(),
            stride: layer.stride.into(),
            bits: layer.bits,
        };
        let is_max = filters.pooling() == filters::Pooling::Max;
        Self {
            channels: filters.inputs(),
            frames,
            layers: filters.layers().map(shape).collect(),
            pooling: if is_max { Pooling::Max } else { Pooling::Mean },
        }
    }

    /// The bytes that end a section, for these trained `layers`.
    pub fn bytes(&self, layers: &[IntegerLayer]) -> Vec<u8> {
        let pooling = match self.pooling {
            Pooling::Mean => filters::Pooling::Mean { shift: 1 },
            Pooling::Max => filters::Pooling::Max,
        };
        let mut bytes = Vec::new();
        filters::write(&layers.iter().map(fields).collect::<Vec<_>>(), pooling, &mut bytes);
        bytes
    }

    /// As many bytes, for filters that have learned nothing.
    pub fn blank_bytes(&self) -> Vec<u8> {
        self.bytes(&self.stages().into_iter().map(IntegerLayer::blank).collect::<Vec<_>>())
    }

    /// How often each loop of the filters runs for one window.
    pub fn cost_terms(&self, core: Core) -> CostTerms {
        let order = core.order();
        let mut terms = Vec::new();
        for stage in self.stages() {
            let (columns, inputs) = (stage.columns() as u64, stage.inputs() as u64);
            let values = columns * stage.shape.units as u64;
            let weight = match stage.shape.bits {
                8 => "8-bit weight of 8",
                4 => "4-bit weight of 8",
                _ => "2-bit weight of 8",
            };
            let tiled = match order {
                Order::Helium => inputs.next_multiple_of(16),
                _ => order.tiled_features(stage.inputs(), stage.shape.bits.into(), 8) as u64,
            };
            let untiled = inputs.saturating_sub(tiled);
            // Frames move down by words only if they fill whole ones.
            let stride = (stage.shape.stride * stage.channels) as u64;
            let shifted = if (inputs | stride).is_multiple_of(4) { 0 } else { inputs - stride };
            terms.extend([
                ("shifted byte", columns * shifted),
                (weight, values * tiled),
                ("untiled weight", values * untiled),
                ("untiled unit", values * untiled.min(1)),
                ("filter unit", values),
                ("filter input", columns * inputs),
                ("filter column", columns),
            ]);
        }
        let columns = self.stages().last().map_or(0, |last| last.columns());
        let pooled = if self.pooling == Pooling::Max { "highest value" } else { "pooled value" };
        terms.push((pooled, (columns * self.features()) as u64));
        terms
    }
}

fn fields(layer: &IntegerLayer) -> LayerFields<'_> {
    let byte = |size: usize| u8::try_from(size).expect("a design within the format's limits");
    LayerFields {
        length: byte(layer.shape.length),
        stride: byte(layer.shape.stride),
        units: byte(layer.shape.units),
        bits: layer.shape.bits,
        sum_shift: layer.sum_shift as u8,
        scale_shift: layer.scale_shift as u8,
        words: &layer.words,
        codes: &layer.codes,
    }
}
