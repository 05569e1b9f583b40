//! Judges by its values whether a column holds labels.

use std::collections::HashMap;

use crate::data::formats::table::number::{Decimal, is_number};
use crate::data::formats::table::sheet::Sheet;
use crate::data::set::labels;

/// How often each value occurs in a column.
struct Tally {
    counts: HashMap<String, usize>,
    rows: usize,
}

impl Tally {
    fn of<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        let mut counts = HashMap::new();
        let mut rows = 0;
        for cell in cells.filter(|cell| !cell.is_empty()) {
            *counts.entry(labels::canonical(cell)).or_insert(0) += 1;
            rows += 1;
        }
        Self { counts, rows }
    }

    fn distinct(&self) -> usize {
        self.counts.len()
    }

    fn commonest_share(&self) -> f64 {
        self.counts.values().max().map_or(1.0, |&most| most as f64 / self.rows as f64)
    }

    fn numbers(&self) -> impl Iterator<Item = f32> {
        let numbers = self.counts.keys().filter(|cell| is_number(cell));
        numbers.filter_map(|cell| Decimal::Point.parse(cell).or(Decimal::Comma.parse(cell)))
    }

    fn is_whole(&self) -> bool {
        self.numbers().all(|number| number.fract() == 0.0)
    }

    fn is_classes(&self) -> bool {
        self.is_whole()
            && self.is_numbering()
            && self.distinct() > 1
            && 2 * self.distinct() <= self.rows
    }

    /// Whether the values are 0, 1, 2 and so on, from 1, or -1 and 1, with hardly a gap.
    fn is_numbering(&self) -> bool {
        let low = self.numbers().fold(f32::INFINITY, f32::min);
        let high = self.numbers().fold(f32::NEG_INFINITY, f32::max);
        (-1.0..=1.0).contains(&low) && high - low <= 1.1 * self.distinct() as f32
    }
}

/// Whether the column has several values, and they recur.
pub(super) fn repeats<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let tally = Tally::of(cells);
    tally.distinct() > 1 && 10 * tally.distinct() <= 9 * tally.rows
}

/// Whether the column has many values that hardly recur, as times and file names do.
pub(super) fn names_rows<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    let tally = Tally::of(cells);
    tally.distinct() >= 20 && 10 * tally.distinct() > 9 * tally.rows
}

/// Whether the cells are class numbers that recur.
pub(super) fn is_classes<'a>(cells: impl Iterator<Item = &'a str>) -> bool {
    Tally::of(cells).is_classes()
}

/// Whether the last of the `numeric` columns is as likely to be the label as the `text` column
/// before it, which might be a measurement such as a sex or a site.
pub(super) fn rivals(sheet: &Sheet, numeric: &[usize], text: usize) -> bool {
    let &[.., neighbour, last] = numeric else {
        return false;
    };
    let [texts, neighbours, lasts] =
        [text, neighbour, last].map(|column| Tally::of(sheet.column(column)));
    let is_no_finer = text > numeric[0] || lasts.distinct() <= texts.distinct().max(10);
    text < last && lasts.is_classes() && !neighbours.is_classes() && is_no_finer
}

/// The first or the last of the `numeric` columns, if only one of them can be the label.
pub(super) fn guess_label(sheet: &Sheet, numeric: &[usize]) -> Option<usize> {
    let (&first, &last) = (numeric.first()?, numeric.last()?);
    if sheet.name(last).is_some_and(|name| name.eq_ignore_ascii_case("y"))
        && Tally::of(sheet.column(last)).is_whole()
        && !names_rows(sheet.column(last))
    {
        return Some(last);
    }
    let candidate = |column: usize, neighbour: Option<&usize>| {
        let tally = Tally::of(sheet.column(column));
        // The corner of a picture is nearly constant, and so is the pixel beside it.
        let is_corner = numeric.len() > 16
            && tally.commonest_share() > 0.8
            && neighbour.is_some_and(|&next| Tally::of(sheet.column(next)).commonest_share() > 0.5);
        let is_unique = tally.rows >= 6 && tally.distinct() == tally.rows && !tally.is_numbering();
        let is_label = tally.is_whole() && !is_corner && !is_unique;
        (is_label && !names_rows(sheet.column(column))).then_some(tally)
    };
    match (candidate(first, numeric.get(1)), candidate(last, numeric.iter().rev().nth(1))) {
        (None, None) => None,
        (Some(_), None) => Some(first),
        (None, Some(_)) => Some(last),
        (Some(a), Some(b)) => {
            let beats = |a: &Tally, b: &Tally| {
                let has_far_more = b.distinct() > 32 && b.distinct() >= 4 * a.distinct();
                a.is_classes() && (has_far_more || !b.is_numbering() && b.distinct() > a.distinct())
            };
            let is_idle = a.distinct() == 1 && b.is_classes();
            let is_first = beats(&a, &b) || b.distinct() == 1 && a.is_classes();
            if beats(&b, &a) || is_idle { Some(last) } else { is_first.then_some(first) }
        }
    }
}
