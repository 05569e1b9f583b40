//! The filters, their pooling and a classifier on top, with the gradient of PLR's loss.

use faer::{Accum, Mat};
use rand::Rng;

use super::design::{Design, LayerShape, Pooling, Stage};
use super::layer::{Layer, LayerPass, UNIT};
use crate::base::settings::Targets;
use crate::solver::linalg::{multiply, padded, padded_copy};

/// Features beside the filters' are divided by this, which makes them about as strong as those.
const BESIDE_UNIT: f32 = 2.0 * UNIT;

#[derive(Clone)]
pub(super) struct Network {
    /// The filters, and last the classifier's hidden layer, whose one frame is all features.
    pub layers: Vec<Layer>,
    /// A, with the intercepts as its last column.
    pub dictionary: Mat<f32>,
    pub pooling: Pooling,
}

/// The sizes of the classifier that trains the filters.
#[derive(Clone, Copy)]
pub(super) struct Head {
    pub beside: usize,
    pub hidden: usize,
    pub classes: usize,
}

impl Network {
    pub fn random(design: &Design, head: Head, rng: &mut impl Rng) -> Self {
        let shape = LayerShape { units: head.hidden, length: 1, stride: 1, bits: 8 };
        let mut stages = design.stages();
        stages.push(Stage { shape, channels: design.features() + head.beside, frames: 1 });
        let layers = stages.into_iter().map(|stage| Layer::random(stage, rng)).collect();
        let reach = 0.3 / (head.hidden as f32).sqrt();
        let entry = |_, _| rng.random_range(-reach..reach);
        let dictionary = padded_copy(Mat::from_fn(head.classes, head.hidden + 1, entry).as_ref());
        Self { layers, dictionary, pooling: design.pooling }
    }

    pub fn filters(&self) -> &[Layer] {
        &self.layers[..self.layers.len() - 1]
    }

    fn last_filters(&self) -> Stage {
        self.layers[self.layers.len() - 2].stage
    }
}

/// The clips that one thread takes, and that are normalized together.
pub(super) struct Shard {
    frames: Vec<f32>,
    /// For each clip, the pooled values and then the features beside them.
    features: Vec<f32>,
    feature_gradients: Vec<f32>,
    labels: Vec<usize>,
    pub passes: Vec<LayerPass>,
    pub dictionary_gradient: Mat<f32>,
    /// How far each score of each clip lay above its target.
    pub errors: Mat<f32>,
}

impl Shard {
    pub fn new(network: &Network, clips: usize) -> Self {
        let first = network.layers[0].stage;
        let features = network.layers[network.layers.len() - 1].stage.channels;
        Self {
            frames: vec![0.0; clips * first.frames * first.channels],
            features: vec![0.0; clips * features],
            feature_gradients: vec![0.0; clips * features],
            labels: vec![0; clips],
            passes: network.layers.iter().map(|layer| LayerPass::new(layer.stage, clips)).collect(),
            errors: Mat::new(),
            dictionary_gradient: Mat::zeros(network.dictionary.nrows(), network.dictionary.ncols()),
        }
    }

    /// Takes the frames of the clip at `place`, which the features beside them follow in `bytes`.
    pub fn load(&mut self, place: usize, bytes: &[u8], label: usize) {
        let clips = self.labels.len();
        let (length, width) = (self.frames.len() / clips, self.features.len() / clips);
        let (frames, beside) = bytes.split_at(length);
        for (out, &byte) in self.frames[place * length..].iter_mut().zip(frames) {
            *out = f32::from(byte) * (1.0 / UNIT);
        }
        let outs = &mut self.features[(place + 1) * width - beside.len()..];
        for (out, &byte) in outs.iter_mut().zip(beside) {
            *out = f32::from(byte) * (1.0 / BESIDE_UNIT);
        }
        self.labels[place] = label;
    }

    /// Finds the gradients of the mean of ‖Q − AF‖² over the clips, and gives that mean.
    pub fn find_gradients(&mut self, network: &Network) -> f32 {
        let top = network.filters().len();
        self.passes[0].forward(&network.layers[0], &self.frames);
        for at in 1..top {
            let (below, above) = self.passes.split_at_mut(at);
            above[0].forward(&network.layers[at], &below[at - 1].values);
        }
        self.pool(network);
        self.passes[top].forward(&network.layers[top], &self.features);
        let loss = self.classify(network);
        self.passes[top].backward(&network.layers[top], Some(&mut self.feature_gradients));
        self.unpool(network);
        for at in (1..top).rev() {
            let (below, above) = self.passes.split_at_mut(at);
            above[0].backward(&network.layers[at], Some(&mut below[at - 1].gradients));
        }
        self.passes[0].backward(&network.layers[0], None);
        loss
    }

    fn pool(&mut self, network: &Network) {
        let stage = network.last_filters();
        let (units, columns) = (stage.shape.units, stage.columns());
        let clips = self.passes[network.filters().len() - 1].values.chunks(units * columns);
        let width = self.features.len() / self.labels.len();
        for (features, clip) in self.features.chunks_mut(width).zip(clips) {
            features[..units].fill(0.0);
            for column in clip.chunks(units) {
                let pairs = features.iter_mut().zip(column);
                match network.pooling {
                    Pooling::Mean => pairs.for_each(|(out, value)| *out += value / columns as f32),
                    Pooling::Max => pairs.for_each(|(out, &value)| *out = out.max(value)),
                }
            }
        }
    }

    /// Hands each pooled value's gradient to the columns that it came from.
    fn unpool(&mut self, network: &Network) {
        let stage = network.last_filters();
        let (units, columns) = (stage.shape.units, stage.columns());
        let width = self.features.len() / self.labels.len();
        let LayerPass { values, gradients, .. } = &mut self.passes[network.filters().len() - 1];
        let clips = gradients.chunks_mut(units * columns).zip(values.chunks(units * columns));
        let pooled = self.features.chunks(width).zip(self.feature_gradients.chunks_mut(width));
        for ((gradients, values), (features, left)) in clips.zip(pooled) {
            for (gradients, values) in gradients.chunks_mut(units).zip(values.chunks(units)) {
                let pairs = gradients.iter_mut().zip(left.iter_mut());
                if network.pooling == Pooling::Mean {
                    pairs.for_each(|(grad, left)| *grad = *left / columns as f32);
                    continue;
                }
                // Of equal maxima, the first takes all of the gradient.
                for ((grad, left), (value, most)) in pairs.zip(values.iter().zip(features)) {
                    *grad = if value == most { *left } else { 0.0 };
                    *left -= *grad;
                }
            }
        }
    }

    /// Gives the loss, and finds A's gradient and the gradients at the hidden values.
    fn classify(&mut self, network: &Network) -> f32 {
        let dictionary = network.dictionary.as_ref();
        let (units, clips) = (dictionary.ncols() - 1, self.labels.len());
        let LayerPass { values, gradients, .. } = &mut self.passes[network.filters().len()];
        let value = |unit, clip| if unit < units { values[clip * units + unit] } else { 1.0 };
        let hidden = Mat::from_fn(units + 1, clips, value);
        let mut errors = padded(dictionary.nrows(), clips);
        let labels = self.labels.iter().copied();
        Targets::Relaxed.errors(dictionary, hidden.as_ref(), labels, errors.as_mut());

        let factor = 2.0 / clips as f32;
        let gradient = self.dictionary_gradient.as_mut();
        multiply(gradient, Accum::Replace, errors.as_ref(), hidden.transpose(), factor);
        let gradients = faer::MatMut::from_column_major_slice_mut(gradients, units, clips);
        let by_unit = dictionary.subcols(0, units).transpose();
        multiply(gradients, Accum::Replace, by_unit, errors.as_ref(), factor);
        self.errors = errors;
        self.errors.squared_norm_l2() / clips as f32
    }
}
