//! Shows progress on stderr: a bar in a terminal, and a few plain lines elsewhere.

use std::sync::atomic::{AtomicUsize, Ordering};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::cli::print::messages::tell;
use crate::train::progress::Progress;

/// The lines that a log gets from the solver.
const LOG_LINES: usize = 4;

/// A bar that clears itself when it is dropped. `tail` is the template of what follows it.
fn bar(total: usize, tail: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&["{elapsed:>3} [{bar:20}] ", tail].concat())
        .map_or_else(|_| ProgressStyle::default_bar(), |style| style.progress_chars("=> "));
    ProgressBar::new(total as u64).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// Shows how much of `total` is done, in a terminal only, until the closure is dropped.
pub fn counting_bar(total: usize) -> impl FnMut(usize) {
    let bar = bar(total, "{pos}/{len}");
    move |done| bar.set_position(done as u64)
}

/// Shows the search's trials and the solver's iterations.
pub struct TrainingBar {
    bar: ProgressBar,
    iterations: AtomicUsize,
}

impl TrainingBar {
    pub fn new() -> Self {
        Self { bar: bar(1, "{wide_msg}"), iterations: AtomicUsize::new(0) }
    }

    pub fn show(&self, progress: Progress<'_>) {
        match progress {
            Progress::Tried(trial) => {
                let line = format!(
                    "tried {:6.2}% {:7} bytes  {}",
                    100.0 * trial.accuracy,
                    trial.bytes,
                    trial.flags
                );
                self.bar.suspend(|| tell(&line));
            }
            Progress::Stage(stage) => self.bar.suspend(|| tell(stage)),
            Progress::Solved { iteration, of, .. } => {
                let done = self.iterations.fetch_add(1, Ordering::Relaxed);
                let last = of - 1;
                let state = format!(
                    "objective {:.4}, rank of Z {}, ‖Z − F‖/‖F‖ {:.4}",
                    iteration.objective, iteration.rank, iteration.gap
                );
                if self.bar.is_hidden()
                    && (done == last || done.is_multiple_of(last.div_ceil(LOG_LINES).max(1)))
                {
                    tell(&format!("iteration {done}/{last}: {state}"));
                }
                self.bar.set_length(last as u64);
                self.bar.set_position(done as u64);
                self.bar.set_message(state);
            }
        }
    }
}
