//! Takes a part of a list.

/// At most `most` of `items`, evenly spread.
pub(crate) fn thinned<T: Copy>(items: &[T], most: usize) -> Vec<T> {
    let count = items.len().min(most);
    (0..count).map(|at| items[at * items.len() / count]).collect()
}

/// The items at these places, in that order. An empty list stays empty.
pub(crate) fn picked<T: Clone>(items: &[T], places: &[usize]) -> Vec<T> {
    places.iter().filter(|_| !items.is_empty()).map(|&place| items[place].clone()).collect()
}
