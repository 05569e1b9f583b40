//! Windows that share readings, whether they were cut here or before they were saved.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use crate::base::thinning::thinned;
use crate::data::set::provenance::Place;
use crate::data::set::samples::Samples;
use crate::data::set::windows::Windows;

/// Two pieces overlap if one starts with at least this many values that the other ends with.
const SHARED: usize = 16;
/// With fewer different values than this, a start may match by chance.
const FEWEST_VALUES: usize = 5;
/// Only so many readings of a piece are searched.
const MOST_READINGS: usize = 1 << 15;
/// The whole set is searched only if a tenth of so many pieces overlap another.
const PROBES: usize = 50;

/// The places of the samples in the recordings that they were cut from, if the set was saved as
/// overlapping pieces, in any order.
pub(super) fn places(samples: &Samples) -> Option<Vec<Place>> {
    match samples {
        Samples::Signals(windows) => of_windows(windows),
        Samples::Sounds(windows) => of_windows(windows),
        Samples::Table { columns, values } if *columns >= 2 * SHARED => {
            let rows: Vec<&[u8]> = values.chunks(*columns).map(bytemuck::cast_slice).collect();
            let place = |(recording, start)| Place { recording, start, end: start + columns };
            Some(chains(&rows, size_of::<f32>(), 1)?.into_iter().map(place).collect())
        }
        _ => None,
    }
}

fn of_windows<T: bytemuck::Pod>(windows: &Windows<T>) -> Option<Vec<Place>> {
    let pieces: Vec<&[u8]> =
        windows.recordings.iter().map(|it| bytemuck::cast_slice(&it.values)).collect();
    let chains = chains(&pieces, size_of::<T>(), windows.cut.channels)?;
    let places = windows.positions.iter().map(|position| {
        let (recording, start) = chains[position.recording];
        let start = start + position.start;
        Place { recording, start, end: start + windows.cut.window }
    });
    Some(places.collect())
}

/// For each piece, the last piece of its chain and the reading of that chain at which it starts.
/// A value has `size` bytes.
fn chains(pieces: &[&[u8]], size: usize, channels: usize) -> Option<Vec<(usize, usize)>> {
    let (length, stride) = (SHARED * size, channels * size);
    let heads =
        pieces.iter().enumerate().filter_map(|(at, piece)| Some((piece.get(..length)?, at)));
    let heads: HashMap<&[u8], usize> = heads.collect();
    let stretches =
        |at: usize| pieces[at].windows(length).step_by(stride).enumerate().take(MOST_READINGS);
    let next = |at: usize| {
        // A steady or an exactly periodic signal matches at many places, and proves nothing.
        let matches =
            stretches(at).skip(1).filter_map(|(shift, it)| Some((shift, *heads.get(it)?)));
        matches.take(SHARED).find(|&(shift, other)| {
            let head = &pieces[other][..length];
            pieces[at][shift * stride..].iter().zip(pieces[other]).all(|(a, b)| a == b)
                && head.chunks(size).collect::<HashSet<_>>().len() >= FEWEST_VALUES
                && stretches(other).skip(1).all(|(_, stretch)| stretch != head)
        })
    };
    let all: Vec<usize> = (0..pieces.len()).collect();
    let probes = thinned(&all, PROBES);
    if 10 * probes.par_iter().filter(|&&at| next(at).is_some()).count() <= probes.len() {
        return None;
    }
    let mut links: Vec<_> = all.into_par_iter().map(next).collect();
    // Chains are placed backwards from their ends, which leave room for all shifts.
    let end = links.iter().flatten().map(|link| link.0).sum();
    let mut found: Vec<(usize, usize)> = (0..pieces.len()).map(|at| (at, end)).collect();
    for first in 0..pieces.len() {
        let (mut at, mut path) = (first, Vec::new());
        while let Some((shift, other)) = links[at].take() {
            path.push((at, shift, other));
            at = other;
        }
        for (at, shift, other) in path.into_iter().rev() {
            found[at] = (found[other].0, found[other].1 - shift);
        }
    }
    Some(found)
}

/// The stretches that these samples cover, in order and without overlaps.
pub(super) fn cover(places: &[Place], samples: &[usize]) -> Vec<Place> {
    let mut cover: Vec<Place> = samples.iter().filter_map(|&at| places.get(at).copied()).collect();
    cover.sort_by_key(|place| (place.recording, place.start));
    cover.dedup_by(|next, last| {
        let touches = next.recording == last.recording && next.start <= last.end;
        if touches {
            last.end = last.end.max(next.end);
        }
        touches
    });
    cover
}

/// Whether a place shares a reading with what [`cover`] gave.
pub(super) fn overlaps(own: &Place, cover: &[Place]) -> bool {
    let is_before = |other: &Place| (other.recording, other.end) <= (own.recording, own.start);
    let next = cover.get(cover.partition_point(is_before));
    next.is_some_and(|next| next.recording == own.recording && next.start < own.end)
}
