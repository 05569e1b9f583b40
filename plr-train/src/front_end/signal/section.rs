//! A signal's front end, as a model file holds it.

use maud::Markup;
use plr_infer::InputError;
use plr_infer::format::signal::{Channel, SignalFields};
use plr_infer::format::{Fields, FrontEnd, Readings};
use rand_chacha::ChaCha8Rng;

use super::copies::Copies;
use super::layout::SignalLayout;
use super::{drawing, scale};
use crate::base::cores::{Architecture, Core};
use crate::base::html::count;
use crate::base::signal_features::SignalFeatures;
use crate::base::text::printable;
use crate::data::set::dataset::Dataset;
use crate::data::set::expected::Expected;
use crate::data::set::schema::Schema;
use crate::data::set::windows::{Cut, Window};
use crate::front_end::filters::design::Design;
use crate::front_end::sample::Sample;
use crate::front_end::traits::{Augmenter, CostTerms, Description, Extractor, Section};

pub(super) struct SignalSection {
    bytes: Vec<u8>,
    fences: Vec<u8>,
    /// Only a section that was just fitted knows how to make further samples, and whether it was
    /// fitted with jitter.
    augmenting: Option<(Copies, bool)>,
}

impl SignalSection {
    pub fn of(fields: &Fields<'_>) -> Self {
        Self { bytes: fields.section.to_vec(), fences: fields.fences.to_vec(), augmenting: None }
    }

    pub fn new(fields: &SignalFields<'_>, fences: Vec<u8>) -> Self {
        let mut bytes = Vec::new();
        fields.write(&mut bytes);
        Self { bytes, fences, augmenting: None }
    }

    /// A section with the sizes of `layout`, and nothing fitted.
    pub fn outline(layout: &SignalLayout) -> Self {
        let fields = SignalFields {
            channels: &vec![[0; 4]; layout.cut.channels],
            stretch: &vec![0; 2 * layout.stretched()],
            filters: &layout.design().blank_bytes(),
            ..layout.fields()
        };
        Self::new(&fields, vec![0; layout.cut.channels])
    }

    pub fn with_copies(self, copies: Copies, has_jitter: bool) -> Self {
        Self { augmenting: Some((copies, has_jitter)), ..self }
    }

    pub fn input(&self) -> FrontEnd<'_> {
        FrontEnd::check(&self.fields()).expect("a checked input")
    }

    fn own_fields(&self) -> SignalFields<'_> {
        SignalFields::read(&self.bytes).expect("a checked section")
    }

    fn channels(&self) -> Vec<Channel> {
        self.own_fields().channels.iter().copied().map(Channel::from_bytes).collect()
    }

    fn design(&self) -> Design {
        let input = self.input();
        let (timing, _, filters) = input.stream().expect("a signal's front end");
        Design::of(filters, timing.window as usize)
    }

    fn layout(&self) -> SignalLayout {
        let fields = self.own_fields();
        let timing = fields.timing;
        let rate = Some(timing.rate).filter(|&rate| rate > 0.0);
        let design = self.design();
        let features = SignalFeatures {
            summaries: fields.lags > 0,
            pairs: fields.pairs,
            rotation: fields.rotation,
            bands: fields.spectrum_bands as usize,
            points: fields.shape_points as usize,
            filters: design.layers.first().map(|first| [first.units, design.features()]),
        };
        let cut =
            Cut::new(fields.channels.len(), rate, timing.window as usize, timing.step as usize);
        SignalLayout { cut, features }
    }

    fn signal_extractor(&self) -> SignalExtractor<'_> {
        let input = self.input();
        SignalExtractor { input, work: vec![0; input.workspace_words()] }
    }
}

impl Section for SignalSection {
    fn fields(&self) -> Fields<'_> {
        let mut fields = Fields::default();
        fields.section = &self.bytes;
        fields.fences = &self.fences;
        fields
    }

    fn features(&self) -> usize {
        self.input().features()
    }

    fn cost_terms(&self, core: Core) -> CostTerms {
        let fields = self.own_fields();
        let (channels, window) = (fields.channels.len() as u64, u64::from(fields.timing.window));
        let values = channels * window;
        let design = self.design();
        let when = |is_used: bool, count: u64| if is_used { count } else { 0 };
        let changes: u64 = (0..fields.lags).map(|power| window + 1 - (2 << power)).sum();
        let frame = u64::from(fields.spectrum_frame);
        let frames = (2 * window).checked_div(frame).map_or(0, |halves| halves - 1);
        let (frames, bands) = (channels * frames, u64::from(fields.spectrum_bands));
        // The assembly for Arm sums bands of up to four bins.
        let is_narrow = 8 * bands >= frame && core.spec().architecture == Architecture::Arm;
        let has_filters = !design.layers.is_empty();
        let mut terms = vec![
            ("stream", 1),
            ("signal channel", channels),
            ("signal value", values),
            ("signal feature", self.features() as u64 - channels * bands),
            ("filtered reading", when(has_filters, window)),
            ("filtered value", when(has_filters, values)),
            ("summarized value", when(fields.lags > 0, values)),
            ("summarized change", channels * changes),
            ("paired value", when(fields.pairs, values)),
            ("paired change", when(fields.pairs, values * (channels - 1))),
            ("rotated value", when(fields.rotation, values * (channels - 1) / 2)),
            (if frame == 256 { "long spectrum frame" } else { "spectrum frame" }, frames),
            (if is_narrow { "narrow band" } else { "wide band" }, frames * bands),
            ("wide bin", when(!is_narrow, frames * frame / 2)),
            ("spectrum feature", channels * bands),
            ("shape point", channels * u64::from(fields.shape_points)),
            ("shape value", when(fields.shape_points > 0, values)),
        ];
        terms.extend(design.cost_terms(core));
        terms
    }

    fn expected(&self, schema: Schema) -> Expected {
        Expected::signals(self.layout().cut, schema)
    }

    fn describe(&self, schema: &Schema) -> Description {
        let SignalLayout { cut, features } = self.layout();
        let names = schema.column_names();
        let list =
            names.map_or(String::new(), |names| format!(": {}", printable(&names.join(", "))));
        Description {
            name: "signal",
            columns: names.map(<[_]>::to_vec),
            input: format!("windows of {cut}{list}"),
            method: format!("signal with {features}"),
            headline: format!("Windows of {cut} → {} features", count(self.features())),
            ..Description::default()
        }
    }

    fn feature_names(&self, schema: &Schema) -> Vec<String> {
        super::names::feature_names(&self.own_fields(), schema.column_names())
    }

    fn extractor(&self) -> Box<dyn Extractor + '_> {
        Box::new(self.signal_extractor())
    }

    fn augmenter(&self) -> Option<Box<dyn Augmenter + '_>> {
        let &(ref copies, has_jitter) = self.augmenting.as_ref()?;
        let extractor = self.signal_extractor();
        Some(Box::new(SignalAugmenter { extractor, copies, has_jitter, readings: Vec::new() }))
    }

    fn warnings(&self, data: &Dataset) -> Vec<String> {
        scale::warnings(&self.channels(), &self.fences, data)
    }

    fn draw_features(&self, data: &Dataset, shown: &[usize]) -> Option<Markup> {
        drawing::features(self, &self.layout().groups(), &self.channels(), data, shown)
    }

    fn draw_mistake(&self, data: &Dataset, index: usize) -> Markup {
        drawing::readings(&self.channels(), data, index).unwrap_or_default()
    }

    fn plot_legend(&self) -> Option<Markup> {
        Some(drawing::legend())
    }
}

struct SignalExtractor<'a> {
    input: FrontEnd<'a>,
    work: Vec<u32>,
}

impl Extractor for SignalExtractor<'_> {
    fn features<'a>(&'a mut self, sample: Sample<'a>) -> Result<&'a [u8], InputError> {
        let Sample::Signal(window) = sample else {
            return Err(InputError::NeedsWindow);
        };
        Ok(self.input.of_window(Readings::Floats(window.values()), &mut self.work)?.0)
    }
}

struct SignalAugmenter<'a> {
    extractor: SignalExtractor<'a>,
    copies: &'a Copies,
    has_jitter: bool,
    readings: Vec<f32>,
}

impl SignalAugmenter<'_> {
    /// Writes the features of the readings that `make` derives from `sample`.
    fn extract_made(
        &mut self,
        sample: Sample<'_>,
        out: &mut [u8],
        make: impl FnOnce(Window<'_, f32>, &mut [f32]),
    ) {
        let Sample::Signal(window) = sample else {
            unreachable!("a signal's front end is fitted to signals");
        };
        self.readings.resize(window.values().len(), 0.0);
        make(window, &mut self.readings);
        let made = Window { recording: &self.readings, start: 0, ..window };
        self.extractor.extract(Sample::Signal(made), out);
    }
}

impl Augmenter for SignalAugmenter<'_> {
    fn jitter(&mut self, sample: Sample<'_>, strength: f32, rng: &mut ChaCha8Rng, out: &mut [u8]) {
        let copies = self.copies;
        self.extract_made(sample, out, |window, made| copies.jittered(window, strength, rng, made));
    }

    fn junk(&mut self, like: Sample<'_>, rng: &mut ChaCha8Rng, out: &mut [u8]) {
        let Self { copies, has_jitter, .. } = *self;
        self.extract_made(like, out, |window, made| copies.junk(window, has_jitter, rng, made));
    }
}
