//! One test binary, so that the trainer is linked once.

mod device;
mod frames;
mod front_ends;
mod kernels;
mod loading;
mod scores;
