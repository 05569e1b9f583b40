//! Cuts what a board prints into lines.

use crate::data::formats::capture::line::{Line, parse};

/// A longer line is noise, as a wrong baud rate gives.
const LONGEST_LINE: usize = 4096;

/// Cuts bytes into lines, however they arrive.
#[derive(Default)]
pub struct Lines {
    begun: Vec<u8>,
}

impl Lines {
    /// The lines that these bytes complete, without the empty ones.
    pub fn push(&mut self, bytes: &[u8]) -> Vec<Line> {
        let mut lines = Vec::new();
        for &byte in bytes {
            if byte == b'\n' || byte == b'\r' || self.begun.len() == LONGEST_LINE {
                let text = String::from_utf8_lossy(&self.begun);
                let text = text.trim_matches(|c: char| c.is_whitespace() || c == '\0');
                if self.begun.len() == LONGEST_LINE {
                    lines.push(Line::Other { is_torn: true });
                } else if !text.is_empty() {
                    lines.push(parse(text));
                }
                self.begun.clear();
            } else {
                self.begun.push(byte);
            }
        }
        lines
    }

    /// Whether a line has begun and not ended.
    pub fn is_in_line(&self) -> bool {
        self.begun.iter().any(u8::is_ascii_graphic)
    }
}
