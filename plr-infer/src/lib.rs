//! Runs a PLR classifier.
#![no_std]
