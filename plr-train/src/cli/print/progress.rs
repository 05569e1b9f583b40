//! Shows training's progress on stderr: a bar in a terminal, and a few plain lines elsewhere.

use std::sync::atomic::{AtomicUsize, Ordering};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use plr_train::Progress;

use super::tell;

/// The lines that a log gets from the solver.
const LOG_LINES: usize = 4;

pub struct Meter {
    bar: ProgressBar,
    iterations: AtomicUsize,
}

impl Meter {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{elapsed:>3} [{bar:20}] {wide_msg}")
            .map_or_else(|_| ProgressStyle::default_bar(), |style| style.progress_chars("=> "));
        let bar = ProgressBar::new(1).with_style(style).with_finish(ProgressFinish::AndClear);
        Self { bar, iterations: AtomicUsize::new(0) }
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
            Progress::Solved { iteration, of, .. } => {
                let (done, last) = (self.iterations.fetch_add(1, Ordering::Relaxed), of - 1);
                let state = format!(
                    "objective {:.4}, rank of Z {}, ‖Z − F‖/‖F‖ {:.4}",
                    iteration.objective, iteration.rank, iteration.gap
                );
                if self.bar.is_hidden()
                    && (done == last || done % last.div_ceil(LOG_LINES).max(1) == 0)
                {
                    tell(&format!("iteration {done}/{last}: {state}"));
                }
                self.bar.set_length(last as u64);
                self.bar.set_position(done as u64);
                self.bar.set_message(state);
            }
            _ => {}
        }
    }
}
