//! Adapts a model on the host with the device's own learner, and writes the result as a file.

pub(crate) mod factory;
mod learner;
mod normal;

use plr_infer::MAX_LEARNED_SAMPLES;
use plr_infer::format::novelty::Novelty;
use plr_infer::format::{Fields, MAX_CLASSES, Record};

use super::encoding::write_with_record;
use super::file::Model;
use crate::base::error::Error;
use crate::data::set::dataset::Dataset;
use crate::front_end::sample::Sample;
use learner::{HostLearner, widened_fences, with_learner};

impl Model {
    /// Whether the model was trained to be [adapted](Self::adapt).
    #[doc(hidden)]
    pub fn is_adaptable(&self) -> bool {
        let model = self.loaded();
        Record::of(model.info()).is_ok() || normal::HostNormalLearner::new(&model).is_ok()
    }

    /// Refits D to labelled samples, exactly as a device's [`Learner`](plr_infer::Learner) would. Labels that the model
    /// lacks become classes. The result remembers the samples, and can be adapted again. A model of normal data takes them all as one new normal.
    ///
    /// ```
    /// use plr_train::{Settings, Trainer};
    ///
    /// let digits = plr_train::example::digits();
    /// let (nines, others): (Vec<_>, Vec<_>) = (0..digits.len()).partition(|&at| digits.labels()[at] == 9);
    /// let mut settings = Settings::default();
    /// (settings.hidden, settings.adaptable) = (Some(32), true);
    /// let model = Trainer::new(&digits.subset(&others), &settings).run()?.model;
    ///
    /// let adapted = model.adapt(&digits.subset(&nines[..20]))?;
    /// assert!(adapted.evaluate(&digits.subset(&nines[20..]))?.accuracy() > 0.5);
    /// # Ok::<(), plr_train::Error>(())
    /// ```
    pub fn adapt(&self, data: &Dataset) -> Result<Self, Error> {
        if self.finds_anomalies() {
            return self.add_normal(data);
        }
        let model = self.loaded();
        let record = Record::of(model.info())?;
        self.check_learnable(data, record.learned_samples(model.info().hidden()) as usize)?;
        // By class, so that new classes come in the data's order of labels however it is shuffled.
        let mut order: Vec<usize> = (0..data.len()).collect();
        order.sort_by_key(|&index| data.labels()[index]);
        let file = with_learner(&model, |learner| {
            let mut work = vec![0; model.workspace_words()];
            for index in order {
                let label = &data.classes()[data.labels()[index]];
                Sample::of(data, index).teach(learner, label, &mut work)?;
            }
            learner.refit()?;
            Ok(export(self.fields(), record, learner))
        })?;
        Self::from_bytes(file)
    }

    /// Refuses what the learner would, but at once and in the host's terms.
    fn check_learnable(&self, data: &Dataset, earlier: usize) -> Result<(), Error> {
        let labels = self.labels();
        let shown = data.classes().iter().zip(data.class_sizes()).filter(|(_, size)| *size > 0);
        let classes = labels.len() + shown.filter(|(label, _)| !labels.contains(label)).count();
        let problem = if !data.is_labelled() || data.is_empty() {
            "the data has no labelled samples to learn from".into()
        } else if earlier + data.len() > MAX_LEARNED_SAMPLES {
            format!(
                "a model can learn {MAX_LEARNED_SAMPLES} samples, but {earlier} earlier ones and {} new ones are more; give fewer, or train afresh",
                data.len()
            )
        } else if classes > MAX_CLASSES {
            format!(
                "the new labels make {classes} classes, and the limit is {MAX_CLASSES}; check the labels, or --label-column"
            )
        } else {
            return Ok(());
        };
        Err(Error::Unsuitable(problem))
    }
}

/// The file of the model that `learner` has made of the one with these `fields`.
fn export<'a>(mut fields: Fields<'a>, record: Record<'_>, learner: &'a HostLearner<'_>) -> Vec<u8> {
    let (hidden, outputs) = (fields.hidden as usize, (fields.classes + fields.junk) as usize);
    let (units, rest) = fields.tables.split_at(4 * hidden);
    let weights = &rest[4 * outputs..rest.len() - hidden * outputs];
    let (intercepts, classifier, widening) = learner.describe(&mut fields);
    let tables = [units, intercepts, weights, classifier].concat();
    let fences = widened_fences(&fields, widening);
    let novelty = if fields.novelty.is_empty() {
        Vec::new()
    } else {
        taught(learner.model().info().novelty())
    };
    let learned: Vec<u8> = learner.learned().flat_map(u32::to_le_bytes).collect();
    let (mut fields, mut record) = (fields, record);
    fields.tables = &tables;
    (fields.fences, fields.novelty) = (&fences, &novelty);
    record.learned = &learned;
    write_with_record(fields, &record)
}

/// The field `novelty` of a classifier that a learner has refitted.
fn taught(novelty: &Novelty<'_>) -> Vec<u8> {
    let Novelty { head, directions, modes, taught, .. } = *novelty;
    let mut field = Vec::new();
    head.write(
        &[directions, modes.heads.as_flattened(), modes.vectors, taught].concat(),
        &mut field,
    );
    field
}
