//! Teaches a model of digits the plus sign, on a Cortex-M0 with 16 kB of RAM, under QEMU.
#![cfg_attr(target_os = "none", no_std, no_main)]

use plr_infer::{LearnError, Learner, Model};
#[cfg(target_os = "none")]
use semihosting::println;

static MODEL: Model<64, 10> =
    plr_infer::include_model!("../../../plr-infer/examples/adaptable.plr");

/// Room for the model's 32 hidden units, for its ten classes and one more, and for their labels.
type DigitLearner = Learner<'static, 32, 11, 32>;
const WORKSPACE: usize = MODEL.workspace_words() + 1;

/// Stands in for a camera, and draws an upright bar and perhaps a level one, two pixels wide.
fn draw(column: usize, row: Option<usize>) -> [u8; 64] {
    let covers = |start: usize, at: usize| (start..start + 2).contains(&at);
    core::array::from_fn(|at| {
        255 * u8::from(covers(column, at % 8) || row.is_some_and(|row| covers(row, at / 8)))
    })
}

fn show(stage: &str, learner: &DigitLearner, work: &mut [u32]) -> Result<(), LearnError> {
    let model = learner.model();
    println!("{stage}");
    for (name, picture) in [("one", draw(3, None)), ("plus", draw(3, Some(3)))] {
        let answer = model.classify(&picture, work)?;
        let (label, verdict) = (answer.label(), answer.verdict().as_str());
        println!("  {name} -> {label} ({}%, {verdict})", answer.confidence());
    }
    Ok(())
}

fn run() -> Result<(), LearnError> {
    let mut learner = DigitLearner::new(MODEL.as_loaded())?;
    let mut work = [0; WORKSPACE];
    show("from the factory", &learner, &mut work)?;

    // Four plus signs, each a pixel away from the one that is asked about.
    for (column, row) in [(2, 3), (4, 3), (3, 2), (3, 4)] {
        learner.learn("+", &draw(column, Some(row)), &mut work)?;
    }
    learner.refit()?;
    show("after four samples of +", &learner, &mut work)?;

    // A real firmware writes these bytes to a page of flash, and restores from there at start.
    let mut page = [0xFF; DigitLearner::STATE_BYTES];
    println!("saved {} bytes", learner.save(&mut page)?.len());
    learner.reset();
    show("after a reset", &learner, &mut work)?;
    learner.restore(&page)?;
    show("after restoring", &learner, &mut work)
}

#[cfg(target_os = "none")]
#[cortex_m_rt::entry]
fn main() -> ! {
    let failure = run().err().inspect(|error| println!("{}", error.summary()));
    semihosting::process::exit(failure.is_some().into())
}

#[cfg(target_os = "none")]
#[panic_handler]
fn panic(_: &core::panic::PanicInfo) -> ! {
    semihosting::process::exit(1)
}

#[cfg(not(target_os = "none"))]
fn main() -> Result<(), LearnError> {
    run()
}
