//! Opens a file, unpacks gzip, and tells the format by the first bytes.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use super::error::{CUT_SHORT, InFile, Parsed};
use super::{DataError, idx, limits, picture};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Idx,
    Npy,
    Zip,
    Matlab,
    Picture,
    /// A format that is known but not read, with what to do about it.
    Foreign(&'static str),
    Text,
}

/// Formats that people may well try, by their first bytes.
const FOREIGN: [(&[u8], &str); 9] = [
    (b"\x89HDF", "this is an HDF5 file; save its arrays with numpy.savez"),
    (b"PAR1", "this is a Parquet file; save the table as CSV"),
    (b"\xd0\xcf\x11\xe0", "this is an Excel workbook; save the sheet as CSV"),
    (b"\x80\x02", PICKLE),
    (b"\x80\x03", PICKLE),
    (b"\x80\x04", PICKLE),
    (b"\x80\x05", PICKLE),
    (b"BZh9", "this is a bzip2 file; unpack it first"),
    (b"\xfd7zXZ", "this is an xz file; unpack it first"),
];
const PICKLE: &str = "this is a Python pickle; save its arrays with numpy.savez";

impl Format {
    fn of(head: &[u8]) -> Self {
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
        } else if picture::is_picture(head) {
            Self::Picture
        } else if let Some((_, advice)) = foreign {
            Self::Foreign(advice)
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

/// An open file, already unpacked if it is gzip.
pub(super) struct Input {
    pub format: Format,
    pub reader: Box<dyn Read>,
    /// The most bytes that the file can hold, to judge the sizes that it claims.
    pub most_bytes: u64,
    likely_bytes: u64,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self, DataError> {
        let open = || {
            let file = File::open(path)?;
            let metadata = file.metadata()?;
            // A pipe has no length.
            let mut most_bytes = if metadata.is_file() { metadata.len() } else { u64::MAX };
            let (mut head, mut reader) = peek(Box::new(file))?;
            if head.starts_with(b"\x1f\x8b") {
                let packed = BufReader::with_capacity(1 << 16, reader);
                let unpacked = MultiGzDecoder::new(packed).take(limits::unpacked(most_bytes) + 1);
                (head, reader) = peek(Box::new(Bounded(unpacked)))?;
                most_bytes = most_bytes.saturating_mul(limits::DEFLATE_RATIO);
            }
            let (format, likely_bytes) = (Format::of(&head), metadata.len());
            Ok(Self { format, reader, most_bytes, likely_bytes })
        };
        open().map_err(|cause| DataError::io(path, cause))
    }

    pub fn into_bytes(self, path: &Path) -> Result<Vec<u8>, DataError> {
        let likely = usize::try_from(self.likely_bytes).unwrap_or(usize::MAX);
        let mut bytes = limits::reserved(likely).in_file(path)?;
        let read = self.reader.take(limits::BYTES + 1).read_to_end(&mut bytes);
        limits::bytes_of([read.map_err(|cause| DataError::io(path, cause))?]).in_file(path)?;
        Ok(bytes)
    }
}

/// A stream that fails at its limit, where a plain `Take` would seem to end.
struct Bounded<R>(io::Take<R>);

impl<R: Read> Read for Bounded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer)? {
            _ if self.0.limit() == 0 => {
                Err(io::Error::new(io::ErrorKind::FileTooLarge, limits::UNPACKS_TOO_FAR))
            }
            count => Ok(count),
        }
    }
}

/// The first bytes of a stream, and the stream with those bytes put back.
fn peek(mut reader: Box<dyn Read>) -> io::Result<(Vec<u8>, Box<dyn Read>)> {
    let mut head = Vec::with_capacity(512);
    reader.by_ref().take(512).read_to_end(&mut head)?;
    Ok((head.clone(), Box::new(Cursor::new(head).chain(reader))))
}

/// Reads the `count` bytes that a header announced, unless the file cannot hold so many.
pub(super) fn read_announced(
    reader: &mut dyn Read,
    count: usize,
    most_bytes: u64,
) -> Parsed<Vec<u8>> {
    let cut_short = || format!("a header announces {count} bytes, but {CUT_SHORT}");
    if count as u64 > most_bytes {
        return Err(cut_short());
    }
    let mut bytes = limits::reserved(count)?;
    reader.take(count as u64).read_to_end(&mut bytes).map_err(damaged)?;
    if bytes.len() < count {
        return Err(cut_short());
    }
    Ok(bytes)
}

/// Checks that nothing follows, which also makes a decompressor check its checksum.
pub(super) fn expect_end(reader: &mut dyn Read) -> Parsed<()> {
    match reader.read(&mut [0]).map_err(damaged)? {
        0 => Ok(()),
        _ => Err("the file holds more data than its header announces; write it again".into()),
    }
}

pub(super) fn damaged(cause: io::Error) -> String {
    match cause.kind() {
        io::ErrorKind::UnexpectedEof => CUT_SHORT.into(),
        io::ErrorKind::FileTooLarge => cause.to_string(),
        _ => format!("the file is damaged ({cause}); copy or download it again"),
    }
}
