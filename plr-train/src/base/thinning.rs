//! Takes an even part of a list that is too long to use whole.

/// At most `most` of `items`, evenly spread.
pub(crate) fn thinned<T: Copy>(items: &[T], most: usize) -> Vec<T> {
    let count = items.len().min(most);
    (0..count).map(|at| items[at * items.len() / count]).collect()
}
