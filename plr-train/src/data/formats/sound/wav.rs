//! The lengths in a WAV header, which recorders often leave unfinished.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek, SeekFrom};

/// The samples must start within this many bytes for their length to be checked.
const MOST_HEADER_BYTES: u64 = 1 << 16;
/// Programs that cannot go back to the header write a length of at least this.
const UNKNOWN_LENGTH: u64 = 0x7fff_0000;
/// Fewer bytes than this behind the samples are a stray tag or padding.
const FEWEST_LOST_BYTES: u64 = 256;

/// The file with the true length of its samples in its header, and the length that it stated if
/// that meant anything.
pub(super) fn mended(mut file: File) -> io::Result<(impl Read + Send + Sync, Option<[u64; 2]>)> {
    let mut head = Vec::with_capacity(MOST_HEADER_BYTES as usize);
    file.by_ref().take(MOST_HEADER_BYTES).read_to_end(&mut head)?;
    let mut start = 12;
    let mut lengths = None;
    while let Some((name, stated)) = head.get(start..).and_then(chunk) {
        start += 8;
        if name != *b"data" {
            start = start.saturating_add(stated.next_multiple_of(2) as usize);
            continue;
        }
        let left = (file.metadata()?.len()).saturating_sub(start as u64).min(u32::MAX.into());
        let mut behind = Vec::new();
        file.seek(SeekFrom::Start(start as u64 + stated))?;
        file.by_ref().take(FEWEST_LOST_BYTES).read_to_end(&mut behind)?;
        file.seek(SeekFrom::Start(head.len() as u64))?;
        if behind.starts_with(b"RIFF") {
            return Err(io::Error::other("several WAV files end to end; join them in an editor"));
        }
        let is_chunk = |padding: usize| {
            behind.get(padding..).and_then(chunk).is_some_and(|(name, length)| {
                name.iter().all(|&it| it.is_ascii_alphanumeric() || b" _".contains(&it))
                    && stated + length <= left
                    || name.starts_with(b"ID3")
            })
        };
        let is_padding =
            behind.len() < FEWEST_LOST_BYTES as usize || behind.iter().all(|&it| it == 0);
        let is_right = stated <= left && (is_chunk(0) || is_chunk(1) || stated > 0 && is_padding);
        let length = if is_right { stated } else { left };
        head[4..8].fill(0xff);
        head[start - 4..start].copy_from_slice(&(length as u32).to_le_bytes());
        lengths = (1..UNKNOWN_LENGTH).contains(&stated).then_some([stated, length]);
        break;
    }
    Ok((Cursor::new(head).chain(file), lengths))
}

/// The name and the length of the chunk that starts here.
fn chunk(bytes: &[u8]) -> Option<([u8; 4], u64)> {
    let (name, rest) = bytes.split_first_chunk()?;
    Some((*name, u32::from_le_bytes(*rest.first_chunk()?).into()))
}
