//! Runs a data set on a device, and compares every answer with the host's.

use std::path::PathBuf;
use std::time::Duration;

use plr_infer::{LoadedModel, PixelFormat};

use super::emulator::harness::{Entry, Harness};
use super::error::Error;
use super::feed::Feed;
use super::listening::{self, Listening, Means};
use super::project::{OptLevel, Project};
use super::sample::Sample;
use super::serial::link::Link;
use crate::base::cores::Core;
use crate::data::set::dataset::Dataset;
use crate::model::answer::Answer;

/// A picture of this many bytes takes three seconds on a serial line.
const LARGEST_ON_A_LINE: usize = 32 * 1024;

/// A check of a model on a device.
#[derive(Clone, Debug)]
pub struct Verifier<'a> {
    file: &'a [u8],
    feed: Feed<'a>,
}

/// How a device's answers compare with the host's.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Comparison {
    /// The samples that were compared.
    pub samples: usize,
    /// Those with any other score, class, confidence, novelty or verdict.
    pub mismatches: usize,
    /// The first of them.
    pub first_mismatch: Option<Mismatch>,
    /// The pictures that were too large for the device or the line, and that the host resized.
    pub shrunk: usize,
    /// The format in which the first picture went, if pictures went as camera frames.
    pub frames: Option<PixelFormat>,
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
        let model = LoadedModel::load(file)?;
        Ok(Self { file, feed: Feed { model, data, samples: data.len(), format: None } })
    }

    /// Checks only the first `samples`.
    #[must_use]
    pub fn limit(mut self, samples: usize) -> Self {
        self.feed.samples = samples.min(self.feed.data.len());
        self
    }

    /// Sends all pictures as camera frames in `format`. Without it, they go as frames only if some
    /// are not the model's raw size, or are too large for the device's RAM.
    #[must_use]
    pub fn pixel_format(mut self, format: PixelFormat) -> Self {
        self.feed.format = Some(format);
        self
    }

    /// The number of samples that will be checked.
    pub fn samples(&self) -> usize {
        self.feed.samples
    }

    /// Builds the firmware and runs it under QEMU. `progress` hears the samples done so far.
    pub fn under_qemu(
        &self,
        project: &Project,
        core: Core,
        level: OptLevel,
        mut progress: impl FnMut(usize),
    ) -> Result<(Comparison, Cost), Error> {
        let route = self.feed.route(core.largest_whole_picture(), usize::MAX)?;
        let harness = match route.entry {
            Entry::Frames if self.feed.samples > 0 => {
                let format = self.feed.format_of(self.feed.data.original(0)?.0);
                Harness::embedding_for_frames(project, core, level, self.file, format)?
            }
            entry => Harness::embedding(project, core, level, self.file, entry)?,
        };
        let mut comparison = Comparison::default();
        let mut instructions = Means::default();
        let mut longest_call = 0;
        let mut ram_bytes = 0;
        while let Some(batch) = self.feed.next_batch(route, comparison.samples, &instructions)? {
            comparison.shrunk += batch.shrunk;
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
        let timing = self.feed.model.info().timing();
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
        board.require(&self.feed.model)?;
        let room =
            board.status().memory_bytes.saturating_sub(4 * self.feed.model.workspace_words());
        let largest = if self.feed.format.is_some() { usize::MAX } else { LARGEST_ON_A_LINE };
        let route = self.feed.route(room, largest)?;
        let mut comparison = Comparison::default();
        let mut nanos = Means::default();
        while let Some(batch) = self.feed.next_batch(route, comparison.samples, &nanos)? {
            comparison.shrunk += batch.shrunk;
            for sample in &batch.samples {
                progress(comparison.samples);
                let (answer, time) = board.classify(sample)?;
                nanos.add(sample, time.as_nanos() as u64);
                self.compare(sample, Some(answer), batch.is_extra, &mut comparison)?;
            }
        }
        let step = Duration::from_nanos(nanos.of_step());
        let timing = self.feed.model.info().timing();
        comparison.busy_share = timing.and_then(|timing| listening::share(timing, step));
        Ok((comparison, Duration::from_nanos(nanos.of_whole())))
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
        let host = self.feed.on_host(sample, index)?;
        comparison.samples += usize::from(!is_extra);
        if let Sample::Frame(picture) = sample {
            comparison.frames.get_or_insert(picture.format);
        }
        if device.as_ref() != Some(&host) {
            comparison.mismatches += 1;
            comparison.first_mismatch.get_or_insert(Mismatch { index, host, device });
        }
        Ok(())
    }
}
