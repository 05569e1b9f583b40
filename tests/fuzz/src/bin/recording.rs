//! Tables and arrays as recordings, exports in JSON or CBOR, captures, and sound.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    plr_fuzz::read_recording(bytes);
});
