//! Decides which of a sample's neighbours are copies of it, by the gap that follows them.

use std::collections::HashSet;

use bytemuck::cast_slice;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::forest::{NEIGHBOURS, Nearest, nearest};
use super::metric::{Metric, Sketches};
use super::pictures::Pictures;
use super::rows::Rows;
use super::sounds::Sounds;
use crate::data::set::samples::Samples;
use crate::data::split::partition::Partition;

/// The samples that are examined to learn whether a set is full of copies.
const PROBES: usize = 200;
/// From this many samples on, a set is searched whole only if more probes show that copies are
/// not a negligible share of it. They could flatter the accuracy by that share at most.
const LARGE: usize = 10_000;
const MANY_PROBES: usize = 2000;
const NEGLIGIBLE: f32 = 0.005;
const BATCH: usize = 5000;
/// Each search for larger clusters takes one in this many of the last one's candidates.
const THINNING: usize = 6;
/// Real rows fill fewer directions than they have columns.
const MOST_DIMENSIONS: usize = 8;

/// When the neighbours before a gap are copies.
#[derive(Clone, Copy, PartialEq)]
struct Rule {
    /// The most that the last copy's distance may be.
    distance: f32,
    /// The most that it may be as a share of the next neighbour's.
    ratio: f32,
    /// How often evenly scattered samples may leave such a gap.
    chance: f32,
}

/// What hardly ever holds between different samples, even of one face or of the digit 1.
const STRICT: Rule = Rule { distance: 0.02, ratio: 0.1, chance: 0.001 };
/// A set is full of copies if a third of its samples have some by this rule. Of the public sets
/// of faces, digits and clothes, at most a sixth do.
const TELLING: Rule = Rule { distance: 0.1, ratio: 0.3, chance: 0.02 };
/// What suffices in a set that is full of copies.
const LENIENT: Rule = Rule { distance: 0.2, ratio: 0.55, chance: 0.05 };

/// A sample of one of the sets that are compared, and its class.
pub(crate) type Item<'a> = (&'a Samples, usize, usize);

/// Joins in `copies` the near copies among `items`, which are distinct samples of one set.
pub(crate) fn join_near_copies(items: &[Item<'_>], copies: &mut Partition) {
    let Some(search) = Search::new(items) else {
        return;
    };
    let mut all: Vec<usize> = (0..items.len()).collect();
    all.shuffle(&mut ChaCha8Rng::seed_from_u64(0));
    let class_sizes = search.class_sizes(&all);
    let mut clusters = Partition::new(items.len());
    // A cluster that is much of its class is the class's look, and not one sample many times.
    let mut join = |links: Vec<(usize, usize)>| {
        let mut joined = clusters.clone();
        links.iter().for_each(|&(a, b)| joined.join(a, b));
        for (a, b) in links {
            if 2 * joined.size_of(a) <= class_sizes[items[a].2] {
                clusters.join(a, b);
                copies.join(items[a].1, items[b].1);
            }
        }
    };
    let rule = search.rule_for(&all, &all);
    let (links, unlinked) =
        rule.map_or_else(Default::default, |rule| search.links_within(&all, rule));
    // Under the strict rule, a few links inside a large cluster do not settle its members.
    let open = if rule == Some(LENIENT) { &unlinked } else { &all };
    join(links);

    // Where copies are more than the neighbours looked at, the gap shows among fewer candidates.
    let rule = Rule { ratio: search.metric.large_cluster_ratio(), ..TELLING };
    let probes = &open[..open.len().min(PROBES)];
    let mut count = all.len() / THINNING;
    while count >= NEIGHBOURS {
        if share_linked(&search.links(probes, &all[..count], rule), probes) > 0.5 {
            // Some clusters have too many candidates in one draw, or none.
            let mut left = open.clone();
            for candidates in all.chunks(count).take(THINNING) {
                let links = search.links(&left, candidates, rule);
                let linked: HashSet<usize> = links.iter().map(|link| link.0).collect();
                left.retain(|item| !linked.contains(item));
                join(links);
            }
        }
        count /= THINNING;
    }
}

/// Each of the items from `first_query` on that is a near copy of an item before that place, with
/// that item.
pub(crate) fn near_copies_across(items: &[Item<'_>], first_query: usize) -> Vec<(usize, usize)> {
    let Some(search) = Search::new(items) else {
        return Vec::new();
    };
    let candidates: Vec<usize> = (0..first_query).collect();
    let mut queries: Vec<usize> = (first_query..items.len()).collect();
    queries.shuffle(&mut ChaCha8Rng::seed_from_u64(0));
    let rule = search.rule_for(&queries, &candidates);
    let mut links = rule.map_or(Vec::new(), |rule| search.links(&queries, &candidates, rule));
    links.dedup_by_key(|link| link.0);
    links.sort_unstable();
    links
}

fn share_linked(links: &[(usize, usize)], queries: &[usize]) -> f32 {
    links.chunk_by(|a, b| a.0 == b.0).count() as f32 / queries.len().max(1) as f32
}

struct Search<'a> {
    items: &'a [Item<'a>],
    metric: Box<dyn Metric + 'a>,
    sketches: Sketches,
}

impl<'a> Search<'a> {
    /// Gives `None` for windows of a sensor, and for tiny pictures.
    fn new(items: &'a [Item<'a>]) -> Option<Self> {
        let bytes = || items.iter().map(|&(samples, index, _)| samples.bytes(index));
        let metric: Box<dyn Metric> = match items.first()?.0 {
            Samples::Pictures { shape, .. } => Box::new(Pictures::new(*shape, bytes().collect())?),
            Samples::Table { .. } => Box::new(Rows::new(bytes().map(cast_slice).collect())),
            Samples::Sounds(_) => Box::new(Sounds::new(bytes().map(cast_slice).collect())),
            Samples::Signals(_) => return None,
        };
        Some(Self { items, sketches: metric.sketches(), metric })
    }

    fn class_sizes(&self, among: &[usize]) -> Vec<usize> {
        let mut sizes = vec![0; self.items.iter().map(|item| item.2 + 1).max().unwrap_or(0)];
        among.iter().for_each(|&item| sizes[self.items[item].2] += 1);
        sizes
    }

    /// The rule that suits this set, or none if it is large and has too few copies to matter.
    fn rule_for(&self, queries: &[usize], candidates: &[usize]) -> Option<Rule> {
        let is_large = queries.len() >= LARGE;
        let probes = &queries[..queries.len().min(if is_large { MANY_PROBES } else { PROBES })];
        let neighbours = nearest(&self.sketches, probes, candidates);
        let share =
            |rule| share_linked(&self.links_to(probes, &neighbours, candidates, rule), probes);
        if share(TELLING) > 1.0 / 3.0 {
            return Some(LENIENT);
        }
        (!is_large || share(STRICT) >= NEGLIGIBLE).then_some(STRICT)
    }

    /// Links between the copies among `all`, and the items that have none. What an earlier batch
    /// found to be a copy is not examined again.
    fn links_within(&self, all: &[usize], rule: Rule) -> (Vec<(usize, usize)>, Vec<usize>) {
        let neighbours = nearest(&self.sketches, all, all);
        let mut is_linked = vec![false; self.items.len()];
        let mut links = Vec::new();
        for (batch, neighbours) in all.chunks(BATCH).zip(neighbours.chunks(BATCH)) {
            let open = batch.iter().zip(neighbours).filter(|(item, _)| !is_linked[**item]);
            let (batch, neighbours): (Vec<usize>, Vec<Nearest>) = open.unzip();
            for (a, b) in self.links_to(&batch, &neighbours, all, rule) {
                is_linked[a] = true;
                is_linked[b] = true;
                links.push((a, b));
            }
        }
        (links, all.iter().copied().filter(|&item| !is_linked[item]).collect())
    }

    /// Each of `queries` with each of its copies among `candidates`.
    fn links(&self, queries: &[usize], candidates: &[usize], rule: Rule) -> Vec<(usize, usize)> {
        self.links_to(queries, &nearest(&self.sketches, queries, candidates), candidates, rule)
    }

    fn links_to(
        &self,
        queries: &[usize],
        neighbours: &[Nearest],
        candidates: &[usize],
        rule: Rule,
    ) -> Vec<(usize, usize)> {
        let class_sizes = self.class_sizes(candidates);
        let links = queries.par_iter().zip(neighbours).flat_map_iter(|(&query, neighbours)| {
            let most = class_sizes[self.items[query].2] / 2;
            self.copies(query, neighbours, rule, most).into_iter().map(move |copy| (query, copy))
        });
        links.collect()
    }

    /// The neighbours of the same class before the last gap that has at most `most` of them.
    /// Copies under another label flatter no accuracy.
    fn copies(&self, query: usize, neighbours: &Nearest, rule: Rule, most: usize) -> Vec<usize> {
        let mut distance = self.metric.from(query);
        let mut measured = neighbours.samples().map(|other| (distance(other), other));
        let mut ranked: Vec<(f32, usize)> = measured.by_ref().take(3).collect();
        if ranked.iter().all(|entry| entry.0 > rule.distance) {
            return Vec::new();
        }
        ranked.extend(measured);
        ranked.sort_by(|a, b| a.0.total_cmp(&b.0));

        let dimension = self.metric.dimension().min(MOST_DIMENSIONS);
        let is_gap = |&count: &usize| {
            let (last, next) = (ranked[count - 1].0, ranked[count].0);
            let by_chance = libm::powf(rule.chance, 2.0 / (count * dimension) as f32);
            last <= rule.distance && last <= next * rule.ratio.min(by_chance)
        };
        let of_class = |count: usize| -> Vec<usize> {
            let others = ranked[..count].iter().map(|entry| entry.1);
            others.filter(|&other| self.items[other].2 == self.items[query].2).collect()
        };
        let mut clusters = (1..ranked.len()).rev().filter(is_gap).map(of_class);
        clusters.find(|cluster| cluster.len() <= most).unwrap_or_default()
    }
}
