//! The bands of a data set's windows, each found once for all plans and folds.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::OnceLock;

use plr_infer::format::sound::Analysis;

use super::layout::SoundLayout;
use super::spectrogram::Spectrogram;
use crate::data::set::windows::Windows;

/// What plr-infer makes of `samples`.
pub(super) fn spectrogram(analysis: &Analysis<'_>, samples: &[i16]) -> Spectrogram {
    let mut bytes = vec![0; analysis.frames(samples.len()) * analysis.bands()];
    let mut work = vec![0; analysis.words()];
    analysis.spectrogram(samples, &mut work, &mut bytes).expect("the workspace that it asks for");
    Spectrogram::new(bytes, analysis.bands())
}

pub(super) struct Spectrograms {
    pub layout: SoundLayout,
    /// Holding these keeps their addresses from being used for anything else.
    pub windows: Windows<i16>,
    /// By the address of a window's first sample, which is all that a `Sample` tells of it.
    found: HashMap<usize, OnceLock<Spectrogram>>,
}

impl Spectrograms {
    pub fn new(layout: SoundLayout, windows: &Windows<i16>) -> Self {
        let entry = |index| (windows.get(index).values().as_ptr().addr(), OnceLock::new());
        Self { layout, windows: windows.clone(), found: (0..windows.len()).map(entry).collect() }
    }

    /// The bands of a whole window, which may be of another data set.
    pub fn of(&self, samples: &[i16]) -> Cow<'_, Spectrogram> {
        let find = || spectrogram(&self.layout.analysis(), samples);
        let entry = self.found.get(&samples.as_ptr().addr());
        match entry.filter(|_| samples.len() == self.windows.cut.window) {
            Some(entry) => Cow::Borrowed(entry.get_or_init(find)),
            None => Cow::Owned(find()),
        }
    }
}

impl std::fmt::Debug for Spectrograms {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Spectrograms").field("layout", &self.layout).finish_non_exhaustive()
    }
}
