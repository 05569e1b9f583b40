//! What surrounds the fields: magic, version and length first, and the CRC last.

use postcard::ser_flavors::{Size, Slice};

use crate::arch::bugs::OrBug;
use crate::error::{LoadError, attempt};
use crate::format::crc::crc32;
use crate::format::fields::Fields;

/// The first version of the format. A file has [the lowest that can hold it](Fields::version).
pub const VERSION: u8 = 1;
/// The last version that this release reads.
pub const NEWEST_VERSION: u8 = 3;
/// The length of the magic, the version and the length.
pub const HEADER_BYTES: usize = 9;
const MAGIC: [u8; 4] = *b"PLRM";
pub(crate) const CRC_BYTES: usize = 4;
const ID_OFFSET: usize = HEADER_BYTES;
pub(crate) const ORDER_OFFSET: usize = ID_OFFSET + 4;

/// The length that the model at the start of `bytes` claims, for one that lies in a larger slot.
pub const fn stated_len(bytes: &[u8]) -> Result<usize, LoadError> {
    match *bytes {
        [b'P', b'L', b'R', b'M', VERSION..=NEWEST_VERSION, a, b, c, d, ..] => {
            Ok(u32::from_le_bytes([a, b, c, d]) as usize)
        }
        [b'P', b'L', b'R', b'M'] | [b'P', b'L', b'R', b'M', VERSION..=NEWEST_VERSION, ..] => {
            Err(LoadError::Truncated { expected: HEADER_BYTES, found: bytes.len() })
        }
        [b'P', b'L', b'R', b'M', found, ..] => Err(LoadError::UnknownVersion { found }),
        _ => Err(LoadError::NotAModel),
    }
}

/// Checks the envelope and reads the fields inside it.
pub(crate) const fn open(file: &[u8]) -> Result<Fields<'_>, LoadError> {
    let expected = attempt!(stated_len(file));
    let found = file.len();
    if found < expected {
        return Err(LoadError::Truncated { expected, found });
    }
    if found > expected {
        return Err(LoadError::TrailingBytes { expected, found });
    }
    let Some((covered, stored)) = file.split_last_chunk::<CRC_BYTES>() else {
        return Err(LoadError::NotAModel);
    };
    let (stored, computed) = (u32::from_le_bytes(*stored), crc32(covered));
    if stored != computed {
        return Err(LoadError::Damaged { stored, computed });
    }
    match covered.split_first_chunk::<HEADER_BYTES>() {
        Some(([_, _, _, _, version, ..], body)) => Fields::read(body, *version),
        None => Err(LoadError::NotAModel),
    }
}

/// Writes the CRC of a file's contents at its end.
pub(crate) const fn seal(file: &mut [u8]) {
    if let Some((covered, crc)) = file.split_last_chunk_mut::<CRC_BYTES>() {
        *crc = crc32(covered).to_le_bytes();
    }
}

/// The fields with the pad that puts `tables` at a multiple of four, and the file's length.
fn padded<'a>(fields: &Fields<'a>) -> (Fields<'a>, usize) {
    let mut fields = Fields { id: [0; 4], pad: &[], ..*fields };
    // Counting cannot fail: it writes nothing.
    let body = fields.write(Size::default()).or_bug();
    let tables_at = (HEADER_BYTES + body).wrapping_sub(fields.tables.len());
    fields.pad = &[0; 3][..tables_at.wrapping_neg() % 4];
    (fields, HEADER_BYTES + body + fields.pad.len() + CRC_BYTES)
}

/// The length of the file that [`write`] makes of `fields`.
pub fn encoded_len(fields: &Fields<'_>) -> usize {
    padded(fields).1
}

/// Writes a model file at the start of `out`, and returns it.
pub fn write<'o>(fields: &Fields<'_>, out: &'o mut [u8]) -> postcard::Result<&'o mut [u8]> {
    let (mut fields, length) = padded(fields);
    let file = out.get_mut(..length).ok_or(postcard::Error::SerializeBufferFull)?;
    postcard::to_slice(&(MAGIC, fields.version(), (length as u32).to_le_bytes()), file)?;
    fields.write(Slice::new(&mut file[HEADER_BYTES..]))?;
    fields.id = crc32(&file[..length - CRC_BYTES]).to_le_bytes();
    fields.write(Slice::new(&mut file[HEADER_BYTES..]))?;
    seal(file);
    Ok(file)
}
