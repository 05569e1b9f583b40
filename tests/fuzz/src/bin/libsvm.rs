//! LIBSVM text.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if bytes.contains(&b':') {
        plr_fuzz::read(bytes);
    }
});
