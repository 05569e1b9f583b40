//! Decides which columns are measurements, and which one is the label.

use crate::base::data_error::Parsed;
use crate::base::text::{listed, quoted};
use crate::data::assemble::context::Context;
use crate::data::assemble::options::{LabelColumn, Labels};
use crate::data::assemble::table::guess::{
    guess_label, has_fractions, is_unique, names_rows, repeats, rivals,
};
use crate::data::assemble::table::trained::{check_order, find_trained};
use crate::data::formats::table::names::{
    is_identifier_name, is_index_name, label_rank, same_name,
};
use crate::data::formats::table::number::{is_missing, is_number, is_quantity};
use crate::data::formats::table::sheet::Sheet;
use crate::data::set::schema::Columns;

/// Fewer rows than this can count upwards by chance.
const FEWEST_COUNTED_ROWS: usize = 10;

const TAKEN_IN_ORDER: &str =
    "no column has a name from the training file, so they were taken in their order";

pub(super) struct Roles {
    /// The columns of the measurements, in the order in which the model takes them.
    pub inputs: Vec<usize>,
    pub label: Option<usize>,
    pub notes: Vec<String>,
}

struct Chooser<'a> {
    sheet: &'a Sheet<'a>,
    context: &'a Context<'a>,
    /// The numbers of measurements that would fit, if that is known.
    widths: Vec<usize>,
    has_labels_apart: bool,
}

pub(super) fn choose(sheet: &Sheet, has_labels_apart: bool, context: &Context) -> Parsed<Roles> {
    let chooser = Chooser { sheet, context, widths: context.widths(), has_labels_apart };
    let trained = context.schema().map_or(&Columns::Unnamed, |schema| &schema.columns);
    let matched = sheet.header.as_ref().map(|header| find_trained(trained, header)).transpose()?;
    let mut roles = match matched.flatten() {
        Some(inputs) => chooser.by_name(inputs)?,
        None => {
            let mut roles = chooser.by_place()?;
            if let Some(header) = &sheet.header {
                let name = |&column: &usize| header[column].clone();
                let names: Vec<String> = roles.inputs.iter().map(name).collect();
                check_order(trained, &names)?;
                if matches!(trained, Columns::Names(_) | Columns::Hashes(..)) {
                    roles.notes.push(TAKEN_IN_ORDER.into());
                }
            }
            roles
        }
    };
    let unused =
        chooser.all_but(&roles.inputs).into_iter().filter(|&column| Some(column) != roles.label);
    let unused = listed(unused.map(|column| sheet.describe(column)));
    roles
        .notes
        .extend(roles.label.map(|label| format!("took {} as the label", sheet.describe(label))));
    if !unused.is_empty() {
        roles
            .notes
            .push(format!("left out as an index, as text or as unknown to the model: {unused}"));
    }
    Ok(roles)
}

impl Chooser<'_> {
    /// The columns that are not `taken` and have a name or a value.
    fn all_but(&self, taken: &[usize]) -> Vec<usize> {
        let mut is_free = vec![true; self.sheet.width];
        taken.iter().for_each(|&column| is_free[column] = false);
        let is_blank = |column| {
            self.sheet.name(column).is_none_or(str::is_empty)
                && self.sheet.column(column).all(str::is_empty)
        };
        // Only a margin may be blank; a gap between columns is missing data.
        let first = (0..self.sheet.width).find(|&column| !is_blank(column)).unwrap_or(0);
        (first..self.sheet.width).filter(|&column| is_free[column]).collect()
    }

    fn is_index(&self, column: usize) -> bool {
        let cells = self.sheet.column(column);
        match self.sheet.name(column) {
            None => false,
            // A last column without a name is a label that the header forgot.
            Some("") => column + 1 < self.sheet.width,
            Some(name) if is_index_name(name) => !has_fractions(cells),
            Some(name) => {
                is_identifier_name(name)
                    && label_rank(name).is_none()
                    && !has_fractions(cells.clone())
                    && is_unique(cells)
            }
        }
    }

    fn is_text(&self, column: usize) -> bool {
        let cells = self.sheet.column(column).filter(|cell| !is_missing(cell));
        2 * cells.clone().filter(|cell| is_number(cell)).count() < cells.count()
    }

    /// Whether the column counts the rows from 0 or 1.
    fn counts_rows(&self, column: usize) -> bool {
        let Sheet { rows, separator, .. } = self.sheet;
        let counts_from = |start: usize| {
            rows.iter().zip(start..).all(|(row, number)| {
                separator.cells(row.text).nth(column).is_some_and(|cell| cell.parse() == Ok(number))
            })
        };
        counts_from(0) || counts_from(1)
    }

    fn named(&self, name: &str) -> Option<usize> {
        self.sheet.header.as_ref()?.iter().position(|found| same_name(found, name))
    }

    /// The label column that the caller, the training file or its own name points out.
    fn stated_label(&self, among: &[usize]) -> Parsed<Option<usize>> {
        let may_lack = self.has_labels_apart
            || self.context.labels == Labels::Ignored && self.context.expected.is_some();
        match &self.context.options.label_column {
            Some(LabelColumn::Named(name)) if self.named(name).is_some() => Ok(self.named(name)),
            Some(LabelColumn::Named(name)) if !may_lack && self.context.schema().is_none() => {
                let names = self.sheet.header.iter().flatten().map(|name| quoted(name));
                let names = Some(listed(names)).filter(|names| !names.is_empty());
                let found = names
                    .map_or("there is no header".into(), |names| format!("the header has {names}"));
                Err(format!("no column is named {}: {found}; correct --label-column", quoted(name)))
            }
            Some(LabelColumn::First | LabelColumn::Last)
                if self.has_labels_apart && self.context.labels_file().is_some() =>
            {
                Ok(None)
            }
            Some(LabelColumn::First) => Ok(among.first().copied()),
            Some(LabelColumn::Last) => Ok(among.last().copied()),
            _ => {
                let trained = self
                    .context
                    .schema()
                    .and_then(|schema| self.named(schema.label_name.as_ref()?));
                let ranked = among
                    .iter()
                    .filter_map(|&column| Some((label_rank(self.sheet.name(column)?)?, column)));
                Ok(trained.or(ranked.min().map(|(_, column)| column)))
            }
        }
    }

    fn by_name(&self, inputs: Vec<usize>) -> Parsed<Roles> {
        let mut rest = self.all_but(&inputs);
        rest.retain(|&column| !self.is_index(column));
        let texts: Vec<usize> =
            rest.iter().copied().filter(|&column| self.is_text(column)).collect();
        // If the training file's label had a name, a column of another name is not plainly one.
        let is_renamed = self.context.schema().is_some_and(|schema| schema.label_name.is_some());
        let label = match (self.stated_label(&rest)?, &rest[..], &texts[..]) {
            (Some(label), ..) => Some(label),
            _ if self.has_labels_apart || is_renamed && self.context.labels == Labels::Ignored => {
                None
            }
            (_, &[only], _) | (_, _, &[only]) => Some(only),
            (_, [_, ..], _) if self.context.labels == Labels::Required => {
                return Err(self.ambiguous(&rest));
            }
            _ => None,
        };
        Ok(Roles { inputs, label, notes: Vec::new() })
    }

    fn by_place(&self) -> Parsed<Roles> {
        let mut columns = self.all_but(&[]);
        columns.retain(|&column| !self.is_index(column));
        let numeric =
            |columns: &[usize]| columns.iter().filter(|&&column| !self.is_text(column)).count();
        if self.has_unnamed_index(&columns, numeric(&columns)) {
            columns.remove(0);
        }
        let mut notes = Vec::new();
        let is_complete =
            numeric(&columns) == columns.len() && self.widths.contains(&columns.len());
        let label = match self.stated_label(&columns)? {
            Some(label)
                if !is_complete || self.sheet.name(label).and_then(label_rank).is_some() =>
            {
                Some(label)
            }
            _ if is_complete || self.has_labels_apart && numeric(&columns) == columns.len() => None,
            _ => self.unstated_label(&columns, &mut notes)?,
        };
        // A column of quantities stays, so that its first cell is reported as no number.
        columns.retain(|&column| {
            Some(column) != label
                && (!self.is_text(column)
                    || self
                        .sheet
                        .column(column)
                        .all(|cell| is_quantity(cell) || is_number(cell) || is_missing(cell)))
        });
        if columns.is_empty() {
            return Err("there is no column of numbers beside the label; a row needs both".into());
        }
        Ok(Roles { inputs: columns, label, notes })
    }

    /// Whether the first column numbers the rows although no name says so.
    fn has_unnamed_index(&self, columns: &[usize], numeric: usize) -> bool {
        let label = usize::from(numeric == columns.len() && !self.has_labels_apart);
        let is_long = self.sheet.rows.len() >= FEWEST_COUNTED_ROWS;
        let is_spare = if self.widths.is_empty() {
            self.sheet.header.is_none()
                && is_long
                && numeric > 1 + label
                && self.context.options.label_column != Some(LabelColumn::First)
        } else {
            // Rows to be predicted may have an index and no label.
            let position = self.context.schema().and_then(|schema| schema.label_position);
            let may_be_bare =
                is_long && self.context.labels == Labels::Ignored && position != Some(0);
            self.widths
                .iter()
                .any(|width| numeric == width + 1 + label || may_be_bare && numeric == width + 1)
        };
        is_spare && self.counts_rows(columns[0])
    }

    fn unstated_label(&self, columns: &[usize], notes: &mut Vec<String>) -> Parsed<Option<usize>> {
        let texts: Vec<usize> =
            columns.iter().copied().filter(|&column| self.is_text(column)).collect();
        let is_spare = |count: usize| self.widths.is_empty() || self.widths.contains(&(count - 1));
        let numeric: Vec<usize> =
            columns.iter().copied().filter(|column| texts.binary_search(column).is_err()).collect();
        // Times, file names and remarks do not repeat as classes do.
        let has_classes = |&&column: &&usize| repeats(self.sheet.column(column));
        let classes: Vec<usize> = texts.iter().filter(has_classes).copied().collect();
        let numbers_hold_it =
            !numeric.is_empty() && !self.widths.is_empty() && is_spare(numeric.len());
        let is_lone_text = texts.len() == 1 && !names_rows(self.sheet.column(texts[0]));
        match classes[..] {
            _ if numbers_hold_it => {}
            [only] if self.widths.is_empty() && rivals(self.sheet, &numeric, only) => {
                return Err(self.ambiguous(&[only, numeric[numeric.len() - 1]]));
            }
            [only] => return Ok(Some(only)),
            [] if is_lone_text => return Ok(Some(texts[0])),
            [] => {}
            _ if self.context.labels == Labels::Ignored && self.context.expected.is_some() => {
                return Ok(None);
            }
            _ => return Err(self.ambiguous(&classes)),
        }
        let (Some(&first), Some(&last)) = (numeric.first(), numeric.last()) else {
            return Ok(None);
        };
        if !is_spare(numeric.len()) {
            return if texts.is_empty() {
                Err(format!(
                    "{} (one more column may hold the label)",
                    self.context.wrong_width(numeric.len())
                ))
            } else {
                Ok(None)
            };
        }
        // Rows to be predicted often have a mark such as "?" in place of the label.
        let is_open = |&column: &usize| self.sheet.column(column).all(is_missing);
        if let Some(open) = [last, first].into_iter().find(is_open)
            && !self.widths.is_empty()
        {
            return Ok(Some(open));
        }
        let guess = guess_label(self.sheet, &numeric);
        let position = self.context.schema().and_then(|schema| schema.label_position);
        let trained = position.and_then(|position| numeric.get(position).copied());
        if let (Some(trained), Some(guess)) = (trained, guess)
            && trained != guess
            && self.sheet.rows.len() >= FEWEST_COUNTED_ROWS
        {
            notes.push(format!(
                "{} looks like a label, but the training file had it elsewhere; pass \
                 --label-column if it has moved",
                self.sheet.describe(guess)
            ));
        }
        trained.or(guess).map(Some).ok_or_else(|| self.ambiguous(&[first, last]))
    }

    fn ambiguous(&self, candidates: &[usize]) -> String {
        format!(
            "cannot tell which column holds the label, among {}; pass --label-column first, last \
             or a name from the header, or --labels FILE if they are kept apart",
            listed(candidates.iter().map(|&column| self.sheet.describe(column)))
        )
    }
}
