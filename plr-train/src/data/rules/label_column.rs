//! What shows that a column holds classes.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use crate::base::data_error::Parsed;
use crate::base::text::listed;
use crate::data::formats::table::names::{is_group_name, is_in, suggests_label};
use crate::data::formats::table::number::{any_number, is_number};
use crate::data::formats::table::sheet::Sheet;
use crate::data::rules::table::Table;
use crate::data::set::labels;

/// How often each value occurs in a column.
pub(crate) struct Tally {
    pub counts: HashMap<String, usize>,
    pub rows: usize,
}

impl Tally {
    pub fn of<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        let mut counts = HashMap::new();
        for cell in cells.filter(|cell| !cell.is_empty()) {
            *counts.entry(labels::canonical(cell)).or_insert(0) += 1;
        }
        Self { rows: counts.values().sum(), counts }
    }

    pub fn distinct(&self) -> usize {
        self.counts.len()
    }

    fn commonest_share(&self) -> f64 {
        self.counts.values().max().map_or(1.0, |&most| most as f64 / self.rows as f64)
    }

    fn numbers(&self) -> impl Iterator<Item = f64> {
        self.counts.keys().filter(|cell| is_number(cell)).filter_map(|cell| any_number(cell))
    }

    pub fn is_whole(&self) -> bool {
        self.numbers().all(|number| number.fract() == 0.0)
    }

    /// Whether there are several values, and they recur.
    pub fn repeats(&self) -> bool {
        self.distinct() > 1 && 10 * self.distinct() <= 9 * self.rows
    }

    /// Whether there are many values that hardly recur, as with times and file names.
    pub fn names_rows(&self) -> bool {
        self.distinct() >= 20 && !self.repeats()
    }

    /// Whether the values are class numbers that recur.
    pub fn is_classes(&self) -> bool {
        self.is_whole() && self.is_numbering() && (2..=self.rows / 2).contains(&self.distinct())
    }

    /// Whether the values are 0, 1, 2 and so on, from 1, or -1 and 1, with hardly a gap.
    pub fn is_numbering(&self) -> bool {
        let low = self.numbers().fold(f64::INFINITY, f64::min);
        let high = self.numbers().fold(f64::NEG_INFINITY, f64::max);
        (-1.0..=1.0).contains(&low) && high - low <= 1.1 * self.distinct() as f64
    }
}

/// The item, if there is exactly one.
pub(crate) fn only<T>(items: impl IntoIterator<Item = T>) -> Option<T> {
    let mut items = items.into_iter();
    items.next().filter(|_| items.next().is_none())
}

/// The place of the only 1 among cells that are otherwise 0.
pub(crate) fn hot<'a>(cells: impl Iterator<Item = &'a str>) -> Option<usize> {
    let set = cells.map(any_number).enumerate().filter(|&(_, value)| value != Some(0.0));
    only(set).filter(|&(_, value)| value == Some(1.0)).map(|(place, _)| place)
}

impl Table<'_> {
    pub fn tally(&self, column: usize) -> Tally {
        Tally::of(self.sheet.column(column))
    }

    pub fn is_group(&self, column: usize) -> bool {
        self.sheet.name(column).is_some_and(is_group_name)
    }

    /// The one value of a column that holds only what a logger writes before anybody labels.
    pub fn unset_mark(&self, column: usize) -> Option<String> {
        let Sheet { rows, separator, .. } = self.sheet;
        let mut cells = rows.iter().filter_map(|row| separator.cells(row.text).nth(column));
        let mark = cells.next()?;
        let is_unset = is_in(&mark.to_lowercase(), "0 -1 - none null unknown unlabeled unlabelled");
        (is_unset && cells.all(|cell| cell == mark)).then(|| mark.into())
    }

    /// The only column with a name such as `activity`, and with classes in it.
    pub fn suggested(&self, among: &[usize]) -> Option<usize> {
        only(among.iter().copied().filter(|&column| {
            self.sheet.name(column).is_some_and(suggests_label)
                && (self.is_text(column) || self.tally(column).is_classes())
        }))
    }

    /// Chooses among columns whose values all look like labels: by their names, or the last one of
    /// text if they are copies of each other.
    pub fn settle(&self, candidates: &[usize]) -> Parsed<usize> {
        let others: Vec<usize> =
            candidates.iter().copied().filter(|&it| !self.is_group(it)).collect();
        let pairs = |a: usize, b: usize| {
            self.sheet.column(a).zip(self.sheet.column(b)).collect::<HashSet<_>>().len()
        };
        let has_copies = |&text: &usize| {
            others.iter().all(|&it| [pairs(it, it), pairs(text, it)] == [pairs(text, text); 2])
        };
        let text = || others.iter().copied().rfind(|&it| self.is_text(it)).filter(has_copies);
        let found = self.suggested(candidates).or(only(&others).copied()).or_else(text);
        found.ok_or_else(|| self.ambiguous(candidates))
    }

    /// The first or the last of the `numeric` columns, if only one of them can be the label.
    pub fn numeric_label(&self, numeric: &[usize]) -> Parsed<usize> {
        let ends: Vec<usize> = numeric.iter().copied().filter(|&it| !self.is_group(it)).collect();
        self.end_with_classes(&ends).or_else(|| self.end_with_classes(numeric)).ok_or_else(|| {
            let mut ends = vec![numeric[0], numeric[numeric.len() - 1]];
            ends.dedup();
            self.ambiguous(&ends)
        })
    }

    fn end_with_classes(&self, numeric: &[usize]) -> Option<usize> {
        let (&first, &last) = (numeric.first()?, numeric.last()?);
        let may_be = |tally: &Tally| tally.is_whole() && !tally.names_rows();
        if self.sheet.name(last).is_some_and(|name| name.eq_ignore_ascii_case("y"))
            && may_be(&self.tally(last))
        {
            return Some(last);
        }
        let candidate = |column: usize, neighbour: Option<&usize>| {
            let tally = self.tally(column);
            // The corner of a picture is nearly constant, and so is the pixel beside it.
            let is_corner = numeric.len() > 16
                && tally.commonest_share() > 0.8
                && neighbour.is_some_and(|&next| self.tally(next).commonest_share() > 0.5);
            let is_unique =
                tally.rows >= 6 && tally.distinct() == tally.rows && !tally.is_numbering();
            (may_be(&tally) && !is_corner && !is_unique).then_some(tally)
        };
        let beats = |a: &Tally, b: &Tally| {
            let has_far_more = b.distinct() > 32 && b.distinct() >= 4 * a.distinct();
            let has_gaps = !b.is_numbering() && b.distinct() > a.distinct();
            a.is_classes() && (has_far_more || has_gaps || b.distinct() == 1)
        };
        match (candidate(first, numeric.get(1)), candidate(last, numeric.iter().rev().nth(1))) {
            (Some(a), Some(b)) if !beats(&b, &a) => beats(&a, &b).then_some(first),
            (_, Some(_)) => Some(last),
            (a, None) => a.map(|_| first),
        }
    }

    fn ambiguous(&self, candidates: &[usize]) -> String {
        format!(
            "cannot tell which column holds the label, among {}; pass --label-column with its name \
             or number, --labels FILE if the labels are kept apart, or --label-pattern '^[^.]+' if \
             each file is named after its class. PLR predicts classes, and not a quantity. To find \
             anomalies with no labels, train with --normal",
            listed(candidates.iter().map(|&column| self.sheet.describe(column)))
        )
    }

    /// Whether nearly all rows have one 1 in these columns, and none has more.
    pub fn is_one_hot(&self, columns: &Range<usize>) -> bool {
        let rows = self.sheet.sample.iter().filter_map(|cells| cells.get(columns.clone()));
        let set = rows.filter(|cells| cells.iter().any(|cell| any_number(cell) != Some(0.0)));
        columns.len() > 1
            && set.clone().all(|cells| hot(cells.iter().copied()).is_some())
            && 10 * set.count() >= 9 * self.sheet.sample.len()
    }

    /// The longest one-hot run of columns at the end of the `free` ones, or else at their start.
    pub fn one_hot(&self, free: &[usize]) -> Option<Range<usize>> {
        let values = |column: usize| self.sheet.column(column).map(any_number);
        let is_set = |column: &usize| values(*column).any(|value| value == Some(1.0));
        let is_used = |column: &&usize| {
            values(**column).all(|value| matches!(value, Some(0.0 | 1.0)))
                && (self.sheet.header.is_some() || is_set(column))
        };
        let ((&first, tail), (&last, head)) = (free.split_first()?, free.split_last()?);
        let suffixes = tail.iter().rev().take_while(is_used).map(|&start| start..last + 1);
        let prefixes = head.iter().take_while(is_used).map(|&end| first..end + 1);
        let runs: Vec<Range<usize>> = prefixes.chain(suffixes).collect();
        let fits =
            |run: &Range<usize>| self.is_one_hot(run) && run.clone().filter(is_set).count() > 1;
        runs.into_iter().rfind(fits).filter(|_| self.sheet.sample.len() >= 6)
    }
}
