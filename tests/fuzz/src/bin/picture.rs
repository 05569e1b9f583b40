//! Picture files.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    plr_fuzz::read_if_it_starts_with(&[b"\x89PNG", b"\xff\xd8", b"P", b"BM"], bytes);
});
