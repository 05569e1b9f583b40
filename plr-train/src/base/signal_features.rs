//! Which features the front end `signal` makes.

use std::fmt;
use std::str::FromStr;

use super::error::Error;

/// The features of the front end `signal`, as `--features` names them.
///
/// | Name | For each window |
/// |---|---|
/// | `summaries` | Each channel's mean, extremes, and changes at several lags |
/// | `pairs` | How each two channels change together |
/// | `rotation` | Which way each two channels go round each other |
/// | `spectrum:BANDS` | Each channel's power in 1, 2, 4 … or 128 bands |
/// | `shape:POINTS` | Each channel's readings on a grid in time |
/// | `filters:AxB` | The means of B learned filters on top of A others; multiples of 8 up to 128 |
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SignalFeatures {
    pub(crate) summaries: bool,
    pub(crate) pairs: bool,
    pub(crate) rotation: bool,
    /// The bands of the spectrum, or 0 for none.
    pub(crate) bands: usize,
    /// The points of the shape, or 0 for none.
    pub(crate) points: usize,
    /// The units in each layer of filters.
    pub(crate) filters: Option<[usize; 2]>,
}

impl SignalFeatures {
    pub(crate) const NONE: Self = Self {
        summaries: false,
        pairs: false,
        rotation: false,
        bands: 0,
        points: 0,
        filters: None,
    };

    /// These and the one that `item` names, if it names one.
    fn with(mut self, item: &str) -> Option<Self> {
        let number = |text: &str| text.trim().parse::<usize>().ok().filter(|&number| number > 0);
        let units = |text: &str| number(text).filter(|&units| units % 8 == 0 && units <= 128);
        match item.split_once(':') {
            None if item == "summaries" => self.summaries = true,
            None if item == "pairs" => self.pairs = true,
            None if item == "rotation" => self.rotation = true,
            Some(("spectrum", bands)) => {
                self.bands =
                    number(bands).filter(|&bands| bands.is_power_of_two() && bands <= 128)?
            }
            Some(("shape", points)) => self.points = number(points)?,
            Some(("filters", layers)) => {
                let (first, second) = layers.split_once('x')?;
                self.filters = Some([units(first)?, units(second)?]);
            }
            _ => return None,
        }
        Some(self)
    }
}

impl FromStr for SignalFeatures {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        text.to_lowercase().split(',').map(str::trim).try_fold(Self::NONE, |features, item| {
            let problem = format!(
                "names {item:?}, which is none of summaries, pairs, rotation, \
                 spectrum:BANDS (1, 2, 4 ... 128), shape:POINTS and \
                 filters:AxB (multiples of 8 up to 128)"
            );
            features.with(item).ok_or(Error::setting("--features", problem))
        })
    }
}

impl fmt::Display for SignalFeatures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let items = [
            self.summaries.then(|| "summaries".to_owned()),
            self.pairs.then(|| "pairs".to_owned()),
            self.rotation.then(|| "rotation".to_owned()),
            (self.bands > 0).then(|| format!("spectrum:{}", self.bands)),
            (self.points > 0).then(|| format!("shape:{}", self.points)),
            self.filters.map(|[first, second]| format!("filters:{first}x{second}")),
        ];
        f.write_str(&items.into_iter().flatten().collect::<Vec<_>>().join(","))
    }
}
