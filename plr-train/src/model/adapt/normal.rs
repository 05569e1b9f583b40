//! Adds a new normal on the host, with the device's own learner.

use plr_infer::format::novelty::{Head, MAX_NOVELTY_FEATURES};
use plr_infer::{MAX_LEARNED_SAMPLES, NormalLearner};

use super::learner::widened_fences;
use crate::base::error::Error;
use crate::data::set::dataset::Dataset;
use crate::front_end::sample::Sample;
use crate::model::encoding::to_file;
use crate::model::file::Model;

pub(super) type HostNormalLearner<'m> = NormalLearner<'m, MAX_NOVELTY_FEATURES>;

/// The most modes in a file. Each takes time at every inference.
const MOST_MODES: u16 = 256;

impl Model {
    /// The model that also calls samples like those of `data` normal.
    pub(super) fn add_normal(&self, data: &Dataset) -> Result<Self, Error> {
        let model = self.loaded();
        let mut learner = HostNormalLearner::new(&model)?;
        let (fewest, samples) = (HostNormalLearner::MIN_SAMPLES, data.len());
        if !(fewest..=MAX_LEARNED_SAMPLES).contains(&samples) {
            return Err(Error::Unsuitable(format!(
                "a new normal needs {fewest} to {MAX_LEARNED_SAMPLES} samples, but there are \
                 {samples}; about 60 are enough"
            )));
        }
        if model.info().novelty().head.modes >= MOST_MODES {
            let problem = format!("the model has {MOST_MODES} modes already; train it afresh");
            return Err(Error::Unsuitable(problem));
        }
        let mut work = vec![0; model.workspace_words()];
        (0..samples)
            .try_for_each(|at| Sample::of(data, at).show_as_normal(&mut learner, &mut work))?;
        learner.add_normal()?;

        let learned = learner.model();
        let novelty = learned.info().novelty();
        let (old, new) = (novelty.modes, novelty.learned);
        let heads = [old.heads, new.heads].concat();
        let tables = [novelty.directions, heads.as_flattened(), old.vectors, new.vectors].concat();
        let mut field = Vec::new();
        Head { modes: heads.len() as u16, ..novelty.head }.write(&tables, &mut field);
        let mut fields = self.fields();
        let fences = widened_fences(&fields, learner.widening());
        (fields.novelty, fields.fences) = (&field, &fences);
        Self::from_bytes(to_file(&fields))
    }
}
