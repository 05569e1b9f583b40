//! That the printed accuracy holds on new data, and hides nothing.

mod copies;
mod figures;
mod fixtures;
mod outputs;
mod sources;
mod splits;
