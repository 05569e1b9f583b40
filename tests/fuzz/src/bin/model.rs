//! The model loader, and inference with whatever it accepts.

#![no_main]

use plr_infer::format::crc32;
use plr_infer::{Frame, LoadedModel, PixelFormat, Prediction};

/// Repairs the length and the CRC, which would otherwise stop nearly every input.
fn sealed(bytes: &[u8]) -> Vec<u8> {
    let mut file = bytes.to_vec();
    if let Some(length) = file.get_mut(5..9) {
        length.copy_from_slice(&(bytes.len() as u32).to_le_bytes());
    }
    if let Some((covered, crc)) = file.split_last_chunk_mut() {
        *crc = crc32(covered).to_le_bytes();
    }
    file
}

fn consult(prediction: Prediction<'_, &[i32]>) {
    assert!(prediction.class() < prediction.scores().len());
    assert!(prediction.confidence() <= 100);
    std::hint::black_box((prediction.label(), prediction.verdict(), prediction.top::<3>()));
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = plr_fuzz::data::Schema::from_bytes(bytes);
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
});
