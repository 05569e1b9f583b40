//! One test binary, so that the trainer is linked once.

mod command_line;
mod device;
mod export;
mod frames;
mod front_ends;
mod golden;
mod golden_v2;
mod interface;
mod kernels;
mod learning;
mod loading;
mod motion;
mod picture_extensions;
mod picture_training;
mod recordings;
mod released;
mod report;
mod scores;
mod search;
mod sound;
mod speed;
mod streams;
mod training;
mod tuned_front_ends;
mod validation;
mod verdicts;
