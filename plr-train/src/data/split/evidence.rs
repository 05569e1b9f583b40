//! Finds the ties between samples.

use std::collections::HashMap;
use std::hash::Hash;

use crate::data::set::dataset::{Dataset, cached};
use crate::data::set::origin::Origin;
use crate::data::set::provenance::Provenance;
use crate::data::set::samples::Samples;
use crate::data::set::ties::Ties;
use crate::data::split::likeness::Likeness;
use crate::data::split::near::copies::{Item, join_near_copies};
use crate::data::split::partition::Partition;

/// Fewer neighbours than this are often alike by chance.
const FEWEST_PAIRS: usize = 12;

/// What a data set knows of its samples.
struct Evidence<'a> {
    pub samples: &'a Samples,
    /// A class for each sample.
    pub classes: &'a [usize],
    pub origins: &'a [Origin],
    pub provenance: &'a Provenance,
    /// For each sample, the first with the same values.
    pub duplicates: &'a [usize],
}

impl Dataset {
    pub(crate) fn ties(&self) -> &Ties {
        cached(&self.ties, || {
            Ties::of(&Evidence {
                samples: &self.samples,
                classes: &(0..self.len()).map(|sample| self.class_of(sample)).collect::<Vec<_>>(),
                origins: &self.origins,
                provenance: &self.provenance,
                duplicates: &self.duplicates().first,
            })
        })
    }

    /// An unlabelled set is split as one class.
    pub(super) fn class_of(&self, sample: usize) -> usize {
        self.labels.get(sample).copied().unwrap_or(0)
    }

    pub(super) fn per_class(&self, value: usize) -> Vec<usize> {
        vec![value; self.classes.len().max(1)]
    }
}

impl Ties {
    fn of(evidence: &Evidence<'_>) -> Self {
        let Provenance { groups, places, has_clock, .. } = evidence.provenance;
        let Evidence { samples, classes, origins, .. } = *evidence;
        let copies = evidence.copies();
        let files = if places.is_empty() {
            firsts(origins.iter().map(Origin::file))
        } else {
            firsts(places.iter().map(|place| place.recording))
        };
        let groups = (!groups.is_empty()).then(|| firsts(groups.iter()));

        // Picture files follow each other by name, as the frames of a film do.
        let follows = |sample: usize| {
            let is_same = |ids: &[usize]| ids[sample] == ids[sample - 1];
            let are_pictures = origins[sample - 1..=sample].iter().all(Origin::is_picture_file);
            is_same(classes)
                && groups.as_deref().is_none_or(is_same)
                && (is_same(&files) || are_pictures)
        };
        let mut runs: Vec<usize> = (0..classes.len()).collect();
        let mut pairs = Vec::new();
        for sample in (1..classes.len()).filter(|&sample| follows(sample)) {
            runs[sample] = runs[sample - 1];
            // Copies that are filed side by side make no log.
            if copies[sample] != copies[sample - 1] {
                pairs.push((classes[sample], sample - 1, sample));
            }
        }
        pairs.sort_unstable();
        let is_file_a_class = distinct(&files) > 1 && firsts(classes.iter()) == files;
        let looks_recorded = *has_clock || is_file_a_class;
        let is_log = places.windows(2).any(|pair| pair[0].recording == pair[1].recording) || {
            let likeness = Likeness::of(samples, &pairs);
            let has_runs = pairs.len() >= FEWEST_PAIRS && 2 * pairs.len() >= distinct(&copies);
            has_runs && (likeness.is_strong() || (looks_recorded && likeness.is_evident()))
        };
        let are_takes = evidence.are_takes(&files);
        let files_differ = are_takes && (is_log || evidence.files_differ(&files));
        // Holding out one of two files is costly, so they must be seen to differ.
        let files = (files_differ || (are_takes && distinct(&files) > 2)).then_some(files);
        Self { copies, groups, files, files_differ, runs, is_log }
    }
}

impl Evidence<'_> {
    fn copies(&self) -> Vec<usize> {
        let mut copies = Partition::new(self.classes.len());
        let mut items: Vec<Item<'_>> = Vec::new();
        for (sample, &first) in self.duplicates.iter().enumerate() {
            copies.join(sample, first);
            if sample == first {
                items.push((self.samples, sample, self.classes[sample]));
            }
        }
        join_near_copies(&items, &mut copies);
        copies.into_firsts()
    }

    /// Whether the files are separate takes, and neither one a class nor one a sample.
    fn are_takes(&self, files: &[usize]) -> bool {
        let takes = distinct(&firsts(files.iter().zip(self.classes)));
        takes > distinct(&firsts(self.classes.iter())) && distinct(files) < files.len()
    }

    fn files_differ(&self, files: &[usize]) -> bool {
        let take = |sample: usize| (self.classes[sample], files[sample]);
        let mut order: Vec<usize> = (0..files.len()).collect();
        order.sort_by_key(|&sample| take(sample));
        let within_takes = order.windows(2).filter(|pair| take(pair[0]) == take(pair[1]));
        let pairs: Vec<_> =
            within_takes.map(|pair| (self.classes[pair[0]], pair[0], pair[1])).collect();
        Likeness::of(self.samples, &pairs).is_evident()
    }
}

/// For each key, the place where it first comes.
fn firsts<K: Eq + Hash>(keys: impl Iterator<Item = K>) -> Vec<usize> {
    let mut seen = HashMap::new();
    keys.enumerate().map(|(place, key)| *seen.entry(key).or_insert(place)).collect()
}

/// The number of sets in a list of firsts.
fn distinct(firsts: &[usize]) -> usize {
    firsts.iter().enumerate().filter(|&(place, &first)| place == first).count()
}
