//! Picks the readings out of everything that a board has printed.

use crate::base::statistics::take_turns;
use crate::data::formats::capture::line::{self, Line, LineLayout, Reading};

/// A line, and the seconds after which it arrived.
pub(super) type Heard = (f64, Line);

pub(super) struct Row {
    pub arrival: f64,
    /// The row's number among all that the board has sent, the damaged ones too.
    pub slot: usize,
    pub values: Vec<f64>,
}

#[derive(Default)]
pub(super) struct Table {
    /// Empty if the board names nothing.
    pub names: Vec<String>,
    pub rows: Vec<Row>,
    /// Lines that were readings, but came damaged.
    pub torn: usize,
    /// Banners and comments.
    pub others: usize,
}

impl Table {
    /// The lines that are laid out as most are.
    pub fn of(heard: &[Heard]) -> Self {
        let mut cycle = line::cycle(heard.iter().map(|(_, line)| line));
        // The port may open at any line, and the first name in the alphabet usually leads.
        let first = (0..cycle.len()).min_by_key(|&at| cycle[at]).unwrap_or(0);
        cycle.rotate_left(first);
        let mut table = Self::default();
        let mut header: &[String] = &[];
        let width: usize = cycle.iter().map(|layout| layout.width).sum();
        let mut reading = Reading::default();
        for (arrival, line) in heard {
            match (line, cycle.iter().position(|&layout| Some(layout) == line.layout())) {
                (Line::Values(_, numbers), Some(part)) => {
                    let values = reading.push(part, cycle.len(), numbers);
                    table.torn += std::mem::take(&mut reading.torn);
                    let slot = table.rows.len() + table.torn;
                    table.rows.extend(values.map(|values| Row { arrival: *arrival, slot, values }));
                }
                (Line::Words(words), _) => {
                    table.others += 1;
                    header =
                        if words.len() == width && table.rows.is_empty() { words } else { header };
                }
                // A banner such as "rate: 50" has a name that no reading has.
                (Line::Values(layout, _), None) if is_foreign(&layout.names, &cycle) => {
                    table.others += 1
                }
                (Line::Other { is_torn: false }, _) => table.others += 1,
                _ => table.torn += 1,
            }
        }
        table.names = line::column_names(&cycle);
        if table.names.is_empty() {
            table.names = header.to_vec();
            table.drop_torn_start(heard);
        }
        table
    }

    /// Whether the rows seem to come from two sensors in turn.
    pub fn takes_turns(&self) -> bool {
        let width = self.rows.first().map_or(0, |row| row.values.len());
        (0..width).any(|column| take_turns(self.rows.iter().map(|row| row.values[column])))
    }

    /// The port may have opened in the middle of the first number, which leaves a line that looks
    /// whole. It is kept only if that number is like those after it.
    fn drop_torn_start(&mut self, heard: &[Heard]) {
        let (Some((_, Line::Values(_, numbers))), [first, rest @ ..]) =
            (heard.first(), &self.rows[..])
        else {
            return;
        };
        let later = || rest.iter().take(50).map(|row| row.values[0]);
        let low = later().fold(f64::INFINITY, f64::min);
        let high = later().fold(f64::NEG_INFINITY, f64::max);
        let is_alike = (2.0 * low - high..=2.0 * high - low).contains(&first.values[0]);
        if *numbers == first.values && rest.len() > 1 && !is_alike {
            self.rows.remove(0);
            self.torn += 1;
        }
    }
}

fn is_foreign(names: &[String], cycle: &[&LineLayout]) -> bool {
    !names.is_empty() && !names.iter().any(|name| cycle.iter().any(|it| it.names.contains(name)))
}
