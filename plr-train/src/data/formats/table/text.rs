//! From bytes in any usual encoding to the records of a text file.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

use crate::base::data_error::Parsed;

const UNKNOWN_FORMAT: &str = "the format is not known; the known ones are pictures (PNG, JPEG, \
    Netpbm, BMP, TIFF, WebP), sound, text tables, .xlsx, LIBSVM, IDX, NumPy and MATLAB. If it is \
    text, such as UTF-16 with no byte-order mark, save it as UTF-8";

/// The detector is slow from the first byte that is not ASCII, so it gets at most this many more.
const JUDGED_BYTES: usize = 1 << 14;

/// The text, in the encoding that its byte-order mark names or that a browser would guess.
pub(crate) fn decode(bytes: Vec<u8>) -> Parsed<String> {
    let ascii = bytes.chunks(1024).take_while(|chunk| chunk.is_ascii()).count() * 1024;
    let judged = &bytes[ascii.saturating_sub(1024)..bytes.len().min(ascii + JUDGED_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(judged, false);
    // A lone `µ` or `ã` proves little, so the guess leans to Western Europe, as it does under .de.
    let text = match detector.guess(Some(b"de"), Utf8Detection::Allow).decode(&bytes).0 {
        // A large table is spared a copy.
        Cow::Borrowed(same) if same.len() == bytes.len() => {
            String::from_utf8(bytes).unwrap_or_default()
        }
        other => other.into_owned(),
    };
    let is_binary = |c: &char| c.is_control() && !c.is_whitespace() && *c != '\u{1b}';
    let head = || text.chars().take(1000);
    if head().filter(is_binary).count() > 2 + head().count() / 16 {
        return Err(UNKNOWN_FORMAT.into());
    }
    Ok(text)
}

/// One row of a table. It spans several lines if a quoted cell does.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Record<'a> {
    pub line: usize,
    pub text: &'a str,
}

/// The records that hold more than spaces and separators. Lines end in LF, CRLF or CR.
pub(crate) fn records(text: &str) -> Vec<Record<'_>> {
    let bytes = text.as_bytes();
    let mut records = Vec::new();
    let mut start = 0;
    let mut line = 1;
    while start < bytes.len() {
        let end = end_of_record(bytes, start);
        // Files that were joined end to end have a byte-order mark in the middle.
        let record = text[start..end].trim_start_matches('\u{feff}');
        if record.contains(|c: char| !c.is_whitespace() && !",;|\"\0\u{1a}".contains(c)) {
            records.push(Record { line, text: record });
        }
        line += 1 + memchr::memchr_iter(b'\n', record.as_bytes()).count();
        start = end + if bytes[end..].starts_with(b"\r\n") { 2 } else { 1 };
    }
    records
}

fn end_of_record(bytes: &[u8], start: usize) -> usize {
    let mut at = start;
    while let Some(offset) = memchr::memchr3(b'\n', b'\r', b'"', &bytes[at..]) {
        at += offset;
        if bytes[at] != b'"' {
            return at;
        }
        // A quote inside a cell, as in 5", is an ordinary character.
        let opens = at == start || is_boundary(bytes[at - 1]);
        at += 1 + opens
            .then(|| closing_quote(&bytes[at + 1..]))
            .flatten()
            .map_or(0, |length| length + 1);
    }
    bytes.len()
}

fn is_boundary(byte: u8) -> bool {
    b",;|\t \r\n".contains(&byte)
}

/// Where the quoted cell that starts with `rest` ends. A doubled quote does not end it.
pub(crate) fn closing_quote(rest: &[u8]) -> Option<usize> {
    // The bound keeps a stray quote from swallowing the file, or from slowing the search.
    let near = &rest[..rest.len().min(4096)];
    let mut at = 0;
    loop {
        at += near.get(at..)?.iter().position(|&byte| byte == b'"')?;
        match rest.get(at + 1) {
            Some(b'"') => at += 2,
            next => return next.is_none_or(|&byte| is_boundary(byte)).then_some(at),
        }
    }
}
