//! Firmware under QEMU, the boards' images, and the serial link.

mod board_commands;
mod boards;
mod commands;
mod cores;
mod examples;
mod footprint;
mod link;
mod no_panic;
mod slots;
