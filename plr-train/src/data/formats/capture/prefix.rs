//! What a serial monitor or a logger puts around each line: a time, colours or quotes.

use crate::data::formats::table::clock::{is_moment, time_of_day};

const ARROWS: [&str; 4] = ["->", "=>", ">", ": "];

/// The seconds, if they can be told, and the rest of the line.
pub(super) fn split(text: &str) -> Option<(Option<f64>, &str)> {
    marked(text).or_else(|| after_time(text).map(|(time, rest)| (time, rest.trim_start())))
}

/// Whether the line has a prefix, and not a column of times.
pub(super) fn is_surely_there(text: &str) -> bool {
    // In "10:15:00 1.5,2.5", a comma would not part the time from the first reading.
    let joins_a_reading = |(_, rest): (_, &str)| {
        let Some((first, _)) = rest.strip_prefix(' ').and_then(|rest| rest.split_once([',', ';']))
        else {
            return false;
        };
        let is_zone = first.starts_with('+') || first.starts_with("-0") && !first.contains('.');
        let has_spaced_cells =
            rest.as_bytes().windows(3).any(|w| w[0].is_ascii_digit() && w[1] == b' ');
        first.ends_with(|c: char| c.is_ascii_digit()) && !is_zone && !has_spaced_cells
    };
    marked(text).is_some() || after_time(text).is_some_and(joins_a_reading)
}

fn marked(text: &str) -> Option<(Option<f64>, &str)> {
    let arrow = || {
        let (time, rest) = after_time(text)?;
        let rest = ARROWS.iter().find_map(|arrow| rest.trim_start().strip_prefix(arrow))?;
        Some((time, rest))
    };
    let (time, rest) = bracketed(text).or_else(|| esp_log(text)).or_else(arrow)?;
    Some((time, rest.trim_start_matches(' ')))
}

/// `[10:15:00.007] `, `[  12.345] `, and Zephyr's `[00:00:01.234,567] <inf> main: `.
fn bracketed(text: &str) -> Option<(Option<f64>, &str)> {
    let (inside, rest) = text.strip_prefix('[')?.split_once(']')?;
    let time = match inside.trim().parse::<f64>() {
        Ok(seconds) => inside.contains('.').then_some(seconds),
        _ if is_moment(inside) => time_of_day(inside),
        _ => return None,
    };
    let message = rest.strip_prefix(" <").and_then(|rest| rest.split_once(": "));
    Some((time, message.map_or(rest.trim_start_matches(':'), |(_, message)| message)))
}

/// ESP-IDF's `I (1234) tag: `, which counts milliseconds.
fn esp_log(text: &str) -> Option<(Option<f64>, &str)> {
    let rest = text.strip_prefix(['E', 'W', 'I', 'D', 'V'])?.strip_prefix(" (")?;
    let (millis, rest) = rest.split_once(") ")?;
    Some((Some(f64::from(millis.parse::<u32>().ok()?) / 1e3), rest.split_once(": ")?.1))
}

/// A time of day at the start, perhaps behind a date in digits, and what follows it.
fn after_time(text: &str) -> Option<(Option<f64>, &str)> {
    let colon = text.bytes().take(24).position(|byte| byte == b':')?;
    if !text[..colon].chars().all(|c| c.is_ascii_digit() || "-/. T".contains(c)) {
        return None;
    }
    let rest = text[colon..].trim_start_matches(|c: char| c.is_ascii_digit() || ":.Z".contains(c));
    let time = text[..text.len() - rest.len()].trim_end_matches(':');
    let rest = &text[time.len()..];
    let rest = [" AM", " PM"].iter().find_map(|half| rest.strip_prefix(half)).unwrap_or(rest);
    Some((Some(time_of_day(&text[..text.len() - rest.len()])?), rest))
}

pub(super) fn without_colours(text: &str) -> String {
    let mut pieces = text.split("\u{1b}[");
    let first = pieces.next().into_iter();
    first.chain(pieces.map(|piece| piece.split_once('m').map_or(piece, |(_, rest)| rest))).collect()
}

/// What `print(port.readline())` wraps in `b'…\r\n'`.
pub(super) fn python_bytes(text: &str) -> Option<&str> {
    let inside = text.trim().strip_prefix("b'")?.strip_suffix('\'')?;
    Some(inside.trim_end_matches("\\n").trim_end_matches("\\r"))
}
