//! What serial monitors save, and ARFF, as rows and as a recording.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    plr_fuzz::read(bytes);
    plr_fuzz::read_recording(bytes);
});
