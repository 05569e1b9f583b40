//! The command line's flags and JSON keys, held to the lists in `tests/interface`.

mod flags;
mod json_keys;
mod snapshot;
