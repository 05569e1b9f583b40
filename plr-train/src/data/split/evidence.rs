//! Finds the ties between samples.

use super::likeness::Likeness;
use super::near::copies::{Item, join_near_copies};
use super::partition::{Partition, distinct, firsts, joined};
use super::{overlaps, sources};
use crate::data::set::dataset::{Dataset, cached};
use crate::data::set::origin::Origin;
use crate::data::set::provenance::{Place, Provenance};
use crate::data::set::ties::Ties;

/// Fewer neighbours than this are often alike by chance.
const FEWEST_PAIRS: usize = 12;

impl Dataset {
    pub(crate) fn ties(&self) -> &Ties {
        cached(&self.ties, || self.find_ties())
    }

    /// An unlabelled set is split as one class.
    pub(super) fn class_of(&self, sample: usize) -> usize {
        self.labels.get(sample).copied().unwrap_or(0)
    }

    pub(super) fn per_class(&self, value: usize) -> Vec<usize> {
        vec![value; self.classes.len().max(1)]
    }

    fn find_ties(&self) -> Ties {
        let Provenance { groups, places, has_clock, .. } = &self.provenance;
        let classes: Vec<usize> = (0..self.len()).map(|sample| self.class_of(sample)).collect();
        let groups = (!groups.is_empty()).then(|| firsts(groups.iter()));
        let recordings = |places: &[Place]| firsts(places.iter().map(|place| place.recording));
        let mut files = match places[..] {
            [] => firsts(self.origins.iter().map(Origin::file)),
            _ => recordings(places),
        };
        let mut order: Vec<usize> = (0..self.len()).collect();
        let chained = overlaps::places(&self.samples);
        if let Some(chained) = &chained {
            // One table may hold the pieces of many recordings.
            let chains = recordings(chained);
            files = if places.is_empty() { chains } else { joined(&files, &chains) };
            order.sort_by_key(|&sample| (chained[sample].recording, chained[sample].start));
        }
        let places = chained.unwrap_or_else(|| places.clone());
        let copies = self.copies(&places);
        let sources = groups.is_none().then(|| sources::of(self)).flatten();
        // Copies that are filed side by side make no log.
        let kin = match &sources {
            Some((sources, _)) if self.origins[0].is_picture_file() => &joined(&copies, sources),
            _ => &copies,
        };

        // Picture files follow each other by name, as the frames of a film do.
        let follows = |&(before, sample): &(usize, usize)| {
            let is_same = |ids: &[usize]| ids[sample] == ids[before];
            let are_pictures =
                [before, sample].iter().all(|&at| self.origins[at].is_picture_file());
            is_same(&classes)
                && groups.as_deref().is_none_or(is_same)
                && (is_same(&files) || are_pictures)
        };
        let mut runs: Vec<usize> = (0..self.len()).collect();
        let mut pairs = Vec::new();
        for (before, sample) in order.windows(2).map(|pair| (pair[0], pair[1])).filter(follows) {
            runs[sample] = runs[before];
            pairs.extend((kin[sample] != kin[before]).then_some((classes[sample], before, sample)));
        }
        pairs.sort_unstable();
        let is_file_a_class = distinct(&files) > 1 && firsts(classes.iter()) == files;
        let looks_recorded = *has_clock || is_file_a_class;
        let is_log = distinct(&recordings(&places)) < places.len() || {
            let likeness = Likeness::of(&self.samples, &pairs);
            let has_runs = pairs.len() >= FEWEST_PAIRS && 2 * pairs.len() >= distinct(kin);
            has_runs && (likeness.is_strong() || (looks_recorded && likeness.is_evident()))
        };
        // The frames of a film are held out by runs, whatever copies each frame has.
        let sources = sources
            .filter(|_| !(is_log && self.origins[0].is_picture_file()))
            .map(|(sources, names)| (joined(&files, &sources), names))
            .filter(|(sources, _)| *sources != files);
        let (files, files_differ, sources) = match sources {
            Some((sources, names)) => (Some(sources), true, names),
            None => {
                // Files are takes if they are neither one a class nor one a sample.
                let takes = distinct(&firsts(files.iter().zip(&classes)));
                let are_takes =
                    takes > distinct(&firsts(classes.iter())) && distinct(&files) < files.len();
                let differ = are_takes && (is_log || self.files_differ(&files));
                // Holding out one of two files is costly, so they must be seen to differ.
                let are_enough = differ || (are_takes && distinct(&files) > 2);
                (are_enough.then_some(files), differ, Vec::new())
            }
        };
        Ties { copies, groups, files, files_differ, sources, runs, is_log, places }
    }

    fn copies(&self, places: &[Place]) -> Vec<usize> {
        let mut copies = Partition::new(self.len());
        let mut items: Vec<Item<'_>> = Vec::new();
        for (sample, &first) in self.duplicates().first.iter().enumerate() {
            copies.join(sample, first);
            // Windows that are mostly the same readings are near each other, yet no copies.
            let last = items.last().and_then(|item| places.get(item.1));
            let repeats = last.is_some_and(|last| {
                let own = places[sample];
                own.recording == last.recording && 2 * own.start < last.start + last.end
            });
            if sample == first && !repeats {
                items.push((&self.samples, sample, self.class_of(sample)));
            }
        }
        join_near_copies(&items, &mut copies);
        copies.into_firsts()
    }

    fn files_differ(&self, files: &[usize]) -> bool {
        let take = |sample: usize| (self.class_of(sample), files[sample]);
        let mut order: Vec<usize> = (0..files.len()).collect();
        order.sort_by_key(|&sample| take(sample));
        let within_takes = order.windows(2).filter(|pair| take(pair[0]) == take(pair[1]));
        let pairs: Vec<_> =
            within_takes.map(|pair| (self.class_of(pair[0]), pair[0], pair[1])).collect();
        Likeness::of(&self.samples, &pairs).is_evident()
    }
}
