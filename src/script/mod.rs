//! Runs a file's `judge` and `generate` blocks and its `expect` lines.

pub(crate) mod constants;
mod counting;
pub(crate) mod expectations;
pub(crate) mod judge;
mod queries;
mod random;
