//! Excel's .xlsx workbooks, as the text that their largest sheet would be saved as.

use std::io::Cursor;

use calamine::{DataRef, Reader, Xlsx, XlsxError};
use zip::ZipArchive;

use crate::base::data_error::Parsed;
use crate::base::text::{listed, printable, quoted};
use crate::data::set::limits;

/// Excel's own limits.
const ROWS: u32 = 1 << 20;
const COLUMNS: u32 = 1 << 14;

pub(crate) fn is_workbook(zip: &[u8]) -> bool {
    let archive = ZipArchive::new(Cursor::new(zip));
    archive.is_ok_and(|archive| archive.index_for_name("xl/workbook.xml").is_some())
}

/// The cells between tabs, each row on the line of its number, and a note on any other sheets.
pub(crate) fn text(zip: &[u8]) -> Parsed<(String, Option<String>)> {
    let room = limits::unpacked(zip.len() as u64);
    let unpacked = ZipArchive::new(Cursor::new(zip)).ok().and_then(|zip| zip.decompressed_size());
    if unpacked.is_some_and(|bytes| bytes > room.into()) {
        return Err(limits::UNPACKS_TOO_FAR.into());
    }
    let mut workbook = Xlsx::new(Cursor::new(zip)).map_err(damaged)?;
    let mut sheets = Vec::new();
    for name in workbook.sheet_names() {
        let (cells, text) = sheet(&mut workbook, &name, room)?;
        sheets.extend((cells > 0).then_some((cells, name, text)));
    }
    sheets.sort_by_key(|(cells, ..)| std::cmp::Reverse(*cells));
    let mut sheets = sheets.into_iter();
    let (_, name, text) = sheets.next().ok_or("every sheet of the workbook is empty")?;
    let others = listed(sheets.map(|(_, name, _)| quoted(&name)));
    let note = format!(
        "read the largest sheet, {}, and left out {others}; save each as a file to read them all",
        quoted(&name)
    );
    Ok((text, (!others.is_empty()).then_some(note)))
}

/// The number of filled cells, and the text. Cell by cell, since a whole range is dense, and one
/// stray cell in the far corner would make it take all memory.
fn sheet(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str, room: u64) -> Parsed<(usize, String)> {
    let mut cells = match workbook.worksheet_cells_reader(name) {
        Err(XlsxError::NotAWorksheet(_)) => return Ok((0, String::new())),
        cells => cells.map_err(damaged)?,
    };
    let mut text = String::new();
    let mut filled = 0;
    let mut end = (0, 0);
    while let Some(cell) = cells.next_cell().map_err(damaged)? {
        let Some(value) = spelled(cell.get_value()) else {
            continue;
        };
        let (row, column) = cell.get_position();
        if (row, column) < end || row >= ROWS || column >= COLUMNS {
            return Err("the sheet's cells are out of order; save it again, or as CSV".into());
        } else if text.len() as u64 > room {
            return Err(limits::UNPACKS_TOO_FAR.into());
        }
        let tabs = if row == end.0 { column - end.1 } else { column };
        text.extend((end.0..row).map(|_| '\n').chain((0..tabs).map(|_| '\t')));
        text.push_str(&value);
        end = (row, column);
        filled += 1;
    }
    Ok((filled, text + "\n"))
}

fn spelled(value: &DataRef) -> Option<String> {
    let in_quotes = |text: &str| {
        let text = text.replace(['\n', '\r', '\t'], " ").replace('"', "\"\"");
        (!text.trim().is_empty()).then(|| format!("\"{text}\""))
    };
    match value {
        DataRef::Empty => None,
        DataRef::Int(number) => Some(number.to_string()),
        DataRef::Float(number) => Some(number.to_string()),
        DataRef::Bool(truth) => Some(truth.to_string()),
        DataRef::Error(error) => Some(error.to_string()),
        DataRef::SharedString(text) => in_quotes(text),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            in_quotes(text)
        }
        // The last day that Excel knows is in the year 9999.
        DataRef::DateTime(moment) if (0.0..2_958_466.0).contains(&moment.as_f64()) => {
            let (year, month, day, hour, minute, second, milli) = moment.to_ymd_hms_milli();
            Some(format!("{year}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}.{milli:03}"))
        }
        DataRef::DateTime(moment) => Some(moment.as_f64().to_string()),
    }
}

fn damaged(cause: XlsxError) -> String {
    let cause = printable(&cause.to_string());
    format!("the workbook cannot be read ({cause}); save it again, or as CSV")
}
