//! Tables and arrays as recordings, and exports in JSON or CBOR.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    plr_fuzz::read_recording(bytes);
});
