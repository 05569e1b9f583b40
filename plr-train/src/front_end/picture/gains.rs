//! Fits the gains of edges and counts to the training pictures.

use plr_infer::format::{COLOUR_COUNTS, Extension, Fields, PATTERN_COUNTS};

use super::layout;

/// With this gain no edge feature saturates.
pub(super) const PROBE_GAIN: u16 = 256;
/// Nor does any count with this one.
pub(super) const COUNT_PROBE_GAIN: u16 = 4095;
/// The share of a group's features that may saturate.
const SATURATED: f64 = 0.001;
/// No group is scaled down to a lower variance than this, however little another one varies.
const LEAST_VARIANCE: f64 = 16_000.0;
/// The variance of all edges, beside that of one kind of counts.
const EDGES_SHARE: f64 = 0.5;

/// Features that share a gain. Each is a square root, so its variance grows as the gain does.
struct Group {
    /// The gain at which hardly any of them saturates.
    gain: f64,
    /// The sum of their variances at that gain.
    variance: f64,
}

impl Group {
    /// The `length` features from `first` on, of `rows` that were made with the gain `probe`.
    fn of(rows: &[&[u8]], first: usize, length: usize, probe: u16) -> Self {
        let mut values: Vec<u8> =
            rows.iter().flat_map(|row| &row[first..][..length]).copied().collect();
        let variance_of = |feature: usize| {
            let column = || values[feature..].iter().step_by(length).map(|&value| f64::from(value));
            let mean = column().sum::<f64>() / rows.len() as f64;
            column().map(|value| (value - mean).powi(2)).sum::<f64>() / rows.len() as f64
        };
        let variance: f64 = (0..length).map(variance_of).sum();
        let rank = ((values.len() - 1) as f64 * (1.0 - SATURATED)) as usize;
        let high = f64::from(*values.select_nth_unstable(rank).1) + 0.5;
        let gain = (f64::from(probe) * (255.0 / high).powi(2)).min(u16::MAX.into());
        Self { gain, variance: variance * gain / f64::from(probe) }
    }

    /// The gain, lowered if the group would vary by more than `most`.
    fn gain_within(&self, most: f64) -> u16 {
        ((self.gain * (most / self.variance).min(1.0)) as u16).max(1)
    }
}

/// Replaces the probes' gains, with which `rows` of features were made.
///
/// The solver scales all features alike. So where there are counts, each kind of them gets the same
/// variance and the edges together get a part of it, or the many edges would drown the counts.
pub(super) fn fit(rows: &[&[u8]], fields: &mut Fields<'_>, extension: &mut Extension) {
    let mut first = layout::mean_features(fields);
    let mut next = |length: usize, probe: u16| {
        first += length;
        Group::of(rows, first - length, length, probe)
    };
    let length = layout::plane_features(fields);
    let planes = if length == 0 { 0 } else { 1 + extension.half_planes() };
    let edges: Vec<Group> = (0..planes).map(|_| next(length, PROBE_GAIN)).collect();
    let counts = [
        extension.counts_colours().then(|| next(COLOUR_COUNTS, COUNT_PROBE_GAIN)),
        extension.counts_patterns().then(|| next(PATTERN_COUNTS, COUNT_PROBE_GAIN)),
    ];
    let variances = counts.iter().flatten().map(|group| group.variance);
    let most = variances.fold(f64::INFINITY, f64::min).max(LEAST_VARIANCE);
    extension.count_gains = counts.map(|group| group.map_or(0, |group| group.gain_within(most)));
    let mut gains = edges.iter().map(|plane| plane.gain_within(EDGES_SHARE * most / planes as f64));
    fields.edge_gain = gains.next().unwrap_or(0).into();
    let half_gains = extension.half_gains.iter_mut().filter(|gain| **gain != 0);
    half_gains.zip(gains).for_each(|(gain, fitted)| *gain = fitted);
}
