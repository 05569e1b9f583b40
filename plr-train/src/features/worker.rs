//! Runs plr-infer's front end on samples as a data set holds them.

use plr_infer::InputError;
use plr_infer::format::{Fields, Input, uses};

use super::{Sample, frame_of};
use crate::data::Shape;

/// One thread's front end and buffers.
pub(crate) struct Worker<'a> {
    input: Input<'a>,
    /// The picture that the front end sees.
    shape: Shape,
    work: Vec<u32>,
    resized: Vec<u8>,
}

impl<'a> Worker<'a> {
    /// `fields` must describe a valid input.
    pub fn new(mut fields: Fields<'a>) -> Self {
        if fields.channels > 0 {
            // Pictures are resized beforehand, from whatever size they are held at.
            (fields.source_width, fields.source_height) = (fields.width, fields.height);
        }
        let [width, height, channels] =
            [fields.width, fields.height, fields.channels].map(|n| n as usize);
        let (input, shape) =
            (Input::check(&fields).expect("a checked input"), Shape { width, height, channels });
        Self {
            input,
            shape,
            work: vec![0; input.frame_words() + 3 * width],
            resized: vec![0; shape.values()],
        }
    }

    pub fn features<'w>(&'w mut self, sample: Sample<'w>) -> Result<&'w [u8], InputError> {
        let Shape { width, height, channels } = self.shape;
        let features = match sample {
            Sample::Row(row) => self.input.of_values::<{ uses::ALL }>(row, &mut self.work),
            Sample::Picture(..) if channels == 0 => Err(InputError::NeedsRow),
            Sample::Picture(shape, pixels) if shape == self.shape => {
                self.input.of_bytes::<{ uses::ALL }>(pixels, &mut self.work)
            }
            Sample::Picture(shape, pixels) => {
                plr_infer::resize(
                    &frame_of(shape),
                    pixels,
                    width,
                    height,
                    channels,
                    &mut self.work,
                    &mut self.resized,
                )?;
                self.input.of_bytes::<{ uses::ALL }>(&self.resized, &mut self.work)
            }
        };
        Ok(features?.0)
    }

    /// The last picture that had to be resized, as the front end saw it.
    pub fn last_resized(&self) -> &[u8] {
        &self.resized
    }

    /// For samples of the kind that the front end was made for.
    pub fn extract(&mut self, sample: Sample<'_>, out: &mut [u8]) {
        out.copy_from_slice(self.features(sample).expect("a sample that suits the front end"));
    }
}
