//! `plr-train export`, and the firmware that is built from what it writes.

mod archive;
mod command;
mod programs;
mod streams;
