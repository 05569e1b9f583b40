//! The flags of `train` that steer the solver.

use crate::base::settings::{Settings, Solver, Targets};
use crate::cli::flags::values::one_of;

#[derive(clap::Args)]
#[command(next_help_heading = "The solver")]
pub struct SolverFlags {
    /// The algorithm [default: alm]
    #[arg(long, value_parser = one_of(&[("alm", Solver::Alm), ("paper", Solver::Paper)]))]
    solver: Option<Solver>,

    /// What the scores are fitted to; relaxed targets do not count overshoot as error [default:
    /// relaxed; for paper, one-hot]
    #[arg(long, value_parser = one_of(&[
        ("relaxed", Targets::Relaxed),
        ("one-hot", Targets::OneHot),
    ]))]
    targets: Option<Targets>,

    /// α, which ties Z to F; singular values shrink by 1/(2α). 0 turns that off [default: 5β/(3√n)]
    #[arg(long)]
    alpha: Option<f32>,

    /// β, the weight of the labels against the low-rank term [default: 3, and up to 18 for large sets]
    #[arg(long)]
    beta: Option<f32>,

    /// λ, the weight decay [default: β, or more with --balance]
    #[arg(long)]
    lambda: Option<f32>,

    /// κ, the ridge of the classifier D [default: λ/β; for paper, n/600]
    #[arg(long)]
    kappa: Option<f32>,

    /// Noise added to the features while alm trains, relative to their spread [default: more when
    /// samples are few]
    #[arg(long)]
    noise: Option<f32>,

    /// Adam's first rate; for paper, n times the first step [default: suits the solver and the model]
    #[arg(long, value_name = "RATE")]
    learning_rate: Option<f32>,

    /// The most iterations [default: 24, fewer for many classes, or 4 from 20,000 samples on; for paper, 100]
    #[arg(long, value_name = "N")]
    iterations: Option<usize>,

    /// Stops when no score is this far from its target [default: 0.001]
    #[arg(long)]
    tolerance: Option<f32>,
}

impl SolverFlags {
    pub fn apply(&self, settings: &mut Settings) {
        settings.solver = self.solver.unwrap_or(settings.solver);
        settings.targets = self.targets;
        settings.alpha = self.alpha;
        settings.beta = self.beta;
        settings.lambda = self.lambda;
        settings.kappa = self.kappa;
        settings.noise = self.noise;
        settings.learning_rate = self.learning_rate;
        settings.iterations = self.iterations;
        settings.tolerance = self.tolerance.unwrap_or(settings.tolerance);
    }
}
