//! Finds most of each sample's nearest neighbours, without comparing all pairs: the samples are
//! halved across random directions until few are left together, and that several times over.

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::metric::{Sketches, dot};
use crate::base::vectors::vectorized;

/// The neighbours that are found for each sample.
pub(super) const NEIGHBOURS: usize = 12;
const TREES: u64 = 4;
/// The most candidates that are compared with a sample in each tree.
const LEAF: usize = 256;
/// The candidates whose distances are computed side by side.
const LANES: usize = 32;

/// The nearest candidates so far, nearest first, after their sketches' squared distances.
#[derive(Clone, Copy)]
pub(super) struct Nearest([(f32, u32); NEIGHBOURS]);

impl Nearest {
    pub fn samples(&self) -> impl Iterator<Item = usize> {
        self.0.iter().take_while(|entry| entry.0.is_finite()).map(|entry| entry.1 as usize)
    }

    fn farthest(&self) -> f32 {
        self.0[NEIGHBOURS - 1].0
    }

    fn offer(&mut self, distance: f32, sample: u32) {
        if self.0.iter().all(|entry| entry.1 != sample) {
            let place = self.0.partition_point(|entry| entry.0 <= distance);
            self.0.copy_within(place..NEIGHBOURS - 1, place + 1);
            self.0[place] = (distance, sample);
        }
    }
}

/// A sample whose neighbours are wanted.
type Query<'a> = (usize, &'a mut Nearest);

/// The neighbours of each of `queries` among `candidates`. No sample is its own.
pub(super) fn nearest(
    sketches: &Sketches,
    queries: &[usize],
    candidates: &[usize],
) -> Vec<Nearest> {
    let mut found = vec![Nearest([(f32::INFINITY, u32::MAX); NEIGHBOURS]); queries.len()];
    let is_small = queries.len() * candidates.len() <= (8 * LEAF).pow(2);
    for tree in 0..if is_small { 1 } else { TREES } {
        let queries = queries.iter().copied().zip(&mut found).collect();
        if is_small {
            compare_all(sketches, queries, candidates);
        } else {
            descend(sketches, queries, candidates.to_vec(), tree);
        }
    }
    found
}

fn descend(sketches: &Sketches, queries: Vec<Query<'_>>, candidates: Vec<usize>, seed: u64) {
    if queries.is_empty() {
        return;
    }
    if candidates.len() <= LEAF {
        return compare_all(sketches, queries, &candidates);
    }
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let [a, b] = [(); 2].map(|()| sketches.of(*candidates.choose(&mut rng).unwrap_or(&0)));
    let direction: Vec<f32> = a.iter().zip(b).map(|(a, b)| a - b).collect();
    let height = |sample: usize| dot(sketches.of(sample), &direction);
    let order = |a: &(f32, usize), b: &(f32, usize)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
    let mut ranked: Vec<_> =
        candidates.into_iter().map(|sample| (height(sample), sample)).collect();
    let half = ranked.len() / 2;
    let (below, &mut median, above) = ranked.select_nth_unstable_by(half, order);
    let low = below.iter().map(|entry| entry.1).collect();
    let high = above.iter().map(|entry| entry.1).chain([median.1]).collect();
    let (low_queries, high_queries) =
        queries.into_iter().partition(|query| order(&(height(query.0), query.0), &median).is_lt());
    let seeds: [u64; 2] = rng.random();
    rayon::join(
        || descend(sketches, low_queries, low, seeds[0]),
        || descend(sketches, high_queries, high, seeds[1]),
    );
}

fn compare_all(sketches: &Sketches, queries: Vec<Query<'_>>, candidates: &[usize]) {
    // Each block holds one value of all its candidates, then the next value.
    let transposed = |block: &[usize]| {
        let mut values = vec![[0.0; LANES]; sketches.width];
        for (lane, &sample) in block.iter().enumerate() {
            values
                .iter_mut()
                .zip(sketches.of(sample))
                .for_each(|(lanes, &value)| lanes[lane] = value);
        }
        values
    };
    let blocks: Vec<_> = candidates.chunks(LANES).map(|block| (block, transposed(block))).collect();
    queries.into_par_iter().with_min_len(LEAF).for_each(|(query, nearest)| {
        for (samples, values) in &blocks {
            let distances = vectorized(
                #[inline(always)]
                || distances(sketches.of(query), values),
            );
            for (&distance, &sample) in distances.iter().zip(*samples) {
                if distance < nearest.farthest() && sample != query {
                    nearest.offer(distance, sample as u32);
                }
            }
        }
    });
}

#[inline(always)]
fn distances(sketch: &[f32], block: &[[f32; LANES]]) -> [f32; LANES] {
    let mut sums = [0.0; LANES];
    for (own, others) in sketch.iter().zip(block) {
        for (sum, other) in sums.iter_mut().zip(others) {
            *sum += (own - other) * (own - other);
        }
    }
    sums
}
