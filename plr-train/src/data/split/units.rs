//! The units that a split deals out: the largest that still leave each class on both sides.

use std::collections::HashMap;

use crate::data::set::dataset::Dataset;
use crate::data::split::partition::Partition;

/// What holds a unit together, from the weakest grouping to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Grouping {
    /// One sample, with its copies.
    Copies,
    /// All that there is of its class, in one run. It can only be cut.
    OnlyRun,
    Run,
    File,
    Group,
}

/// Samples that stay on one side, in their order.
#[derive(Clone, Debug)]
pub(crate) struct Unit {
    pub grouping: Grouping,
    pub samples: Vec<usize>,
}

impl Dataset {
    /// `among` in units with no stronger grouping than `strongest`.
    pub(crate) fn units(&self, among: &[usize], strongest: Grouping) -> Vec<Unit> {
        let units = self.whole_units(among, strongest);
        if units
            .first()
            .is_none_or(|unit| matches!(unit.grouping, Grouping::Copies | Grouping::Group))
        {
            return units;
        }
        // A file that holds all of some class must be divided, or that class could not be tested.
        let divide = |(is_lone, unit): (bool, Unit)| {
            if is_lone {
                self.gather(&unit.samples, Grouping::Run, &self.ties().runs)
            } else {
                vec![unit]
            }
        };
        let units = self.flag_lone(units).flat_map(divide).collect();
        let mark = |(is_lone, unit)| {
            if is_lone { Unit { grouping: Grouping::OnlyRun, ..unit } } else { unit }
        };
        self.flag_lone(units).map(mark).collect()
    }

    /// How many independent samples `among` is worth: (Σs)²/Σs² over the sizes s of its units,
    /// which is their number if they are equally large.
    pub(crate) fn independent(&self, among: &[usize]) -> f64 {
        let ties = self.ties();
        let strongest = if ties.groups.is_some() || ties.files_differ {
            Grouping::Group
        } else {
            Grouping::Run
        };
        let units = self.whole_units(among, strongest);
        let squares: f64 = units.iter().map(|unit| (unit.samples.len() as f64).powi(2)).sum();
        (among.len() as f64).powi(2) / squares
    }

    /// How many [`independent`](Self::independent) samples the whole set is worth.
    pub(crate) fn independent_samples(&self) -> f64 {
        self.independent(&(0..self.len()).collect::<Vec<_>>())
    }

    /// How many samples of each class a unit holds, as pairs of class and count.
    pub(super) fn class_counts(&self, unit: &Unit) -> Vec<(usize, usize)> {
        let mut classes: Vec<usize> = unit.samples.iter().map(|&at| self.class_of(at)).collect();
        classes.sort_unstable();
        classes.chunk_by(|a, b| a == b).map(|same| (same[0], same.len())).collect()
    }

    fn whole_units(&self, among: &[usize], strongest: Grouping) -> Vec<Unit> {
        let ties = self.ties();
        let groupings = [
            (Grouping::Group, ties.groups.as_ref()),
            (Grouping::File, ties.files.as_ref()),
            (Grouping::Run, ties.is_log.then_some(&ties.runs)),
        ];
        match groupings.into_iter().find(|(grouping, ids)| *grouping <= strongest && ids.is_some())
        {
            Some((grouping, Some(ids))) => {
                self.with_repeats_joined(self.gather(among, grouping, ids))
            }
            _ => self.gather(among, Grouping::Copies, &ties.copies),
        }
    }

    /// Each unit, after whether it is the only one of some class.
    fn flag_lone(&self, units: Vec<Unit>) -> impl Iterator<Item = (bool, Unit)> {
        let mut homes = self.per_class(0);
        let counts: Vec<_> = units.iter().map(|unit| self.class_counts(unit)).collect();
        counts.iter().flatten().for_each(|&(class, _)| homes[class] += 1);
        let is_lone = move |counts: Vec<(usize, usize)>| counts.iter().any(|c| homes[c.0] == 1);
        counts.into_iter().map(is_lone).zip(units)
    }

    /// Joins units that are largely copies of each other, such as a file that was saved twice.
    /// A few equal readings are a coincidence that new data will have too.
    fn with_repeats_joined(&self, mut units: Vec<Unit>) -> Vec<Unit> {
        let copies = &self.ties().copies;
        let mut homes = HashMap::new();
        let mut joined = Partition::new(units.len());
        for (number, unit) in units.iter().enumerate() {
            let mut own: Vec<usize> = unit.samples.iter().map(|&sample| copies[sample]).collect();
            own.sort_unstable();
            own.dedup();
            let mut seen_in: Vec<usize> =
                own.into_iter().map(|copy| *homes.entry(copy).or_insert(number)).collect();
            seen_in.sort_unstable();
            for shared in seen_in.chunk_by(|a, b| a == b) {
                if 2 * shared.len() > unit.samples.len().min(units[shared[0]].samples.len()) {
                    joined.join(number, shared[0]);
                }
            }
        }
        for (number, first) in joined.into_firsts().into_iter().enumerate() {
            if first != number {
                let samples = std::mem::take(&mut units[number].samples);
                units[first].samples.extend(samples);
            }
        }
        units.retain(|unit| !unit.samples.is_empty());
        units
    }

    fn gather(&self, among: &[usize], grouping: Grouping, ids: &[usize]) -> Vec<Unit> {
        let place = |at: usize| self.ties().places.get(at).map(|it| (it.recording, it.start));
        let mut samples = among.to_vec();
        samples.sort_unstable_by_key(|&sample| (ids[sample], place(sample), sample));
        let units = samples.chunk_by(|&a, &b| ids[a] == ids[b]);
        units.map(|samples| Unit { grouping, samples: samples.to_vec() }).collect()
    }
}
