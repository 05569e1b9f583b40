//! Opens a file, and unpacks it if it is gzip.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read};
use std::path::Path;

use flate2::bufread::MultiGzDecoder;

use crate::base::data_error::{DataError, InFile};
use crate::data::formats::detect::Format;
use crate::data::formats::json;
use crate::data::formats::spreadsheet::{self, Workbook};
use crate::data::set::limits;

/// An open file, already unpacked if it is gzip.
pub(crate) struct OpenFile {
    pub format: Format,
    pub reader: Box<dyn Read>,
    /// The most bytes that the file can hold, to judge the sizes that it claims.
    pub most_bytes: u64,
    likely_bytes: u64,
}

impl OpenFile {
    pub fn open(path: &Path) -> Result<Self, DataError> {
        Self::glance(path)?.with_zip_told(path)
    }

    /// Like [`open`](Self::open), but reads only the start, so a workbook is a zip archive.
    pub fn glance(path: &Path) -> Result<Self, DataError> {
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
            Ok(Self { format: Format::of(&head), reader, most_bytes, likely_bytes: metadata.len() })
        };
        open().map_err(|cause| DataError::io(path, cause))
    }

    /// Tells a workbook from other zip archives, whose list of contents is at their end.
    fn with_zip_told(self, path: &Path) -> Result<Self, DataError> {
        if self.format != Format::Zip {
            return Ok(self);
        }
        let Self { most_bytes, likely_bytes, .. } = self;
        let bytes = self.into_bytes(path)?;
        let format = if spreadsheet::is_workbook(&bytes) { Format::Workbook } else { Format::Zip };
        Ok(Self { format, reader: Box::new(Cursor::new(bytes)), most_bytes, likely_bytes })
    }

    /// The text of a text file, of CBOR or of a workbook, and a note on the sheets that it leaves out.
    pub fn into_text(self, path: &Path) -> Result<(String, Option<String>), DataError> {
        self.into_table(path, &|_| false)
    }

    /// Like [`into_text`](Self::into_text), but joins the sheets whose names may be classes.
    pub fn into_table(
        self,
        path: &Path,
        may_be_class: &dyn Fn(&str) -> bool,
    ) -> Result<(String, Option<String>), DataError> {
        match self.format {
            Format::Workbook => {
                Workbook::read(&self.into_bytes(path)?).and_then(|it| it.text(may_be_class))
            }
            _ => json::text(self.into_bytes(path)?).map(|text| (text, None)),
        }
        .in_file(path)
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
