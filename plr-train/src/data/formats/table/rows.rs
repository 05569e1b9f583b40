//! Parses the rows of a table, once the role of each column is known.

use memchr::memchr;
use rayon::prelude::*;

use crate::base::data_error::Parsed;
use crate::base::text::{counted, quoted};
use crate::data::formats::table::cells::unescaped;
use crate::data::formats::table::number::{Decimal, is_missing, is_number};
use crate::data::formats::table::sheet::Sheet;
use crate::data::formats::table::text::Record;
use crate::data::set::{labels, limits};

/// The values of the `inputs`, and what came of each row.
pub(crate) struct Rows {
    /// Row by row, with room for the bad rows too.
    pub values: Vec<f32>,
    /// Each row's label, which is empty if it has none, or what is wrong with the row.
    pub labels: Vec<Result<String, Box<Fault>>>,
    pub decimal: Decimal,
}

/// What is wrong with a row.
pub(crate) struct Fault {
    /// The column of the bad cell, unless the row has too many cells or too few.
    pub column: Option<usize>,
    pub text: String,
}

pub(crate) fn parse(
    sheet: &Sheet,
    inputs: &[usize],
    label: Option<usize>,
    notes: &mut Vec<String>,
) -> Parsed<Rows> {
    Parser::new(sheet, inputs, label, decimal_mark(sheet, inputs, notes)?).parse_all()
}

/// The mark that the first telling cell proves. Every other cell must then agree with it.
fn decimal_mark(sheet: &Sheet, inputs: &[usize], notes: &mut Vec<String>) -> Parsed<Decimal> {
    let telltale = if sheet.separator.0 == b',' { '"' } else { ',' };
    let is_plain = sheet.rows.iter().all(|it| memchr(telltale as u8, it.text.as_bytes()).is_none());
    if is_plain && sheet.separator.0 != b';' {
        return Ok(Decimal::Point);
    }
    let mut doubtful = None;
    for row in sheet.rows.iter().filter(|row| row.text.contains(['.', telltale])) {
        let cells = sheet.separator.split(row.text);
        for (column, &cell) in
            inputs.iter().filter_map(|&column| Some((column, cells.get(column)?)))
        {
            if let Some(mark) = Decimal::proved_by(cell) {
                return Ok(mark);
            } else if cell.contains(['.', ','])
                && is_number(cell)
                && doubtful.is_none_or(|(_, _, seen): (_, _, &str)| !seen.contains(','))
            {
                doubtful = Some((row.line, column, cell));
            }
        }
    }
    let Some((line, column, cell)) = doubtful else {
        return Ok(Decimal::Point);
    };
    let place = format!("line {line}, {}", sheet.describe(column));
    if sheet.separator.0 == b';' {
        notes.push(format!(
            "{place}: took {} as a decimal fraction, not as thousands",
            quoted(cell)
        ));
    } else if cell.contains(',') {
        return Err(format!(
            "{place}: the comma in {} may mark decimals or thousands; save the file with decimal \
             points and without thousands separators",
            quoted(cell)
        ));
    }
    Ok(if cell.contains(',') { Decimal::Comma } else { Decimal::Point })
}

#[derive(Clone, Copy)]
enum Role {
    /// Its place among the inputs, and how many columns from it on are inputs in their order.
    Input(usize, usize),
    Label,
    Unused,
}

struct Parser<'a> {
    sheet: &'a Sheet<'a>,
    roles: Vec<Role>,
    inputs: usize,
    decimal: Decimal,
}

impl<'a> Parser<'a> {
    fn new(sheet: &'a Sheet<'a>, inputs: &[usize], label: Option<usize>, decimal: Decimal) -> Self {
        let mut roles = vec![Role::Unused; sheet.width];
        label.into_iter().for_each(|column| roles[column] = Role::Label);
        let mut run = 0;
        for (place, &column) in inputs.iter().enumerate().rev() {
            run = if inputs.get(place + 1) == Some(&(column + 1)) { run + 1 } else { 1 };
            roles[column] = Role::Input(place, run);
        }
        Self { sheet, roles, inputs: inputs.len(), decimal }
    }

    fn parse_all(&self) -> Parsed<Rows> {
        let rows = &self.sheet.rows;
        // Rows far too short for their values must not make a small file take much memory.
        let bytes: usize = rows.iter().map(|row| row.text.len() + 1).sum();
        if let Some(short) = rows.iter().find(|row| row.text.len() < self.inputs)
            && rows.len() * self.inputs > 8 * bytes
        {
            self.parse_row(short, &mut vec![0.0; self.inputs])
                .map_err(|fault| fault.text + "; correct it or remove the row")?;
        }
        let mut values = limits::zeroed(rows.len(), self.inputs)?;
        let labels = (rows.par_iter().zip(values.par_chunks_mut(self.inputs)))
            .map(|(row, values)| self.parse_row(row, values))
            .collect();
        Ok(Rows { values, labels, decimal: self.decimal })
    }

    /// Fills in the row's values and returns its label, which is empty if it has none.
    fn parse_row(&self, row: &Record, values: &mut [f32]) -> Result<String, Box<Fault>> {
        let mut cells = self.sheet.separator.cells(row.text);
        let mut label = String::new();
        // Between commas, a decimal comma stands only inside quotes.
        let is_unambiguous = self.decimal == Decimal::Point || self.sheet.separator.0 != b',';
        let mut column = 0;
        while let Some(role) = self.roles.get(column) {
            if let Role::Input(place, run) = *role
                && is_unambiguous
                && let count @ 1.. =
                    cells.take_plain_numbers(self.decimal, &mut values[place..][..run])
            {
                column += count;
                continue;
            }
            let cell = cells.next().unwrap_or_default();
            match *role {
                Role::Input(place, _) => match self.decimal.parse(cell) {
                    // Adding zero turns -0 into 0, so that equal rows have equal bytes.
                    Some(value) if value.is_finite() => values[place] = value + 0.0,
                    _ => return Err(self.bad_cell(row, column, cell).into()),
                },
                Role::Label => label = self.label(cell),
                Role::Unused => {}
            }
            column += 1;
        }
        let has_more = cells.any(|cell| !cell.is_empty());
        let overflow = has_more.then(|| self.sheet.overflow(row)).flatten();
        overflow.map_or(Ok(label), |text| Err(Fault { column: None, text }.into()))
    }

    fn label(&self, cell: &str) -> String {
        let plain = ((cell.contains(',') || !cell.is_ascii()) && cell.contains(char::is_numeric))
            .then(|| {
                // A label such as 1,0 may be the only cell that shows the decimal comma.
                Decimal::proved_by(cell)
                    .unwrap_or(self.decimal)
                    .to_plain(cell)
                    .filter(|plain| is_number(plain))
            });
        labels::canonical(&plain.flatten().map_or_else(|| unescaped(cell), Into::into))
    }

    #[cold]
    fn bad_cell(&self, row: &Record, column: usize, cell: &str) -> Fault {
        let count = self.sheet.separator.cells(row.text).count();
        let problem = if count < self.sheet.width {
            format!(
                "the row has {}, but the table has {}",
                counted(count, "cell"),
                counted(self.sheet.width, "column")
            )
        } else if cell.is_empty() {
            "the value is missing".into()
        } else if is_missing(cell) || self.decimal.parse(cell).is_some() {
            format!("{} is a missing or non-finite value", quoted(cell))
        } else if is_number(cell) {
            format!("{} has another decimal mark than the numbers before it", quoted(cell))
        } else {
            format!("{} is not a number", quoted(cell))
        };
        let text = format!("line {}, {}: {problem}", row.line, self.sheet.describe(column));
        Fault { column: (count >= self.sheet.width).then_some(column), text }
    }
}
