//! Runs a data set on a device, and compares every answer with the host's.

use std::path::PathBuf;
use std::time::Duration;

use plr_infer::{LoadedModel, PixelFormat};

use super::emulator::harness::{Entry, Harness};
use super::error::Error;
use super::listening::{self, Listening, Means};
use super::piece::Piece;
use super::project::{OptLevel, Project};
use super::sample::{Picture, Sample};
use super::serial::link::Link;
use crate::base::cores::Core;
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::{Samples, Shape};
use crate::front_end::sample::Sample as Held;
use crate::model::answer::Answer;

/// One run of QEMU takes at most this many samples, and stops taking them at this many bytes.
const BATCH: (usize, usize) = (500, 32 << 20);

/// A picture of this many bytes takes three seconds on a serial line.
const LARGEST_ON_A_LINE: usize = 32 * 1024;

/// The samples of sound in one push, as a microphone's DMA gives them.
const SOUND_BLOCK: usize = 256;

/// If no window of the data follows another, a stream goes on for this many steps to be measured.
const EXTRA_STEPS: usize = 4;

/// How the samples go to a device.
#[derive(Clone, Copy)]
struct Route {
    entry: Entry,
    /// The host shrinks a picture with more bytes than this in a row, or in all.
    longest_row: usize,
    largest_picture: usize,
}

/// The samples of one run of a device.
struct Batch<'a> {
    samples: Vec<Sample<'a>>,
    /// Whether they are not the data's own, but serve to measure a running stream.
    is_extra: bool,
}

/// A check of a model on a device.
///
/// ```no_run
/// use plr_train::data::Dataset;
/// use plr_train::device::{Core, OptLevel, Project, Verifier};
///
/// let model = std::fs::read("pressure.plr")?;
/// let data = Dataset::from_table(1, vec![990.0, 1030.0], &["low", "high"])?;
/// let verifier = Verifier::new(&model, &data)?;
/// let project = Project::find(None)?;
/// let (comparison, cost) = verifier.under_qemu(&project, Core::M0, OptLevel::Speed, |_| ())?;
/// println!("{} mismatches, {} instructions", comparison.mismatches, cost.instructions);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Verifier<'a> {
    file: &'a [u8],
    model: LoadedModel<'a>,
    data: &'a Dataset,
    samples: usize,
    format: Option<PixelFormat>,
}

/// How a device's answers compare with the host's.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Comparison {
    /// The samples that were compared.
    pub samples: usize,
    /// Those with any other score, class, confidence or verdict.
    pub mismatches: usize,
    /// The first of them.
    pub first_mismatch: Option<Mismatch>,
    /// The pictures that were too large for the device or the line, and that the host resized.
    pub shrunk: usize,
    /// The share of a board's time that a running stream takes, if the model knows its rate.
    pub busy_share: Option<f64>,
}

/// A sample on which a device and the host differ.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mismatch {
    /// The sample's index in the data set.
    pub index: usize,
    /// The host's answer.
    pub host: Answer,
    /// The device's answer, or `None` if it refused the sample.
    pub device: Option<Answer>,
}

/// What inference takes on a core.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Cost {
    /// The mean number of instructions from a raw sample to the best class, rounded. For a stream,
    /// that is one window from scratch.
    pub instructions: u64,
    /// The code and constants that inference adds to a firmware, without the model.
    pub code_bytes: usize,
    /// The most RAM that any sample took, without the sample itself.
    pub ram_bytes: usize,
    /// What a running stream takes, if the model is of a signal or of sound.
    pub listening: Option<Listening>,
    /// The firmware that ran.
    pub elf: PathBuf,
}

impl<'a> Verifier<'a> {
    /// A check of the model `file` on all of `data`.
    pub fn new(file: &'a [u8], data: &'a Dataset) -> Result<Self, Error> {
        Ok(Self { file, model: LoadedModel::load(file)?, data, samples: data.len(), format: None })
    }

    /// Checks only the first `samples`.
    #[must_use]
    pub fn limit(self, samples: usize) -> Self {
        Self { samples: samples.min(self.data.len()), ..self }
    }

    /// Sends all pictures as camera frames in `format`. Without it, they go as frames only if some
    /// are not the model's raw size, or are too large for the device's RAM.
    #[must_use]
    pub fn pixel_format(self, format: PixelFormat) -> Self {
        Self { format: Some(format), ..self }
    }

    /// The number of samples that will be checked.
    pub fn samples(&self) -> usize {
        self.samples
    }

    /// Builds the firmware and runs it under QEMU. `progress` hears the samples done so far.
    pub fn under_qemu(
        &self,
        project: &Project,
        core: Core,
        level: OptLevel,
        mut progress: impl FnMut(usize),
    ) -> Result<(Comparison, Cost), Error> {
        let route = self.route(core.largest_whole_picture(), usize::MAX)?;
        let harness = match route.entry {
            Entry::Frames if self.samples > 0 => {
                let format = self.format_of(self.data.original(0)?.0);
                Harness::embedding_for_frames(project, core, level, self.file, format)?
            }
            entry => Harness::embedding(project, core, level, self.file, entry)?,
        };
        let mut comparison = Comparison::default();
        let mut instructions = Means::default();
        let mut longest_call = 0;
        let mut ram_bytes = 0;
        while let Some(batch) = self.next_batch(route, &instructions, &mut comparison)? {
            progress(comparison.samples);
            for (sample, outcome) in batch.samples.iter().zip(harness.run(&batch.samples)?) {
                instructions.add(sample, outcome.instructions);
                ram_bytes = ram_bytes.max(outcome.ram_bytes);
                if sample.continues() {
                    longest_call = longest_call.max(outcome.longest_call);
                }
                self.compare(sample, outcome.answer, batch.is_extra, &mut comparison)?;
            }
        }
        let timing = self.model.info().timing();
        let cost = Cost {
            instructions: instructions.of_whole(),
            listening: timing
                .map(|timing| Listening::new(timing, instructions.of_step(), longest_call)),
            code_bytes: harness.code_bytes(),
            ram_bytes,
            elf: harness.elf().to_owned(),
        };
        Ok((comparison, cost))
    }

    /// Checks that a board holds the model and answers as the host does. It also returns the mean
    /// time of an inference, by the board's timer.
    pub fn on_board(
        &self,
        board: &mut Link,
        mut progress: impl FnMut(usize),
    ) -> Result<(Comparison, Duration), Error> {
        board.require(&self.model)?;
        let room = board.status().memory_bytes.saturating_sub(4 * self.model.workspace_words());
        let largest = if self.format.is_some() { usize::MAX } else { LARGEST_ON_A_LINE };
        let route = self.route(room, largest)?;
        let mut comparison = Comparison::default();
        let mut nanos = Means::default();
        while let Some(batch) = self.next_batch(route, &nanos, &mut comparison)? {
            for sample in &batch.samples {
                progress(comparison.samples);
                let (answer, time) = board.classify(sample)?;
                nanos.add(sample, time.as_nanos() as u64);
                self.compare(sample, Some(answer), batch.is_extra, &mut comparison)?;
            }
        }
        let step = Duration::from_nanos(nanos.of_step());
        let timing = self.model.info().timing();
        comparison.busy_share = timing.and_then(|timing| listening::share(timing, step));
        Ok((comparison, Duration::from_nanos(nanos.of_whole())))
    }

    /// The values that a running stream is given at once.
    fn block(&self) -> usize {
        match self.data.samples() {
            Samples::Sounds(_) => SOUND_BLOCK,
            _ => self.model.info().channels().unwrap_or(1),
        }
    }

    /// The route to a device that has `room` bytes for a sample or a row.
    fn route(&self, room: usize, largest_picture: usize) -> Result<Route, Error> {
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
        comparison: &mut Comparison,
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
                return Ok(Sample::Stream(Piece::of(window, before, step, blocks(4))));
            }
            Held::Sound(window) => {
                let before =
                    if let Some(Held::Sound(before)) = before { Some(before) } else { None };
                return Ok(Sample::Stream(Piece::of(window, before, step, blocks(2))));
            }
        };
        let (shape, pixels) = self.data.original(index)?;
        if route.entry != Entry::Frames {
            return Ok(Sample::Bytes(pixels.into()));
        }
        let format = |shape| self.format_of(shape);
        let row = format(shape).row_bytes(shape.width);
        let fits = row <= route.longest_row && row * shape.height <= route.largest_picture;
        comparison.shrunk += usize::from(!fits && shape != held_shape);
        let (shape, pixels) = if fits { (shape, &pixels[..]) } else { (held_shape, held) };
        Ok(Picture::encode(format(shape), shape.width, shape.height, shape.channels, pixels).into())
    }

    /// The format in which a picture goes as a frame.
    fn format_of(&self, shape: Shape) -> PixelFormat {
        let own = if shape.channels == 1 { PixelFormat::Grey } else { PixelFormat::Rgb888 };
        self.format.unwrap_or(own)
    }

    /// The next samples that `comparison` lacks, or further steps if a stream has made none.
    fn next_batch(
        &self,
        route: Route,
        measured: &Means,
        comparison: &mut Comparison,
    ) -> Result<Option<Batch<'a>>, Error> {
        let mut samples = Vec::new();
        let mut bytes = 0;
        for index in (comparison.samples..self.samples).take(BATCH.0) {
            let sample = self.sample(index, route, !samples.is_empty(), comparison)?;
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
            return Ok(Some(Batch { samples, is_extra: false }));
        }
        let info = self.model.info();
        let Some((timing, channels)) = info.timing().zip(info.channels()) else { return Ok(None) };
        if self.samples == 0 || measured.has_steps() {
            return Ok(None);
        }
        let Sample::Stream(first) = self.sample(0, route, false, comparison)? else {
            return Ok(None);
        };
        let steps = first.repeated(EXTRA_STEPS, timing.step as usize * channels, self.block());
        let samples = [first].into_iter().chain(steps).map(Sample::Stream).collect();
        Ok(Some(Batch { samples, is_extra: true }))
    }

    fn on_host(&self, sample: &Sample<'_>, index: usize) -> Result<Answer, Error> {
        Answer::on_host(&self.model, sample)
            .map_err(|cause| Error::Sample { origin: self.data.origin(index), cause })
    }

    /// Extra steps are made of the first sample, and count only if they differ.
    fn compare(
        &self,
        sample: &Sample<'_>,
        device: Option<Answer>,
        is_extra: bool,
        comparison: &mut Comparison,
    ) -> Result<(), Error> {
        let index = if is_extra { 0 } else { comparison.samples };
        let host = self.on_host(sample, index)?;
        comparison.samples += usize::from(!is_extra);
        if device.as_ref() != Some(&host) {
            comparison.mismatches += 1;
            comparison.first_mismatch.get_or_insert(Mismatch { index, host, device });
        }
        Ok(())
    }
}
