//! The frames, the bands and the filters that suit a rate, a window and a step.

use plr_infer::format::Timing;
use plr_infer::format::sound::{Analysis, FRAME, SoundFields};

use crate::base::error::Error;
use crate::data::set::windows::Cut;
use crate::front_end::filters::design::{Design, LayerShape, Pooling};

pub(super) const BANDS: usize = 20;
/// The rate is halved until it is at most this.
const HIGHEST_RATE: f64 = 16_000.0;
/// The bands lie between these frequencies, as far as the rate reaches.
const FREQUENCIES: [f64; 2] = [100.0, 7000.0];
const HOP_SECONDS: f64 = 0.016;
/// The length, the stride and the bits of each layer. Together they hear 0.45 s: most of a word.
const LAYERS: [(usize, usize, u8); 3] = [(4, 2, 4), (5, 2, 2), (5, 1, 2)];
/// These hear a quarter of a second in finer steps, which many clips can make use of.
const FINE_LAYERS: [(usize, usize, u8); 3] = [(3, 1, 4), (5, 2, 2), (5, 2, 2)];
/// The product of those strides.
const STRIDES: usize = 4;

#[derive(Clone, Debug)]
pub(super) struct SoundLayout {
    timing: Timing,
    halvings: u8,
    hop: u16,
    edges: Vec<u8>,
}

impl SoundLayout {
    pub fn new(cut: Cut) -> Result<Self, Error> {
        let rate = cut.rate.expect("sound has a rate");
        let lowered = |halvings: u8| f64::from(rate) / f64::from(1 << halvings);
        let halvings = (0..=Analysis::MAX_HALVINGS).find(|&count| lowered(count) <= HIGHEST_RATE);
        let halvings =
            halvings.ok_or(Error::setting("--rate", "must be at most 128000 for sound"))?;
        let (hop, frames) = hop_and_frames(cut.step, halvings, lowered(halvings));
        let timing = Timing::new(rate, cut.window as u32, ((hop * frames) << halvings) as u32);
        let layout = Self { timing, halvings, hop: hop as u16, edges: edges(lowered(halvings)) };
        let span = layout.analysis().span();
        if cut.window < span {
            let problem = format!("must be at least {span} samples for sound at {rate} Hz");
            return Err(Error::setting("--window", problem));
        }
        Ok(layout)
    }

    pub fn analysis(&self) -> Analysis<'_> {
        Analysis { halvings: self.halvings, hop: self.hop, edges: &self.edges }
    }

    fn lowered_rate(&self) -> f64 {
        f64::from(self.timing.rate) / f64::from(1 << self.halvings)
    }

    /// Where each band's peak lies among those of the highest rate, counted in bands.
    pub fn places_among_usual_bands(&self) -> [f32; BANDS] {
        let usual = &edges(HIGHEST_RATE)[1..=BANDS];
        std::array::from_fn(|band| {
            let bin = f32::from(self.edges[band + 1]) * (self.lowered_rate() / HIGHEST_RATE) as f32;
            let below = usual[1..BANDS - 1].partition_point(|&peak| f32::from(peak) <= bin);
            let [low, high] = [usual[below], usual[below + 1]].map(f32::from);
            below as f32 + ((bin - low) / (high - low)).clamp(0.0, 1.0)
        })
    }

    pub fn usual_frames_in_a_hop(&self) -> f32 {
        (f64::from(self.hop) / self.lowered_rate() / HOP_SECONDS) as f32
    }

    /// Filters with these units in the first and the last layer, and their mean between. They are
    /// shorter where the window is, and take smaller strides where the step does.
    pub fn design(&self, [first, last]: [usize; 2], is_fine: bool) -> Design {
        let analysis = self.analysis();
        let frames = analysis.frames(self.timing.window as usize);
        let mut columns = frames;
        let mut step = self.timing.step as usize / analysis.stride();
        let mut layers = Vec::new();
        for (units, (length, stride, bits)) in [first, (first + last) / 16 * 8, last]
            .into_iter()
            .zip(if is_fine { FINE_LAYERS } else { LAYERS })
        {
            let length = length.min(columns);
            let stride = if stride <= length && step.is_multiple_of(stride) { stride } else { 1 };
            layers.push(LayerShape { units, length, stride, bits });
            columns = (columns - length) / stride + 1;
            step /= stride;
        }
        Design { channels: BANDS, frames, layers, pooling: Pooling::Max }
    }

    /// The whole section, which ends with `filters`.
    pub fn section(&self, filters: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::new();
        SoundFields { timing: self.timing, analysis: self.analysis(), filters }.write(&mut bytes);
        bytes
    }
}

/// The hop, and the frames in a step. The hop gives way a little if that makes the step exact, and
/// else the step does.
fn hop_and_frames(step: usize, halvings: u8, lowered_rate: f64) -> (usize, usize) {
    let hops = usize::from(Analysis::MIN_HOP)..=FRAME;
    let usual = ((lowered_rate * HOP_SECONDS).round() as usize).clamp(*hops.start(), *hops.end());
    let frames = (step >> halvings) as f64 / usual as f64;
    let multiple = [STRIDES, 2].into_iter().find(|&part| frames > 0.7 * part as f64).unwrap_or(1);
    let is_exact = |hop: &usize| step.is_multiple_of((hop * multiple) << halvings);
    let near = hops.filter(|hop| 4 * hop.abs_diff(usual) <= usual);
    match near.filter(is_exact).min_by_key(|hop| hop.abs_diff(usual)) {
        Some(hop) => (hop, (step >> halvings) / hop),
        None => (usual, ((frames / multiple as f64).round() as usize).max(1) * multiple),
    }
}

/// Bins at even distances on the mel scale. An offset reaches only the bins below 2.
fn edges(rate: f64) -> Vec<u8> {
    let highest = FREQUENCIES[1].min(0.4875 * rate);
    let [low, high] = [FREQUENCIES[0].min(highest / 32.0), highest].map(|hz| (700.0 + hz).ln());
    let mut least = 2;
    let edge = |at: usize| {
        let hz = (low + (high - low) * at as f64 / (BANDS + 1) as f64).exp() - 700.0;
        let bin = ((hz * FRAME as f64 / rate).round() as u8).max(least);
        least = bin + 1;
        bin
    };
    (0..BANDS + 2).map(edge).collect()
}
