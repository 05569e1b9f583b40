//! Seeded, stratified splits that keep whatever belongs together on one side.

use std::collections::HashSet;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::base::data_error::DataError;
use crate::base::text::quoted;
use crate::data::set::dataset::Dataset;
use crate::data::split::overlaps::{cover, overlaps};
use crate::data::split::units::{Grouping, Unit};

impl Dataset {
    /// Splits `among` into the rest and a held-out part with about `fraction` of each class.
    ///
    /// Copies, groups, files and the runs of a log stay together, as `docs/validation.md` says. A
    /// class that is one run gives its end. Every class keeps a sample in the rest, and gives at
    /// least one if it can. A window that overlaps a held-out one is in neither list. Both lists
    /// are sorted.
    #[doc(hidden)]
    pub fn split(&self, among: &[usize], fraction: f64, seed: u64) -> (Vec<usize>, Vec<usize>) {
        self.split_by(Grouping::Group, among, fraction, seed)
    }

    /// Like [`split`](Self::split), and honours no stronger grouping than `strongest`.
    pub(crate) fn split_by(
        &self,
        strongest: Grouping,
        among: &[usize],
        fraction: f64,
        seed: u64,
    ) -> (Vec<usize>, Vec<usize>) {
        self.apart(among, self.share_of(strongest, among, fraction, seed))
    }

    /// About `fraction` of each class of `among`, in whole units.
    pub(crate) fn share_of(
        &self,
        strongest: Grouping,
        among: &[usize],
        fraction: f64,
        seed: u64,
    ) -> Vec<usize> {
        if fraction <= 0.0 {
            return Vec::new();
        }
        let mut quota = Quota::new(self.sizes_among(among), fraction);
        let mut held_out = Vec::new();
        let mut passed_over = Vec::new();
        for unit in self.shuffled_units(among, strongest, seed) {
            let counts = self.class_counts(&unit);
            if unit.grouping == Grouping::OnlyRun {
                let length = quota.wanted[counts[0].0].min(unit.samples.len() - 1);
                held_out.extend(&unit.samples[unit.samples.len() - length..]);
            } else if quota.comes_closer(&counts) && quota.take(&counts) {
                held_out.extend(unit.samples);
            } else {
                passed_over.push((unit, counts));
            }
        }
        // A class whose units are all too large still gives its smallest.
        passed_over.sort_by_key(|(unit, _)| unit.samples.len());
        for (unit, counts) in passed_over {
            if counts.iter().any(|&(class, _)| quota.held[class] == 0) && quota.take(&counts) {
                held_out.extend(unit.samples);
            }
        }
        sorted(held_out)
    }

    /// Deals `among` into `k` sorted parts, each with an even share of every class. What
    /// [`split`](Self::split) keeps together stays together, and a class that is one run is cut
    /// into `k` stretches. A part is empty if there is too little to go round.
    #[doc(hidden)]
    pub fn folds(&self, among: &[usize], k: usize, seed: u64) -> Vec<Vec<usize>> {
        self.folds_by(Grouping::Group, among, k, seed)
    }

    /// Like [`folds`](Self::folds), and honours no stronger grouping than `strongest`.
    fn folds_by(
        &self,
        strongest: Grouping,
        among: &[usize],
        k: usize,
        seed: u64,
    ) -> Vec<Vec<usize>> {
        let mut units = self.shuffled_units(among, strongest, seed);
        units.sort_by_key(|unit| (self.class_of(unit.samples[0]), usize::MAX - unit.samples.len()));
        let mut folds = vec![(Vec::new(), self.per_class(0)); k];
        for unit in units {
            let length = unit.samples.len();
            if unit.grouping == Grouping::OnlyRun {
                // The first fold gets the end, as it may be the only one that is used.
                for (number, (fold, _)) in folds.iter_mut().rev().enumerate() {
                    fold.extend(&unit.samples[number * length / k..(number + 1) * length / k]);
                }
                continue;
            }
            let counts = self.class_counts(&unit);
            let crowding = |sizes: &[usize]| -> usize {
                counts.iter().map(|&(class, count)| count * sizes[class]).sum()
            };
            let emptiest =
                folds.iter_mut().min_by_key(|(fold, sizes)| (crowding(sizes), fold.len()));
            if let Some((fold, sizes)) = emptiest {
                counts.iter().for_each(|&(class, count)| sizes[class] += count);
                fold.extend(unit.samples);
            }
        }
        folds.into_iter().map(|(fold, _)| sorted(fold)).collect()
    }

    /// Up to `k` pairs of samples to train on and to validate on. If no group can be spared, they
    /// are made within the groups, as a rough measure steers better than none.
    pub(crate) fn validation_folds(
        &self,
        among: &[usize],
        k: usize,
        seed: u64,
    ) -> Vec<(Vec<usize>, Vec<usize>)> {
        let folds = self.folds_by(self.grouping_for_validation(among, seed), among, k, seed);
        let folds = folds.into_iter().map(|held_out| self.apart(among, held_out));
        folds.filter(|(_, held_out)| !held_out.is_empty()).collect()
    }

    /// The strongest grouping that leaves some of `among` to validate on.
    pub(crate) fn grouping_for_validation(&self, among: &[usize], seed: u64) -> Grouping {
        let is_stuck = self.ties().groups.is_some() && self.split(among, 0.2, seed).1.is_empty();
        if is_stuck { Grouping::File } else { Grouping::Group }
    }

    /// The rest of `among` that overlaps none of `held_out`, and `held_out`; both sorted. A class
    /// of which nothing would be left to train on is not held out.
    fn apart(&self, among: &[usize], held_out: Vec<usize>) -> (Vec<usize>, Vec<usize>) {
        let places = &self.ties().places;
        let mut held_out = sorted(held_out);
        loop {
            let taken = cover(places, &held_out);
            let is_free = |sample: &usize| {
                held_out.binary_search(sample).is_err()
                    && !places.get(*sample).is_some_and(|place| overlaps(place, &taken))
            };
            let rest: Vec<usize> = among.iter().copied().filter(is_free).collect();
            let left = self.sizes_among(&rest);
            let count = held_out.len();
            held_out.retain(|&sample| left[self.class_of(sample)] > 0);
            if held_out.len() == count {
                return (sorted(rest), held_out);
            }
        }
    }

    /// Draws `n` samples of each class at random, and returns them and the rest. The duplicates of
    /// a drawn sample are in neither list, nor are the others of its group if groups were named.
    pub fn take_per_class(
        &self,
        n: usize,
        seed: u64,
    ) -> Result<(Vec<usize>, Vec<usize>), DataError> {
        let all: Vec<usize> = (0..self.len()).collect();
        let sizes = self.sizes_among(&all);
        let lacking = |among: &[usize]| {
            let left = self.sizes_among(among);
            (0..self.classes.len()).find(|&class| sizes[class] > 0 && left[class] < n)
        };
        // Groups are split first, as unevenly as still leaves enough to draw from.
        let tenths = (1..10).rev().filter(|_| !self.provenance.groups.is_empty());
        let mut splits = tenths.map(|tenths| self.split(&all, f64::from(tenths) / 10.0, seed));
        let (mut taken, mut rest) = match splits.next() {
            Some(first) if lacking(&first.0).is_none() => first,
            Some(first) => splits.find(|split| lacking(&split.0).is_none()).unwrap_or(first),
            None => (all.clone(), all.clone()),
        };
        taken.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        let mut counts = self.per_class(0);
        taken.retain(|&sample| {
            counts[self.class_of(sample)] += 1;
            counts[self.class_of(sample)] <= n
        });
        let first = &self.duplicates().first;
        let drawn: HashSet<usize> = taken.iter().map(|&sample| first[sample]).collect();
        rest.retain(|&sample| !drawn.contains(&first[sample]));
        let name = |class: usize| quoted(&self.classes[class]);
        let problem = match (lacking(&all), lacking(&taken)) {
            (Some(class), _) => format!("the class {} has only {}", name(class), sizes[class]),
            (_, Some(class)) => format!("the class {} has too few groups", name(class)),
            _ if n == 0 => "nothing would be left to train on".into(),
            _ if rest.is_empty() => "nothing would be left to test on".into(),
            _ => return Ok((sorted(taken), rest)),
        };
        Err(DataError::Samples(format!(
            "cannot take {n} samples of each class: {problem}; change --train-per-class"
        )))
    }

    pub(crate) fn sizes_among(&self, among: &[usize]) -> Vec<usize> {
        let mut sizes = self.per_class(0);
        among.iter().for_each(|&sample| sizes[self.class_of(sample)] += 1);
        sizes
    }

    fn shuffled_units(&self, among: &[usize], strongest: Grouping, seed: u64) -> Vec<Unit> {
        let mut units = self.units(among, strongest);
        units.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        units
    }
}

/// How many samples of each class there are, are to be held out, and are held out so far.
struct Quota {
    sizes: Vec<usize>,
    wanted: Vec<usize>,
    held: Vec<usize>,
}

impl Quota {
    fn new(sizes: Vec<usize>, fraction: f64) -> Self {
        let share = |&size: &usize| (size as f64 * fraction).round().max(1.0) as usize;
        Self { wanted: sizes.iter().map(share).collect(), held: vec![0; sizes.len()], sizes }
    }

    /// Whether these counts bring the classes' shares no further from the wanted, in squares.
    fn comes_closer(&self, counts: &[(usize, usize)]) -> bool {
        let change = |&(class, count): &(usize, usize)| {
            let excess = (count + 2 * self.held[class]) as f64 - 2.0 * self.wanted[class] as f64;
            count as f64 * excess / (self.sizes[class] as f64).powi(2)
        };
        counts.iter().map(change).sum::<f64>() <= 0.0
    }

    /// Holds these counts out, unless that leaves nothing of a class.
    fn take(&mut self, counts: &[(usize, usize)]) -> bool {
        let fits =
            counts.iter().all(|&(class, count)| self.held[class] + count < self.sizes[class]);
        if fits {
            counts.iter().for_each(|&(class, count)| self.held[class] += count);
        }
        fits
    }
}

fn sorted(mut samples: Vec<usize>) -> Vec<usize> {
    samples.sort_unstable();
    samples
}
