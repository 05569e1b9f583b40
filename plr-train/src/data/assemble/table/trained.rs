//! Matches the names in a header with those of the training file.

use std::collections::HashMap;
use std::collections::VecDeque;
use std::hash::Hash;

use crate::base::data_error::Parsed;
use crate::base::text::{listed, quoted};
use crate::data::set::schema::{Columns, digest, short_hash};

/// The place in `header` of each column of the training file, or none if no name is shared.
pub(in crate::data::assemble) fn find_trained(
    trained: &Columns,
    header: &[String],
) -> Parsed<Option<Vec<usize>>> {
    let (places, names) = match trained {
        Columns::Names(names) => {
            let lower = |names: &[String]| names.iter().map(|name| name.to_lowercase()).collect();
            (places(lower(names), lower(header)), Some(names))
        }
        Columns::Hashes(salt, hashes) => {
            let found = header.iter().map(|name| short_hash(*salt, name)).collect();
            (places(hashes.clone(), found), None)
        }
        Columns::Unnamed | Columns::Digest(_) => return Ok(None),
    };
    let missing = (0..places.len()).filter(|&column| places[column].is_none());
    // Among many short hashes, a few match by chance.
    let by_chance = if names.is_some() { 0 } else { places.len() / 20 };
    match places.len() - missing.clone().count() {
        found if found <= by_chance => Ok(None),
        found if found == places.len() => Ok(places.into_iter().collect()),
        _ => {
            let name = |column: usize| {
                names.map_or(format!("number {}", column + 1), |names| quoted(&names[column]))
            };
            Err(format!(
                "the header lacks these columns of the training file: {}; add or rename them",
                listed(missing.map(name))
            ))
        }
    }
}

/// Equal names pair up in their order.
fn places<T: Eq + Hash>(wanted: Vec<T>, found: Vec<T>) -> Vec<Option<usize>> {
    let mut places: HashMap<T, VecDeque<usize>> = HashMap::new();
    for (place, name) in found.into_iter().enumerate() {
        places.entry(name).or_default().push_back(place);
    }
    wanted.iter().map(|name| places.get_mut(name)?.pop_front()).collect()
}

/// Refuses the training file's names in another order, if the model cannot sort them back.
pub(super) fn check_order(trained: &Columns, names: &[String]) -> Parsed<()> {
    match (trained, digest(names)) {
        (Columns::Digest(stored), found) if stored[..2] == found[..2] && *stored != found => {
            Err("the columns are in another order than in the training file, and the model had no \
             room for their names; save them in that order"
                .into())
        }
        _ => Ok(()),
    }
}
