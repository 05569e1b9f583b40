//! Excel's .xlsx workbooks, as the text that their table would be saved as.

use std::cmp::Reverse;
use std::io::Cursor;

use calamine::{DataRef, Dimensions, Reader, Sheet, SheetVisible, Xlsx, XlsxError};
use zip::ZipArchive;

use crate::base::data_error::Parsed;
use crate::base::text::{listed, printable, quoted};
use crate::data::formats::table::clock::is_moment;
use crate::data::formats::table::names::{
    SENSORS, SURE_SENSORS, are_sensors, has_word, is_label_name, suggests_label,
};
use crate::data::set::limits;

/// Excel's own limits.
const ROWS: u32 = 1 << 20;
const COLUMNS: u32 = 1 << 14;

pub(crate) fn is_workbook(zip: &[u8]) -> bool {
    let archive = ZipArchive::new(Cursor::new(zip));
    archive.is_ok_and(|archive| archive.index_for_name("xl/workbook.xml").is_some())
}

/// The row, the column and the text of each filled cell, in order. Text is in quotes.
type Cells = Vec<(u32, u32, String)>;

/// The column that holds the names of the sheets, where those are the classes. It is named as
/// a label is.
pub(crate) const SHEET_COLUMN: &str = "class sheet";

/// The sheets that are not empty: whether each is hidden, its name and its cells.
pub(crate) struct Workbook(Vec<(bool, String, Cells)>);

impl Workbook {
    pub fn read(zip: &[u8]) -> Parsed<Self> {
        let mut room = limits::unpacked(zip.len() as u64);
        let unpacked =
            ZipArchive::new(Cursor::new(zip)).ok().and_then(|zip| zip.decompressed_size());
        if unpacked.is_some_and(|bytes| bytes > room.into()) {
            return Err(limits::UNPACKS_TOO_FAR.into());
        }
        let mut workbook = Xlsx::new(Cursor::new(zip)).map_err(damaged)?;
        let mut sheets = Vec::new();
        for Sheet { name, visible, .. } in workbook.sheets_metadata().to_vec() {
            let (is_hidden, cells) =
                (visible != SheetVisible::Visible, cells(&mut workbook, &name, &mut room)?);
            sheets.extend((!cells.is_empty()).then_some((is_hidden, name, cells)));
        }
        Ok(Self(sheets))
    }

    /// The cells between tabs, each row on the line of its number, and a note on any other sheets.
    pub fn text(&self, may_be_class: &dyn Fn(&str) -> bool) -> Parsed<(String, Option<String>)> {
        let shown = self.0.iter().filter(|(is_hidden, name, _)| !is_hidden && may_be_class(name));
        let classes = shown.filter_map(|(_, name, cells)| Some((name, class_rows(name, cells)?)));
        let classes: Vec<_> = classes.collect();
        let largest =
            self.0.iter().min_by_key(|(is_hidden, _, cells)| (*is_hidden, Reverse(cells.len())));
        let (_, name, cells) = largest.ok_or("every sheet of the workbook is empty")?;
        let mut names = vec![name];
        let mut text = String::new();
        let mut note = format!("read the largest visible sheet, {}", quoted(name));
        if let Some((header, _)) = class_rows(name, cells)
            && let alike @ [_, _, ..] =
                &*Vec::from_iter(classes.iter().filter(|it| it.1.0 == header))
        {
            text = format!("{SHEET_COLUMN}\t{header}\n");
            for (name, (_, rows)) in alike {
                let label = spelled(&DataRef::SharedString(name)).unwrap_or_default();
                text.extend(
                    rows.lines().filter(|it| !it.is_empty()).map(|it| format!("{label}\t{it}\n")),
                );
            }
            names = alike.iter().map(|(name, _)| *name).collect();
            let sheets = listed(names.iter().map(|name| quoted(name)));
            note = format!("read the sheets {sheets} as one table, with their names in column 1");
        } else {
            text += &lines(cells, 0);
        }
        if let Some(others) = self.besides(&names) {
            note +=
                &format!(", and left out {others}; save a sheet as a file of its own to read it");
        }
        Ok((text, (self.0.len() > 1).then_some(note)))
    }

    /// The name and the text of each sensor's sheet, if there are several, as phyphox saves them.
    pub fn sensors(&self) -> Option<Vec<(&String, String)>> {
        let sheets =
            self.0.iter().filter(|(is_hidden, name, _)| !is_hidden && has_word(name, SENSORS));
        let mut sheets = Vec::from_iter(sheets);
        sheets.sort_by_key(|sheet| &sheet.1);
        are_sensors(sheets.iter().map(|sheet| sheet.1.as_str()))
            .then(|| sheets.iter().map(|(_, name, cells)| (name, lines(cells, 0))).collect())
    }

    /// The names of the other sheets, if there are any.
    pub fn besides(&self, names: &[&String]) -> Option<String> {
        let others = self.0.iter().filter(|it| !names.contains(&&it.1)).map(|it| quoted(&it.1));
        Some(listed(others)).filter(|it| !it.is_empty())
    }
}

/// The header and the rows, if the sheet's name can only be their label: it is no number, no
/// sensor and no part of a data set, and no column may hold labels.
fn class_rows(name: &str, cells: &Cells) -> Option<(String, String)> {
    let first_row = cells.iter().find(|cell| !cell.2.starts_with('"'))?.0;
    let (above, rows) = cells.split_at(cells.partition_point(|cell| cell.0 < first_row));
    let header = above.chunk_by(|a, b| a.0 == b.0).next_back()?;
    let may_label = |name: &str| is_label_name(name.trim_matches('"')) || suggests_label(name);
    let is_class = !name.contains(char::is_numeric)
        && !has_word(name, "train training test testing val validation raw data")
        && !has_word(name, SURE_SENSORS)
        && !header.iter().any(|cell| may_label(&cell.2))
        && !rows.iter().any(|cell| cell.2.starts_with('"') && !is_moment(cell.2.trim_matches('"')));
    is_class.then(|| (lines(header, header[0].0).trim_end().to_owned(), lines(rows, first_row)))
}

fn lines(cells: &[(u32, u32, String)], first_row: u32) -> String {
    let mut text = String::new();
    let mut end = (first_row, 0);
    for &(row, column, ref value) in cells {
        let tabs = if row == end.0 { column - end.1 } else { column };
        text.extend((end.0..row).map(|_| '\n').chain((0..tabs).map(|_| '\t')));
        text.push_str(value);
        end = (row, column);
    }
    text + "\n"
}

/// Cell by cell, since a whole range is dense, and one stray cell in the far corner would make it
/// take all memory. `room` is the bytes that their text may still take.
fn cells(workbook: &mut Xlsx<Cursor<&[u8]>>, name: &str, room: &mut u64) -> Parsed<Cells> {
    let mut cells = Cells::new();
    let mut add = |cells: &mut Cells, (row, column): (u32, u32), value: String| {
        let last =
            cells.last().filter(|last| last.0 == row && last.1 < column).map_or(0, |it| it.1);
        let bytes = value.len() as u64 + u64::from(column - last);
        *room = room.checked_sub(bytes).ok_or(limits::UNPACKS_TOO_FAR)?;
        cells.push((row, column, value));
        Parsed::Ok(())
    };
    let mut reader = match workbook.worksheet_cells_reader(name) {
        Err(XlsxError::NotAWorksheet(_)) => return Ok(cells),
        reader => reader.map_err(damaged)?,
    };
    while let Some(cell) = reader.next_cell().map_err(damaged)? {
        let (row, column) = cell.get_position();
        if cells.last().is_some_and(|it| (row, column) < (it.0, it.1))
            || row >= ROWS
            || column >= COLUMNS
        {
            return Err("the sheet's cells are out of order; save it again, or as CSV".into());
        } else if let Some(value) = spelled(cell.get_value()) {
            add(&mut cells, (row, column), value)?;
        }
    }
    drop(reader);
    // A merged cell holds its value in its first row only. Looking for them reads the sheet again.
    let rows =
        cells.chunk_by(|a, b| a.0 == b.0).filter(|row| row.iter().any(|it| !it.2.starts_with('"')));
    let rows: Vec<(u32, usize)> = rows.map(|row| (row[0].0, row.len())).collect();
    if rows.iter().any(|row| row.1 != rows[0].1) {
        let own = cells.len();
        for Dimensions { start, end } in
            workbook.merge_cells_by_sheet_name(name).map_err(damaged)?
        {
            let Ok(first) = cells[..own].binary_search_by_key(&start, |it| (it.0, it.1)) else {
                continue;
            };
            let below = &rows[rows.partition_point(|row| row.0 <= start.0)..];
            for &(row, _) in below.iter().take_while(|row| row.0 <= end.0) {
                let value = cells[first].2.clone();
                add(&mut cells, (row, start.1), value)?;
            }
        }
        cells.sort_by_key(|cell| (cell.0, cell.1));
        cells.dedup_by_key(|cell| (cell.0, cell.1));
    }
    Ok(cells)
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
