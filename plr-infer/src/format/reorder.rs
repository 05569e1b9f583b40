//! The conversion between orders.

use super::envelope::{ORDER_OFFSET, seal};
use super::{Order, attempt, require};
use crate::kernel::Layers;
use crate::{LoadError, ModelInfo};

/// Copies the model `file` to `out`, which is as long, with W and D in `order`.
pub const fn reorder(file: &[u8], order: Order, out: &mut [u8]) -> Result<(), LoadError> {
    let layers = attempt!(ModelInfo::parse(file)).layers;
    require!(out.len() == file.len(), "length");
    out.copy_from_slice(file);
    if layers.order as u8 == order as u8 {
        return Ok(());
    }
    let classifier_at = file.len() - 4 - layers.classifier.len();
    let (weights, classifier) = out.split_at_mut(classifier_at);
    let weights = weights.split_at_mut(classifier_at - layers.weights.len()).1;
    let mut unit = 0;
    while unit < layers.hidden {
        move_codes(&layers, order, unit, weights);
        let mut output = 0;
        while output < layers.outputs {
            classifier[order.classifier_index(&layers, unit, output)] =
                layers.classifier_entry(unit, output) as u8;
            output += 1;
        }
        unit += 1;
    }
    out[ORDER_OFFSET] = order as u8;
    seal(out);
    Ok(())
}

/// `include_model!` runs this in the compiler's interpreter, where each call and each operation
/// counts. So it walks features 16 apart, whose codes are evenly spaced in every order.
const fn move_codes(layers: &Layers<'_>, order: Order, unit: usize, out: &mut [u8]) {
    const APART: usize = 16;
    let (from, to) = (layers.order.row(layers, unit), order.row(layers, unit));
    let (weights, top) = (layers.weights, layers.top_code());
    let even = layers.features - layers.features % APART;
    let mut feature = 0;
    while feature < layers.features {
        let ((source, was_inverted), (target, inverted)) = (from.place(feature), to.place(feature));
        let (mut from_byte, mut to_byte, mut from_step, mut to_step) =
            (source / 8, target / 8, 0, 0);
        if feature + APART < even {
            from_step = (from.place(feature + APART).0 - source) / 8;
            to_step = (to.place(feature + APART).0 - target) / 8;
        }
        let (down, up, invert) = (source % 8, target % 8, was_inverted ^ inverted);
        let (others, last) = (!(top << up), to_byte + to_step * (even / APART).saturating_sub(1));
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
