//! The front end for sound. Samples are brought down to a low rate, and cut into overlapping
//! frames. Each frame becomes the logarithms of its power in some bands, and filters run on those.

pub(crate) mod bands;
pub(crate) mod fields;
pub(crate) mod framer;
mod halving;
pub(crate) mod layout;
pub(crate) mod run;
