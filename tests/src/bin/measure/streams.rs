//! What models of signals take. They are random ones, and listen to tones in noise.

use plr_tests::device::{embedding, run_and_compare};
use plr_tests::peers::cmsis_dsp_spectrum;
use plr_tests::random_model::RandomModel;
use plr_tests::random_signal::RandomSignal;
use plr_tests::trace::trace;
use plr_train::device::Core;
use plr_train::unstable::Entry;
use plr_train::unstable::cost::{self, FITTED};

use crate::markdown::{number, table};

fn models() -> [(&'static str, RandomSignal); 4] {
    let mut gestures = RandomSignal::new(3, 128, 16);
    gestures.sizes.shape_points = 16;
    let mut vibration = RandomSignal::new(1, 1024, 512);
    vibration.sizes.lags = 6;
    vibration.sizes.spectrum_frame = 128;
    vibration.sizes.spectrum_bands = 64;
    let mut wrist = RandomSignal::new(3, 100, 48);
    wrist.sizes.lags = 6;
    wrist.sizes.pairs = true;
    [
        ("Activities", RandomSignal::activities()),
        ("Gestures", gestures),
        ("Vibration", vibration),
        ("Wrist", wrist),
    ]
}

pub fn costs() -> String {
    let mut rows = Vec::new();
    for (name, signal) in models() {
        let file = signal.file();
        let values = signal.recording(1, 1);
        let counts = Vec::from_iter(values.iter().map(|&value| value as i16));
        let [window, _] = signal.values();
        let by_reading = signal.pieces(&counts, signal.channels.len());
        let pieces = [signal.pieces(&values, window), signal.pieces(&counts, window), by_reading];
        for core in FITTED {
            let harness = embedding(core, &file, Entry::Stream);
            let outcomes = run_and_compare(&harness, &file, &pieces.concat());
            let ram = outcomes.iter().map(|outcome| outcome.ram_bytes).max().unwrap_or(0);
            let [floats, integers, step] = [0, 2, 5].map(|at| outcomes[at].instructions);
            let longest = outcomes[5].longest_call;
            let figures =
                [floats, integers, step, longest, harness.code_bytes() as u64, ram as u64];
            let names = [name.to_owned(), core.name().to_uppercase()];
            let error = cost::instructions(core, &signal.fields()) as f64 / floats as f64 - 1.0;
            let error = format!("{:+.1}%", 100.0 * error);
            rows.push(names.into_iter().chain(figures.map(number)).chain([error]).collect());
        }
    }
    table(
        "Model | Core | Window, `f32` | Window, `i16` | Step | Longest push | Code | RAM | Cost model",
        rows,
    )
}

/// A spectrum on every core, beside the peer's.
pub fn against_cmsis_dsp() -> String {
    let signal = RandomSignal::vibration();
    let mut fields = signal.fields();
    fields.hidden = 16;
    let (file, values) = (RandomModel::new(fields, 1).file(), signal.recording(1, 1));
    let counts = Vec::from_iter(values.iter().map(|&value| value as i16));
    let pieces =
        [signal.pieces(&values, 1024), signal.pieces(&counts, 1024), signal.pieces(&values, 1)];
    let row = |&core: &Core| {
        let harness = embedding(core, &file, Entry::Stream);
        let outcomes = run_and_compare(&harness, &file, &pieces.concat());
        let [floats, integers, step] = [0, 2, 5].map(|at| outcomes[at].instructions);
        let peer = cmsis_dsp_spectrum(core);
        let speed_up = peer.map(|peer| format!("{:.2}×", peer as f64 / integers as f64));
        let beside = [peer.map(number), speed_up].map(Option::unwrap_or_default);
        let own = [step, floats, integers].map(number);
        [core.name().to_uppercase()].into_iter().chain(own).chain(beside).collect()
    };
    table(
        "Core | Step | Window, `f32` | Window, `i16` | CMSIS-DSP | Speed-up",
        Core::ALL.iter().map(row),
    )
}

/// The instructions of each function for one window of the first model.
pub fn profile(core: Core) -> String {
    let [(_, signal), ..] = models();
    let file = signal.file();
    let harness = embedding(core, &file, Entry::Stream);
    let values = signal.recording(0, 1);
    let pieces = signal.pieces(&values, values.len());
    let ram = run_and_compare(&harness, &file, &pieces)[0].ram_bytes;
    let trace = trace(core, &harness, &pieces[0]);
    let mut functions = Vec::from_iter(trace.functions);
    functions.sort_by_key(|&(_, count)| u64::MAX - count);
    let rows = functions.into_iter().map(|(name, count)| vec![name, number(count)]);
    format!(
        "{}\n{} instructions, {} bytes of code and {ram} of RAM in {}",
        table("Function | Instructions", rows),
        number(trace.instructions),
        harness.code_bytes(),
        harness.elf().display()
    )
}
