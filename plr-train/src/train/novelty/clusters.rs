//! k-means, which gives the modes of normal data their start.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::tables::Moments;

const ITERATIONS: usize = 12;

/// The cluster of each row, among at most `count`. Every feature counts by its own spread.
pub(super) fn k_means(rows: &[&[u8]], count: usize, seed: u64) -> Vec<usize> {
    let weights: Vec<f32> = Moments::of(rows)
        .variances
        .iter()
        .map(|variance| (variance.sqrt() + 1.0).powi(-2))
        .collect();
    let distance = |row: &[u8], centre: &[u8]| -> f32 {
        let terms = row.iter().zip(centre).zip(&weights);
        terms.map(|((&x, &centre), weight)| f32::from(x.abs_diff(centre)).powi(2) * weight).sum()
    };
    let mut centres = spread_out(rows, count, seed, distance);
    let mut clusters = Vec::new();
    for _ in 0..ITERATIONS {
        let nearest = |row: &&[u8]| {
            let distances = centres.iter().map(|centre| distance(row, centre)).enumerate();
            distances.min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(cluster, _)| cluster)
        };
        let next: Vec<usize> = rows.iter().map(nearest).collect();
        if next == clusters {
            break;
        }
        clusters = next;
        let members = by_group(rows, &clusters).into_iter().filter(|members| !members.is_empty());
        centres = members.map(|members| Moments::of(&members).centre).collect();
    }
    clusters
}

/// The start of k-means++: each next centre is a row, drawn by its distance from those before.
fn spread_out(
    rows: &[&[u8]],
    count: usize,
    seed: u64,
    distance: impl Fn(&[u8], &[u8]) -> f32,
) -> Vec<Vec<u8>> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut centres = vec![rows[rng.random_range(0..rows.len())].to_vec()];
    let mut nearest: Vec<f32> = rows.iter().map(|row| distance(row, &centres[0])).collect();
    while centres.len() < count {
        let total: f32 = nearest.iter().sum();
        // Of a few draws, the one that brings all rows closest is seldom a lone outlier.
        let mut draw = || {
            let mut left = total * rng.random::<f32>();
            let is_drawn = |own: &f32| {
                left -= own;
                left < 0.0
            };
            let row = rows[nearest.iter().position(is_drawn).unwrap_or(0)];
            let closer =
                rows.iter().zip(&nearest).map(|(other, old)| old.min(distance(other, row)));
            (row, closer.collect::<Vec<f32>>())
        };
        let cost = |draw: &(&[u8], Vec<f32>)| draw.1.iter().sum::<f32>();
        let draws = [draw(), draw(), draw(), draw()].into_iter();
        let (row, closer) = draws.min_by(|a, b| cost(a).total_cmp(&cost(b))).expect("four draws");
        centres.push(row.to_vec());
        nearest = closer;
    }
    centres
}

/// The rows of each group, by its number.
pub(super) fn by_group<'a>(rows: &[&'a [u8]], groups: &[usize]) -> Vec<Vec<&'a [u8]>> {
    let mut members = vec![Vec::new(); groups.iter().max().map_or(0, |last| last + 1)];
    rows.iter().zip(groups).for_each(|(row, &group)| members[group].push(*row));
    members
}
