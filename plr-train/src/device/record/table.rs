//! Picks the readings out of everything that a board has printed.

use std::collections::HashMap;

use super::lines::Line;

/// A line, and the seconds after which it arrived.
pub(super) type Heard = (f64, Line);

/// The names of a line's numbers, if they have any, and how many there are.
type LineLayout<'a> = (&'a [String], usize);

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
        let cycle = cycle(heard);
        let mut table = Self::default();
        let mut header: &[String] = &[];
        let width: usize = cycle.iter().map(|layout| layout.1).sum();
        let mut values = Vec::new();
        let mut next = 0;
        for (arrival, line) in heard {
            let part = layout(line).and_then(|layout| cycle.iter().position(|it| *it == layout));
            match (line, part) {
                (Line::Values { numbers, .. }, Some(part)) => {
                    if part != next {
                        table.torn += usize::from(next > 0);
                        values.clear();
                        next = 0;
                    }
                    if part == next {
                        values.extend(numbers);
                        next = (next + 1) % cycle.len();
                    }
                    if values.len() == width {
                        let slot = table.rows.len() + table.torn;
                        let values = std::mem::take(&mut values);
                        table.rows.push(Row { arrival: *arrival, slot, values });
                    }
                }
                (Line::Words(words), _) => {
                    table.others += 1;
                    header =
                        if words.len() == width && table.rows.is_empty() { words } else { header };
                }
                // A banner such as "rate: 50" has a name that no reading has.
                (Line::Values { names, .. }, None) if is_foreign(names, &cycle) => {
                    table.others += 1
                }
                (Line::Other { is_torn: false }, _) => table.others += 1,
                _ => table.torn += 1,
            }
        }
        table.names = cycle.iter().flat_map(|layout| layout.0).cloned().collect();
        if table.names.is_empty() {
            table.names = header.to_vec();
            table.drop_torn_start(heard);
        }
        table
    }

    /// The port may have opened in the middle of the first number, which leaves a line that looks
    /// whole. It is kept only if that number is like those after it.
    fn drop_torn_start(&mut self, heard: &[Heard]) {
        let (Some((_, Line::Values { numbers, .. })), [first, rest @ ..]) =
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

fn layout(line: &Line) -> Option<LineLayout<'_>> {
    match line {
        Line::Values { names, numbers } => Some((names, numbers.len())),
        _ => None,
    }
}

fn is_foreign(names: &[String], cycle: &[LineLayout<'_>]) -> bool {
    !names.is_empty() && !names.iter().any(|name| cycle.iter().any(|it| it.0.contains(name)))
}

/// The layouts of the lines that make up one reading. That is one line, unless the board prints
/// `x:1`, `y:2` and `z:3` on a line each, as MakeCode does.
fn cycle(heard: &[Heard]) -> Vec<LineLayout<'_>> {
    let layouts: Vec<LineLayout<'_>> = heard.iter().filter_map(|(_, line)| layout(line)).collect();
    let mut counts: HashMap<LineLayout<'_>, usize> = HashMap::new();
    layouts.iter().for_each(|&layout| *counts.entry(layout).or_default() += 1);
    let Some(&usual) = layouts.iter().max_by_key(|layout| (counts[layout], layout.1)) else {
        return Vec::new();
    };
    let is_part = |layout: &&LineLayout<'_>| {
        let shares_a_name = layout.0.iter().any(|name| usual.0.contains(name));
        **layout == usual
            || !usual.0.is_empty()
                && !layout.0.is_empty()
                && !shares_a_name
                && 3 * counts[layout] > 2 * counts[&usual]
    };
    let mut cycle: Vec<LineLayout<'_>> = Vec::new();
    for layout in layouts.iter().filter(is_part) {
        if !cycle.contains(layout) {
            cycle.push(*layout);
        }
    }
    // The port may open at any line, and the first name in the alphabet usually leads.
    let first = (0..cycle.len()).min_by_key(|&at| cycle[at].0).unwrap_or(0);
    cycle.rotate_left(first);
    cycle
}
