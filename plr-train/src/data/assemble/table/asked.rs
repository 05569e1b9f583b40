//! The roles that the caller's options give to columns.

use crate::base::data_error::Parsed;
use crate::data::assemble::context::Context;
use crate::data::assemble::options::LabelColumn;
use crate::data::formats::table::sheet::Sheet;

pub(super) struct Asked {
    pub inputs: Option<Vec<usize>>,
    pub ignored: Vec<usize>,
    pub label: Option<usize>,
    pub group: Option<usize>,
}

impl Asked {
    pub fn of(sheet: &Sheet, may_lack_label: bool, context: &Context) -> Parsed<Self> {
        let options = context.options;
        // Only the first file must have the columns that no model takes.
        let is_first = context.schema().is_none();
        let find = |name: &str, flag, is_needed: bool| match sheet.find(name) {
            None if is_needed => Err(sheet.lacks(name, flag)),
            found => Ok(found),
        };
        let label = match &options.label_column {
            Some(LabelColumn::Named(name)) => {
                find(name, "--label-column", is_first && !may_lack_label)?
            }
            _ => None,
        };
        let trained_group = context.schema().and_then(|schema| schema.group_name.as_ref());
        let group = match options.group_column.as_ref().or(trained_group) {
            Some(name) => find(name, "--group-column", context.expected.is_none())?,
            None => None,
        };
        let mut ignored = Vec::new();
        for name in &options.ignored_columns {
            match columns(sheet, name) {
                Some(columns) => ignored.extend(columns),
                None if is_first => return Err(sheet.lacks(name, "--ignore-column")),
                None => {}
            }
        }
        // Other training files follow the first, wherever their columns stand.
        let names = options.columns.as_ref().filter(|_| is_first || context.expected.is_some());
        let found =
            |name: &String| columns(sheet, name).ok_or_else(|| sheet.lacks(name, "--columns"));
        let inputs = names.map(|names| names.iter().map(found).collect::<Parsed<Vec<_>>>());
        let asked =
            Self { inputs: inputs.transpose()?.map(|runs| runs.concat()), ignored, label, group };
        asked.check(sheet)?;
        Ok(asked)
    }

    fn check(&self, sheet: &Sheet) -> Parsed<()> {
        let mut flags = vec![None; sheet.width];
        let inputs = self.inputs.iter().flatten().map(|&column| (column, "--columns"));
        let label = self.label.map(|column| (column, "--label-column"));
        let group = self.group.map(|column| (column, "--group-column"));
        let ignored = self.ignored.iter().filter(|&&column| Some(column) != self.group);
        let ignored = ignored.map(|&column| (column, "--ignore-column"));
        for (column, flag) in inputs.chain(label).chain(group).chain(ignored) {
            if let Some(other) = flags[column].replace(flag)
                && (other != flag || flag == "--columns")
            {
                let column = sheet.describe(column);
                return Err(format!("{column} is given to {other} and again to {flag}; keep one"));
            }
        }
        Ok(())
    }
}

/// The column with this name or number, or those of a range such as `2-7`.
fn columns(sheet: &Sheet, name: &str) -> Option<Vec<usize>> {
    sheet.find(name).map(|column| vec![column]).or_else(|| {
        let (first, last) = name.split_once('-')?;
        let [first, last] = [first, last].map(|end| sheet.find(end.trim()));
        Some((first?..=last?).collect::<Vec<_>>()).filter(|columns| !columns.is_empty())
    })
}
