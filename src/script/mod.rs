//! Runs a file's `judge` block and its `expect` lines.

pub(crate) mod constants;
pub(crate) mod expectations;
pub(crate) mod judge;
pub(crate) mod queries;
