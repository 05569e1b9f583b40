//! What surrounds a saved state: magic, version, length and the model's identity, and the CRC.

use serde::{Deserialize, Serialize};

use crate::format::crc::crc32;
use crate::learn::error::LearnError;
use crate::learn::shown::{MOST_WIDENING, check_id};
use crate::model::info::ModelInfo;

const MAGIC: [u8; 4] = *b"PLRS";
const CRC_BYTES: usize = 4;
const HEAD_BYTES: usize = size_of::<Head>();
/// What a state takes beside its body.
pub(super) const ENVELOPE_BYTES: usize = HEAD_BYTES + CRC_BYTES;

/// The versions of a saved state, which do not change with those of model files.
#[derive(Clone, Copy)]
pub(super) enum Version {
    /// A classifier's sums.
    Sums = 1,
    /// New normals.
    Normals = 2,
}

/// Its numbers are arrays, because postcard's writer of varints links a panic when it is optimized
/// for size.
#[derive(Serialize, Deserialize)]
struct Head {
    magic: [u8; 4],
    version: u8,
    length: [u8; 4],
    model: [u8; 4],
    widening: u8,
    first_bytes: [u8; 4],
}

/// A state's contents. Its body has two parts.
pub(super) struct State<'a, Second> {
    pub widening: u8,
    pub first: &'a [u8],
    pub second: Second,
}

impl<Second: Iterator<Item = u8>> State<'_, Second> {
    /// Writes the state, whose second part has `second_bytes`, at the start of `out`.
    pub fn save<'o>(
        self,
        version: Version,
        info: &ModelInfo<'_>,
        second_bytes: usize,
        out: &'o mut [u8],
    ) -> Result<&'o mut [u8], LearnError> {
        let (expected, found) = (ENVELOPE_BYTES + self.first.len() + second_bytes, out.len());
        let head = Head {
            magic: MAGIC,
            version: version as u8,
            length: (expected as u32).to_le_bytes(),
            model: info.id().to_le_bytes(),
            widening: self.widening,
            first_bytes: (self.first.len() as u32).to_le_bytes(),
        };
        let write = |out: &'o mut [u8]| {
            let state = out.get_mut(..expected)?;
            let (covered, crc) = state.split_last_chunk_mut()?;
            postcard::to_slice(&head, covered).ok()?;
            let body = self.first.iter().copied().chain(self.second);
            covered.iter_mut().skip(HEAD_BYTES).zip(body).for_each(|(place, byte)| *place = byte);
            *crc = crc32(covered).to_le_bytes();
            Some(state)
        };
        write(out).ok_or(LearnError::BufferTooSmall { expected, found })
    }
}

/// Checks that `saved` starts with a whole state of this version, for this model.
pub(super) fn open<'s>(
    saved: &'s [u8],
    version: Version,
    info: &ModelInfo<'_>,
) -> Result<State<'s, &'s [u8]>, LearnError> {
    let length = match *saved.strip_prefix(&MAGIC).ok_or(LearnError::NoState)? {
        [1 | 2, a, b, c, d, ..] => u32::from_le_bytes([a, b, c, d]) as usize,
        [1 | 2, ..] | [] => return Err(LearnError::DamagedState),
        [found, ..] => return Err(LearnError::UnknownVersion { found }),
    };
    let read = || {
        let (covered, &crc) = saved.get(..length)?.split_last_chunk()?;
        let (head, body) = postcard::take_from_bytes::<Head>(covered).ok()?;
        let parts = body.split_at_checked(u32::from_le_bytes(head.first_bytes) as usize)?;
        (u32::from_le_bytes(crc) == crc32(covered)).then_some((head, parts))
    };
    let (head, (first, second)) = read().ok_or(LearnError::DamagedState)?;
    check_id(info, u32::from_le_bytes(head.model))?;
    if head.version != version as u8 || head.widening > MOST_WIDENING {
        return Err(LearnError::DamagedState);
    }
    Ok(State { widening: head.widening, first, second })
}
