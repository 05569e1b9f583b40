//! The flags that become training's settings.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use plr_train::device::Core;
use plr_train::{Activation, FrontEnd, Settings, Solver, Targets};

use super::data_flags::parse_size;

const MODEL: &str = "The model";
const INPUT: &str = "Its input";
const SOLVER: &str = "The solver";

#[derive(clap::Args)]
#[command(allow_negative_numbers = true)]
pub struct TrainFlags {
    /// Searches whatever the other flags leave open, for the best model of at most this many bytes
    /// (2k is 2,048)
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    budget: Option<usize>,

    /// Bounds the search by the instructions of one inference on --cpu
    #[arg(long, value_name = "N", requires = "cpu")]
    max_instructions: Option<u64>,

    /// The core that --max-instructions counts on
    #[arg(long, value_name = "CORE", requires = "max_instructions")]
    cpu: Option<Core>,

    /// Bounds the search by the RAM of one inference, beyond the input [default: with --budget and
    /// --max-instructions, 1.5k or 3/8 of the budget if that is more]
    #[arg(long, value_name = "SIZE", value_parser = parse_bytes)]
    max_ram: Option<usize>,

    /// The share of the data to test on when there is no --test. With 0, trains on all [default: 0.2]
    #[arg(long, value_name = "SHARE", conflicts_with_all = ["test", "train_per_class"])]
    holdout: Option<f64>,

    /// Trains on N random samples of each class, and tests on the rest
    #[arg(long, value_name = "N")]
    train_per_class: Option<usize>,

    /// The same data and seed give the same file
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Never changes the result [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,

    /// Hidden units [default: 96, or more for many classes]
    #[arg(long, value_name = "R", help_heading = MODEL)]
    hidden: Option<usize>,

    /// The hidden units' function [default: relu]
    #[arg(long, help_heading = MODEL, value_parser = one_of(&[("relu", Activation::Relu), ("sigmoid", Activation::Sigmoid)]))]
    activation: Option<Activation>,

    /// Bits in a weight of the projection [default: 8]
    #[arg(long, help_heading = MODEL, value_parser = one_of(&[("8", 8_u8), ("4", 4), ("2", 2)]))]
    bits: Option<u8>,

    /// Leaves the verdict `unknown` out
    #[arg(long, help_heading = MODEL, conflicts_with = "unknown")]
    no_unknown: bool,

    /// Stores what `adapt`, or a learner on the device, needs to refit the classifier
    #[arg(long, help_heading = MODEL)]
    adaptable: bool,

    /// Answers below this confidence are `unsure` [default: 70]
    #[arg(long, value_name = "PERCENT", help_heading = MODEL)]
    unsure_below: Option<u8>,

    /// What turns a sample into features [default: edges for pictures, features for tables]
    #[arg(long, help_heading = INPUT, value_parser = one_of(&[("pixels", FrontEnd::Pixels), ("edges", FrontEnd::Edges), ("features", FrontEnd::Features)]))]
    front_end: Option<FrontEnd>,

    /// Resizes pictures by area [default: large ones shrink to about 48x48]
    #[arg(long, value_name = "WxH", help_heading = INPUT, value_parser = parse_size)]
    resize: Option<(usize, usize)>,

    /// The front end's grid of cells
    #[arg(long, value_name = "WxH", help_heading = INPUT, value_parser = parse_size)]
    grid: Option<(usize, usize)>,

    /// Edge directions [default: 8]
    #[arg(long, help_heading = INPUT, value_parser = one_of(&[("4", 4_u8), ("8", 8)]))]
    directions: Option<u8>,

    /// Normalizes each picture's contrast. --normalize=false keeps the search from it
    #[arg(long, value_name = "BOOL", help_heading = INPUT, num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    normalize: Option<bool>,

    /// Keeps colour. --colour=false keeps the search from it
    #[arg(long, alias = "color", value_name = "BOOL", help_heading = INPUT, num_args = 0..=1, require_equals = true, default_missing_value = "true", hide_possible_values = true)]
    colour: Option<bool>,

    /// Also trains on shifted, turned, zoomed and relit copies. The strength is 1 unless given
    #[arg(long, value_name = "STRENGTH", help_heading = INPUT, num_args = 0..=1, require_equals = true, default_missing_value = "1")]
    jitter: Option<f32>,

    /// The algorithm [default: alm]
    #[arg(long, help_heading = SOLVER, value_parser = one_of(&[("alm", Solver::Alm), ("paper", Solver::Paper)]))]
    solver: Option<Solver>,

    /// What the scores are fitted to; relaxed targets do not count overshoot as error [default:
    /// relaxed; for paper, one-hot]
    #[arg(long, help_heading = SOLVER, value_parser = one_of(&[("relaxed", Targets::Relaxed), ("one-hot", Targets::OneHot)]))]
    targets: Option<Targets>,

    /// α, which ties Z to F; singular values shrink by 1/(2α). 0 turns that off [default: 5β/(3√n)]
    #[arg(long, help_heading = SOLVER)]
    alpha: Option<f32>,

    /// β, the weight of the labels against the low-rank term [default: 3, and up to 18 for large sets]
    #[arg(long, help_heading = SOLVER)]
    beta: Option<f32>,

    /// λ, the weight decay [default: β]
    #[arg(long, help_heading = SOLVER)]
    lambda: Option<f32>,

    /// κ, the ridge of the classifier D [default: λ/β; for paper, n/600]
    #[arg(long, help_heading = SOLVER)]
    kappa: Option<f32>,

    /// Noise added to the features while alm trains, relative to their spread [default: more when
    /// samples are few]
    #[arg(long, help_heading = SOLVER)]
    noise: Option<f32>,

    /// Adam's first rate; for paper, n times the first step [default: suits the solver and the model]
    #[arg(long, value_name = "RATE", help_heading = SOLVER)]
    learning_rate: Option<f32>,

    /// The most iterations [default: 24, or 4 from 20,000 samples on; for paper, 100]
    #[arg(long, value_name = "N", help_heading = SOLVER)]
    iterations: Option<usize>,

    /// Stops when no score is this far from its target [default: 0.001]
    #[arg(long, help_heading = SOLVER)]
    tolerance: Option<f32>,
}

impl TrainFlags {
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        macro_rules! copy {
            ($($same:ident),*; $($optional:ident),*) => {
                $(settings.$same = self.$same;)*
                $(settings.$optional = self.$optional.unwrap_or(settings.$optional);)*
            };
        }
        copy!(
            budget, max_ram, train_per_class, seed, threads, hidden, activation, bits, front_end, resize, grid,
            directions, normalize, colour, jitter, targets, alpha, beta, lambda, kappa, noise, learning_rate, iterations;
            holdout, unsure_below, solver, tolerance
        );
        settings.adaptable = self.adaptable;
        settings.max_instructions = self.max_instructions.zip(self.cpu);
        settings.unknown = !self.no_unknown;
        settings
    }
}

/// A parser for one of a few named values, which `--help` then lists.
fn one_of<T: Copy + Send + Sync>(
    choices: &'static [(&'static str, T)],
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(choices.iter().map(|choice| choice.0)).try_map(|name| {
        choices.iter().find(|choice| choice.0 == name).map(|choice| choice.1).ok_or("no such value")
    })
}

/// Parses a number of bytes such as `2048`, `2k`, `1.5kB` or `1M`.
fn parse_bytes(text: &str) -> Result<usize, String> {
    let text = text.trim().to_ascii_lowercase();
    let (number, unit) =
        text.split_at(text.find(|c: char| c.is_alphabetic()).unwrap_or(text.len()));
    let unit = match unit {
        "" | "b" => Some(1.0),
        "k" | "kb" | "kib" => Some(1024.0),
        "m" | "mb" | "mib" => Some(1024.0 * 1024.0),
        _ => None,
    };
    let number = number.trim().parse::<f64>().ok().filter(|&number| number >= 0.0);
    let bytes = number.zip(unit).map(|(number, unit)| (number * unit) as usize);
    bytes.ok_or_else(|| "expected a number of bytes, as in 2048, 2k or 1.5k".into())
}

#[cfg(test)]
mod tests {
    use super::parse_bytes;

    #[test]
    fn sizes_count_in_1024s() {
        assert_eq!(
            ["900", "2k", "1.5 KB", "1M"].map(|text| parse_bytes(text).unwrap()),
            [900, 2048, 1536, 1 << 20]
        );
        assert!(
            ["", "k", "-2k", "2x", "2,5k", "nan"].iter().all(|text| parse_bytes(text).is_err())
        );
    }
}
