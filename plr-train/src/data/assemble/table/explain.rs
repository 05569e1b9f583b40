//! Says what became of each column.

use std::collections::BTreeMap;

use crate::base::text::listed;
use crate::data::assemble::context::Apart;
use crate::data::assemble::table::asked::Asked;
use crate::data::assemble::table::label::Table;
use crate::data::assemble::table::roles::Roles;
use crate::data::formats::table::names::is_label_name;
use crate::data::formats::table::number::hexadecimal;

pub(super) fn notes(table: &Table, roles: &Roles, asked: &Asked) -> Vec<String> {
    let sheet = table.sheet;
    let describe = |columns: &[usize]| listed(columns.iter().map(|&column| sheet.describe(column)));
    let label: Vec<usize> = roles.label.clone().collect();
    let mut notes = match label.len() {
        0 => vec![],
        1 => vec![format!("took {} as the label", describe(&label))],
        _ => vec![format!("took {} as one-hot labels, a class each", describe(&label))],
    };
    notes.extend(roles.group.map(|group| format!("took {} as the group", sheet.describe(group))));
    let mut is_used = vec![false; sheet.width];
    let used = roles.inputs.iter().chain(&label).chain(&roles.group).chain(&asked.ignored);
    used.for_each(|&column| is_used[column] = true);
    let mut left_out: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for column in (0..sheet.width).filter(|&column| !is_used[column] && asked.inputs.is_none()) {
        left_out.entry(reason(table, column)).or_default().push(column);
    }
    notes.extend(
        left_out.iter().map(|(reason, columns)| format!("left out {} {reason}", describe(columns))),
    );
    let is_hexadecimal =
        |&&column: &&usize| sheet.column(column).next().and_then(hexadecimal).is_some();
    let hexadecimal: Vec<usize> = roles.inputs.iter().filter(is_hexadecimal).copied().collect();
    if !hexadecimal.is_empty() {
        notes.push(format!("read {} as hexadecimal, without a sign", describe(&hexadecimal)));
    }
    notes
}

fn reason(table: &Table, column: usize) -> &'static str {
    let context = table.context;
    let own = table.kinds[column].reason();
    if table.apart == Apart::Stated && table.sheet.name(column).is_some_and(is_label_name) {
        "as a label that the stated ones replace"
    } else if context.expected.is_some() && table.kinds[column].is_clock() {
        "as a clock"
    } else if context.expected.is_some() {
        "as unknown to the model"
    } else {
        own.unwrap_or("as no input of the first file")
    }
}
