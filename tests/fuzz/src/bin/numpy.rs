//! NumPy's .npy and .npz.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    plr_fuzz::read_if_it_starts_with(&[b"\x93NUMPY", b"PK"], bytes);
});
