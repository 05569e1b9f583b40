//! A running board, reached through its serial port.

use std::io::{Read, Write};
use std::time::Duration;

use plr_infer::format::{Order, reorder, tag};
use plr_infer::link::Refusal;
use plr_infer::link::wire::{self, CHUNK, Layout, Reply, Request, SampleKind, Summary};
use plr_infer::{LoadedModel, ModelInfo};

use super::line::{self, Line, confused};
use crate::device::error::Error;
use crate::device::sample::Sample;
use crate::model::answer::Answer;

const PATIENCE: Duration = Duration::from_secs(4);
/// Erasing a large sector stops a chip for seconds.
const FLASH_PATIENCE: Duration = Duration::from_secs(8);

/// What a board says about itself.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Status {
    /// The board's name, safe to print.
    pub board: String,
    /// The id of the model in use.
    pub model_id: u32,
    /// The size of the largest model that can be pushed, or 0.
    pub slot_bytes: usize,
    /// The RAM that the workspace and a sample, or a frame's row, share.
    pub memory_bytes: usize,
    order: Order,
    /// A bit for the tag of each section that the board reads.
    sections: u32,
}

/// A board that serves `plr_infer::link`.
pub struct Link {
    line: Line,
    status: Status,
}

impl Link {
    /// Opens a serial port and greets the board.
    pub fn open(port: &str) -> Result<Self, Error> {
        Self::over(port, line::open(port)?)
    }

    /// Greets a board at the other end of any stream whose reads time out within a second.
    /// Messages call the stream `name`.
    pub fn over(name: &str, stream: impl Read + Write + 'static) -> Result<Self, Error> {
        let mut line = Line::new(name, stream);
        let status = greet(&mut line)?;
        line.resent = 0;
        Ok(Self { line, status })
    }

    /// What the board said when it was greeted, or after the last push.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// The messages that were sent again because they or their replies were lost or late.
    pub fn resent(&self) -> usize {
        self.line.resent
    }

    /// Fails unless the board holds `model`.
    pub fn require(&self, model: &LoadedModel<'_>) -> Result<(), Error> {
        let (found, expected) = (self.status.model_id, model.info().id());
        if found == expected {
            return Ok(());
        }
        Err(Error::OtherModel { port: self.line.name.clone(), found, expected })
    }

    /// The board's answer, and the time that its own timer gave for it.
    pub fn classify(&mut self, sample: &Sample<'_>) -> Result<(Answer, Duration), Error> {
        let bytes = sample.bytes();
        let (input, row) = match sample {
            Sample::Bytes(_) => (SampleKind::Bytes, bytes.len()),
            Sample::Values(_) => (SampleKind::Values, bytes.len()),
            Sample::Frame(picture) => {
                let layout = Layout {
                    format: wire::code(&wire::FORMATS, &picture.format),
                    size: [picture.width, picture.height, picture.stride].map(|n| n as u32),
                    crop: picture.crop.map(|n| n as u32),
                };
                (SampleKind::Frame(layout), picture.stride)
            }
            Sample::Stream(piece) if piece.has_floats() => (SampleKind::StreamFloats, bytes.len()),
            Sample::Stream(_) => (SampleKind::StreamIntegers, bytes.len()),
        };
        let chunks = bytes.chunks(row.max(1)).flat_map(|row| row.chunks(CHUNK));
        let mut requests = chunks.map(Request::Data);
        let mut request = Request::Classify(input, bytes.len() as u32);
        if sample.continues() {
            request = requests.next().unwrap_or(request);
        }
        let (port, mut scores) = (self.line.name.clone(), Vec::new());
        let summary = loop {
            request = match self.line.ask(&request, PATIENCE)? {
                Reply::Ready => requests.next().ok_or_else(|| confused(&port))?,
                Reply::Answer(summary, page) if page.len() >= 4 => {
                    scores.extend(page.as_chunks().0.iter().copied().map(i32::from_le_bytes));
                    if scores.len() >= summary.classes as usize {
                        break summary;
                    }
                    Request::MoreScores
                }
                Reply::Refused(refusal) => return Err(Error::Refused { port, refusal }),
                _ => return Err(confused(&port)),
            };
        };
        let verdict = wire::VERDICTS.get(usize::from(summary.verdict));
        let verdict = *verdict.ok_or_else(|| confused(&port))?;
        let (class, Summary { confidence, novelty, .. }) = (summary.class as usize, summary);
        let time = Duration::from_micros(summary.micros.into());
        Ok((Answer { scores, class, confidence, novelty, verdict }, time))
    }

    /// Replaces the board's model, in the weight order that its core reads fastest. `progress`
    /// hears the bytes sent so far. After an error the board holds the old model or the new one.
    pub fn push(&mut self, model: &[u8], mut progress: impl FnMut(usize)) -> Result<(), Error> {
        let loaded = LoadedModel::load(model)?;
        self.require_reader(model)?;
        let Status { board, slot_bytes, memory_bytes, order, .. } = &self.status;
        if *slot_bytes == 0 {
            return Err(Error::NoSlots { board: board.clone() });
        }
        Error::unless_it_fits(board, "spare flash", model.len(), *slot_bytes)?;
        Error::unless_it_fits(board, "RAM", 4 * loaded.workspace_words(), *memory_bytes)?;
        let mut arranged = vec![0; model.len()];
        reorder(model, *order, &mut arranged)?;

        let mut chunks = arranged.chunks(CHUNK);
        let (port, mut sent) = (self.line.name.clone(), 0);
        let mut request = Request::Update(arranged.len() as u32);
        let restarted = loop {
            let chunk = match self.line.ask(&request, FLASH_PATIENCE)? {
                Reply::Ready => chunks.next().ok_or_else(|| confused(&port))?,
                Reply::Updated(_) => break false,
                Reply::Refused(Refusal::Unexpected) => break true,
                Reply::Refused(refusal) => return Err(Error::Refused { port, refusal }),
                _ => return Err(confused(&port)),
            };
            progress(sent);
            (request, sent) = (Request::Data(chunk), sent + chunk.len());
        };
        // A restart just after the switch loses only the reply.
        self.status = greet(&mut self.line)?;
        self.require(&loaded)
            .map_err(|other| if restarted { Error::Restarted { port } } else { other })
    }

    /// Fails unless the board's firmware reads the section of `model`, if that has one.
    fn require_reader(&self, model: &[u8]) -> Result<(), Error> {
        let Some(&tag) = ModelInfo::fields(model)?.section.first() else { return Ok(()) };
        let needed = match tag {
            _ if self.status.sections >> tag & 1 == 1 => return Ok(()),
            tag::SIGNAL => "plr-infer's feature `signal`",
            tag::SOUND => "plr-infer's feature `sound`",
            _ => "a newer front end",
        };
        Err(Error::OldFirmware { port: self.line.name.clone(), needed: needed.into() })
    }
}

fn greet(line: &mut Line) -> Result<Status, Error> {
    let port = line.name.clone();
    match line.ask(&Request::Hello, PATIENCE)? {
        Reply::Status(status) if status.version == wire::VERSION => Ok(Status {
            board: status.board.escape_debug().to_string(),
            model_id: status.model_id,
            slot_bytes: status.slot_bytes as usize,
            memory_bytes: status.memory_bytes as usize,
            // Every kernel family can read rows, if more slowly.
            order: Order::from_code(status.order.into()).unwrap_or(Order::Rows),
            sections: status.sections,
        }),
        Reply::Status(status) if status.version < wire::VERSION => {
            Err(Error::OldFirmware { port, needed: "this release's serial protocol".into() })
        }
        _ => Err(confused(&port)),
    }
}
