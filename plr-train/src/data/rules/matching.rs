//! Finds the columns that the rules call for in a table: by their names, places or number.

use std::collections::{HashMap, VecDeque};
use std::hash::Hash;

use crate::base::data_error::Parsed;
use crate::base::text::{listed, quoted};
use crate::data::formats::table::names::is_label_name;
use crate::data::formats::table::number::is_missing;
use crate::data::rules::label_column::only;
use crate::data::rules::released;
use crate::data::rules::table::{Roles, Table};
use crate::data::rules::value::OuterLabel;
use crate::data::set::schema::{Columns, digest, short_hash};

pub(crate) const TAKEN_IN_ORDER: &str =
    "no column has a name from the training file, so they were taken in their order";

pub(crate) fn roles(table: &Table) -> Parsed<Roles> {
    let Table { sheet, rules, .. } = table;
    let trained = &rules.schema.columns;
    let named = match (&table.inputs, &sheet.header) {
        (None, Some(header)) => by_name(trained, header)?,
        (inputs, _) => inputs.clone(),
    };
    let is_by_name = named.is_some();
    let mut roles = match named {
        Some(inputs) => label_beside(table, inputs)?,
        None => by_layout(table).map_or_else(|| by_width(table), Ok)?,
    };
    if let Some(header) = sheet.header.as_ref().filter(|_| !is_by_name) {
        let found = digest(&Vec::from_iter(roles.inputs.iter().map(|&it| header[it].clone())));
        match trained {
            Columns::Digest(stored) if stored[..2] == found[..2] && *stored != found => {
                return Err("the columns are in another order than in the training file, and the \
                    model had no room for their names; save them in that order"
                    .into());
            }
            Columns::Names(_) | Columns::Hashes(..) => roles.notes.push(TAKEN_IN_ORDER.into()),
            _ => {}
        }
    }
    if let Some(&column) = table.ignored.iter().find(|column| roles.inputs.contains(column)) {
        let column = sheet.describe(column);
        return Err(format!(
            "{column} is an input of the model; do not pass it to --ignore-column"
        ));
    }
    Ok(roles)
}

/// The place in `header` of each column of the training file, or none if no name is shared.
pub(crate) fn by_name(trained: &Columns, header: &[String]) -> Parsed<Option<Vec<usize>>> {
    let lower = |names: &[String]| names.iter().map(|name| name.to_lowercase()).collect();
    let (places, names) = match trained {
        Columns::Names(names) => (places(lower(names), lower(header)), Some(names)),
        Columns::Hashes(salt, hashes) => {
            (places(hashes.clone(), header.iter().map(|it| short_hash(*salt, it)).collect()), None)
        }
        Columns::Unnamed | Columns::Digest(_) => return Ok(None),
    };
    let unplaced = names.into_iter().flatten().zip(&places).filter(|it| it.1.is_none());
    for (name, _) in unplaced.take(8) {
        let [stem, unit] = stem_and_unit(name).unwrap_or_default();
        let is_other =
            |it: &&String| stem_and_unit(it).is_some_and(|it| it[0] == stem && it[1] != unit);
        if let Some(other) = header.iter().filter(|_| !stem.is_empty()).find(is_other) {
            let [name, other] = [name, other].map(|name| quoted(name));
            return Err(format!("it has {other} in place of {name}; save all files in one unit"));
        }
    }
    // Among many short hashes, a few match by chance.
    if places.iter().flatten().count() <= if names.is_some() { 0 } else { places.len() / 20 } {
        return Ok(None);
    }
    let name = |at: usize| names.map_or(format!("number {}", at + 1), |names| quoted(&names[at]));
    places.iter().copied().collect::<Option<_>>().map(Some).ok_or_else(|| {
        let missing = listed((0..places.len()).filter(|&at| places[at].is_none()).map(name));
        format!(
            "the header lacks these columns of the training file: {missing}; add or rename them"
        )
    })
}

/// The two halves of a name such as `x (m/s^2)`, as far as they are letters.
fn stem_and_unit(name: &str) -> Option<[String; 2]> {
    let halves = <[&str; 2]>::from(name.split_once(['(', '['])?);
    Some(halves.map(|half| half.to_lowercase().replace(|it: char| !it.is_alphabetic(), "")))
}

/// Equal names pair up in their order.
fn places<T: Eq + Hash>(wanted: Vec<T>, found: Vec<T>) -> Vec<Option<usize>> {
    let mut places: HashMap<T, VecDeque<usize>> = HashMap::new();
    for (place, name) in found.into_iter().enumerate() {
        places.entry(name).or_default().push_back(place);
    }
    wanted.iter().map(|name| places.get_mut(name)?.pop_front()).collect()
}

/// How the outer label ranks. A table with a column more than in training may bring its own.
fn outer_label(table: &Table) -> OuterLabel {
    let rules = table.rules;
    let trained = rules.schema.layout.as_ref().map(|it| it.width).or(rules.widths.first().copied());
    let is_wider = !rules.classes.is_empty() && trained == Some(table.sheet.width - 1);
    match table.outer_label {
        OuterLabel::Implied if is_wider => OuterLabel::Fallback,
        outer => outer,
    }
}

/// Finds the label among the columns that are not `inputs`.
pub(crate) fn label_beside(table: &Table, inputs: Vec<usize>) -> Parsed<Roles> {
    let (rules, outer) = (table.rules, outer_label(table));
    let mut rest = table.free(&inputs);
    rest.retain(|&column| table.may_be_label(column));
    // Folders and names win over a column that was left at its default, as they did in training.
    let gives_way = |&column: &usize| {
        rules.schema.label_name.is_none()
            && rules.options.label_column.is_none()
            && table.outer_label == OuterLabel::Implied
            && !rules.classes.is_empty()
            && table.unset_mark(column).is_some_and(|mark| !rules.classes.contains(&mark))
    };
    let named = table.named_label(&rest).filter(|column| !gives_way(column));
    // If the training file's label had a name, a column of another name is not plainly one.
    let is_renamed = rules.schema.label_name.is_some();
    if named.is_some()
        || !matches!(outer, OuterLabel::Absent | OuterLabel::Fallback)
        || is_renamed && rules.is_for_answers()
    {
        return Ok(Roles::new(inputs, named));
    }
    let run = rest.first().map_or(0..0, |&first| first..first + rest.len());
    let is_run = rest.iter().copied().eq(run.clone()) && table.is_one_hot(&run);
    if let Some(label) = is_run.then_some(run).or_else(|| table.one_hot(&rest)) {
        return Ok(Roles { inputs, label, ..Roles::default() });
    }
    // A column that the training file had beside its label is not the label now.
    let is_left_over = rules.schema.layout.as_ref().is_some_and(|layout| {
        is_renamed && layout.width == table.sheet.width + 1 && layout.width > inputs.len() + 1
    });
    let (texts, _) = table.texts_and_numbers(&rest);
    let label = match (&rest[..], &texts[..]) {
        ([], _) => None,
        _ if is_left_over || outer == OuterLabel::Fallback && texts.len() != 1 => {
            table.suggested(&rest)
        }
        (&[only], _) | (_, &[only]) => Some(only),
        _ if !rules.needs_labels() => table.settle(&rest).ok(),
        _ => Some(table.settle(if texts.is_empty() { &rest } else { &texts })?),
    };
    Ok(Roles::new(inputs, label))
}

/// The roles in a table that has the training file's columns, or all but the label.
fn by_layout(table: &Table) -> Option<Roles> {
    let (layout, width) = (table.rules.schema.layout.as_ref()?, table.sheet.width);
    let roles = match layout.label {
        label if table.label.is_some() && table.label != label => return None,
        label if width == layout.width => Roles::new(layout.inputs.clone(), label),
        Some(label) if width + 1 == layout.width && table.label.is_none() => {
            let inputs =
                Vec::from_iter(layout.inputs.iter().map(|&it| it - usize::from(it > label)));
            // One column to spare may as well be the label, with the left-out one gone.
            let spare = only((0..width).filter(|column| !inputs.contains(column)));
            let needs_one = table.rules.needs_labels() && table.outer_label == OuterLabel::Absent;
            if needs_one && spare.is_some_and(|spare| !table.kinds[spare].is_never_label()) {
                return None;
            }
            Roles::new(inputs, None)
        }
        _ => return None,
    };
    (!roles.inputs.iter().any(|&column| table.is_text(column))).then_some(roles)
}

/// The roles in a table of which only the number of inputs is known.
fn by_width(table: &Table) -> Parsed<Roles> {
    let (Table { sheet, rules, .. }, outer) = (table, outer_label(table));
    let may_have_own = matches!(outer, OuterLabel::Absent | OuterLabel::Fallback);
    let columns = released::within_width(table, may_have_own);
    let (texts, numeric) = table.texts_and_numbers(&columns);
    let (count, is_bare) = (numeric.len(), texts.is_empty());
    if let Some((width, height)) = rules.flat_size.filter(|it| is_bare && count < it.0 * it.1)
        && (count == width && sheet.rows.len().is_multiple_of(height)
            || count * sheet.rows.len() == width * height)
    {
        return Ok(Roles {
            picture_rows: Some(width * height / count),
            ..Roles::new(columns, None)
        });
    }
    let is_complete = is_bare && rules.widths.contains(&count);
    let is_sure = |&it: &usize| !is_complete || sheet.name(it).is_some_and(is_label_name);
    let mut roles =
        Roles::new(Vec::new(), table.label.or(table.named_label(&columns).filter(is_sure)));
    let is_outside = table.has_outer_label(is_bare) && !may_have_own;
    if roles.label.is_empty() && !is_complete && !is_outside {
        let (width, spare) = (rules.widths[0], count.saturating_sub(rules.widths[0]));
        let runs = [width, 0].into_iter().filter(|_| is_bare && spare > 1);
        match runs.map(|at| columns[at]..columns[at] + spare).find(|run| table.is_one_hot(run)) {
            Some(run) => roles.label = run,
            None if count > 0 && rules.widths.contains(&(count - 1)) => {
                roles = spare_number(table, &numeric)?
            }
            None if is_bare => {
                return Err(rules.wrong_width(count) + " (one more column may hold the label)");
            }
            None => roles = Roles::new(Vec::new(), text_label(table, &texts)?),
        }
    }
    let is_input =
        |it: &usize| !roles.label.contains(it) && (!table.is_text(*it) || table.has_units(*it));
    Ok(Roles { inputs: columns.iter().copied().filter(is_input).collect(), ..roles })
}

/// The label among `numeric` columns that are one too many.
fn spare_number(table: &Table, numeric: &[usize]) -> Parsed<Roles> {
    // Rows to be predicted often have a mark such as "?" in place of the label.
    let is_open = |&column: &usize| table.sheet.column(column).all(is_missing);
    let open = [numeric[numeric.len() - 1], numeric[0]].into_iter().find(is_open);
    let trained = table.rules.schema.label_position.and_then(|at| numeric.get(at).copied());
    let likely = table.numeric_label(numeric);
    let label = open.or(trained).map_or(likely.clone(), Ok)?;
    let is_moved = |&it: &usize| it != label && open.is_none() && table.sheet.rows.len() >= 10;
    let note = likely.ok().filter(is_moved).map(|column| {
        format!(
            "{} looks like a label, but the training file had it elsewhere; pass --label-column \
             if it has moved",
            table.sheet.describe(column)
        )
    });
    Ok(Roles { notes: Vec::from_iter(note), ..Roles::new(Vec::new(), Some(label)) })
}

/// Times, file names and remarks do not repeat as classes do.
fn text_label(table: &Table, texts: &[usize]) -> Parsed<Option<usize>> {
    let classes = Vec::from_iter(texts.iter().copied().filter(|&it| table.tally(it).repeats()));
    let is_known = |cell: &str| table.rules.classes.iter().any(|class| class == cell.trim());
    let known = || only(classes.iter().copied().filter(|&it| table.sheet.column(it).any(is_known)));
    match classes[..] {
        [] => Ok(only(texts).copied().filter(|&it| !table.tally(it).names_rows())),
        [label] => Ok(Some(label)),
        _ if table.rules.is_for_answers() => Ok(None),
        _ => table.settle(&classes).or_else(|problem| known().ok_or(problem)).map(Some),
    }
}
