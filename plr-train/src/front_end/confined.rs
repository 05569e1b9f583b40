//! Keeps jitter in time from reading what is not its to read.

use super::sample::Sample;
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Samples;
use crate::data::set::windows::{Window, Windows};

/// The samples at `indices`. A window's recording is cut down to the unbroken stretch that these
/// samples cover with its label, so no shift reaches another class or what is held out.
pub(crate) fn confined<'a>(data: &'a Dataset, indices: &[usize]) -> Vec<Sample<'a>> {
    let labels = data.labels();
    match data.samples() {
        Samples::Signals(all) => {
            windows(all, labels, indices).into_iter().map(Sample::Signal).collect()
        }
        Samples::Sounds(all) => {
            windows(all, labels, indices).into_iter().map(Sample::Sound).collect()
        }
        _ => indices.iter().map(|&index| Sample::of(data, index)).collect(),
    }
}

pub(super) fn windows<'a, T>(
    all: &'a Windows<T>,
    labels: &[usize],
    indices: &[usize],
) -> Vec<Window<'a, T>> {
    let position = |place: &usize| all.positions[indices[*place]];
    let mut places: Vec<usize> = (0..indices.len()).collect();
    places.sort_by_key(|place| (position(place).recording, position(place).start));
    let touch = |first: &usize, second: &usize| {
        position(first).recording == position(second).recording
            && position(second).start <= position(first).start + all.cut.window
            && labels[indices[*first]] == labels[indices[*second]]
    };
    let mut windows: Vec<_> = indices.iter().map(|&index| all.get(index)).collect();
    for run in places.chunk_by(touch) {
        let start = position(&run[0]).start;
        let end = position(&run[run.len() - 1]).start + all.cut.window;
        for &place in run {
            let window = &mut windows[place];
            window.recording = &window.recording[start * window.channels..end * window.channels];
            window.start -= start;
        }
    }
    windows
}
