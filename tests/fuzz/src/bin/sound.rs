//! Sound files.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| plr_fuzz::read_sound(bytes));
