//! The two files through which the host talks to the harness. All numbers are little-endian u32.
//!
//! `job` holds the settings, then for each sample a header and its bytes. `answers` holds for each
//! sample its cost, its class, confidence, novelty and verdict, and its scores: none if it was refused.

use plr_infer::link::wire::{FORMATS, VERDICTS, code};

use crate::device::sample::Sample;
use crate::model::answer::Answer;

/// The harness's memory and clock.
pub(super) struct Settings {
    /// 0 turns counting off.
    pub tick_mhz: usize,
    pub model_address: usize,
    pub model_bytes: usize,
    pub input_offset: usize,
    pub workspace_words: usize,
    pub painted_bytes: usize,
    /// A frame with more bytes goes row by row.
    pub largest_whole_frame: usize,
}

/// What the device did with one sample.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// `None` if plr-infer refused the sample.
    pub answer: Option<Answer>,
    /// The instructions from the raw sample to the best class. The count is exact.
    pub instructions: u64,
    /// The most of them in one push of a stream.
    pub longest_call: u64,
    /// The stack, the workspace and the result, without the sample.
    pub ram_bytes: usize,
}

impl Settings {
    /// The size of the device's buffer for samples.
    pub fn input_bytes(&self, samples: &[Sample<'_>]) -> usize {
        let at_once = |sample: &Sample<'_>| match sample {
            Sample::Frame(picture) if self.goes_by_row(sample) => picture.stride,
            Sample::Stream(piece) => piece.block * piece.value_bytes(),
            _ => sample.bytes().len(),
        };
        samples.iter().map(at_once).max().unwrap_or(0)
    }

    fn goes_by_row(&self, sample: &Sample<'_>) -> bool {
        matches!(sample, Sample::Frame(picture)
            if picture.bytes().len() > self.largest_whole_frame && picture.stride > 0)
    }

    /// The file `job`.
    pub fn encode(&self, samples: &[Sample<'_>]) -> Vec<u8> {
        let mut job = Vec::new();
        put(&mut job, [self.tick_mhz, self.model_address, self.model_bytes, self.input_offset]);
        put(&mut job, [self.input_bytes(samples), self.workspace_words, self.painted_bytes]);
        put(&mut job, [samples.len()]);
        for sample in samples {
            let bytes = sample.bytes();
            match sample {
                Sample::Bytes(_) => put(&mut job, [0, bytes.len(), 0, 0, 0, 0, 0, 0, 0, 0]),
                Sample::Values(_) => put(&mut job, [1, bytes.len(), 0, 0, 0, 0, 0, 0, 0, 0]),
                Sample::Frame(picture) => {
                    let kind = if self.goes_by_row(sample) { 3 } else { 2 };
                    put(&mut job, [kind, bytes.len(), code(&FORMATS, &picture.format).into()]);
                    put(&mut job, [picture.width, picture.height, picture.stride]);
                    put(&mut job, picture.crop);
                }
                Sample::Stream(piece) => {
                    let kind = if piece.has_floats() { 4 } else { 5 };
                    let block = piece.block * piece.value_bytes();
                    put(&mut job, [kind, bytes.len(), 0, 0, 0, block, 0, 0, 0, 0]);
                }
            }
            put(&mut job, [sample.continues().into()]);
            job.extend_from_slice(&bytes);
        }
        job
    }
}

fn put<const N: usize>(job: &mut Vec<u8>, words: [usize; N]) {
    job.extend(words.iter().flat_map(|&word| (word as u32).to_le_bytes()));
}

/// The outcomes in the file `answers`, up to the first that is not whole.
pub(super) fn decode(answers: &[u8]) -> Vec<Outcome> {
    let mut rest = answers.as_chunks::<4>().0;
    let next = || {
        let (header, after) = rest.split_first_chunk()?;
        let [low, high, longest, ram, class, confidence, novelty, verdict, count] =
            header.map(u32::from_le_bytes);
        let (scores, after) = after.split_at_checked(count as usize)?;
        rest = after;
        let answer = Answer {
            scores: scores.iter().copied().map(i32::from_le_bytes).collect(),
            class: class as usize,
            confidence: confidence.try_into().ok()?,
            novelty: novelty.try_into().ok()?,
            verdict: *VERDICTS.get(verdict as usize)?,
        };
        Some(Outcome {
            answer: (count > 0).then_some(answer),
            instructions: u64::from(high) << 32 | u64::from(low),
            longest_call: longest.into(),
            ram_bytes: ram as usize,
        })
    };
    std::iter::from_fn(next).collect()
}
