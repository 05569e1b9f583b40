//! Recordings in memory, and the windows of them that are a set's samples.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::base::data_error::DataError;
use crate::base::statistics::extremes_of;
use crate::base::text::counted;
use crate::base::thinning::picked;
use crate::data::set::limits::{CHANNELS, RATE, WINDOW};

/// How a stream of readings is cut into windows.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cut {
    /// Values in a reading. Sound has one.
    pub channels: usize,
    /// Readings a second, if anybody knows.
    pub rate: Option<f32>,
    /// Readings in a window.
    pub window: usize,
    /// Readings from one window to the next in a running stream.
    pub step: usize,
}

impl Cut {
    /// Windows of `window` readings, one every `step`.
    pub fn new(channels: usize, rate: Option<f32>, window: usize, step: usize) -> Self {
        Self { channels, rate, window, step }
    }

    /// How long so many readings take. Without a rate, a reading counts as a second.
    pub fn seconds(&self, readings: usize) -> f64 {
        readings as f64 / f64::from(self.rate.unwrap_or(1.0))
    }

    /// Where the windows that lie wholly in `span` start.
    pub(crate) fn starts(&self, span: Range<usize>) -> impl Iterator<Item = usize> + use<> {
        (span.start..(span.end + 1).saturating_sub(self.window)).step_by(self.step)
    }

    pub(crate) fn checked(self) -> Result<Self, DataError> {
        let Self { channels, rate, window, step } = self;
        let lengths = [("--window", window), ("--step", step)];
        let problem = if !(1..=CHANNELS).contains(&channels) {
            format!(
                "the readings have {channels} channels, and the limit is 1 to {CHANNELS}; choose some with --columns"
            )
        } else if let Some((flag, length)) = lengths.iter().find(|it| !(1..=WINDOW).contains(&it.1))
        {
            format!("{flag} comes to {length} readings, and the limit is 1 to {WINDOW}")
        } else if let Some(rate) = rate.filter(|&rate| !(rate > 0.0 && rate <= RATE)) {
            format!(
                "the rate is {rate} Hz, but must be above 0 and at most {RATE}; give it with --rate"
            )
        } else {
            return Ok(self);
        };
        Err(DataError::Samples(problem))
    }
}

impl fmt::Display for Cut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = if self.channels == 1 { "" } else { "s" };
        write!(f, "{} readings of {} channel{plural}", self.window, self.channels)?;
        if let Some(rate) = self.rate {
            let seconds = (self.seconds(self.window) * 1000.0).round() / 1000.0;
            write!(f, " at {rate} Hz ({seconds} s)")?;
        }
        write!(f, ", every {}", self.step)
    }
}

/// Readings at an even rate, without a gap. A file with gaps gives several.
#[derive(Clone, Debug, PartialEq)]
pub struct Recording<T> {
    pub(crate) values: Vec<T>,
    pub(crate) name: String,
    /// Seconds from the start of the file to the first reading that is no padding.
    pub(crate) offset: f64,
    /// The readings that were added before and after a short clip, to fill a window.
    pub(crate) padding: [usize; 2],
}

impl<T> Recording<T> {
    pub(crate) fn new(name: String, values: Vec<T>) -> Self {
        Self { values, name, offset: 0.0, padding: [0; 2] }
    }

    /// The readings, each with its channels side by side.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// The file that it came from, with `#3` for the third recording of several.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Seconds from the start of the file to the moment when `readings` of these have passed.
    #[doc(hidden)]
    pub fn time_after(&self, readings: usize, cut: &Cut) -> f64 {
        let [before, after] = self.padding;
        let end = self.values.len() / cut.channels - after;
        self.offset + cut.seconds(readings.min(end).saturating_sub(before))
    }

    /// How long it lasts, without padding.
    pub fn seconds(&self, cut: &Cut) -> f64 {
        self.time_after(usize::MAX, cut) - self.offset
    }
}

/// Where a window lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Position {
    pub recording: usize,
    pub start: usize,
}

/// Windows of recordings. Every subset shares the recordings, so overlap costs no memory.
#[derive(Clone, Debug)]
pub struct Windows<T> {
    pub(crate) cut: Cut,
    pub(crate) recordings: Arc<Vec<Recording<T>>>,
    pub(crate) positions: Vec<Position>,
    /// What the readers found wrong with the recordings, such as gaps.
    pub(crate) warnings: Vec<String>,
}

/// Windows are equal if their readings are, wherever they were read from.
impl<T: PartialEq> PartialEq for Windows<T> {
    fn eq(&self, other: &Self) -> bool {
        self.cut == other.cut
            && self.len() == other.len()
            && (0..self.len()).all(|index| self.get(index).values() == other.get(index).values())
    }
}

impl<T> Windows<T> {
    /// How the recordings are cut.
    pub fn cut(&self) -> Cut {
        self.cut
    }

    /// The number of windows.
    pub fn len(&self) -> usize {
        self.positions.len()
    }

    /// Whether there are no windows.
    pub fn is_empty(&self) -> bool {
        self.positions.is_empty()
    }

    /// All recordings that were read, whether or not this set has a window in them.
    #[doc(hidden)]
    pub fn recordings(&self) -> &[Recording<T>] {
        &self.recordings
    }

    /// One window.
    ///
    /// # Panics
    /// If the index is out of range.
    pub fn get(&self, index: usize) -> Window<'_, T> {
        let Position { recording, start } = self.positions[index];
        let recording = &self.recordings[recording].values;
        Window { recording, channels: self.cut.channels, start, len: self.cut.window }
    }

    /// The name of a window's recording, and the seconds from its start to the window's end.
    pub(crate) fn end_of(&self, index: usize) -> (&str, f64) {
        let Position { recording, start } = self.positions[index];
        let recording = &self.recordings[recording];
        (&recording.name, recording.time_after(start + self.cut.window, &self.cut))
    }

    /// A window as `walk.csv@12.8s`, by its end. A short clip needs no time.
    pub(crate) fn origin(&self, index: usize) -> String {
        let (name, seconds) = self.end_of(index);
        let recording = &self.recordings[self.positions[index].recording];
        if recording.offset == 0.0
            && recording.values.len() < 2 * self.cut.window * self.cut.channels
        {
            return name.to_owned();
        }
        let unit = if self.cut.rate.is_some() { "s" } else { "" };
        format!("{name}@{}{unit}", (seconds * 1000.0).round() / 1000.0)
    }

    pub(crate) fn subset(&self, indices: &[usize]) -> Self {
        let (recordings, positions) =
            (Arc::clone(&self.recordings), picked(&self.positions, indices));
        Self { cut: self.cut, recordings, positions, warnings: Vec::new() }
    }
}

impl<T: Copy + Into<f32>> Windows<T> {
    /// The smallest and the largest value in the recordings, unless there is no window.
    pub(crate) fn value_range(&self) -> Option<(f32, f32)> {
        let values = self.recordings.iter().flat_map(|recording| &recording.values);
        (!self.is_empty()).then(|| extremes_of(values.map(|&value| value.into())))
    }

    /// The number of recordings, however gaps have cut them, and the seconds that they last.
    #[doc(hidden)]
    pub fn extent(&self) -> (usize, f64) {
        let count = self.recordings.chunk_by(|a, b| a.name == b.name).count();
        (count, self.recordings.iter().map(|recording| recording.seconds(&self.cut)).sum())
    }
}

/// The lines that `inspect` prints about the windows.
#[doc(hidden)]
impl<T: Copy + Into<f32>> fmt::Display for Windows<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "shape    windows of {}", self.cut)?;
        let (count, seconds) = self.extent();
        let length = match self.cut.rate {
            Some(_) => format!("{seconds:.1} s"),
            None => format!("{seconds} readings"),
        };
        writeln!(f, "from     {}, {length} in all", counted(count, "recording"))
    }
}

/// One window of a recording.
#[derive(Clone, Copy, Debug)]
pub struct Window<'a, T> {
    /// The whole recording, each reading with its channels side by side.
    pub(crate) recording: &'a [T],
    /// Values in a reading.
    pub(crate) channels: usize,
    /// The window's first reading.
    pub(crate) start: usize,
    /// Readings in the window.
    pub(crate) len: usize,
}

impl<'a, T> Window<'a, T> {
    /// The window's own readings.
    pub fn values(&self) -> &'a [T] {
        &self.recording[self.start * self.channels..][..self.len * self.channels]
    }
}

impl Recording<i16> {
    /// Puts a clip that is shorter than `window` in the middle of one. The filling is the clip's
    /// mean, since zeros would click where the microphone has an offset.
    pub(crate) fn pad_to(&mut self, window: usize) {
        let length = self.values.len();
        if length >= window {
            return;
        }
        let sum: i64 = self.values.iter().map(|&value| i64::from(value)).sum();
        let mean = (sum as f64 / length.max(1) as f64).round() as i16;
        let before = (window - length) / 2;
        let mut padded = vec![mean; window];
        padded[before..][..length].copy_from_slice(&self.values);
        self.values = padded;
        self.padding = [before, window - length - before];
    }
}
