//! A picture's front end, with the gain of its edges fitted.

use maud::Markup;
use plr_infer::format::Fields;

use super::extractor::{PictureAugmenter, PictureExtractor, shape};
use super::layout::{self, Layout};
use super::{cost, drawing};
use crate::base::cores::Core;
use crate::base::html::count;
use crate::base::thinning::thinned;
use crate::data::set::dataset::Dataset;
use crate::data::set::expected::Expected;
use crate::data::set::schema::Schema;
use crate::front_end::sample::Sample;
use crate::front_end::seam::{Augmenter, CostTerms, Description, Extractor, Section};

/// With this gain no edge feature saturates.
const PROBE_GAIN: u32 = 256;
/// The share of edge features that may saturate.
const SATURATED: f64 = 0.001;
/// The gain is fitted to no more pictures than this.
const MOST_PICTURES: usize = 500;

/// It holds only the numbers that describe a picture's front end.
pub(super) struct PictureSection(Fields<'static>);

impl PictureSection {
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
        Self(fields)
    }

    fn with_gain(layout: &Layout, gain: u32) -> Self {
        let mut fields = layout.fields();
        fields.edge_gain = if layout.directions > 0 { gain } else { 0 };
        Self(fields)
    }

    /// The section with the gain that takes the most bytes to store.
    pub fn outline(layout: &Layout) -> Self {
        Self::with_gain(layout, u16::MAX.into())
    }

    /// The section with the gain at which hardly any edge of the `training` pictures saturates.
    pub fn fit(layout: &Layout, data: &Dataset, training: &[usize]) -> Self {
        let probe = Self::with_gain(layout, PROBE_GAIN);
        if layout.directions == 0 {
            return probe;
        }
        let features = <dyn Section>::extract_all(&probe, data, &thinned(training, MOST_PICTURES));
        let means = layout::mean_features(&probe.0);
        let rows = features.chunks(probe.features());
        let mut edges: Vec<u8> = rows.flat_map(|row| &row[means..]).copied().collect();
        let rank = ((edges.len() - 1) as f64 * (1.0 - SATURATED)) as usize;
        let high = f64::from(*edges.select_nth_unstable(rank).1) + 0.5;
        let gain = (f64::from(PROBE_GAIN) * (255.0 / high).powi(2)).min(65_535.0);
        Self::with_gain(layout, gain as u32)
    }
}

impl Section for PictureSection {
    fn fields(&self) -> Fields<'_> {
        self.0
    }

    fn features(&self) -> usize {
        layout::features(&self.0)
    }

    fn cost_terms(&self, core: Core) -> CostTerms {
        cost::terms(core, &self.0)
    }

    fn expected(&self, schema: Schema) -> Expected {
        let Fields { width, height, source_width, source_height, channels, .. } = self.0;
        let source = shape(source_width, source_height, channels);
        Expected::pictures(shape(width, height, channels), source, schema)
    }

    fn describe(&self, _: &Schema) -> Description {
        let Fields { width, height, source_width, source_height, channels, .. } = self.0;
        let (name, grid) = match self.0.edge_width {
            0 => ("pixels", (self.0.mean_width, self.0.mean_height)),
            _ => ("edges", (self.0.edge_width, self.0.edge_height)),
        };
        let directions = (self.0.edge_width > 0).then_some(self.0.directions);
        let normalize = self.0.normalize == 1;
        let (pixels, pictures) = if channels == 1 { ("grey", "grey") } else { ("RGB", "colour") };

        let mut input = format!("{source_width}x{source_height} {pixels} pixels");
        if (width, height) != (source_width, source_height) {
            input += &format!(", resized to {width}x{height}");
        }
        let mut method = name.to_owned();
        method.extend(directions.map(|directions| format!(" in {directions} directions")));
        method += &format!(" on a {}x{} grid", grid.0, grid.1);
        method += if normalize { ", normalized" } else { "" };
        let features = count(self.features());
        Description {
            name,
            resize: Some((width, height)),
            grid: Some(grid),
            directions,
            normalize,
            input,
            method,
            headline: format!(
                "{source_width} × {source_height} {pictures} pictures → {features} features of {name}"
            ),
            ..Description::default()
        }
    }

    fn extractor(&self) -> Box<dyn Extractor + '_> {
        Box::new(PictureExtractor::new(self.0))
    }

    fn augmenter(&self) -> Option<Box<dyn Augmenter + '_>> {
        Some(Box::new(PictureAugmenter::new(self.0)))
    }

    fn features_in_place<'s>(&self, sample: Sample<'s>) -> Option<&'s [u8]> {
        let Fields { width, height, mean_width, mean_height, channels, .. } = self.0;
        let is_plain = self.0.directions == 0
            && self.0.normalize == 0
            && (mean_width, mean_height) == (width, height);
        match sample {
            Sample::Picture(held, pixels) if is_plain && held == shape(width, height, channels) => {
                Some(pixels)
            }
            _ => None,
        }
    }

    fn draw_features(&self, data: &Dataset, shown: &[usize]) -> Option<Markup> {
        drawing::stages(self.0, data, shown)
    }

    fn draw_mistake(&self, data: &Dataset, index: usize) -> Markup {
        drawing::sample(data, index, "A mistaken picture")
    }
}
