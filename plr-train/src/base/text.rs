//! How users' text, and counts of things, appear in messages.

use std::ffi::OsStr;
use std::path::Path;

/// Escapes control characters and direction overrides, so that a label or a file name cannot steer a terminal.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        let turns_text = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || turns_text {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}

pub(crate) fn shown(path: &Path) -> String {
    printable(&spelled(path.as_os_str()))
}

pub(crate) fn file_name(path: &Path) -> String {
    spelled(path.file_name().unwrap_or_default())
}

/// A name as text. Bytes that are not UTF-8 become escapes, so that two names stay two.
pub(crate) fn spelled(name: &OsStr) -> String {
    let chunks = name.as_encoded_bytes().utf8_chunks();
    chunks.map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii())).collect()
}

/// Users' text in a message: quoted, escaped and kept short.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("\"{}...\"", printable(&text[..end])),
        None => format!("\"{}\"", printable(text)),
    }
}

/// The first few items, and how many more there are.
pub(crate) fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items = items.into_iter();
    let first = items.by_ref().take(6).collect::<Vec<_>>().join(", ");
    match items.count() {
        0 => first,
        more => format!("{first} and {more} more"),
    }
}

/// "1 row" or "2 rows".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// "24 s", "52 min" or "4.0 hours".
pub(crate) fn duration(seconds: f64) -> String {
    match seconds {
        ..120.0 => format!("{seconds:.0} s"),
        ..7200.0 => format!("{:.0} min", seconds / 60.0),
        _ => format!("{:.1} hours", seconds / 3600.0),
    }
}
