//! Gives each column its role: an input, the label, the group, or none.

use std::ops::Range;

use crate::base::data_error::Parsed;
use crate::data::assemble::context::{Apart, Context};
use crate::data::assemble::options::{LabelColumn, Labels};
use crate::data::assemble::table::asked::Asked;
use crate::data::assemble::table::kind::Kind;
use crate::data::assemble::table::label::Table;
use crate::data::assemble::table::one_hot;
use crate::data::assemble::table::trained::{check_order, find_trained, fit_width, laid_out};
use crate::data::formats::table::names::is_label_name;
use crate::data::formats::table::number::{hides_number, is_missing, is_number, is_quantity};
use crate::data::formats::table::sheet::Sheet;
use crate::data::set::schema::Columns;

const TAKEN_IN_ORDER: &str =
    "no column has a name from the training file, so they were taken in their order";

#[derive(Default)]
pub(super) struct Roles {
    /// The columns of the measurements, in the order in which the model takes them.
    pub inputs: Vec<usize>,
    /// No column, one, or one for each class.
    pub label: Range<usize>,
    pub group: Option<usize>,
    /// The rows that make one picture, if a row is only a row of its pixels.
    pub picture_rows: Option<usize>,
    pub notes: Vec<String>,
}

impl Roles {
    fn of(inputs: Vec<usize>, label: Option<usize>) -> Self {
        Self { inputs, label: label.map_or(0..0, |label| label..label + 1), ..Self::default() }
    }

    /// The label's column, if it has just one.
    pub fn label_column(&self) -> Option<usize> {
        (self.label.len() == 1).then_some(self.label.start)
    }
}

pub(super) fn table<'a>(sheet: &'a Sheet<'a>, apart: Apart, context: &'a Context<'a>) -> Table<'a> {
    let kinds = (0..sheet.width).map(|column| Kind::of(sheet, column)).collect();
    // A later file with more columns than the training file may have brought its labels along.
    let trained_width = context.expected.and_then(|expected| {
        expected
            .schema
            .layout
            .as_ref()
            .map(|layout| layout.width)
            .or(context.widths().first().copied())
    });
    let is_wider =
        apart == Apart::Found && trained_width.is_some_and(|width| sheet.width == width + 1);
    let apart = if is_wider { Apart::Perhaps } else { apart };
    Table { sheet, context, kinds, widths: context.widths(), apart }
}

pub(super) fn choose(table: &Table) -> Parsed<(Roles, Asked)> {
    let Table { sheet, context, .. } = table;
    let may_lack = table.apart != Apart::No || context.keeps_unlabelled();
    let asked = Asked::of(sheet, may_lack, context)?;
    let trained = context.schema().map_or(&Columns::Unnamed, |schema| &schema.columns);
    let known = match (&asked.inputs, &sheet.header) {
        (Some(inputs), _) => Some(inputs.clone()),
        (None, Some(header)) => find_trained(trained, header)?,
        (None, None) => None,
    };
    let is_by_name = known.is_some();
    let mut roles = match (known, laid_out(table, &asked)) {
        (Some(inputs), _) => around(table, inputs, &asked)?,
        (None, Some((inputs, label))) => Roles::of(inputs, label),
        (None, None) => by_place(table, &asked)?,
    };
    if let Some(header) = sheet.header.as_ref().filter(|_| !is_by_name) {
        let names: Vec<String> =
            roles.inputs.iter().map(|&column| header[column].clone()).collect();
        check_order(trained, &names)?;
        if matches!(trained, Columns::Names(_) | Columns::Hashes(..)) {
            roles.notes.push(TAKEN_IN_ORDER.into());
        }
    }
    if let Some(&column) = asked.ignored.iter().find(|column| roles.inputs.contains(column)) {
        let column = sheet.describe(column);
        return Err(format!(
            "{column} is an input of the model; do not pass it to --ignore-column"
        ));
    }
    roles.group = asked.group;
    Ok((roles, asked))
}

/// The columns that neither the caller nor `taken` has a use for.
fn free(table: &Table, asked: &Asked, taken: &[usize]) -> Vec<usize> {
    let mut is_free = vec![true; table.sheet.width];
    let spoken_for = taken.iter().chain(&asked.ignored).chain(&asked.group).chain(&asked.label);
    spoken_for.for_each(|&column| is_free[column] = false);
    (0..table.sheet.width).filter(|&column| is_free[column]).collect()
}

/// Finds the label among the columns that are not `inputs`.
fn around(table: &Table, inputs: Vec<usize>, asked: &Asked) -> Parsed<Roles> {
    let context = table.context;
    let mut rest = free(table, asked, &inputs);
    let is_open = |column| table.sheet.name(column).is_some_and(is_label_name);
    rest.retain(|&column| !table.kinds[column].is_never_label() || is_open(column));
    let named = asked.label.or_else(|| table.named_label(&rest));
    if table.apart == Apart::Stated || named.is_some() {
        return Ok(Roles::of(inputs, named.filter(|_| table.apart != Apart::Stated)));
    }
    // If the training file's label had a name, a column of another name is not plainly one.
    let is_renamed = context.schema().is_some_and(|schema| schema.label_name.is_some());
    if matches!(table.apart, Apart::Found | Apart::Beside)
        || is_renamed && context.keeps_unlabelled()
    {
        return Ok(Roles::of(inputs, None));
    }
    let texts: Vec<usize> = rest.iter().copied().filter(|&column| table.is_text(column)).collect();
    let run = rest.first().map_or(0..0, |&first| first..first + rest.len());
    let is_run = rest.iter().copied().eq(run.clone()) && one_hot::fits(table.sheet, &run);
    if let Some(label) = is_run.then_some(run).or_else(|| one_hot::find(table.sheet, &rest)) {
        return Ok(Roles { inputs, label, ..Roles::default() });
    }
    // A column that the training file had beside its label is not the label now.
    let is_left_over =
        context.schema().and_then(|schema| schema.layout.as_ref()).is_some_and(|layout| {
            is_renamed
                && layout.label.is_some()
                && layout.width == table.sheet.width + 1
                && layout.width > inputs.len() + 1
        });
    let label = match (&rest[..], &texts[..]) {
        ([], _) => None,
        _ if is_left_over => table.suggested(&rest),
        _ if table.apart == Apart::Perhaps && texts.len() != 1 => table.suggested(&rest),
        (&[only], _) | (_, &[only]) => Some(only),
        _ if context.labels == Labels::Ignored => table.settle(&rest).unwrap_or_default(),
        _ => table.settle(if texts.is_empty() { &rest } else { &texts })?,
    };
    Ok(Roles::of(inputs, label))
}

/// Tells inputs and label apart when no name says which are the inputs.
fn by_place(table: &Table, asked: &Asked) -> Parsed<Roles> {
    let Table { sheet, widths, context, .. } = table;
    let free = free(table, asked, &[]);
    let mut columns = match widths[..] {
        [] => without_clocks(table, &free),
        _ => fit_width(table, free.clone(), asked.label.is_some()),
    };
    let numeric = columns.iter().filter(|&&column| !table.is_text(column)).count();
    let is_bare = numeric == columns.len();
    if let Some((width, height)) = context.flat_size()
        && is_bare
        && numeric < width * height
        && (numeric == width && sheet.rows.len().is_multiple_of(height)
            || numeric * sheet.rows.len() == width * height)
    {
        return Ok(Roles {
            inputs: columns,
            picture_rows: Some(width * height / numeric),
            ..Roles::default()
        });
    }
    let is_complete = is_bare && widths.contains(&numeric);
    let named = table.named_label(&columns);
    let named = named.filter(|&label| !is_complete || sheet.name(label).is_some_and(is_label_name));
    let has_none = is_complete
        || matches!(table.apart, Apart::Found | Apart::Stated)
        || table.apart == Apart::Beside && is_bare;
    let mut roles = Roles::of(Vec::new(), asked.label.or(named));
    if roles.label.is_empty() && !has_none {
        roles = match hot_columns(table, &columns, is_bare) {
            Some(label) => Roles { label, ..roles },
            None => {
                let mut notes = Vec::new();
                let label = match table.guessed_label(&columns, &mut notes) {
                    // A lone recording in which no column stands out is labelled by its name.
                    Err(_) if table.apart == Apart::Perhaps && widths.is_empty() && is_bare => None,
                    guess => guess?,
                };
                Roles { notes, ..Roles::of(Vec::new(), label) }
            }
        };
    }
    columns.retain(|column| !roles.label.contains(column));
    roles.inputs = match widths[..] {
        [] => readings(table, &free, &columns, &roles.label),
        _ => columns
            .into_iter()
            .filter(|&column| !table.is_text(column) || is_quantities(sheet, column))
            .collect(),
    };
    if roles.inputs.is_empty() {
        return Err(
            "there is no column of readings beside the label, the clocks and the indices; \
                    list the inputs in --columns"
                .into(),
        );
    }
    if table.apart == Apart::Stated {
        roles.label = 0..0;
    }
    Ok(roles)
}

/// The columns that may be inputs or the label.
fn without_clocks(table: &Table, free: &[usize]) -> Vec<usize> {
    let stated = match table.context.options.label_column {
        Some(LabelColumn::First) => free.first(),
        Some(LabelColumn::Last) => free.last(),
        _ => None,
    };
    let may_be_label = |column: &usize| {
        !table.kinds[*column].is_never_label()
            || Some(column) == stated
                && matches!(table.kinds[*column], Kind::Counter(_))
                && table.sheet.header.is_none()
            || table.sheet.name(*column).is_some_and(is_label_name)
    };
    free.iter().copied().filter(may_be_label).collect()
}

fn hot_columns(table: &Table, columns: &[usize], is_bare: bool) -> Option<Range<usize>> {
    let Some(&width) = table.widths.first() else {
        let has_classes = |&column: &usize| table.is_text(column) && table.may_hold_classes(column);
        return one_hot::find(table.sheet, columns).filter(|_| !columns.iter().any(has_classes));
    };
    let spare = columns.len().checked_sub(width).filter(|&spare| is_bare && spare > 1)?;
    let runs = [columns[width]..columns[width] + spare, columns[0]..columns[0] + spare];
    runs.into_iter().find(|run| one_hot::fits(table.sheet, run))
}

/// The inputs of a first table: its readings, among the `free` columns.
fn readings(
    table: &Table,
    free: &[usize],
    candidates: &[usize],
    label: &Range<usize>,
) -> Vec<usize> {
    let sheet = table.sheet;
    let varies = |column: usize| {
        let first = sheet.column(column).next();
        sheet.column(column).any(|cell| Some(cell) != first)
    };
    // With nothing else that changes, a steady rise is all that there is to learn from.
    let has_others =
        candidates.iter().any(|&column| table.kinds[column] == Kind::Readings && varies(column));
    let is_input = |&column: &usize| match table.kinds[column] {
        _ if label.contains(&column) => false,
        Kind::Readings => true,
        // It stays, so that its first cell is reported as no number.
        Kind::Text => is_quantities(sheet, column) || sheet.column(column).all(hides_number),
        Kind::Counter(_) if column == 0 && sheet.rows.len() >= 10 && free.len() > 2 => false,
        kind => kind.is_only_steady() && !has_others,
    };
    free.iter().copied().filter(is_input).collect()
}

fn is_quantities(sheet: &Sheet, column: usize) -> bool {
    sheet.column(column).all(|cell| is_quantity(cell) || is_number(cell) || is_missing(cell))
}
