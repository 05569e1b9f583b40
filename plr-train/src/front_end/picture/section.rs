//! A picture's front end, with its gains fitted.

use maud::Markup;
use plr_infer::format::{Extension, Fields};

use super::extractor::{PictureAugmenter, PictureExtractor, shape};
use super::gains::{self, COUNT_PROBE_GAIN, PROBE_GAIN};
use super::layout::{self, PictureLayout};
use super::variation::Variation;
use super::{cost, description, drawing};
use crate::base::cores::Core;
use crate::base::thinning::thinned;
use crate::data::set::dataset::Dataset;
use crate::data::set::expected::Expected;
use crate::data::set::schema::Schema;
use crate::front_end::sample::Sample;
use crate::front_end::traits::{Augmenter, CostTerms, Description, Extractor, Section};

/// The gains are fitted to no more pictures than this.
const MOST_PICTURES: usize = 500;

/// It holds only the numbers that describe a picture's front end.
pub(super) struct PictureSection {
    /// All but the section.
    fields: Fields<'static>,
    extension: Extension,
    section: Option<Vec<u8>>,
    /// Only a section that was just fitted has any.
    variation: Variation,
}

impl PictureSection {
    fn new(fields: Fields<'static>, extension: Extension) -> Self {
        let section = extension.to_bytes().map(|bytes| bytes.to_vec());
        Self { fields, extension, section, variation: Variation::default() }
    }

    pub fn of(model: &Fields<'_>) -> Self {
        let mut fields = Fields::default();
        fields.channels = model.channels;
        (fields.source_width, fields.source_height) = (model.source_width, model.source_height);
        (fields.width, fields.height) = (model.width, model.height);
        (fields.mean_width, fields.mean_height) = (model.mean_width, model.mean_height);
        (fields.edge_width, fields.edge_height) = (model.edge_width, model.edge_height);
        fields.directions = model.directions;
        fields.edge_gain = model.edge_gain;
        fields.normalize = model.normalize;
        Self::new(fields, Extension::read(model.section).expect("a checked section"))
    }

    fn with_gain(layout: &PictureLayout, gain: u16) -> Self {
        let mut fields = layout.fields();
        fields.edge_gain = if layout.options.has_edges() { gain.into() } else { 0 };
        Self::new(fields, layout.options.extension(gain))
    }

    /// The section with the gain that takes the most bytes to store.
    pub fn outline(layout: &PictureLayout) -> Self {
        Self::with_gain(layout, u16::MAX)
    }

    /// The section with the gains that suit the `training` pictures.
    pub fn fit(layout: &PictureLayout, data: &Dataset, training: &[usize]) -> Self {
        let Self { mut fields, mut extension, .. } = Self::with_gain(layout, PROBE_GAIN);
        if layout.options.has_edges() || layout.options.has_counts() {
            extension.count_gains = layout.options.extension(COUNT_PROBE_GAIN).count_gains;
            let probe = Self::new(fields, extension);
            let features =
                <dyn Section>::extract_all(&probe, data, &thinned(training, MOST_PICTURES));
            let rows: Vec<&[u8]> = features.chunks(probe.features()).collect();
            gains::fit(&rows, &mut fields, &mut extension);
        }
        Self { variation: layout.variation, ..Self::new(fields, extension) }
    }
}

impl Section for PictureSection {
    fn fields(&self) -> Fields<'_> {
        let mut fields = self.fields;
        fields.section = self.section.as_ref().map_or(&[], |bytes| bytes);
        fields
    }

    fn features(&self) -> usize {
        layout::features(&self.fields, &self.extension)
    }

    fn cost_terms(&self, core: Core) -> CostTerms {
        cost::terms(core, &self.fields, &self.extension)
    }

    fn expected(&self, schema: Schema) -> Expected {
        let Fields { width, height, source_width, source_height, channels, .. } = self.fields;
        let source = shape(source_width, source_height, channels);
        Expected::pictures(shape(width, height, channels), source, schema)
    }

    fn describe(&self, _: &Schema) -> Description {
        description::describe(&self.fields, self.extension)
    }

    fn feature_names(&self, _: &Schema) -> Vec<String> {
        super::names::feature_names(&self.fields())
    }

    fn extractor(&self) -> Box<dyn Extractor + '_> {
        Box::new(PictureExtractor::new(self.fields()))
    }

    fn augmenter(&self) -> Option<Box<dyn Augmenter + '_>> {
        Some(Box::new(PictureAugmenter::new(self.fields(), self.variation)))
    }

    fn features_in_place<'s>(&self, sample: Sample<'s>) -> Option<&'s [u8]> {
        let Fields { width, height, mean_width, mean_height, channels, .. } = self.fields;
        let is_plain = self.section.is_none()
            && self.fields.directions == 0
            && self.fields.normalize == 0
            && (mean_width, mean_height) == (width, height);
        match sample {
            Sample::Picture(held, pixels) if is_plain && held == shape(width, height, channels) => {
                Some(pixels)
            }
            _ => None,
        }
    }

    fn draw_features(&self, data: &Dataset, shown: &[usize]) -> Option<Markup> {
        drawing::stages(self.fields(), &self.extension, data, shown)
    }

    fn draw_mistake(&self, data: &Dataset, index: usize) -> Markup {
        drawing::sample(data, index, "A mistaken picture")
    }
}
