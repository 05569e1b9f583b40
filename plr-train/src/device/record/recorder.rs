//! Saves the readings that a board prints as a labelled recording.

use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::draft::Draft;
use super::lines::Lines;
use super::pace::Pace;
use super::table::{Heard, Table};
use crate::base::text::counted;
use crate::data::formats::capture::line::TWO_SENSORS;
use crate::data::formats::table::clock::unit_in;
use crate::device::error::Error;
use crate::device::serial::line;

/// How long a board may take to start printing. Opening the port restarts an Arduino.
const START_SECONDS: f64 = 3.0;
/// The file is saved this often, and more rarely as it grows.
const SAVE_SECONDS: f64 = 0.5;
/// A recording ends here, after more than ten hours at 100 Hz.
const MOST_LINES: usize = 4_000_000;

/// Listens to a board that prints a reading on each line.
pub struct Recorder {
    port: String,
    source: Box<dyn Read>,
}

/// What [`Recorder::record`] has saved.
#[derive(Debug)]
#[non_exhaustive]
pub struct Recorded {
    /// The new file.
    pub file: PathBuf,
    /// The readings in it.
    pub readings: usize,
    /// The readings that the board really took in a second, unless all came at once.
    pub rate: Option<f64>,
    /// Readings that came damaged, or that are missing by the board's own clock or counter.
    pub dropped: usize,
    /// Lines that were no readings, such as banners.
    pub other_lines: usize,
    /// How often the board fell silent and went on.
    pub pauses: usize,
    /// What spoiled the recording: the port was lost, or two unnamed sensors took turns.
    pub interruption: Option<Error>,
}

impl Recorder {
    /// Opens a serial port.
    pub fn open(port: &str, baud: u32) -> Result<Self, Error> {
        Ok(Self { port: port.to_owned(), source: Box::new(line::open_at(port, baud)?) })
    }

    /// Records into a new file in the subfolder `label` of `folder`, for `seconds` from the first
    /// reading. `goes_on` is told the number of lines so far, many times a second, and may end it.
    pub fn record(
        mut self,
        folder: &Path,
        label: &str,
        seconds: Option<f64>,
        mut goes_on: impl FnMut(usize) -> bool,
    ) -> Result<Recorded, Error> {
        let mut draft = Draft::new(folder, label)?;
        let mut lines = Lines::default();
        let mut heard: Vec<Heard> = Vec::new();
        let mut bytes = vec![0; 1 << 16];
        let started = Instant::now();
        let mut first = None;
        let mut next_save = SAVE_SECONDS;
        let lost = loop {
            let count = match self.read(&mut bytes) {
                Ok(count) => count,
                Err(cause) => break Some(cause),
            };
            let now = started.elapsed().as_secs_f64();
            heard.extend(lines.push(&bytes[..count]).into_iter().map(|line| (now, line)));
            first = first.or_else(|| first_reading(&heard));
            let is_over =
                seconds.is_some_and(|seconds| now >= first.unwrap_or(START_SECONDS) + seconds);
            if is_over || heard.len() >= MOST_LINES || !goes_on(heard.len()) {
                break None;
            }
            if now >= next_save && first.is_some() {
                next_save = now + SAVE_SECONDS.max(now / 50.0);
                save(&heard, &mut draft)?;
            }
        };
        let cut_off = usize::from(lost.is_some() && lines.is_in_line());
        let interruption = lost.map(|cause| Error::Unplugged { port: self.port.clone(), cause });
        match (save(&heard, &mut draft)?, interruption) {
            (Some(saved), interruption) => {
                let interruption = interruption.or(saved.interruption);
                Ok(Recorded { dropped: saved.dropped + cut_off, interruption, ..saved })
            }
            (None, Some(error)) => Err(error),
            (None, None) => Err(Error::Recording(format!(
                "no readings came from {} ({} of other text); check the port and --baud, and that \
                 the board prints a line of numbers for each reading",
                self.port,
                counted(heard.len(), "line")
            ))),
        }
    }

    /// The bytes that have come, which are none after a short wait.
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        use ErrorKind::{Interrupted, TimedOut, WouldBlock};
        match self.source.read(bytes) {
            Ok(0) => Err(ErrorKind::UnexpectedEof.into()),
            Err(error) if matches!(error.kind(), TimedOut | WouldBlock | Interrupted) => Ok(0),
            result => result,
        }
    }
}

/// When numbers began to come steadily. One line of them may be part of a banner.
fn first_reading(heard: &[Heard]) -> Option<f64> {
    let mut numbers = heard.iter().filter(|(_, line)| line.layout().is_some());
    numbers.nth(2).map(|&(arrival, _)| arrival)
}

/// Saves the readings so far, if there are any.
fn save(heard: &[Heard], draft: &mut Draft) -> Result<Option<Recorded>, Error> {
    let table = Table::of(heard);
    // Noise at a wrong baud rate has a stray digit here and there.
    if table.rows.len() < 2 || 10 * table.rows.len() < table.torn + table.others.saturating_sub(100)
    {
        return Ok(None);
    }
    let unit = table.names.first().filter(|_| table.names.len() > 1).and_then(|name| unit_in(name));
    let pace = Pace::of(&table.rows, unit);
    Ok(Some(Recorded {
        file: draft.save(&table, &pace)?,
        readings: table.rows.len(),
        rate: pace.rate,
        dropped: table.torn + pace.missing,
        other_lines: table.others,
        pauses: pace.pauses,
        interruption: table.takes_turns().then(|| Error::Recording(TWO_SENSORS.into())),
    }))
}
