//! What `--labels` takes: a label for each row, lists of files, and stretches.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| plr_fuzz::read_labels(bytes));
