//! A sound's front end, as a model file holds it.

use maud::Markup;
use plr_infer::InputError;
use plr_infer::format::sound::SoundFields;
use plr_infer::format::{Fields, FrontEnd, Readings};
use rand_chacha::ChaCha8Rng;

use super::augmentation::AugmentationData;
use super::drawing;
use super::streams::SoundStreamer;
use crate::base::cores::Core;
use crate::data::set::dataset::Dataset;
use crate::data::set::expected::Expected;
use crate::data::set::schema::Schema;
use crate::data::set::windows::Cut;
use crate::front_end::filters::design::Design;
use crate::front_end::sample::Sample;
use crate::front_end::traits::{Augmenter, CostTerms, Description, Extractor, Section, Streamer};

pub(super) struct SoundSection {
    bytes: Vec<u8>,
    augmentation: Option<AugmentationData>,
}

impl SoundSection {
    pub fn new(bytes: Vec<u8>, augmentation: Option<AugmentationData>) -> Self {
        Self { bytes, augmentation }
    }

    pub fn input(&self) -> FrontEnd<'_> {
        FrontEnd::check(&self.fields()).expect("a checked input")
    }

    fn own_fields(&self) -> SoundFields<'_> {
        SoundFields::read(&self.bytes).expect("a checked section")
    }

    fn design(&self) -> Design {
        let input = self.input();
        let (timing, _, filters) = input.stream().expect("a sound's front end");
        Design::of(filters, self.own_fields().analysis.frames(timing.window as usize))
    }

    fn cut(&self) -> Cut {
        let timing = self.own_fields().timing;
        Cut::new(1, Some(timing.rate), timing.window as usize, timing.step as usize)
    }

    fn tools(&self) -> Tools<'_> {
        let input = self.input();
        Tools {
            input,
            augmentation: self.augmentation.as_ref(),
            work: vec![0; input.workspace_words()],
        }
    }
}

impl Section for SoundSection {
    fn fields(&self) -> Fields<'_> {
        let mut fields = Fields::default();
        fields.section = &self.bytes;
        fields
    }

    fn features(&self) -> usize {
        self.input().features()
    }

    fn cost_terms(&self, core: Core) -> CostTerms {
        let SoundFields { timing, analysis, .. } = self.own_fields();
        let design = self.design();
        let samples = u64::from(timing.window);
        let mut terms = vec![
            ("stream", 1),
            ("signal feature", design.features() as u64),
            ("halved sample", samples - (samples >> analysis.halvings)),
            ("sound frame", design.frames as u64),
        ];
        terms.extend(design.cost_terms(core));
        terms
    }

    fn expected(&self, schema: Schema) -> Expected {
        Expected::sounds(self.cut(), schema)
    }

    fn describe(&self, _: &Schema) -> Description {
        let (cut, design) = (self.cut(), self.design());
        let SoundFields { timing, .. } = self.own_fields();
        let units: Vec<String> =
            design.layers.iter().map(|layer| layer.units.to_string()).collect();
        let bands = format!("{} frames of {} mel bands", design.frames, design.channels);
        let window = format!("{:.2} s of sound at {} Hz", cut.seconds(cut.window), timing.rate);
        Description {
            name: "sound",
            input: format!("{window}: {} samples, every {}", cut.window, cut.step),
            method: format!("sound as {bands}, and layers of {} filters", units.join(", ")),
            headline: format!("{window} → {bands} → {} features", design.features()),
            ..Description::default()
        }
    }

    fn feature_names(&self, _: &Schema) -> Vec<String> {
        super::names::feature_names(&self.own_fields(), self.features())
    }

    fn extractor(&self) -> Box<dyn Extractor + '_> {
        Box::new(self.tools())
    }

    fn augmenter(&self) -> Option<Box<dyn Augmenter + '_>> {
        self.augmentation.is_some().then(|| Box::new(self.tools()) as _)
    }

    fn streamer(&self) -> Option<Box<dyn Streamer + '_>> {
        Some(Box::new(SoundStreamer::new(self.input(), self.augmentation.as_ref()?)))
    }

    fn draw_features(&self, data: &Dataset, shown: &[usize]) -> Option<Markup> {
        drawing::classes(&self.own_fields(), data, shown)
    }

    fn draw_mistake(&self, data: &Dataset, index: usize) -> Markup {
        drawing::clip(&self.own_fields(), data, index).unwrap_or_default()
    }

    fn plot_legend(&self) -> Option<Markup> {
        Some(drawing::legend())
    }
}

/// The front end with buffers for one thread.
struct Tools<'a> {
    input: FrontEnd<'a>,
    augmentation: Option<&'a AugmentationData>,
    work: Vec<u32>,
}

impl<'a> Tools<'a> {
    fn filter(&mut self, bands: &[u8], out: &mut [u8]) {
        let FrontEnd::Sound(sound) = self.input else { unreachable!("the section is of sound") };
        sound.of_bands(bands, &mut self.work, out).expect("the bands of a whole window");
    }

    fn fitted(&self) -> &'a AugmentationData {
        self.augmentation.expect("a section that was just fitted")
    }
}

fn samples_of(sample: Sample<'_>) -> Result<&[i16], InputError> {
    match sample {
        Sample::Sound(window) => Ok(window.values()),
        _ => Err(InputError::NeedsWindow),
    }
}

impl Extractor for Tools<'_> {
    fn features<'a>(&'a mut self, sample: Sample<'a>) -> Result<&'a [u8], InputError> {
        Ok(self.input.of_window(Readings::Integers(samples_of(sample)?), &mut self.work)?.0)
    }

    fn extract(&mut self, sample: Sample<'_>, out: &mut [u8]) {
        match (self.augmentation, samples_of(sample)) {
            (Some(fitted), Ok(samples)) => self.filter(&fitted.spectrograms.of(samples).bytes, out),
            _ => out.copy_from_slice(self.features(sample).expect("a window of sound")),
        }
    }
}

impl Augmenter for Tools<'_> {
    fn jitter(&mut self, sample: Sample<'_>, strength: f32, rng: &mut ChaCha8Rng, out: &mut [u8]) {
        let fitted = self.fitted();
        let clip = fitted.spectrograms.of(samples_of(sample).expect("a window of sound"));
        self.filter(&fitted.vary(&clip, strength, rng), out);
    }

    fn junk(&mut self, like: Sample<'_>, rng: &mut ChaCha8Rng, out: &mut [u8]) {
        let fitted = self.fitted();
        let clip = fitted.spectrograms.of(samples_of(like).expect("a window of sound"));
        self.filter(&fitted.junk(&clip, rng), out);
    }
}
