//! The flags of `train` that shape the classifier and its verdicts.

use crate::base::settings::{Activation, NoveltyForm, Settings};
use crate::cli::flags::values::{one_of, parse_share};

#[derive(clap::Args)]
#[command(next_help_heading = "The model")]
pub struct ClassifierFlags {
    /// Hidden units [default: 96, or more for many classes]
    #[arg(long, value_name = "R")]
    hidden: Option<usize>,

    /// The hidden units' function [default: relu]
    #[arg(long, value_parser = one_of(&[
        ("relu", Activation::Relu),
        ("sigmoid", Activation::Sigmoid),
    ]))]
    activation: Option<Activation>,

    /// Bits in a weight of the projection [default: 8]
    #[arg(long, value_parser = one_of(&[("8", 8_u8), ("4", 4), ("2", 2)]))]
    bits: Option<u8>,

    /// Weighs every class equally, however few its samples [default: if a class is rare]
    #[arg(long)]
    balance: bool,

    /// Weighs every sample equally, even if a class is rare
    #[arg(long, conflicts_with = "balance")]
    no_balance: bool,

    /// All the data is normal, and its labels are ignored: the model finds anomalies
    #[arg(long, conflicts_with_all = ["unknown", "unsure_below", "test_labels"])]
    normal: bool,

    /// The share of familiar inputs that novelty may call `unknown` [default: 0.03, or 0.01 with
    /// --normal]
    #[arg(long, value_name = "SHARE", value_parser = parse_share)]
    unknown_rate: Option<f64>,

    /// What novelty is made from [default: the best that takes a small part of the bytes and the time]
    #[arg(long, value_parser = one_of(NoveltyForm::NAMED))]
    novelty: Option<NoveltyForm>,

    /// Leaves novelty and the verdict `unknown` out
    #[arg(long, conflicts_with = "unknown")]
    no_unknown: bool,

    /// Stores what `adapt`, or a learner on the device, needs to refit the classifier or add a normal
    #[arg(long)]
    adaptable: bool,

    /// Answers below this confidence are `unsure` [default: 70]
    #[arg(long, value_name = "PERCENT")]
    unsure_below: Option<u8>,
}

impl ClassifierFlags {
    pub fn apply(&self, settings: &mut Settings) {
        settings.hidden = self.hidden;
        settings.activation = self.activation;
        settings.bits = self.bits;
        settings.balance = (self.balance || self.no_balance).then_some(self.balance);
        settings.adaptable = self.adaptable;
        settings.unsure_below = self.unsure_below.unwrap_or(settings.unsure_below);
        settings.unknown = !self.no_unknown;
        (settings.normal, settings.novelty) = (self.normal, self.novelty);
        settings.unknown_rate = self.unknown_rate;
    }
}
