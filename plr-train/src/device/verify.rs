//! Runs a data set on a device, and compares every answer with the host's.

use std::path::PathBuf;
use std::time::Duration;

use plr_infer::{LoadedModel, PixelFormat};

use super::emulator::harness::{Entry, Harness};
use super::error::Error;
use super::project::{OptLevel, Project};
use super::sample::{Picture, Sample};
use super::serial::link::Link;
use crate::base::cores::Core;
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Shape;
use crate::front_end::sample::Sample as Held;
use crate::model::answer::Answer;

/// One run of QEMU takes at most this many samples, and stops taking them at this many bytes.
const BATCH: (usize, usize) = (500, 32 << 20);

/// A picture of this many bytes takes three seconds on a serial line.
const LARGEST_ON_A_LINE: usize = 32 * 1024;

/// How the samples go to a device.
#[derive(Clone, Copy)]
struct Route {
    entry: Entry,
    /// The host shrinks a picture with more bytes than this in a row, or in all.
    longest_row: usize,
    largest_picture: usize,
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
    /// The mean number of instructions from a raw sample to the best class, rounded.
    pub instructions: u64,
    /// The code and constants that inference adds to a firmware, without the model.
    pub code_bytes: usize,
    /// The most RAM that any sample took, without the sample itself.
    pub ram_bytes: usize,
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
        let harness = Harness::embedding(project, core, level, self.file, route.entry)?;
        let mut comparison = Comparison::default();
        let (mut instructions, mut ram_bytes) = (0, 0);
        while comparison.samples < self.samples {
            progress(comparison.samples);
            let batch = self.batch(route, &mut comparison)?;
            for (sample, outcome) in batch.iter().zip(harness.run(&batch)?) {
                instructions += outcome.instructions;
                ram_bytes = ram_bytes.max(outcome.ram_bytes);
                self.compare(sample, outcome.answer, &mut comparison)?;
            }
        }
        let count = self.samples.max(1) as u64;
        let cost = Cost {
            instructions: (instructions + count / 2) / count,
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
        let (mut comparison, mut total) = (Comparison::default(), Duration::ZERO);
        for index in 0..self.samples {
            progress(index);
            let sample = self.sample(index, route, &mut comparison)?;
            let (answer, time) = board.classify(&sample)?;
            total += time;
            self.compare(&sample, Some(answer), &mut comparison)?;
        }
        Ok((comparison, total / self.samples.max(1) as u32))
    }

    /// The route to a device that has `room` bytes for a sample or a row.
    fn route(&self, room: usize, largest_picture: usize) -> Result<Route, Error> {
        let entry = self.entry(room.min(largest_picture))?;
        Ok(Route { entry, longest_row: room, largest_picture })
    }

    fn entry(&self, room: usize) -> Result<Entry, Error> {
        let info = self.model.info();
        match (info.picture_size(), self.format) {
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
        comparison: &mut Comparison,
    ) -> Result<Sample<'a>, Error> {
        let (held_shape, held) = match Held::of(self.data, index) {
            Held::Row(row) => return Ok(row.into()),
            Held::Picture(shape, pixels) => (shape, pixels),
            Held::Signal(_) | Held::Sound(_) => {
                let origin = self.data.origin(index);
                return Err(Error::Sample { origin, cause: plr_infer::InputError::NeedsRow });
            }
        };
        let (shape, pixels) = self.data.original(index)?;
        if route.entry != Entry::Frames {
            return Ok(Sample::Bytes(pixels.into()));
        }
        let format = |shape: Shape| match (self.format, shape.channels) {
            (Some(format), _) => format,
            (None, 1) => PixelFormat::Grey,
            (None, _) => PixelFormat::Rgb888,
        };
        let row = format(shape).row_bytes(shape.width);
        let fits = row <= route.longest_row && row * shape.height <= route.largest_picture;
        comparison.shrunk += usize::from(!fits && shape != held_shape);
        let (shape, pixels) = if fits { (shape, &pixels[..]) } else { (held_shape, held) };
        Ok(Picture::encode(format(shape), shape.width, shape.height, shape.channels, pixels).into())
    }

    /// The next samples that `comparison` lacks.
    fn batch(&self, route: Route, comparison: &mut Comparison) -> Result<Vec<Sample<'a>>, Error> {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        for index in (comparison.samples..self.samples).take(BATCH.0) {
            let sample = self.sample(index, route, comparison)?;
            bytes += sample.bytes().len();
            batch.push(sample);
            if bytes >= BATCH.1 {
                break;
            }
        }
        Ok(batch)
    }

    fn compare(
        &self,
        sample: &Sample<'_>,
        device: Option<Answer>,
        comparison: &mut Comparison,
    ) -> Result<(), Error> {
        let index = comparison.samples;
        let host = Answer::on_host(&self.model, sample)
            .map_err(|cause| Error::Sample { origin: self.data.origin(index), cause })?;
        comparison.samples += 1;
        if device.as_ref() != Some(&host) {
            comparison.mismatches += 1;
            comparison.first_mismatch.get_or_insert(Mismatch { index, host, device });
        }
        Ok(())
    }
}
