//! What the caller says about recordings: their rate, and how to cut them.

use std::str::FromStr;

use crate::base::data_error::DataError;
use crate::data::set::background::is_always_background;

/// The length of a window or a step. It parses from `128`, `2s` or `250ms`.
///
/// ```
/// use plr_train::data::Length;
///
/// assert_eq!("250ms".parse::<Length>()?, Length::Seconds(0.25));
/// assert_eq!("128".parse::<Length>()?, Length::Readings(128));
/// # Ok::<(), plr_train::data::DataError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Length {
    /// A number of readings, or of samples of sound.
    Readings(usize),
    /// A time, which is rounded to whole readings.
    Seconds(f64),
}

impl Length {
    pub(crate) fn readings(self, flag: &str, rate: Option<f32>) -> Result<usize, DataError> {
        match (self, rate) {
            (Self::Readings(readings), _) => Ok(readings),
            (Self::Seconds(seconds), Some(rate)) => {
                Ok((seconds * f64::from(rate)).round() as usize)
            }
            (Self::Seconds(_), None) => Err(DataError::Samples(format!(
                "{flag} is a time, but the recordings have no clock; give their rate with --rate HZ"
            ))),
        }
    }
}

impl FromStr for Length {
    type Err = DataError;

    fn from_str(text: &str) -> Result<Self, DataError> {
        let text = text.trim().to_ascii_lowercase();
        let time = |unit: &str, in_a_second: f64| {
            let number: f64 = text.strip_suffix(unit)?.trim().parse().ok()?;
            (number > 0.0 && number.is_finite()).then_some(Self::Seconds(number / in_a_second))
        };
        let readings = text.parse().ok().filter(|&readings| readings > 0).map(Self::Readings);
        readings.or_else(|| time("ms", 1000.0)).or_else(|| time("s", 1.0)).ok_or_else(|| {
            DataError::Samples(
                "expected a number of readings or a time, as in 128, 2s or 250ms".into(),
            )
        })
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Timing {
    pub window: Option<Length>,
    pub step: Option<Length>,
    pub rate: Option<f32>,
    /// Whether tables and arrays are recordings although none of the above is given.
    pub is_asked: bool,
    pub background: Vec<String>,
}

impl Timing {
    /// The first flag that says that the files are recordings.
    pub fn flag(&self) -> Option<&'static str> {
        let given = [
            (self.window.is_some(), "--window"),
            (self.step.is_some(), "--step"),
            (self.rate.is_some(), "--rate"),
            (self.is_asked, "--front-end"),
        ];
        given.into_iter().find(|flag| flag.0).map(|flag| flag.1)
    }

    /// Whether nothing happens in recordings with this label, or there is no label.
    pub fn is_background(&self, label: &str) -> bool {
        label.is_empty()
            || is_always_background(label)
            || self.background.iter().any(|it| it == label)
    }
}
