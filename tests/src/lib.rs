//! Support for the end-to-end tests.

pub mod batch;
pub mod c_program;
pub mod command;
pub mod device;
pub mod emulated_board;
pub mod extent;
pub mod flash;
pub mod movements;
pub mod peers;
pub mod random_model;
pub mod random_signal;
pub mod samples;
pub mod shapes;
pub mod trace;
pub mod varied;
