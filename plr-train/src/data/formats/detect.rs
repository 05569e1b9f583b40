//! Tells a file's format by its first bytes.

use image::ImageFormat;

use crate::data::formats::{idx, sound};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Idx,
    Npy,
    Zip,
    Workbook,
    Matlab,
    Picture,
    Sound,
    /// A format that is known but not read, with what to do about it.
    Foreign(&'static str),
    Text,
}

/// Formats that people may well try, by their first bytes.
const FOREIGN: [(&[u8], &str); 8] = [
    (b"\x89HDF", "this is an HDF5 file; save its arrays with numpy.savez"),
    (b"PAR1", "this is a Parquet file; save the table as CSV"),
    (b"\xd0\xcf\x11\xe0", "this is an old or a locked Excel workbook; save it as .xlsx or CSV"),
    (b"\x80\x02", PICKLE),
    (b"\x80\x03", PICKLE),
    (b"\x80\x04", PICKLE),
    (b"\x80\x05", PICKLE),
    (b"\xfd7zXZ", "this is an xz file; unpack it first"),
];
const PICKLE: &str = "this is a Python pickle; save its arrays with numpy.savez";

impl Format {
    pub fn of(head: &[u8]) -> Self {
        let foreign = FOREIGN.iter().find(|(magic, _)| head.starts_with(magic));
        if head.starts_with(b"\x93NUMPY") {
            Self::Npy
        } else if head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06") {
            Self::Zip
        } else if head.starts_with(b"MATLAB 5.0")
            || matches!(head.get(124..128), Some([0, 1 | 2, b'I', b'M'] | [1 | 2, 0, b'M', b'I']))
        {
            Self::Matlab
        } else if idx::is_idx(head) {
            Self::Idx
        } else if picture_format(head).is_some() {
            Self::Picture
        } else if sound::is_sound(head) {
            Self::Sound
        } else if let Some((_, advice)) = foreign {
            Self::Foreign(advice)
        } else if matches!(head, [b'B', b'Z', b'h', b'1'..=b'9', 0x31 | 0x17, 0x41 | 0x72, ..]) {
            Self::Foreign("this is a bzip2 file; unpack it first")
        } else if head.get(257..262) == Some(b"ustar") {
            Self::Foreign("this is a tar archive; unpack it and pass the folder")
        } else if is_matlab_4(head) {
            Self::Foreign(
                "this is a MATLAB v4 file; load it and save it again with save('data.mat', '-v7')",
            )
        } else {
            Self::Text
        }
    }
}

/// Version 4 has no magic: a type code below 5000, two sizes, a flag and the length of a name.
fn is_matlab_4(head: &[u8]) -> bool {
    let (words, _) = head.as_chunks::<4>();
    [u32::from_le_bytes, u32::from_be_bytes].iter().any(|word| {
        matches!(words, &[kind, _, _, complex, name, ..]
            if word(kind) < 5000 && word(complex) < 2 && (1..=64).contains(&word(name)))
    })
}

pub(crate) fn picture_format(head: &[u8]) -> Option<ImageFormat> {
    match head {
        [0x89, b'P', b'N', b'G', ..] => Some(ImageFormat::Png),
        [0xff, 0xd8, 0xff, ..] => Some(ImageFormat::Jpeg),
        [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Some(ImageFormat::Tiff),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => Some(ImageFormat::WebP),
        // A table can start with "BM" too, but has no small binary header size after it.
        [b'B', b'M', rest @ ..] if rest.get(13..16) == Some(&[0; 3]) => Some(ImageFormat::Bmp),
        [b'P', b'1'..=b'7', space, rest @ ..] if space.is_ascii_whitespace() => {
            // A table can start with a column named P1 too, but another name would follow.
            let next = rest.trim_ascii_start();
            let is_header = matches!(next.first(), Some(b'0'..=b'9' | b'#'))
                || head[1] == b'7' && next.starts_with(b"WIDTH");
            is_header.then_some(ImageFormat::Pnm)
        }
        _ => None,
    }
}
