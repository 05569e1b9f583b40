//! Mini-batch Adam on fresh clips, through the rounding of the weights.

use faer::Mat;
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use super::design::Design;
use super::integer::{IntegerLayer, Statistics};
use super::network::{Head, Network, Shard};
use crate::base::error::Error;
use crate::solver::adam::{Moments, Update};
use crate::solver::rounding::Levels;

/// The clips that are normalized together. A batch is cut the same way at any thread count.
const SHARD: usize = 32;
const SHARDS: usize = 2;
const RATE: f32 = 0.01;
/// Longer runs than this many steps start at a lower rate.
const SHORT_RUN: f32 = 3000.0;
const DECAY: f32 = 1e-4;
/// The rate rises over this part of the steps.
const WARMING_PART: usize = 20;
/// Rounding starts after this part of the steps, once the weights have found their sizes.
const UNROUNDED_PART: usize = 5;
/// The steps are judged in this many stretches.
const STRETCHES: usize = 10;
/// The last steps move no weight: they measure what is folded into the words.
const MEASURING_STEPS: usize = 24;
/// A negative on which an event's class scores this much is shown so many times again, in at most
/// this part of a batch.
const HARD: f32 = 0.25;
const REPEATS: usize = 2;
const REPEATED_PART: usize = 4;
const MOST_HARD: usize = 1024;

/// Writes a fresh version of the sample at a place: its frames, and then the features beside them.
pub(crate) type Draw<'a> = dyn Fn(usize, &mut ChaCha8Rng, &mut [u8]) + Sync + 'a;

/// What filters learn from.
pub(crate) struct TrainingSet<'a> {
    /// The class of each sample. A sample that is listed twice is drawn twice as often.
    pub labels: &'a [usize],
    pub classes: usize,
    /// A flag for each class whose samples are shown again if another class scores on them, or none.
    pub is_negative: &'a [bool],
    /// The other features of the model. Seeing them, the filters learn what they lack.
    pub beside: usize,
    /// The units of the classifier that is thrown away.
    pub hidden: usize,
    /// The clips that are drawn in all.
    pub visits: usize,
    pub seed: u64,
    pub draw: &'a Draw<'a>,
}

/// Trains the filters of `design`, which must fit its window, and turns them into integers.
pub(crate) fn train(
    design: &Design,
    training_set: &TrainingSet<'_>,
) -> Result<Vec<IntegerLayer>, Error> {
    let rate = RATE * (SHORT_RUN / steps(training_set) as f32).sqrt().min(1.0);
    train_from(design, training_set, rate)?.integers()
}

fn steps(training_set: &TrainingSet<'_>) -> usize {
    training_set.visits.div_ceil(SHARD * SHARDS).max(2 * STRETCHES)
}

/// Trains at `first_rate`, and again at a lower rate whenever a run collapses.
pub(super) fn train_from(
    design: &Design,
    training_set: &TrainingSet<'_>,
    first_rate: f32,
) -> Result<Trained, Error> {
    let rates = [1.0, 0.2, 0.04].map(|share| share * first_rate);
    let trained = rates.into_iter().find_map(|rate| Run::new(design, training_set).train(rate));
    trained.ok_or_else(|| {
        Error::Unsuitable("the filters did not settle; try another --seed, or none of them".into())
    })
}

/// Float filters with rounded weights, and the statistics of each layer's sums.
pub(super) struct Trained {
    pub network: Network,
    pub statistics: Vec<Statistics>,
}

impl Trained {
    pub fn integers(&self) -> Result<Vec<IntegerLayer>, Error> {
        let layers = self.network.filters().iter().zip(&self.statistics);
        layers.map(|(layer, statistics)| IntegerLayer::new(layer, statistics)).collect()
    }
}

/// Whether a stretch with this mean loss has lost what the stretches before it had learned.
pub(super) fn has_collapsed(loss: f32, earlier: &[f32]) -> bool {
    // Scores of zero have a loss of 1, so nothing that learns stays far above that.
    let best = earlier.iter().copied().fold(1.0, f32::min);
    !loss.is_finite() || (!earlier.is_empty() && loss > 1.5 * best + 0.2)
}

struct Run<'a> {
    training_set: &'a TrainingSet<'a>,
    network: Network,
    /// Each layer's weights before rounding: what the gradient moves.
    exact: Vec<Mat<f32>>,
    weight_moments: Vec<Moments>,
    gain_moments: Vec<Moments>,
    dictionary_moments: Moments,
    shards: Vec<Shard>,
    rng: ChaCha8Rng,
    /// The samples that are still to come in this pass.
    waiting: Vec<usize>,
    /// Negatives that were hard, once for each time that they are still to be shown again.
    hard: Vec<usize>,
    batches: u64,
}

impl<'a> Run<'a> {
    fn new(design: &Design, training_set: &'a TrainingSet<'a>) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(training_set.seed);
        let head = Head {
            beside: training_set.beside,
            hidden: training_set.hidden,
            classes: training_set.classes,
        };
        let network = Network::random(design, head, &mut rng);
        let moments = |matrix: &Mat<f32>| Moments::new(matrix.nrows(), matrix.ncols());
        Self {
            training_set,
            exact: network.layers.iter().map(|layer| layer.weights.clone()).collect(),
            weight_moments: network.layers.iter().map(|layer| moments(&layer.weights)).collect(),
            gain_moments: network.layers.iter().map(|layer| moments(&layer.gains)).collect(),
            dictionary_moments: moments(&network.dictionary),
            shards: (0..SHARDS).map(|_| Shard::new(&network, SHARD)).collect(),
            network,
            rng,
            waiting: Vec::new(),
            hard: Vec::new(),
            batches: 0,
        }
    }

    /// Gives `None` as soon as the run collapses.
    fn train(mut self, rate: f32) -> Option<Trained> {
        let steps = steps(self.training_set);
        let mut losses = Vec::new();
        for stretch in 0..STRETCHES {
            let range = stretch * steps / STRETCHES..(stretch + 1) * steps / STRETCHES;
            let mut loss = 0.0;
            for step in range.clone() {
                loss += self.find_gradients() / range.len() as f32;
                let warmth = ((step + 1) as f32 * WARMING_PART as f32 / steps as f32).min(1.0);
                self.descend(Update::new(warmth * rate, DECAY, step, steps));
                self.publish_weights(step >= steps / UNROUNDED_PART);
            }
            if has_collapsed(loss, &losses) {
                return None;
            }
            losses.push(loss);
        }
        let statistics = self.measure();
        Some(Trained { network: self.network, statistics })
    }

    /// Draws a batch, finds its gradients, and gives its loss.
    fn find_gradients(&mut self) -> f32 {
        let Self { training_set, network, .. } = self;
        let mut next = || {
            if self.waiting.is_empty() {
                self.waiting.extend(0..training_set.labels.len());
                self.waiting.shuffle(&mut self.rng);
            }
            self.waiting.pop().expect("some samples")
        };
        let mut batch: Vec<usize> = (0..SHARDS * SHARD).map(|_| next()).collect();
        let repeats = (self.hard.len() / 8).min(batch.len() / REPEATED_PART);
        for place in 0..repeats {
            let chosen = self.rng.random_range(0..self.hard.len());
            batch[place * REPEATED_PART] = self.hard.swap_remove(chosen);
        }
        self.batches += 1;
        let first_stream = self.batches * SHARDS as u64;
        let first = network.layers[0].stage;
        let shards = self.shards.par_iter_mut().zip(batch.par_chunks(SHARD)).enumerate();
        let losses = shards.map(|(number, (shard, samples))| {
            let mut rng = ChaCha8Rng::seed_from_u64(training_set.seed);
            rng.set_stream(first_stream + number as u64);
            let mut bytes = vec![0; first.frames * first.channels + training_set.beside];
            for (place, &sample) in samples.iter().enumerate() {
                (training_set.draw)(sample, &mut rng, &mut bytes);
                shard.load(place, &bytes, training_set.labels[sample]);
            }
            shard.find_gradients(network)
        });
        let loss = losses.collect::<Vec<f32>>().iter().sum::<f32>() / SHARDS as f32;
        let is_fresh = |place: &usize| {
            !place.is_multiple_of(REPEATED_PART) || place / REPEATED_PART >= repeats
        };
        (0..batch.len()).filter(is_fresh).for_each(|place| self.keep_if_hard(batch[place], place));
        loss
    }

    /// `sample` lay at `place` in the last batch.
    fn keep_if_hard(&mut self, sample: usize, place: usize) {
        let TrainingSet { labels, is_negative, .. } = *self.training_set;
        if is_negative.get(labels[sample]) != Some(&true) || self.hard.len() >= MOST_HARD {
            return;
        }
        let errors = self.shards[place / SHARD].errors.col_as_slice(place % SHARD);
        if errors.iter().zip(is_negative).any(|(&error, &negative)| !negative && error > HARD) {
            self.hard.extend(std::iter::repeat_n(sample, REPEATS));
        }
    }

    fn descend(&mut self, update: Update) {
        let shards = &self.shards;
        let descend =
            |moments: &mut Moments, matrix: &mut Mat<f32>, of: &dyn Fn(&Shard) -> &Mat<f32>| {
                moments.gradient.fill(0.0);
                for shard in shards {
                    faer::zip!(&mut moments.gradient, of(shard))
                        .for_each(|faer::unzip!(total, part)| *total += *part / SHARDS as f32);
                }
                moments.descend(matrix.as_mut(), update);
            };
        for (at, layer) in self.network.layers.iter_mut().enumerate() {
            let exact = &mut self.exact[at];
            descend(&mut self.weight_moments[at], exact, &|shard| {
                &shard.passes[at].weight_gradient
            });
            descend(&mut self.gain_moments[at], &mut layer.gains, &|shard| {
                &shard.passes[at].gain_gradient
            });
        }
        let dictionary = &mut self.network.dictionary;
        descend(&mut self.dictionary_moments, dictionary, &|shard| &shard.dictionary_gradient);
    }

    /// Copies the exact weights into the network.
    fn publish_weights(&mut self, rounds: bool) {
        let filters = self.network.filters().len();
        for (at, (layer, exact)) in self.network.layers.iter_mut().zip(&self.exact).enumerate() {
            layer.weights.copy_from(exact);
            if rounds && at < filters {
                let (shape, inputs) = (layer.stage.shape, layer.stage.inputs());
                let levels = layer.levels.insert(Levels::new(shape.bits, shape.units));
                levels.fit(exact.as_ref());
                levels.round(exact.subcols(0, inputs), layer.weights.subcols_mut(0, inputs));
            }
        }
    }

    /// The statistics of the final weights' sums, over several batches.
    fn measure(&mut self) -> Vec<Statistics> {
        let filters = self.network.filters().iter();
        let mut all: Vec<_> =
            filters.map(|layer| Statistics::new(layer.stage.shape.units)).collect();
        for _ in 0..MEASURING_STEPS {
            self.find_gradients();
            for shard in &self.shards {
                for (statistics, pass) in all.iter_mut().zip(&shard.passes) {
                    statistics.add(&pass.means, &pass.variances);
                }
            }
        }
        all
    }
}
