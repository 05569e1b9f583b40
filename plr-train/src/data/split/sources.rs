//! Finds the files that come from one source: the copies or slices of one take, or all that one
//! person recorded. The names suggest the sources, and the samples must bear them out.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::names::{self, Name, Parts};
use super::near::outline::outlines;
use super::near::{Metric, Rows};
use super::partition::{firsts, joined};
use crate::base::thinning::thinned;
use crate::data::set::dataset::Dataset;

/// The files whose nearest neighbour is looked up.
const PROBES: usize = 300;
/// The files, drawn at random, that show how often a probe shares a name by chance.
const DRAWS: usize = 32;
/// Files are alike if they are each other's nearest by this many deviations more often than by
/// chance, and in this share of the cases that chance leaves.
const DEVIATIONS: f64 = 3.5;
const SHARE: f64 = 0.15;
/// Fewer names than this may as well be `left` and `right`, unless their files are alike.
const FEWEST_PEOPLE: usize = 3;

/// For each sample, the first one from its source and the name of that, if files share sources.
pub(super) fn of(data: &Dataset) -> Option<(Vec<usize>, Vec<Arc<str>>)> {
    let path = |sample: usize| data.origins[sample].path();
    let file_of = firsts((0..data.len()).map(|at| (path(at).as_os_str(), data.class_of(at))));
    let mut order: Vec<usize> = (0..data.len()).collect();
    order.sort_by_key(|&sample| file_of[sample]);
    let files: Vec<&[usize]> = order.chunk_by(|&a, &b| file_of[a] == file_of[b]).collect();
    let paths: Vec<&Path> = files.iter().map(|file| path(file[0])).collect();
    if paths.iter().all(|path| path == &paths[0]) {
        return None;
    }
    let names: Vec<Name> = paths.into_iter().map(Name::of).collect();
    let mut search = Search {
        classes: files.iter().map(|file| data.class_of(file[0])).collect(),
        sizes: data.sizes_among(&files.iter().map(|file| file[0]).collect::<Vec<_>>()),
        sources: (0..files.len()).collect(),
        names: names.iter().map(Name::stem).collect(),
    };
    search.run(&names, || outlines(data.samples(), &files));
    let mut found = (vec![0; data.len()], vec![Arc::from(""); data.len()]);
    for (file, &source) in files.iter().zip(&search.sources) {
        let name: Arc<str> = search.names[source].into();
        for &sample in *file {
            (found.0[sample], found.1[sample]) = (files[source][0], Arc::clone(&name));
        }
    }
    search.sources.iter().enumerate().any(|(file, &source)| file != source).then_some(found)
}

/// Each list has an entry for each file. A file with several classes counts once for each.
struct Search<'a> {
    classes: Vec<usize>,
    /// The files of each class.
    sizes: Vec<usize>,
    /// The first file of the same source, as far as that is known yet.
    sources: Vec<usize>,
    names: Vec<&'a str>,
}

/// A part of the names, with the first file of its class in which each file's part is the same.
struct Key<'a> {
    parts: Parts<'a>,
    firsts: Vec<usize>,
}

/// A file, its nearest neighbour, and others at random.
type Probe = (usize, usize, Vec<usize>);

impl<'a> Search<'a> {
    fn run(&mut self, names: &[Name<'a>], outlines: impl FnOnce() -> Vec<Vec<f32>>) {
        let mut stems = vec![HashSet::new(); self.sizes.len()];
        names.iter().zip(&self.classes).for_each(|(it, &class)| _ = stems[class].insert(it.stem()));
        let originals = names.iter().zip(&self.classes).map(|(it, &at)| it.original(&stems[at]));
        let mut originals: Parts = originals.collect();
        let copied: HashSet<&str> = originals.iter().flatten().copied().collect();
        for (original, name) in originals.iter_mut().zip(names) {
            *original = original.or(copied.get(name.stem()).copied());
        }
        let originals = self.key(originals);
        self.join(&originals.parts, &originals.firsts);
        let mut keys: Vec<Key> =
            names::parts(names).into_par_iter().map(|it| self.key(it)).collect();
        keys.insert(0, originals);

        let mut alike = Vec::new();
        if keys.iter().any(|key| self.would_join(key)) {
            let outlines = outlines();
            let metric = Rows::new(outlines.iter().map(Vec::as_slice).collect());
            // Copies join first, then perhaps the takes of one person.
            while let Some(key) = self.likeliest(&keys, &metric) {
                self.join(&key.parts, &key.firsts);
                // Of the keys that say the same within the classes, one may hold across them.
                alike = keys.iter().filter(|other| other.firsts == key.firsts).collect();
            }
            let others = self.probes(&metric, |a, b| self.classes[a] != self.classes[b]);
            alike.retain(|key| {
                let is_proper = key.parts.iter().flatten().all(|part| names::is_proper(part));
                self.recurs(key) && (is_proper || surprise(&across(key), &others).is_some())
            });
        }
        let is_person = |key: &&Key| {
            let people: HashSet<&str> = key.parts.iter().flatten().copied().collect();
            let proper = people.iter().filter(|part| names::is_proper(part)).count();
            proper >= FEWEST_PEOPLE && 10 * proper > 9 * people.len() && self.recurs(key)
        };
        if let Some(key) = keys.iter().find(is_person).or(alike.first().copied()) {
            self.join(&key.parts, &across(key));
        }
    }

    /// A part that most of a class shares names that class, and no source in it. Where there is
    /// only one class, a few large parts are likely its modes, such as a motor's speeds.
    fn key(&self, mut parts: Parts<'a>) -> Key<'a> {
        let most_fifths = if self.sizes.len() > 1 { 4 } else { 1 };
        let mut found: HashMap<_, (usize, usize)> = HashMap::new();
        let mut is_one = vec![false; self.sizes.len()];
        let mut firsts: Vec<usize> = (0..parts.len()).collect();
        for (file, &class) in self.classes.iter().enumerate() {
            if let Some(part) = parts[file].filter(|part| !part.is_empty()) {
                let (first, count) = found.entry((class, part)).or_insert((file, 0));
                (firsts[file], *count) = (*first, *count + 1);
                is_one[class] |= 5 * *count > most_fifths * self.sizes[class];
            }
        }
        for (file, part) in parts.iter_mut().enumerate() {
            if is_one[self.classes[file]] || *part == Some("") {
                (*part, firsts[file]) = (None, file);
            }
        }
        Key { parts, firsts }
    }

    /// Whether the key leaves each source whole. `quiet` and `noisy` cut across the takes.
    fn nests(&self, key: &Key) -> bool {
        self.sources.iter().zip(&key.parts).all(|(&source, part)| key.parts[source] == *part)
    }

    fn would_join(&self, key: &Key) -> bool {
        let is_new = |(file, &first): (usize, &usize)| self.sources[file] != self.sources[first];
        key.firsts.iter().enumerate().any(is_new) && self.nests(key)
    }

    /// Whether most files have a part that another class has too.
    fn recurs(&self, key: &Key) -> bool {
        let firsts = across(key);
        let is_shared = |&file: &usize| self.classes[file] != self.classes[firsts[file]];
        let shared: HashSet<usize> =
            (0..firsts.len()).filter(is_shared).map(|file| firsts[file]).collect();
        2 * firsts.iter().filter(|first| shared.contains(first)).count() > firsts.len()
            && self.nests(key)
    }

    fn likeliest<'k>(&self, keys: &'k [Key<'a>], metric: &Rows) -> Option<&'k Key<'a>> {
        let probes = self.probes(metric, |a, b| {
            self.classes[a] == self.classes[b] && self.sources[a] != self.sources[b]
        });
        let open = keys.iter().rev().filter(|key| self.would_join(key));
        let scored = open.filter_map(|key| Some((surprise(&key.firsts, &probes)?, key)));
        scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, key)| key)
    }

    fn probes(&self, metric: &Rows, may_pair: impl Fn(usize, usize) -> bool + Sync) -> Vec<Probe> {
        let all: Vec<usize> = (0..self.classes.len()).collect();
        let probe = |file: usize| {
            let others: Vec<usize> = all.iter().copied().filter(|&it| may_pair(file, it)).collect();
            let mut distance = metric.from(file);
            let measured = others.iter().map(|&other| (distance(other), other));
            let (_, nearest) = measured.min_by(|a, b| a.0.total_cmp(&b.0))?;
            let mut rng = ChaCha8Rng::seed_from_u64(file as u64);
            Some((file, nearest, others.choose_multiple(&mut rng, DRAWS).copied().collect()))
        };
        thinned(&all, PROBES).into_par_iter().filter_map(probe).collect()
    }

    fn join(&mut self, parts: &Parts<'a>, firsts: &[usize]) {
        self.names.iter_mut().zip(parts).for_each(|(name, part)| *name = part.unwrap_or(name));
        self.sources = joined(&self.sources, firsts);
    }
}

/// For each file, the first of any class whose part is the same.
fn across(key: &Key) -> Vec<usize> {
    firsts(key.parts.iter().enumerate().map(|(file, part)| part.ok_or(file)))
}

/// By how many deviations the probes' nearest files share their key more often than chance has
/// it, if that is enough to call those files alike.
fn surprise(firsts: &[usize], probes: &[Probe]) -> Option<f64> {
    let mut sizes = vec![0; firsts.len()];
    firsts.iter().for_each(|&first| sizes[first] += 1);
    let (mut excess, mut room, mut variance) = (0.0, 0.0, 1.0);
    for (file, nearest, drawn) in probes.iter().filter(|probe| sizes[firsts[probe.0]] > 1) {
        let shares = |other: &usize| f64::from(firsts[*other] == firsts[*file]);
        let chance = drawn.iter().map(shares).sum::<f64>() / drawn.len() as f64;
        excess += shares(nearest) - chance;
        room += 1.0 - chance;
        variance += chance * (1.0 - chance);
    }
    Some(excess / f64::sqrt(variance)).filter(|&it| it > DEVIATIONS && excess > SHARE * room)
}
