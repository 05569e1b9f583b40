//! Parsers for the flags' values.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::data::set::limits;

/// A parser for one of a few named values, which `--help` then lists.
pub fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0)).try_map(|name| {
        choices.iter().find(|choice| choice.0 == name).map(|choice| choice.1).ok_or("no such value")
    })
}

/// Parses a number of bytes such as `2048`, `2k`, `1.5kB` or `1M`.
pub fn parse_bytes(text: &str) -> Result<usize, String> {
    let text = text.trim().to_ascii_lowercase();
    let (number, unit) =
        text.split_at(text.find(|c: char| c.is_alphabetic()).unwrap_or(text.len()));
    let unit = match unit {
        "" | "b" => Some(1.0),
        "k" | "kb" | "kib" => Some(1024.0),
        "m" | "mb" | "mib" => Some(1024.0 * 1024.0),
        _ => None,
    };
    let number = number.trim().parse::<f64>().ok().filter(|&number| number >= 0.0);
    let bytes = number.zip(unit).map(|(number, unit)| (number * unit) as usize);
    bytes.ok_or_else(|| "expected a number of bytes, as in 2048, 2k or 1.5k".into())
}

/// Parses a share such as `0.95` or `95%`.
pub fn parse_share(text: &str) -> Result<f64, String> {
    // Moving the point in the text gives exactly the number that the share would.
    let number =
        text.trim().strip_suffix('%').map_or(text.into(), |part| format!("{}e-2", part.trim()));
    let share = number.trim().parse().ok().filter(|share| (0.0..=1.0).contains(share));
    share.ok_or_else(|| "expected a share from 0 to 1, as in 0.95 or 95%".into())
}

/// Parses a rate such as `50`, `62.5Hz` or `16k`.
pub fn parse_rate(text: &str) -> Result<f32, String> {
    let text = text.trim().to_ascii_lowercase();
    let text = text.strip_suffix("hz").unwrap_or(&text);
    let (number, unit) = text.strip_suffix('k').map_or((text, 1.0), |number| (number, 1000.0));
    let rate = number.trim().parse::<f64>().ok().map(|number| (number * unit) as f32);
    rate.filter(|&rate| rate > 0.0 && rate <= limits::RATE)
        .ok_or_else(|| "expected readings a second, as in 50, 62.5 or 16k".into())
}

/// Parses a width and a height, as in `28x28`.
pub fn parse_size(text: &str) -> Result<(usize, usize), String> {
    let side = |text: &str| {
        text.trim().parse().ok().filter(|side| (1..=limits::PICTURE_SIDE).contains(side))
    };
    let size =
        text.split_once(['x', 'X', '×']).and_then(|(width, height)| side(width).zip(side(height)));
    size.ok_or_else(|| {
        format!("expected a width and a height from 1 to {}, as in 28x28", limits::PICTURE_SIDE)
    })
}

#[cfg(test)]
mod tests {
    use super::{parse_bytes, parse_size};

    #[test]
    fn sizes_are_width_by_height() {
        assert_eq!(parse_size("92x112"), Ok((92, 112)));
        for bad in ["28", "0x8", "8x", "8x8x3", "-1x4", "99999x1"] {
            assert!(parse_size(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn sizes_count_in_1024s() {
        assert_eq!(
            ["900", "2k", "1.5 KB", "1M"].map(|text| parse_bytes(text).unwrap()),
            [900, 2048, 1536, 1 << 20]
        );
        assert!(
            ["", "k", "-2k", "2x", "2,5k", "nan"].iter().all(|text| parse_bytes(text).is_err())
        );
    }
}
