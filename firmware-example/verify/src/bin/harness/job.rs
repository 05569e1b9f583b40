//! The two files on the host.
#![allow(dead_code, reason = "each kind of build reads only some of the fields")]

use plr_infer::{Frame, Prediction, Verdict};
use semihosting::fs::File;
use semihosting::io::{Read, Write};

use crate::machine::Cost;

/// What holds for the whole job.
pub struct Settings {
    pub tick_mhz: u32,
    pub model_address: usize,
    pub model_bytes: usize,
    pub input_offset: usize,
    pub input_bytes: usize,
    pub workspace_words: usize,
    pub painted_bytes: usize,
}

#[derive(Clone, Copy)]
pub enum Kind {
    Bytes,
    Values,
    Frame,
    Rows,
    StreamFloats,
    StreamIntegers,
}

const KINDS: [Kind; 6] =
    [Kind::Bytes, Kind::Values, Kind::Frame, Kind::Rows, Kind::StreamFloats, Kind::StreamIntegers];

/// What precedes a sample's bytes.
pub struct Header {
    pub kind: Kind,
    pub length: usize,
    pub frame: Frame,
    /// The bytes in a row of a frame, or in a block of a stream.
    pub stride: usize,
    /// Whether a stream goes on from the sample before.
    pub continues: bool,
}

pub struct Job {
    samples: File,
    answers: File,
    remaining: usize,
}

impl Job {
    pub fn open() -> (Self, Settings) {
        let mut job = Self {
            samples: File::open(c"job").expect("no file `job`"),
            answers: File::create(c"answers").expect("cannot create `answers`"),
            remaining: 0,
        };
        let [tick_mhz, model_address, model_bytes, input_offset] = job.words();
        let [input_bytes, workspace_words, painted_bytes, samples] = job.words();
        job.remaining = samples;
        let settings = Settings {
            tick_mhz: tick_mhz as u32,
            model_address,
            model_bytes,
            input_offset,
            input_bytes,
            workspace_words,
            painted_bytes,
        };
        (job, settings)
    }

    pub fn next_sample(&mut self) -> Option<Header> {
        self.remaining = self.remaining.checked_sub(1)?;
        let [kind, length, format, width, height, stride, left, top, across, down] = self.words();
        let [continues] = self.words();
        let format = plr_verify::FORMATS[format];
        let frame = Frame::new(format, width, height).with_stride(stride);
        let kind = KINDS[kind];
        let frame = frame.with_crop(left, top, across, down);
        Some(Header { kind, length, frame, stride, continues: continues == 1 })
    }

    /// Fills the start of `buffer` with the next `length` bytes.
    pub fn read<'b>(&mut self, buffer: &'b mut [u8], length: usize) -> &'b [u8] {
        self.samples.read_exact(&mut buffer[..length]).expect("`job` ends early");
        &buffer[..length]
    }

    pub fn answer<S: AsRef<[i32]>>(&mut self, prediction: Option<&Prediction<'_, S>>, cost: Cost) {
        let scores = prediction.map_or(&[][..], Prediction::scores);
        let [class, confidence, verdict] = prediction.map_or([0; 3], |prediction| {
            let verdict = match prediction.verdict() {
                Verdict::Class => 0,
                Verdict::Unsure => 1,
                _ => 2,
            };
            [prediction.class() as u32, prediction.confidence().into(), verdict]
        });
        let (low, high) = (cost.instructions as u32, (cost.instructions >> 32) as u32);
        let longest = cost.longest_call as u32;
        let ram = (cost.held_bytes + cost.stack_bytes) as u32;
        let (novelty, count) =
            (prediction.map_or(0, Prediction::novelty).into(), scores.len() as u32);
        let header = [low, high, longest, ram, class, confidence, novelty, verdict, count];
        for bytes in [bytemuck::cast_slice(&header), bytemuck::cast_slice(scores)] {
            self.answers.write_all(bytes).expect("cannot write `answers`");
        }
    }

    fn words<const N: usize>(&mut self) -> [usize; N] {
        let mut words = [0; N];
        self.read(bytemuck::cast_slice_mut(&mut words), 4 * N);
        words
    }
}
