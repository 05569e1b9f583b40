//! Runs plr-infer's front end on pictures: a data set's, their jittered copies, and junk.

use plr_infer::InputError;
use plr_infer::format::{Fields, FrontEnd, parts};
use rand_chacha::ChaCha8Rng;

use super::jitter::{jitter, mirror};
use super::junk;
use super::variation::Variation;
use crate::data::set::samples::Shape;
use crate::front_end::sample::{Sample, frame_of};
use crate::front_end::traits::{Augmenter, Extractor};

/// The shape that three of a model's fields give.
pub(super) fn shape(width: u32, height: u32, channels: u32) -> Shape {
    Shape { width: width as usize, height: height as usize, channels: channels as usize }
}

pub(super) struct PictureExtractor<'f> {
    input: FrontEnd<'f>,
    /// The picture that the front end sees.
    shape: Shape,
    work: Vec<u32>,
    resized: Vec<u8>,
}

impl<'f> PictureExtractor<'f> {
    /// `fields` must describe a valid input.
    pub fn new(mut fields: Fields<'f>) -> Self {
        // Pictures are resized beforehand, from whatever size they are held at.
        (fields.source_width, fields.source_height) = (fields.width, fields.height);
        let input = FrontEnd::check(&fields).expect("a checked input");
        let shape = shape(fields.width, fields.height, fields.channels);
        let work = vec![0; input.workspace_words() + 3 * shape.width];
        Self { input, shape, work, resized: vec![0; shape.values()] }
    }

    /// The picture as the front end sees it, and its features.
    pub fn stages<'a>(&'a mut self, sample: Sample<'a>) -> Result<[&'a [u8]; 2], InputError> {
        let Sample::Picture(held, mut pixels) = sample else {
            return Err(InputError::NeedsPicture);
        };
        if held != self.shape {
            let Shape { width, height, channels } = self.shape;
            let Self { work, resized, .. } = self;
            plr_infer::resize(&frame_of(held), pixels, width, height, channels, work, resized)?;
            pixels = &self.resized;
        }
        Ok([pixels, self.input.of_bytes::<{ parts::ALL }>(pixels, &mut self.work)?.0])
    }
}

impl Extractor for PictureExtractor<'_> {
    fn features<'a>(&'a mut self, sample: Sample<'a>) -> Result<&'a [u8], InputError> {
        self.stages(sample).map(|[_, features]| features)
    }
}

pub(super) struct PictureAugmenter<'f> {
    extractor: PictureExtractor<'f>,
    canvas: Vec<u8>,
    is_mirrored: bool,
    variation: Variation,
}

impl<'f> PictureAugmenter<'f> {
    pub fn new(fields: Fields<'f>, variation: Variation) -> Self {
        Self {
            extractor: PictureExtractor::new(fields),
            canvas: Vec::new(),
            is_mirrored: false,
            variation,
        }
    }

    /// Writes the features of what `paint` puts on a canvas with the size of `picture`.
    fn extract_painted(
        &mut self,
        picture: Sample<'_>,
        out: &mut [u8],
        paint: impl FnOnce(Shape, &[u8], &mut [u8]),
    ) {
        let Sample::Picture(shape, pixels) = picture else {
            unreachable!("a picture's front end is fitted to pictures");
        };
        self.canvas.resize(shape.values(), 0);
        paint(shape, pixels, &mut self.canvas);
        self.extractor.extract(Sample::Picture(shape, &self.canvas), out);
    }
}

impl Augmenter for PictureAugmenter<'_> {
    fn jitter(&mut self, sample: Sample<'_>, strength: f32, rng: &mut ChaCha8Rng, out: &mut [u8]) {
        let Self { is_mirrored, variation, .. } = *self;
        self.extract_painted(sample, out, |shape, pixels, canvas| {
            jitter(shape, pixels, strength, variation.angle(rng), rng, canvas);
            variation.relight(shape.channels, canvas, rng);
            if is_mirrored {
                mirror(shape, canvas);
            }
        });
    }

    fn set_mirrored(&mut self, is_mirrored: bool) {
        self.is_mirrored = is_mirrored;
    }

    fn junk(&mut self, like: Sample<'_>, rng: &mut ChaCha8Rng, out: &mut [u8]) {
        self.extract_painted(like, out, |shape, _, canvas| junk::draw(shape, rng, canvas));
    }
}
