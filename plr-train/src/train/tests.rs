//! Holds the trainer to what the traits promises a front end that learns from labels.

use std::sync::{Arc, Mutex};

use super::feature_cache::{CacheBudget, FeatureCache};
use super::junk::Junk;
use super::packaging::Packaging;
use super::recipe::{MANY_SAMPLES, Recipe};
use super::task::Task;
use crate::base::error::Error;
use crate::base::settings::Settings;
use crate::data::set::dataset::Dataset;
use crate::front_end;
use crate::front_end::traits::{Fitting, Plan, Section, SharedPlan};

/// A table's plan that claims to learn from labels, and records what it is fitted on.
#[derive(Debug)]
struct Spy {
    plan: SharedPlan,
    seen: Arc<Mutex<Vec<Vec<usize>>>>,
}

impl PartialEq for Spy {
    fn eq(&self, other: &Self) -> bool {
        self.plan == other.plan
    }
}

impl Plan for Spy {
    fn features(&self) -> usize {
        self.plan.features()
    }

    fn sample_bytes(&self) -> usize {
        self.plan.sample_bytes()
    }

    fn flags(&self) -> String {
        self.plan.flags()
    }

    fn takes(&self, other: &Dataset) -> bool {
        self.plan.takes(other)
    }

    fn outline(&self) -> Box<dyn Section> {
        self.plan.outline()
    }

    fn fit(
        &self,
        data: &Dataset,
        training: &[usize],
        how: &Fitting,
    ) -> Result<Box<dyn Section>, Error> {
        self.seen.lock().unwrap().push(training.to_vec());
        self.plan.fit(data, training, how)
    }

    fn learns_from_labels(&self) -> bool {
        true
    }

    fn is_raw(&self) -> bool {
        true
    }
}

/// Runs `job` on a task that may train on `count` samples, and gives the indices of each fit.
fn fits(count: usize, job: impl FnOnce(&Task<'_>, &Recipe)) -> Vec<Vec<usize>> {
    let values = (0..2 * count).map(|at| (at * 7919 % (2 * count)) as f32).collect();
    let data = Dataset::from_table(1, values, &["a", "a", "b", "b"].repeat(count / 2)).unwrap();
    let samples: Vec<usize> = (0..data.len()).step_by(2).collect();
    let settings = Settings { hidden: Some(2), iterations: Some(1), ..Settings::default() };
    let plan = front_end::plan(&data, &settings).unwrap();
    let seen = Arc::default();
    let spy = SharedPlan::new(Spy { plan, seen: Arc::clone(&seen) });
    let task = Task {
        data: &data,
        samples: &samples,
        junk: Junk::default(),
        settings: &settings,
        packaging: Packaging::new(&data, &settings, false),
        progress: &|_| (),
    };
    job(&task, &Recipe::new(spy, &data, count, &settings));
    let seen = seen.lock().unwrap().clone();
    assert!(seen.concat().iter().all(|index| index % 2 == 0), "a test sample was seen");
    seen
}

#[test]
fn each_fold_has_a_front_end_that_never_saw_its_held_out_samples() {
    let mut expected = Vec::new();
    let mut seen = fits(100, |task, recipe| {
        let folds = task.folds(task.samples, 100, 5);
        assert_eq!(
            FeatureCache::for_folds(task, task.samples, &folds, recipe, CacheBudget::FINAL)
                .unwrap()
                .len(),
            5
        );
        let indices = |places: &[usize]| places.iter().map(|&at| task.samples[at]).collect();
        expected = folds.iter().map(|(rest, _)| indices(rest)).collect::<Vec<Vec<usize>>>();
    });
    seen.sort();
    expected.sort();
    assert_eq!(seen, expected);
}

#[test]
fn calibration_uses_only_samples_that_its_front_end_never_saw() {
    for count in [100, MANY_SAMPLES] {
        let mut validated = 0;
        let seen =
            fits(count, |task, recipe| validated = task.fit(recipe).unwrap().validation.len());
        let unseen: usize = seen.iter().map(|training| count - training.len()).sum();
        assert!(validated > 0 && unseen == validated, "{count}: {unseen} and {validated}");
    }
}
