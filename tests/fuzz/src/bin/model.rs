//! The model loader, and inference and learning with whatever it accepts.

#![no_main]

use plr_fuzz::sealed;
use plr_infer::{Detector, Frame, Learner, LoadedModel, PixelFormat, Prediction};

/// Longer windows are valid, but would take all of the fuzzer's time.
const MOST_STREAMED: usize = 20_000;

fn consult(prediction: Prediction<'_, &[i32]>) {
    assert!(prediction.class() < prediction.scores().len());
    assert!(prediction.confidence() <= 100);
    std::hint::black_box((prediction.label(), prediction.verdict(), prediction.top::<3>()));
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = plr_fuzz::Schema::from_bytes(bytes);
    let file = sealed(bytes);
    let Ok(model) = LoadedModel::load(&file) else {
        return;
    };
    let noise = |count: usize| bytes.iter().rev().copied().cycle().take(count).collect::<Vec<u8>>();
    let mut work = vec![0; model.workspace_words()];
    let sample = noise(model.info().inputs());
    let _ = model.classify(&sample, &mut work).map(consult);
    let row: Vec<f32> = sample.iter().map(|&byte| f32::from_le_bytes([byte; 4])).collect();
    let _ = model.classify_row(&row, &mut work).map(consult);
    let frame = Frame::new(PixelFormat::Rgb565, 13, 7);
    let _ = model.classify_frame(&frame, &noise(13 * 7 * 2), &mut work).map(consult);
    if let Ok(mut learner) = Learner::<32, 16>::new(&model) {
        let _ = learner.learn("new", &sample, &mut work);
        let _ = learner.refit();
    }
    if sample.len() <= MOST_STREAMED
        && let Ok(mut stream) = model.stream(&mut work)
    {
        let counts = Vec::from_iter(sample.iter().map(|&byte| i16::from_le_bytes([byte; 2])));
        let mut detector = Detector::new();
        stream.push(&row, consult);
        stream.push(&counts[..stream.missing().min(counts.len())], |prediction| {
            std::hint::black_box(detector.update(&prediction));
        });
    }
});
