//! Finds circles among the members of each folder: its files, its `mod.rs` and its subfolders.
//! Any circle of files shows as one of these, in the innermost folder that holds them all.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::source::Import;

/// A member of a folder, by its module. The folder's own module stands for its `mod.rs`.
type Member<'a> = &'a [String];

/// For two members of one folder, the first import that leads from one to the other.
type Steps<'a> = BTreeMap<(&'a [String], Member<'a>, Member<'a>), &'a Import<'a>>;

/// The shortest circle through each import that lies on one.
pub fn among<'a>(imports: &'a [Import<'a>]) -> Vec<String> {
    let mut steps = Steps::new();
    for import in imports {
        let from = &import.from.module[..];
        let to = &import.to.module[..];
        let depth = from.iter().zip(to).take_while(|(a, b)| a == b).count();
        let member = |module: &'a [String]| module.get(..=depth).unwrap_or(module);
        steps.entry((&from[..depth], member(from), member(to))).or_insert(import);
    }

    let mut circles = BTreeSet::new();
    for (&(folder, from, to), import) in &steps {
        if let Some(way_back) = shortest_way(&steps, folder, to, from) {
            let mut lines: Vec<_> = way_back.iter().map(ToString::to_string).collect();
            lines.push(import.to_string());
            lines.sort();
            circles.insert(format!("a circle:\n    {}", lines.join("\n    ")));
        }
    }
    circles.into_iter().collect()
}

fn shortest_way<'a>(
    steps: &Steps<'a>,
    folder: &[String],
    start: Member<'a>,
    goal: Member<'a>,
) -> Option<Vec<&'a Import<'a>>> {
    let mut seen = BTreeSet::from([start]);
    let mut queue = VecDeque::from([(start, Vec::new())]);
    while let Some((here, way)) = queue.pop_front() {
        if here == goal {
            return Some(way);
        }
        for (&(within, from, to), &import) in steps {
            if within == folder && from == here && seen.insert(to) {
                queue.push_back((to, [&way[..], &[import]].concat()));
            }
        }
    }
    None
}
