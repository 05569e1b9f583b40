//! Turns the numbers in rows and arrays into pixels.

use crate::base::data_error::Parsed;
use crate::base::statistics::extremes_of;
use crate::data::apply::part::{Content, Part};
use crate::data::formats::values::Values;
use crate::data::log::Log;
use crate::data::rules::value::Rules;
use crate::data::set::view::{RangeScope, shade};

const BYTE: (f32, f32) = (0.0, 255.0);

/// The smallest and the largest of all values. Bytes count from 0.
pub(crate) fn extremes<'a>(values: impl IntoIterator<Item = &'a Values>) -> (f32, f32) {
    let each = values.into_iter().map(|values| match values {
        Values::Bytes(bytes) => (0.0, bytes.iter().copied().fold(0, u8::max).into()),
        Values::Floats(floats) => extremes_of(floats.iter().copied()),
    });
    extremes_of(each.filter(|(low, high)| low <= high).flat_map(|(low, high)| [low, high]))
}

/// The usual scale that holds these extremes, or else the extremes themselves.
pub(crate) fn usual_range((low, high): (f32, f32)) -> (f32, f32) {
    let usual = [1.0, 16.0, 255.0, 1023.0, 4095.0, 65535.0].map(|high| (0.0, high));
    // Resampling and rounding leave values a little outside their scale.
    let holds =
        |&(black, white): &(f32, f32)| low >= black - 0.02 * high.abs() && high <= 1.02 * white;
    let found = usual.into_iter().chain([(-1.0, 1.0)]).find(holds);
    found.unwrap_or(if low < high { (low, high) } else { (low.min(0.0), high.max(0.0)) })
}

/// Scales the pictures of a part to the range of the rules. Values plainly on another are refused.
pub(super) fn to_pixels(part: &mut Part, rules: &Rules, log: &mut Log) -> Parsed<()> {
    let (scope, is_stated) = (rules.schema.scope, rules.options.range.is_some());
    let values = match &mut part.content {
        Content::Pictures(_, values) if !part.is_idx || scope == RangeScope::All => values,
        _ => return Ok(()),
    };
    let (low, high) = extremes([&*values]);
    let is_whole =
        || !matches!(&*values, Values::Floats(all) if all.iter().any(|it| it.fract() != 0.0));
    // With no range, the model knows pixels of 0 to 255, and a dark picture must stay dark.
    let own =
        || if low >= 0.0 && high <= 255.0 && is_whole() { BYTE } else { usual_range((low, high)) };
    let range @ (black, white) = rules.schema.range.unwrap_or_else(own);
    let span = white - black;
    let is_beyond = |share: f32| low < black - share * span || high > white + share * span;
    let is_off_scale = match scope {
        RangeScope::Numbers => {
            is_beyond(0.5) || white >= 16.0 && high <= 1.0 && high > 0.5 && !is_whole()
        }
        _ => {
            high < black - 2.0 * span
                || low > white + 2.0 * span
                || high - low < span / 1000.0 && low < high
        }
    };
    if is_off_scale && !is_stated {
        return Err(format!(
            "the values run from {low} to {high}, but the training data is on a scale of {black} \
             to {white}; save them on that scale, or give theirs with --range LOW:HIGH"
        ));
    } else if is_beyond(0.25) {
        log.note_once(
            &part.path,
            format!("values below {black} became black, and those above {white} white"),
        );
    }
    let pixel = shade(range);
    match values {
        Values::Bytes(_) if range == BYTE => {}
        Values::Bytes(bytes) => bytes.iter_mut().for_each(|byte| *byte = pixel((*byte).into())),
        Values::Floats(floats) => {
            *values = Values::Bytes(floats.iter().copied().map(pixel).collect())
        }
    }
    Ok(())
}
