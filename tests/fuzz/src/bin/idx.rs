//! IDX, plain and gzip.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    plr_fuzz::read_if_it_starts_with(&[b"\0\0", b"\x1f\x8b"], bytes);
});
