//! Text tables, and whatever else the detector finds.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    plr_fuzz::read(bytes);
});
