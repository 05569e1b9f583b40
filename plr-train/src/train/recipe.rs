//! Checked settings with nothing left open: what one model is trained from.

use crate::base::settings::{Activation, Settings, Solver, Targets};
use crate::data::set::dataset::Dataset;
use crate::data::set::samples::Samples;
use crate::front_end::traits::SharedPlan;
use crate::solver::class_weights::ClassWeights;
use crate::solver::parameters::Parameters;
use crate::solver::problem::Problem;

/// From this many samples on a set counts as large: it needs fewer iterations, and can spare some
/// samples for calibration.
pub(super) const MANY_SAMPLES: usize = 20_000;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Recipe {
    pub plan: SharedPlan,
    pub hidden: usize,
    pub bits: u8,
    pub activation: Activation,
    pub jitter: f32,
    pub mirror: bool,
    pub noise: f32,
    pub alpha: f32,
    pub beta: f32,
    pub lambda: f32,
    pub iterations: usize,
}

impl Recipe {
    /// What `settings` ask for on `samples` training samples, with defaults for the rest.
    pub fn new(plan: SharedPlan, data: &Dataset, samples: usize, settings: &Settings) -> Self {
        let classes = data.classes().len();
        let iterations = match settings.solver {
            // Each pass costs as much more as there are more classes.
            Solver::Alm if samples < MANY_SAMPLES => (24 * 128 / classes).clamp(8, 24),
            // The second four add a few tenths of a point, which a search has the time for.
            Solver::Alm if settings.searches() => 8,
            Solver::Alm => 4,
            Solver::Paper => 100,
        };
        // Every angle is a case of its own to learn.
        let hidden = default_hidden(classes, plan.features());
        let (iterations, hidden) =
            if settings.any_angle { (3 * iterations, 2 * hidden) } else { (iterations, hidden) };
        let beta = settings.beta.unwrap_or(default_beta(samples, settings.solver));
        Self {
            hidden: settings.hidden.unwrap_or(hidden),
            bits: settings.bits.unwrap_or(8),
            activation: settings.activation.unwrap_or(Activation::Relu),
            jitter: settings.jitter.unwrap_or(plan.default_jitter()),
            mirror: settings.mirror.unwrap_or(false),
            plan,
            noise: settings.noise.unwrap_or(default_noise(data, samples, settings)),
            alpha: settings.alpha.unwrap_or(default_alpha(samples, beta)),
            beta,
            lambda: settings.lambda.unwrap_or(default_lambda(data, beta, settings)),
            iterations: settings.iterations.unwrap_or(iterations),
        }
    }

    /// The same recipe on another front end.
    pub fn on(&self, plan: SharedPlan) -> Self {
        Self { plan, ..self.clone() }
    }

    pub fn parameters(&self, problem: &Problem<'_>, settings: &Settings) -> Parameters {
        // Adam moves every weight by about the rate, so a unit with many inputs needs a lower one.
        let rate = (0.045 / (problem.features() as f32).sqrt()).min(0.005);
        let (learning_rate, targets) = match (settings.solver, self.activation) {
            (Solver::Paper, _) => (4.0, Targets::OneHot),
            (Solver::Alm, Activation::Relu) => (rate, Targets::Relaxed),
            (Solver::Alm, Activation::Sigmoid) => (3.0 * rate, Targets::Relaxed),
        };

        Parameters {
            solver: settings.solver,
            hidden: self.hidden,
            activation: self.activation,
            bits: self.bits,
            targets: settings.targets.unwrap_or(targets),
            alpha: self.alpha,
            beta: self.beta,
            lambda: self.lambda,
            learning_rate: settings.learning_rate.unwrap_or(learning_rate),
            iterations: self.iterations,
            passes: passes(problem.samples()),
            tolerance: settings.tolerance,
            noise: self.noise,
            seed: settings.seed,
        }
    }

    /// The flags that give this recipe without a search.
    pub fn flags(&self) -> String {
        let Self { hidden, bits, jitter, noise, alpha, beta, lambda, iterations, .. } = self;
        let activation = match self.activation {
            Activation::Relu => "relu",
            Activation::Sigmoid => "sigmoid",
        };
        let is_stated = *jitter > 0.0 || self.plan.default_jitter() > 0.0;
        let jitter = if is_stated { format!(" --jitter={jitter}") } else { String::new() };
        let mirror = if self.mirror { " --mirror" } else { "" };
        format!(
            "{}{jitter}{mirror} --hidden {hidden} --bits {bits} --activation {activation} --noise {noise} \
             --alpha {alpha} --beta {beta} --lambda {lambda} --iterations {iterations}",
            self.plan.flags()
        )
    }
}

/// Many samples need less of the low-rank term, and β weighs the labels against it.
fn default_beta(samples: usize, solver: Solver) -> f32 {
    if solver == Solver::Alm { 3.0 * (samples / 10_000).clamp(1, 6) as f32 } else { 3.0 }
}

/// Makes α/β = 5/(3√n). It has three digits, so that it reads well among the flags.
fn default_alpha(samples: usize, beta: f32) -> f32 {
    format!("{:.2e}", 5.0 * beta / (3.0 * (samples as f32).sqrt())).parse().unwrap_or(0.0)
}

/// Weights that even out the classes leave the data worth fewer samples, (Σw)²/Σw². The ridge rises
/// by as much, or the few samples of a rare class would be learned by heart.
fn default_lambda(data: &Dataset, beta: f32, settings: &Settings) -> f32 {
    if settings.balance != Some(true) {
        return beta;
    }
    let weights = ClassWeights::balancing(data.labels());
    let squares: f64 =
        data.labels().iter().map(|&label| f64::from(weights.of(label)).powi(2)).sum();
    (beta * (squares / data.len() as f64) as f32).round().clamp(beta, 1e6)
}

/// Three a class. Many classes share their units well, and time grows with the square of those.
fn default_hidden(classes: usize, features: usize) -> usize {
    (3 * classes).clamp(96, (8 * features).clamp(128, 256))
}

/// Noise stands in for the samples that a small set lacks. It also drowns the small differences
/// between a table's columns, which a refit needs once the sensors have drifted.
fn default_noise(data: &Dataset, samples: usize, settings: &Settings) -> f32 {
    if settings.solver == Solver::Paper {
        return 0.0;
    }
    let is_table = matches!(data.samples(), Samples::Table { .. });
    let most_tenths = if settings.adaptable && is_table { 2.0 } else { 5.0 };
    (200.0 / (samples as f32).sqrt()).floor().min(most_tenths) / 10.0
}

/// The passes in an iteration of `alm`. Few samples get many, so that Adam takes enough steps.
/// Many samples get two, so that steps 1 to 3 take the smaller part of the time.
pub(crate) fn passes(samples: usize) -> usize {
    if samples < MANY_SAMPLES { (6000 / samples).clamp(1, 16) } else { 2 }
}
