//! The unbroken stretches of recordings that have one label.

use std::ops::Range;

use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Samples;
use crate::data::set::windows::Cut;

#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub recording: usize,
    pub readings: Range<usize>,
    /// Its class in the data set.
    pub class: usize,
    /// The index of each of its windows in the data set, and where that starts.
    pub windows: Vec<(usize, usize)>,
}

impl Span {
    /// The spans that these samples of `data` cover. Pictures and rows have none.
    pub fn all(data: &Dataset, samples: &[usize]) -> Vec<Self> {
        let (positions, cut) = match data.samples() {
            Samples::Signals(windows) => (&windows.positions, windows.cut()),
            Samples::Sounds(windows) => (&windows.positions, windows.cut()),
            _ => return Vec::new(),
        };
        let mut samples = samples.to_vec();
        samples.sort_by_key(|&index| (positions[index].recording, positions[index].start));
        let mut spans: Vec<Self> = Vec::new();
        for index in samples {
            let (recording, start) = (positions[index].recording, positions[index].start);
            let (class, end) = (data.labels()[index], start + cut.window);
            match spans.last_mut() {
                Some(last)
                    if (last.recording, last.class) == (recording, class)
                        && start <= last.readings.end + cut.step.saturating_sub(cut.window) =>
                {
                    last.readings.end = end;
                    last.windows.push((index, start));
                }
                _ => {
                    let windows = vec![(index, start)];
                    spans.push(Self { recording, readings: start..end, class, windows });
                }
            }
        }
        spans
    }

    /// Whether a stream runs in it for a while. A clip of one window could hardly fire.
    pub fn is_long(&self, cut: &Cut) -> bool {
        self.readings.len() >= 2 * cut.window
    }
}

/// How long these spans last.
pub(crate) fn seconds(spans: &[Span], cut: &Cut) -> f64 {
    cut.seconds(spans.iter().map(|span| span.readings.len()).sum())
}
