//! Assembles a model file, and knows its size beforehand.

use plr_infer::format::{self, Fields, extra};

use super::background;
use super::calibration::Calibration;
use super::quantize::{IntegerClassifier, IntegerProjection};
use super::recipe::Recipe;
use crate::base::cores::Core;
use crate::base::settings::{Activation, Settings};
use crate::data::set::dataset::Dataset;
use crate::front_end::traits::Section;
use crate::model::adapt::factory::record_placeholder;
use crate::model::cost;
use crate::model::encoding::{CURVE_POINTS, to_file};

/// Column names may take this part of a budget.
const SCHEMA_SHARE: usize = 8;
/// The names of channels get less, since models of recordings live on the smallest budgets.
const CHANNELS_SHARE: usize = 80;

/// What goes into the file whatever the recipe.
pub(crate) struct Packaging {
    classes: usize,
    labels: Vec<u8>,
    schema: Vec<u8>,
    events: Vec<u8>,
    has_junk: bool,
    has_fences: bool,
    adaptable: bool,
    unsure_below: u8,
}

/// What training found.
pub(crate) struct Contents<'a> {
    pub section: &'a dyn Section,
    pub projection: &'a IntegerProjection,
    pub classifier: &'a IntegerClassifier,
    pub calibration: Calibration,
}

impl Packaging {
    pub fn new(data: &Dataset, settings: &Settings, has_junk: bool) -> Self {
        let share = if data.samples().cut().is_some() { CHANNELS_SHARE } else { SCHEMA_SHARE };
        Self {
            classes: data.classes().len(),
            labels: data.classes().join("\0").into_bytes(),
            schema: data
                .schema()
                .to_bytes(settings.budget.map_or(1 << 16, |budget| budget / share)),
            events: background::record(data, settings),
            has_junk,
            has_fences: settings.unknown,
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
        let extras = self.extras();
        let mut fields = contents.section.fields();
        projection.describe(&mut fields);
        (fields.margin_shift, fields.confidence) = (margin_shift, &curve);
        (fields.extras, fields.tables) = (&extras, &tables);
        self.describe(&mut fields);
        to_file(&fields)
    }

    /// The size of the file that `recipe` gives, or up to four bytes more.
    pub fn size(&self, recipe: &Recipe) -> usize {
        let (features, outputs) =
            (recipe.plan.features(), self.classes + usize::from(self.has_junk));
        let weights = (recipe.hidden * features * usize::from(recipe.bits)).div_ceil(8);
        let tables = weights + recipe.hidden * (4 + outputs) + 4 * outputs;
        let tables = vec![0; tables];
        let mut extras = self.extras();
        if self.adaptable {
            extras.extend(record_placeholder(recipe.hidden, outputs));
        }
        let section = recipe.plan.outline();
        let mut fields = self.outline(recipe, &*section);
        fields.confidence = &[0; CURVE_POINTS];
        fields.extras = &extras;
        fields.tables = &tables;
        format::encoded_len(&fields)
    }

    /// The estimated instructions of one inference of the model that `recipe` gives.
    pub fn instructions(&self, recipe: &Recipe, core: Core) -> u64 {
        cost::instructions(core, &self.outline(recipe, &*recipe.plan.outline()))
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
        if !self.has_fences {
            fields.fences = &[];
        }
    }

    fn extras(&self) -> Vec<u8> {
        let records = [(extra::SCHEMA, &self.schema), (extra::EVENTS, &self.events)]
            .into_iter()
            .filter(|(_, bytes)| !bytes.is_empty());
        records.flat_map(|record| postcard::to_allocvec(&record).expect("plain bytes")).collect()
    }
}
