//! Assembles a model file, and knows its size beforehand.

use plr_infer::format::novelty::MAX_NOVELTY_FEATURES;
use plr_infer::format::{self, Fields, extra};

use super::background;
use super::calibration::Calibration;
use super::quantize::{IntegerClassifier, IntegerProjection};
use super::recipe::Recipe;
use crate::base::cores::Core;
use crate::base::settings::{Activation, NoveltyForm, Settings};
use crate::data::set::dataset::Dataset;
use crate::front_end::traits::Section;
use crate::model::adapt::factory::record_placeholder;
use crate::model::cost;
use crate::model::encoding::{CURVE_POINTS, to_file};

/// Column names may take this part of a budget.
const SCHEMA_SHARE: usize = 8;
/// The names of channels get less, since models of recordings live on the smallest budgets.
const CHANNELS_SHARE: usize = 80;

/// Novelty adds at most this part to the instructions on any core: a quarter, less what the
/// estimates may be off by.
const NOVELTY_INSTRUCTIONS: f64 = 0.22;

/// What goes into the file whatever the recipe.
pub(crate) struct Packaging {
    classes: usize,
    labels: Vec<u8>,
    schema: Vec<u8>,
    events: Vec<u8>,
    has_junk: bool,
    /// Whether the model can answer `unknown`, and so has fences and novelty.
    has_unknown: bool,
    novelty: Option<NoveltyForm>,
    budget: Option<usize>,
    adaptable: bool,
    unsure_below: u8,
}

/// What training found.
pub(crate) struct Contents<'a> {
    pub section: &'a dyn Section,
    pub projection: &'a IntegerProjection,
    pub classifier: &'a IntegerClassifier,
    pub calibration: Calibration,
    pub novelty: &'a [u8],
}

impl Packaging {
    pub fn new(data: &Dataset, settings: &Settings, has_junk: bool) -> Self {
        Self {
            classes: data.classes().len(),
            labels: data.classes().join("\0").into_bytes(),
            schema: schema_record(data, settings),
            events: background::record(data, settings),
            has_junk,
            has_unknown: settings.unknown,
            novelty: settings.novelty,
            budget: settings.budget,
            adaptable: settings.adaptable,
            unsure_below: settings.unsure_below,
        }
    }

    pub fn write(&self, contents: &Contents<'_>) -> Vec<u8> {
        let Contents { projection, classifier, .. } = contents;
        let words = projection.words.iter().chain(&classifier.intercepts);
        let mut tables: Vec<u8> = words.flat_map(|word| word.to_le_bytes()).collect();
        let pack = |codes: &[u8]| {
            codes.iter().rev().fold(0_u16, |byte, &code| byte << projection.bits | u16::from(code))
                as u8
        };
        tables.extend(projection.codes.chunks(usize::from(8 / projection.bits)).map(pack));
        tables.extend(classifier.entries.iter().map(|entry| entry.cast_unsigned()));

        let (margin_shift, curve) = contents.calibration.curve(classifier.scale);
        let extras = extras(&self.schema, &self.events);
        let mut fields = contents.section.fields();
        projection.describe(&mut fields);
        (fields.margin_shift, fields.confidence) = (margin_shift, &curve);
        (fields.extras, fields.novelty, fields.tables) = (&extras, contents.novelty, &tables);
        self.describe(&mut fields);
        to_file(&fields)
    }

    /// The form of novelty for `recipe`: the user's, or else the best that takes a small part of
    /// the bytes and of the time.
    pub fn novelty(&self, recipe: &Recipe) -> Option<NoveltyForm> {
        if !self.has_unknown || self.novelty.is_some() {
            return self.novelty;
        }
        // Other light and other angles are to be familiar, but lie far from the centres.
        if recipe.plan.own_copies() > 0 {
            return Some(NoveltyForm::Margin);
        }
        let (features, section) = (recipe.plan.features(), recipe.plan.outline());
        let room = match self.budget {
            Some(budget) => budget / recipe.plan.novelty_share(),
            None => self.size_with(recipe, &[]) / 2,
        };
        let without = self.outline(recipe, &*section);
        let is_small = |form: &NoveltyForm| {
            let (field, mut with) = (form.blank(features, self.classes, self.adaptable), without);
            with.novelty = &field;
            let is_quick = |&core: &Core| {
                cost::novelty::instructions(core, &with, features)
                    <= NOVELTY_INSTRUCTIONS * cost::instructions(core, &without) as f64
            };
            features <= MAX_NOVELTY_FEATURES
                && field.len() <= room
                && Core::ALL.iter().all(is_quick)
        };
        let with_centres = [NoveltyForm::Directions, NoveltyForm::Centres];
        Some(with_centres.into_iter().find(is_small).unwrap_or(NoveltyForm::Margin))
    }

    fn blank_novelty(&self, recipe: &Recipe) -> Vec<u8> {
        let blank =
            |form: NoveltyForm| form.blank(recipe.plan.features(), self.classes, self.adaptable);
        self.novelty(recipe).map_or(Vec::new(), blank)
    }

    /// The size of the file that `recipe` gives, or up to four bytes more.
    pub fn size(&self, recipe: &Recipe) -> usize {
        self.size_with(recipe, &self.blank_novelty(recipe))
    }

    fn size_with(&self, recipe: &Recipe, novelty: &[u8]) -> usize {
        let (features, outputs) =
            (recipe.plan.features(), self.classes + usize::from(self.has_junk));
        let weights = (recipe.hidden * features * usize::from(recipe.bits)).div_ceil(8);
        let tables = weights + recipe.hidden * (4 + outputs) + 4 * outputs;
        let tables = vec![0; tables];
        let mut extras = extras(&self.schema, &self.events);
        if self.adaptable {
            extras.extend(record_placeholder(recipe.hidden, outputs));
        }
        let section = recipe.plan.outline();
        let mut fields = self.outline(recipe, &*section);
        fields.confidence = &[0; CURVE_POINTS];
        fields.extras = &extras;
        (fields.novelty, fields.tables) = (novelty, &tables);
        format::encoded_len(&fields)
    }

    /// The estimated instructions of one inference of the model that `recipe` gives.
    pub fn instructions(&self, recipe: &Recipe, core: Core) -> u64 {
        let (section, novelty) = (recipe.plan.outline(), self.blank_novelty(recipe));
        let mut fields = self.outline(recipe, &*section);
        fields.novelty = &novelty;
        cost::instructions(core, &fields)
    }

    /// The fields of `recipe` that are known before training.
    fn outline<'a>(&'a self, recipe: &Recipe, section: &'a dyn Section) -> Fields<'a> {
        let mut fields = section.fields();
        fields.hidden = recipe.hidden as u32;
        fields.bits = recipe.bits.into();
        fields.activation = if recipe.activation == Activation::Sigmoid { &[0; 256] } else { &[] };
        self.describe(&mut fields);
        fields
    }

    fn describe<'a>(&'a self, fields: &mut Fields<'a>) {
        (fields.classes, fields.labels) = (self.classes as u32, &self.labels);
        (fields.junk, fields.unsure_below) = (self.has_junk.into(), self.unsure_below.into());
        if !self.has_unknown {
            fields.fences = &[];
        }
    }
}

/// How later files are read, in the room that the budget leaves for it.
pub(super) fn schema_record(data: &Dataset, settings: &Settings) -> Vec<u8> {
    let share = if data.samples().cut().is_some() { CHANNELS_SHARE } else { SCHEMA_SHARE };
    data.schema().to_bytes(settings.budget.map_or(1 << 16, |budget| budget / share))
}

/// The model's `extras`, with those of these records that are not empty.
pub(super) fn extras(schema: &[u8], events: &[u8]) -> Vec<u8> {
    let records = [(extra::SCHEMA, schema), (extra::EVENTS, events)];
    let records = records.into_iter().filter(|(_, bytes)| !bytes.is_empty());
    records.flat_map(|record| postcard::to_allocvec(&record).expect("plain bytes")).collect()
}
