//! Writes a data set as CSV.

use std::io;

use crate::base::data_error::DataError;
use crate::base::text::printable;
use crate::data::set::dataset::Dataset;
use crate::data::set::resize::resize;
use crate::data::set::samples::{Samples, Shape};

impl Dataset {
    /// Writes one sample a line, label first, with no header. The label of an unlabelled sample is
    /// empty. Pictures are at their full size, row by row, with the set's channels.
    #[doc(hidden)]
    pub fn write_csv(&self, out: impl io::Write) -> io::Result<()> {
        let mut writer = csv::WriterBuilder::new().flexible(true).from_writer(out);
        let bytes: Vec<String> = (0..=u8::MAX).map(|byte| byte.to_string()).collect();
        let to_io_error = |error: csv::Error| match error.into_kind() {
            csv::ErrorKind::Io(cause) => cause,
            other => io::Error::other(format!("{other:?}")),
        };
        for index in 0..self.len() {
            writer.write_field(harmless(self.label_name(index))).map_err(to_io_error)?;
            match &self.samples {
                Samples::Pictures { shape, .. } => {
                    let pixels = self.full_size(index, shape.channels).map_err(io::Error::other)?;
                    writer.write_record(pixels.iter().map(|&pixel| &bytes[usize::from(pixel)]))
                }
                Samples::Table { columns, values } => writer
                    .write_record(values[index * columns..][..*columns].iter().map(f32::to_string)),
                Samples::Signals(windows) => {
                    writer.write_record(windows.get(index).values().iter().map(f32::to_string))
                }
                Samples::Sounds(windows) => {
                    writer.write_record(windows.get(index).values().iter().map(i16::to_string))
                }
            }
            .map_err(to_io_error)?;
        }
        writer.flush()
    }

    fn full_size(&self, index: usize, channels: usize) -> Result<Vec<u8>, DataError> {
        let (from, pixels) = self.original(index)?;
        let to = Shape { channels, ..from };
        let mut out = vec![0; to.values()];
        resize(from, &pixels, to, &mut out).map_err(DataError::Samples)?;
        Ok(out)
    }
}

/// A label that neither a terminal nor a spreadsheet will run.
pub(crate) fn harmless(label: &str) -> String {
    let is_formula =
        label.starts_with(['=', '+', '-', '@']) && label.len() > 1 && label.parse::<f64>().is_err();
    format!("{}{}", if is_formula { "'" } else { "" }, printable(label))
}
