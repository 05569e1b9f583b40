//! What a board prints for `record`.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| plr_fuzz::record::hear(bytes));
