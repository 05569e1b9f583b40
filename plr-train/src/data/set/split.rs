//! Seeded, stratified splits that keep duplicates on one side.

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use crate::base::data_error::DataError;
use crate::base::text::quoted;
use crate::data::set::dataset::Dataset;

impl Dataset {
    /// Splits `among` into the rest and a held-out part with about `fraction` of each class.
    ///
    /// Every class keeps a sample in the rest, and gives at least one if it can. Duplicates stay
    /// together, so the held-out part is empty if each class is one sample repeated. Both lists
    /// are sorted.
    ///
    /// ```
    /// use plr_train::data::Dataset;
    ///
    /// let values = (0..10).map(|value| value as f32).collect();
    /// let data = Dataset::from_table(1, values, &["a", "b"].repeat(5))?;
    /// let all: Vec<usize> = (0..data.len()).collect();
    /// let (rest, held_out) = data.split(&all, 0.2, 7);
    /// assert_eq!(data.subset(&held_out).class_sizes(), [1, 1]);
    /// assert_eq!(rest.len(), 8);
    /// # Ok::<(), plr_train::data::DataError>(())
    /// ```
    pub fn split(&self, among: &[usize], fraction: f64, seed: u64) -> (Vec<usize>, Vec<usize>) {
        let mut left = self.per_class(0);
        among.iter().for_each(|&sample| left[self.class_of(sample)] += 1);
        let share = |&count: &usize| (count as f64 * fraction).round().max(1.0) as isize;
        let mut wanted: Vec<isize> = left.iter().map(share).collect();
        let mut rest = Vec::new();
        let mut held_out = Vec::new();
        for group in self.shuffled_groups(among, seed) {
            let classes = || group.iter().map(|&sample| self.class_of(sample));
            classes().for_each(|class| left[class] -= 1);
            let comes_closer = group.len() as isize <= 2 * wanted[self.class_of(group[0])];
            if fraction > 0.0 && comes_closer && classes().all(|class| left[class] > 0) {
                classes().for_each(|class| wanted[class] -= 1);
                held_out.extend(group);
            } else {
                classes().for_each(|class| left[class] += 1);
                rest.extend(group);
            }
        }
        (sorted(rest), sorted(held_out))
    }

    /// Deals `among` into `k` sorted parts, each with an even share of every class. Duplicates
    /// stay together. A part is empty if there are fewer distinct samples than parts.
    pub fn folds(&self, among: &[usize], k: usize, seed: u64) -> Vec<Vec<usize>> {
        let mut groups = self.shuffled_groups(among, seed);
        groups.sort_by_key(|group| (self.class_of(group[0]), usize::MAX - group.len()));
        let mut folds = vec![(Vec::new(), self.per_class(0)); k];
        for group in groups {
            let class = self.class_of(group[0]);
            let emptiest = folds.iter_mut().min_by_key(|(fold, sizes)| (sizes[class], fold.len()));
            if let Some((fold, sizes)) = emptiest {
                group.iter().for_each(|&sample| sizes[self.class_of(sample)] += 1);
                fold.extend(group);
            }
        }
        folds.into_iter().map(|(fold, _)| sorted(fold)).collect()
    }

    /// Picks `n` samples of each class, and returns them and the rest. Duplicates stay together.
    pub fn take_per_class(
        &self,
        n: usize,
        seed: u64,
    ) -> Result<(Vec<usize>, Vec<usize>), DataError> {
        let all: Vec<usize> = (0..self.len()).collect();
        let mut wanted = self.per_class(n);
        let mut taken = Vec::new();
        let mut rest = Vec::new();
        for group in self.shuffled_groups(&all, seed) {
            let class = self.class_of(group[0]);
            let is_pure = group.iter().all(|&sample| self.class_of(sample) == class);
            if is_pure && group.len() <= wanted[class] {
                wanted[class] -= group.len();
                taken.extend(group);
            } else {
                rest.extend(group);
            }
        }
        let mut classes = self.classes.iter().zip(self.class_sizes()).zip(wanted);
        let problem = match classes.find(|&((_, size), wanted)| size > 0 && wanted > 0) {
            Some(((name, size), _)) if size < n => {
                format!("the class {} has only {size}", quoted(name))
            }
            Some(((name, _), _)) => format!("the class {} has too many duplicates", quoted(name)),
            None if taken.is_empty() => "nothing would be left to train on".into(),
            None if rest.is_empty() => "nothing would be left to test on".into(),
            None => return Ok((sorted(taken), sorted(rest))),
        };
        Err(DataError::Samples(format!(
            "cannot take {n} samples of each class: {problem}; change --train-per-class"
        )))
    }

    /// An unlabelled set is split as one class.
    fn class_of(&self, sample: usize) -> usize {
        self.labels.get(sample).copied().unwrap_or(0)
    }

    fn per_class(&self, value: usize) -> Vec<usize> {
        vec![value; self.classes.len().max(1)]
    }

    fn shuffled_groups(&self, among: &[usize], seed: u64) -> Vec<Vec<usize>> {
        let first = &self.duplicates().first;
        let mut samples = among.to_vec();
        samples.sort_unstable_by_key(|&sample| (first[sample], sample));
        let groups = samples.chunk_by(|&a, &b| first[a] == first[b]);
        let mut groups: Vec<_> = groups.map(<[usize]>::to_vec).collect();
        groups.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        groups
    }
}

fn sorted(mut samples: Vec<usize>) -> Vec<usize> {
    samples.sort_unstable();
    samples
}
