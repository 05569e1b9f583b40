//! Shares the sections out among an archive's members, and decides which names are global.
//!
//! A linker takes a member whole or not at all. So sections that the same entry points reach make
//! one member, and a firmware gets just what its calls need, even without `--gc-sections`.

use std::collections::{BTreeMap, BTreeSet};

use super::linked::Linked;

/// What starts the name of every entry point in `firmware-example/c`.
const ENTRY: &str = "plr_c_";

pub(super) struct Split {
    /// The sections of each member.
    pub members: Vec<Vec<usize>>,
    /// The name of each symbol that firmware calls.
    pub entries: BTreeMap<usize, String>,
    /// The name of each symbol that one member needs from another.
    pub shared: BTreeMap<usize, String>,
}

impl Split {
    /// Every global name starts with `prefix`. It fails if the code needs a name from outside.
    pub fn of(linked: &Linked<'_>, prefix: &str) -> Result<Self, String> {
        let mut entries = BTreeMap::new();
        let mut callers = BTreeMap::<usize, BTreeSet<&str>>::new();
        for (index, symbol) in linked.symbols.iter().enumerate() {
            let (Some(call), Some(section)) = (symbol.name.strip_prefix(ENTRY), symbol.section)
            else {
                continue;
            };
            entries.insert(index, format!("{prefix}_{call}"));
            for reached in reached_from(linked, section)? {
                callers.entry(reached).or_default().insert(call);
            }
        }
        let mut members = BTreeMap::<_, Vec<usize>>::new();
        let mut shared = BTreeMap::new();
        for (&section, calls) in &callers {
            members.entry(calls).or_default().push(section);
            for symbol in linked.sections[section].relocations.iter().map(|place| place.symbol) {
                let home = linked.symbols[symbol].section;
                if home.is_some_and(|home| callers[&home] != *calls) {
                    shared.insert(symbol, format!("{prefix}_private_{symbol}"));
                }
            }
        }
        Ok(Self { members: members.into_values().collect(), entries, shared })
    }
}

fn reached_from(linked: &Linked<'_>, start: usize) -> Result<BTreeSet<usize>, String> {
    let mut reached = BTreeSet::from([start]);
    let mut pending = vec![start];
    while let Some(section) = pending.pop() {
        let places = linked.sections[section].relocations.iter();
        for symbol in places.filter(|place| place.symbol != 0).map(|place| place.symbol) {
            let symbol = &linked.symbols[symbol];
            let home = symbol.section.ok_or_else(|| format!("it needs `{}`", symbol.name))?;
            if reached.insert(home) {
                pending.push(home);
            }
        }
    }
    Ok(reached)
}
