//! The flags that become training's settings.

use crate::base::cores::Core;
use crate::base::settings::Settings;
use crate::cli::flags::classifier::ClassifierFlags;
use crate::cli::flags::front_end::FrontEndFlags;
use crate::cli::flags::solver::SolverFlags;
use crate::cli::flags::values::parse_bytes;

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
    pub holdout: Option<f64>,

    /// Trains on N random samples of each class, and tests on the rest
    #[arg(long, value_name = "N")]
    train_per_class: Option<usize>,

    /// A class of recordings that never fires as an event. Usual names, such as idle, noise and
    /// _silence_, need no flag. May be repeated
    #[arg(long, value_name = "LABEL")]
    background: Vec<String>,

    /// A class that fires as an event, although its name is a usual one for background. May be repeated
    #[arg(long, value_name = "LABEL")]
    foreground: Vec<String>,

    /// Chooses the threshold of events for this many false alarms an hour [default: 1]
    #[arg(long, value_name = "N")]
    false_alarms: Option<f64>,

    /// The same data and seed give the same file
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Never changes the result [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<usize>,

    #[command(flatten)]
    classifier: ClassifierFlags,

    #[command(flatten)]
    front_end: FrontEndFlags,

    #[command(flatten)]
    solver: SolverFlags,
}

impl TrainFlags {
    pub fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.budget = self.budget;
        settings.max_instructions = self.max_instructions.zip(self.cpu);
        settings.max_ram = self.max_ram;
        settings.holdout = self.holdout.unwrap_or(settings.holdout);
        settings.train_per_class = self.train_per_class;
        settings.background.clone_from(&self.background);
        settings.foreground.clone_from(&self.foreground);
        settings.false_alarms = self.false_alarms;
        settings.seed = self.seed;
        settings.threads = self.threads;
        self.classifier.apply(&mut settings);
        self.front_end.apply(&mut settings);
        self.solver.apply(&mut settings);
        settings
    }
}
