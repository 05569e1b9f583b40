//! Turns a data set into the samples that a device has room for.

use plr_infer::{LoadedModel, PixelFormat};

use super::emulator::harness::Entry;
use super::error::Error;
use super::listening::Means;
use super::sample::{Picture, Sample};
use super::stream_block::StreamBlock;
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::{Samples, Shape};
use crate::front_end::sample::Sample as Held;
use crate::model::answer::Answer;

/// One run of QEMU takes at most this many samples, and stops taking them at this many bytes.
const BATCH: (usize, usize) = (500, 32 << 20);

/// The samples of sound in one push, as a microphone's DMA gives them.
const SOUND_BLOCK: usize = 256;

/// If no window of the data follows another, a stream goes on for this many steps to be measured.
const EXTRA_STEPS: usize = 4;

/// How the samples go to a device.
#[derive(Clone, Copy)]
pub(super) struct Route {
    pub entry: Entry,
    /// The host shrinks a picture with more bytes than this in a row, or in all.
    longest_row: usize,
    largest_picture: usize,
}

/// The samples of one run of a device.
pub(super) struct Batch<'a> {
    pub samples: Vec<Sample<'a>>,
    /// Whether they are not the data's own, but serve to measure a running stream.
    pub is_extra: bool,
    /// The pictures among them that the host resized.
    pub shrunk: usize,
}

/// The first `samples` of `data`, on their way to `model` on a device.
#[derive(Clone, Debug)]
pub(super) struct Feed<'a> {
    pub model: LoadedModel<'a>,
    pub data: &'a Dataset,
    pub samples: usize,
    /// The format in which all pictures go as frames.
    pub format: Option<PixelFormat>,
}

impl<'a> Feed<'a> {
    /// The values that a running stream is given at once.
    fn block(&self) -> usize {
        match self.data.samples() {
            Samples::Sounds(_) => SOUND_BLOCK,
            _ => self.model.info().channels().unwrap_or(1),
        }
    }

    /// The route to a device that has `room` bytes for a sample or a row.
    pub fn route(&self, room: usize, largest_picture: usize) -> Result<Route, Error> {
        let entry = self.entry(room.min(largest_picture))?;
        Ok(Route { entry, longest_row: room, largest_picture })
    }

    fn entry(&self, room: usize) -> Result<Entry, Error> {
        let info = self.model.info();
        match (info.picture_size(), self.format) {
            (None, None) if info.timing().is_some() => return Ok(Entry::Stream),
            (None, None) => return Ok(Entry::Values),
            (None, Some(_)) => return Err(Error::NoPixels),
            (_, Some(_)) => return Ok(Entry::Frames),
            _ if info.inputs() > room => return Ok(Entry::Frames),
            _ => {}
        }
        for index in 0..self.samples {
            let (shape, _) = self.data.original(index)?;
            if info.picture_size() != Some((shape.width, shape.height, shape.channels)) {
                return Ok(Entry::Frames);
            }
        }
        Ok(Entry::Bytes)
    }

    fn sample(
        &self,
        index: usize,
        route: Route,
        may_continue: bool,
        shrunk: &mut usize,
    ) -> Result<Sample<'a>, Error> {
        let before = may_continue.then(|| Held::of(self.data, index - 1));
        let step = self.model.info().timing().map_or(0, |timing| timing.step as usize);
        let blocks = |value_bytes: usize| [route.longest_row / value_bytes, self.block()];
        let (held_shape, held) = match Held::of(self.data, index) {
            Held::Row(row) => return Ok(row.into()),
            Held::Picture(shape, pixels) => (shape, pixels),
            Held::Signal(window) => {
                let before =
                    if let Some(Held::Signal(before)) = before { Some(before) } else { None };
                return Ok(Sample::Stream(StreamBlock::of(window, before, step, blocks(4))));
            }
            Held::Sound(window) => {
                let before =
                    if let Some(Held::Sound(before)) = before { Some(before) } else { None };
                return Ok(Sample::Stream(StreamBlock::of(window, before, step, blocks(2))));
            }
        };
        let (shape, pixels) = self.data.original(index)?;
        if route.entry != Entry::Frames {
            return Ok(Sample::Bytes(pixels.into()));
        }
        let format = |shape| self.format_of(shape);
        let row = format(shape).row_bytes(shape.width);
        let fits = row <= route.longest_row && row * shape.height <= route.largest_picture;
        *shrunk += usize::from(!fits && shape != held_shape);
        let (shape, pixels) = if fits { (shape, &pixels[..]) } else { (held_shape, held) };
        Ok(Picture::encode(format(shape), shape.width, shape.height, shape.channels, pixels).into())
    }

    /// The format in which a picture goes as a frame.
    pub fn format_of(&self, shape: Shape) -> PixelFormat {
        let own = if shape.channels == 1 { PixelFormat::Grey } else { PixelFormat::Rgb888 };
        self.format.unwrap_or(own)
    }

    /// The samples that follow the first `done`, or further steps if a stream has made none.
    pub fn next_batch(
        &self,
        route: Route,
        done: usize,
        measured: &Means,
    ) -> Result<Option<Batch<'a>>, Error> {
        let mut samples = Vec::new();
        let mut bytes = 0;
        let mut shrunk = 0;
        for index in (done..self.samples).take(BATCH.0) {
            let sample = self.sample(index, route, !samples.is_empty(), &mut shrunk)?;
            // Data of the wrong kind never reaches the device.
            if samples.is_empty() {
                self.on_host(&sample, index)?;
            }
            bytes += sample.bytes().len();
            samples.push(sample);
            if bytes >= BATCH.1 {
                break;
            }
        }
        if !samples.is_empty() {
            return Ok(Some(Batch { samples, is_extra: false, shrunk }));
        }
        let info = self.model.info();
        let Some((timing, channels)) = info.timing().zip(info.channels()) else { return Ok(None) };
        if self.samples == 0 || measured.has_steps() {
            return Ok(None);
        }
        let Sample::Stream(first) = self.sample(0, route, false, &mut shrunk)? else {
            return Ok(None);
        };
        let steps = first.repeated(EXTRA_STEPS, timing.step as usize * channels, self.block());
        let samples = [first].into_iter().chain(steps).map(Sample::Stream).collect();
        Ok(Some(Batch { samples, is_extra: true, shrunk }))
    }

    pub fn on_host(&self, sample: &Sample<'_>, index: usize) -> Result<Answer, Error> {
        Answer::on_host(&self.model, sample)
            .map_err(|cause| Error::Sample { origin: self.data.origin(index), cause })
    }
}
