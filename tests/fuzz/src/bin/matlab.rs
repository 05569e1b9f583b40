//! MATLAB level 5.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if matches!(bytes.get(126..128), Some(b"IM" | b"MI")) {
        plr_fuzz::read(bytes);
    }
});
