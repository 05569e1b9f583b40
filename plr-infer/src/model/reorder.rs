//! The conversion between orders.

use crate::arch::operands::dense::Dense;
use crate::arch::operands::order::Order;
use crate::error::{LoadError, attempt, require};
use crate::format::envelope::{CRC_BYTES, ORDER_OFFSET, seal};
use crate::front_end::filters::layout::Filters;
use crate::layers::Layers;
use crate::model::info::ModelInfo;
use crate::novelty::head::Head;
use crate::novelty::layout::{DIRECTIONS, Novelty, set_bytes};

/// Copies the model `file` to `out`, which is as long, with W, D, the filters and the directions in `order`.
pub const fn reorder(file: &[u8], order: Order, out: &mut [u8]) -> Result<(), LoadError> {
    let info = attempt!(ModelInfo::parse(file));
    let Layers { projection, classifier } = info.layers;
    require!(out.len() == file.len(), "length");
    out.copy_from_slice(file);
    if projection.order() as u8 == order as u8 {
        return Ok(());
    }
    // W and then D end the last field.
    let entries_at = file.len() - CRC_BYTES - classifier.entries().len();
    let (before, entries) = out.split_at_mut(entries_at);
    let weights = before.split_at_mut(entries_at - projection.weights().len()).1;
    let units = projection.shape().units;
    let outputs = classifier.outputs();
    let mut unit = 0;
    while unit < units {
        move_codes(&projection, order, unit, weights);
        let mut output = 0;
        while output < outputs {
            entries[order.classifier_index(units, outputs, unit, output)] =
                classifier.entry(unit, output) as u8;
            output += 1;
        }
        unit += 1;
    }
    // The filters end the section, which novelty and then the words and the intercepts follow.
    let words_at = entries_at - projection.weights().len() - 4 * (units + outputs);
    let section_end = words_at - info.novelty.bytes;
    if let Some((_, _, filters)) = info.front_end.stream() {
        move_filters(filters, order, out.split_at_mut(section_end - filters.table_bytes()).1);
    }
    move_directions(&info.novelty, order, out.split_at_mut(section_end).1);
    out[ORDER_OFFSET] = order as u8;
    seal(out);
    Ok(())
}

/// `out` starts with a copy of the field `novelty`.
const fn move_directions(novelty: &Novelty<'_>, order: Order, out: &mut [u8]) {
    let mut number = 0;
    while let Some(set) = novelty.set(number) {
        let codes_at = Head::BYTES + number * set_bytes(novelty.features) + 4 * DIRECTIONS;
        let mut unit = 0;
        while unit < DIRECTIONS {
            move_codes(&set, order, unit, out.split_at_mut(codes_at).1);
            unit += 1;
        }
        number += 1;
    }
}

/// `out` starts with a copy of the filters' tables.
const fn move_filters(filters: &Filters<'_>, order: Order, mut out: &mut [u8]) {
    let mut walk = filters.walk();
    while let Some(layer) = walk.next() {
        let shape = layer.dense.shape();
        out = out.split_at_mut(4 * shape.units).1;
        let mut unit = 0;
        while unit < shape.units {
            move_codes(&layer.dense, order, unit, out);
            unit += 1;
        }
        out = out.split_at_mut(shape.bytes().next_multiple_of(4)).1;
    }
}

/// `include_model!` runs this in the compiler's interpreter, where each call and each operation
/// counts. So it walks features 16 apart, whose codes are evenly spaced in every order.
const fn move_codes(dense: &Dense<'_>, order: Order, unit: usize, out: &mut [u8]) {
    const APART: usize = 16;
    let shape = dense.shape();
    let from = dense.order().places(shape, unit);
    let to = order.places(shape, unit);
    let weights = dense.weights();
    let top = shape.top_code();
    let even = shape.features - shape.features % APART;
    let mut feature = 0;
    while feature < shape.features {
        let (source, was_inverted) = from.place(feature);
        let (target, inverted) = to.place(feature);
        let (mut from_byte, mut to_byte) = (source / 8, target / 8);
        let (mut from_step, mut to_step) = (0, 0);
        if feature + APART < even {
            from_step = (from.place(feature + APART).0 - source) / 8;
            to_step = (to.place(feature + APART).0 - target) / 8;
        }
        let (down, up) = (source % 8, target % 8);
        let invert = was_inverted ^ inverted;
        let others = !(top << up);
        let last = to_byte + to_step * (even / APART).saturating_sub(1);
        loop {
            out[to_byte] =
                out[to_byte] & others | ((weights[from_byte] >> down) & top ^ invert) << up;
            if to_byte == last {
                break;
            }
            from_byte += from_step;
            to_byte += to_step;
        }
        feature += 1;
        if feature == APART {
            feature = even;
        }
    }
}
