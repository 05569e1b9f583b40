//! The fitted scaling of a table's columns.

use maud::Markup;
use plr_infer::InputError;
use plr_infer::format::{Fields, FrontEnd, parts};

use super::drawing;
use crate::base::cores::Core;
use crate::base::html::count;
use crate::base::text::printable;
use crate::data::set::dataset::Dataset;
use crate::data::set::expected::Expected;
use crate::data::set::schema::Schema;
use crate::front_end::sample::Sample;
use crate::front_end::traits::{CostTerms, Description, Extractor, Section};

pub(super) struct RowSection {
    pub columns: usize,
    /// Each column's centre and scale, as the file stores them.
    pub scaling: Vec<u8>,
    pub fences: Vec<u8>,
}

impl RowSection {
    pub fn of(fields: &Fields<'_>) -> Self {
        Self {
            columns: fields.source_width as usize,
            scaling: fields.columns.to_vec(),
            fences: fields.fences.to_vec(),
        }
    }
}

impl Section for RowSection {
    fn fields(&self) -> Fields<'_> {
        let mut fields = Fields::default();
        fields.source_width = self.columns as u32;
        fields.source_height = 1;
        fields.columns = &self.scaling;
        fields.fences = &self.fences;
        fields
    }

    fn features(&self) -> usize {
        self.columns
    }

    fn cost_terms(&self, _: Core) -> CostTerms {
        let columns = self.columns as u64;
        let fences = if self.fences.is_empty() { 0 } else { columns };
        vec![("sensor column", columns), ("sensor fence", fences)]
    }

    fn expected(&self, schema: Schema) -> Expected {
        Expected::table(self.columns, schema)
    }

    fn describe(&self, schema: &Schema) -> Description {
        let names = schema.column_names();
        let list =
            names.map_or(String::new(), |names| format!(": {}", printable(&names.join(", "))));
        Description {
            name: "features",
            columns: names.map(<[_]>::to_vec),
            input: format!("rows of {} values{list}", self.columns),
            method: "features".into(),
            headline: format!("Rows of {} values", count(self.columns)),
            ..Description::default()
        }
    }

    fn feature_names(&self, schema: &Schema) -> Vec<String> {
        match schema.column_names() {
            Some(names) => names.iter().map(|name| printable(name)).collect(),
            None => (1..=self.columns).map(|column| format!("column {column}")).collect(),
        }
    }

    fn extractor(&self) -> Box<dyn Extractor + '_> {
        let input = FrontEnd::check(&self.fields()).expect("a checked input");
        Box::new(RowExtractor { input, work: vec![0; input.sample_words()] })
    }

    fn draw_features(&self, data: &Dataset, shown: &[usize]) -> Option<Markup> {
        drawing::features(self, data, shown)
    }

    fn draw_mistake(&self, data: &Dataset, index: usize) -> Markup {
        drawing::mistake(self, data, index).unwrap_or_default()
    }

    fn plot_legend(&self) -> Option<Markup> {
        Some(drawing::legend())
    }
}

struct RowExtractor<'a> {
    input: FrontEnd<'a>,
    work: Vec<u32>,
}

impl Extractor for RowExtractor<'_> {
    fn features<'a>(&'a mut self, sample: Sample<'a>) -> Result<&'a [u8], InputError> {
        let Sample::Row(row) = sample else {
            return Err(InputError::NeedsRow);
        };
        Ok(self.input.of_values::<{ parts::ALL }>(row, &mut self.work)?.0)
    }
}
