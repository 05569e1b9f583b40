//! A table's columns, and the roles that flags and names give them.

use std::collections::HashSet;
use std::ops::Range;

use crate::base::data_error::Parsed;
use crate::base::statistics::take_turns;
use crate::data::formats::table::names::{
    are_sensors, has_word, is_in, is_label_name, label_rank, same_name,
};
use crate::data::formats::table::number::{any_number, is_missing, is_number, is_quantity};
use crate::data::formats::table::sheet::Sheet;
use crate::data::rules::clocks::{self, Evidence};
use crate::data::rules::kind::Kind;
use crate::data::rules::options::LabelColumn;
use crate::data::rules::value::{OuterLabel, Rules};
use crate::data::set::limits;

#[derive(Default)]
pub(crate) struct Roles {
    /// The columns of the measurements, in the order in which the model takes them.
    pub inputs: Vec<usize>,
    /// No column, one, or one for each class.
    pub label: Range<usize>,
    /// The rows that make one picture, if a row is only a row of its pixels.
    pub picture_rows: Option<usize>,
    pub notes: Vec<String>,
}

impl Roles {
    pub fn new(inputs: Vec<usize>, label: Option<usize>) -> Self {
        Self { inputs, label: label.map_or(0..0, |label| label..label + 1), ..Self::default() }
    }

    /// The label's column, if it has just one.
    pub fn label_column(&self) -> Option<usize> {
        (self.label.len() == 1).then_some(self.label.start)
    }
}

pub(crate) struct Table<'a> {
    pub sheet: &'a Sheet<'a>,
    pub rules: &'a Rules<'a>,
    pub kinds: Vec<Kind>,
    pub outer_label: OuterLabel,
    /// The columns that flags name.
    pub label: Option<usize>,
    pub group: Option<usize>,
    pub inputs: Option<Vec<usize>>,
    pub ignored: Vec<usize>,
}

impl<'a> Table<'a> {
    pub fn new(
        sheet: &'a Sheet<'a>,
        outer_label: OuterLabel,
        rules: &'a Rules<'a>,
    ) -> Parsed<Self> {
        let options = rules.options;
        let find = |name: &str, flag, is_needed: bool| match sheet.find(name) {
            None if is_needed => Err(sheet.lacks(name, flag)),
            found => Ok(found),
        };
        let label = match &options.label_column {
            Some(LabelColumn::Named(name)) => {
                let is_needed = rules.checks_columns && outer_label == OuterLabel::Absent;
                find(name, "--label-column", is_needed)?
            }
            _ => None,
        };
        let is_needed = options.group_column.is_some() && rules.owns_flags;
        let group = options.group_column.as_ref().or(rules.schema.group_name.as_ref());
        let group = group.map_or(Ok(None), |name| find(name, "--group-column", is_needed))?;
        let kinds = (0..sheet.width).map(|at| Kind::of(sheet, at, rules.are_recordings)).collect();
        let (inputs, ignored) = (None, Vec::new());
        Ok(Self { sheet, rules, kinds, outer_label, label, group, inputs, ignored })
    }

    /// Finds the columns of `--columns` and `--ignore-column`.
    pub fn with_chosen_columns(mut self) -> Parsed<Self> {
        let Self { sheet, rules, .. } = self;
        let find = |name: &String, flag| {
            let range = || {
                let (first, last) = name.split_once('-')?;
                Some(sheet.find(first.trim())?..sheet.find(last.trim())? + 1)
            };
            let found = sheet.find(name).map(|column| column..column + 1).or_else(range);
            found.filter(|columns| !columns.is_empty()).ok_or_else(|| sheet.lacks(name, flag))
        };
        for name in &rules.options.ignored_columns {
            match find(name, "--ignore-column") {
                Err(problem) if rules.checks_columns => return Err(problem),
                found => self.ignored.extend(found.unwrap_or_default()),
            }
        }
        for name in rules.columns.unwrap_or_default() {
            self.inputs.get_or_insert_default().extend(find(name, "--columns")?);
        }
        let mut flags = vec![None; sheet.width];
        let ignored = self.ignored.iter().filter(|&&column| Some(column) != self.group);
        let uses = (self.inputs.iter().flatten().map(|&column| (column, "--columns")))
            .chain(self.label.map(|column| (column, "--label-column")))
            .chain(self.group.map(|column| (column, "--group-column")))
            .chain(ignored.map(|&column| (column, "--ignore-column")));
        for (column, flag) in uses {
            if let Some(other) = flags[column].replace(flag)
                && (other != flag || flag == "--columns")
            {
                let column = sheet.describe(column);
                return Err(format!("{column} is given to {other} and again to {flag}; keep one"));
            }
        }
        Ok(self)
    }

    /// The columns that neither a flag nor `taken` has a use for.
    pub fn free(&self, taken: &[usize]) -> Vec<usize> {
        let mut is_free = vec![true; self.sheet.width];
        let used = taken.iter().chain(&self.ignored).chain(&self.group).chain(&self.label);
        used.for_each(|&column| is_free[column] = false);
        (0..self.sheet.width).filter(|&column| is_free[column]).collect()
    }

    pub fn is_text(&self, column: usize) -> bool {
        matches!(self.kinds[column], Kind::Text | Kind::Moments)
    }

    /// The columns of text, and the others.
    pub fn texts_and_numbers(&self, columns: &[usize]) -> (Vec<usize>, Vec<usize>) {
        columns.iter().partition(|&&column| self.is_text(column))
    }

    pub fn may_be_label(&self, column: usize) -> bool {
        !self.kinds[column].is_never_label() || self.sheet.name(column).is_some_and(is_label_name)
    }

    /// Whether the cells are such as `2 kg`. The column stays an input, so that this is reported.
    pub fn has_units(&self, column: usize) -> bool {
        self.sheet.column(column).all(|it| is_quantity(it) || is_number(it) || is_missing(it))
    }

    /// Whether the column says whose each row is, in a table of several sensors: it names sensors,
    /// or its values take turns.
    pub fn names_sensors(&self, column: usize) -> bool {
        let (rows, name) = (&self.sheet.stretches[0], self.sheet.name(column).unwrap_or_default());
        let mut ignored = self.rules.options.ignored_columns.iter();
        let is_taken = [self.label, self.group].contains(&Some(column))
            || is_label_name(name)
            || ignored.any(|it| self.sheet.find(it) == Some(column));
        if !self.rules.are_recordings || self.sheet.width > limits::CHANNELS || is_taken {
            return false;
        }
        let is_named = has_word(name, "sensor imu source device node");
        let changes =
            |at: usize| rows.windows(2).filter(|it| it[0].get(at) != it[1].get(at)).count();
        let turns = changes(column);
        let always_turns = 10 * turns > 9 * rows.len();
        // A packet's number takes turns too. The rows of several sensors also share times, or differ in turn.
        let shows_turns = |other: usize| {
            let values = rows.iter().filter_map(|cells| any_number(cells.get(other)?));
            let is_shared = self.kinds[other].is_clock()
                && (1..6).contains(&(10 * changes(other) / rows.len()));
            other != column
                && (is_shared || clocks::is_shared(self.sheet, other) || take_turns(values))
        };
        let is_interleaved = always_turns && (0..self.sheet.width).any(shows_turns);
        // Numbers may also be a coarse sensor's readings, which would not change in every row.
        let is_number = is_named && (always_turns || has_word(name, "id type"))
            || is_interleaved && has_word(name, "id addr address");
        let is_name = self.kinds[column] == Kind::Text || is_number;
        let names: HashSet<&str> = self.sheet.column(column).take_while(|_| is_name).collect();
        let are_letters = names.iter().all(|it| is_in(&it.to_lowercase(), "a g m"));
        (2..=8).contains(&names.len())
            && (are_sensors(names.iter().copied())
                || is_interleaved
                || 20 * turns > rows.len() && (is_named || are_letters))
    }

    /// The rows of several sensors may repeat each time, which hides that a column is a clock.
    pub fn with_shared_clocks(mut self) -> Self {
        for (column, kind) in self.kinds.iter_mut().enumerate() {
            if *kind == Kind::Readings && clocks::is_shared(self.sheet, column) {
                *kind = Kind::Clock(Evidence::EvenSteps);
            }
        }
        self
    }

    /// Whether no column of numbers need be searched for the label.
    pub fn has_outer_label(&self, is_all_numbers: bool) -> bool {
        matches!(self.outer_label, OuterLabel::Implied | OuterLabel::Stated)
            || self.outer_label == OuterLabel::Beside && is_all_numbers
    }

    /// The label column that a flag, the training file or its own name points out.
    pub fn named_label(&self, among: &[usize]) -> Option<usize> {
        let names = among.iter().filter_map(|&column| Some((self.sheet.name(column)?, column)));
        let trained = self.rules.schema.label_name.as_ref();
        let rank = |(name, column): (&str, usize)| match trained {
            Some(known) if same_name(name, known) => Some((None, column)),
            _ => Some((Some(label_rank(name)?), column)),
        };
        self.label.or_else(|| match self.rules.options.label_column {
            Some(LabelColumn::First | LabelColumn::Last) if self.rules.labels_file.is_some() => {
                None
            }
            Some(LabelColumn::First) => among.first().copied(),
            Some(LabelColumn::Last) => among.last().copied(),
            _ => names.filter_map(rank).min().map(|(_, column)| column),
        })
    }
}
