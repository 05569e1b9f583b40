//! Programs written from the docs of the releases d8adcbe and 4764b09. They must keep building and
//! working as they are: to change one is to break users' programs. The firmware of those docs is in
//! `tests/released`.

mod c;
mod examples;
mod signatures;
mod trainer;
