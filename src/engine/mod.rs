//! Ways to compute values. None of them chooses when it runs.

pub(crate) mod board;
pub(crate) mod bytecode;
pub(crate) mod checkpoint;
pub(crate) mod columns;
pub(crate) mod explore;
pub(crate) mod grid;
pub(crate) mod heap;
pub(crate) mod period;
pub(crate) mod quotient;
pub(crate) mod shape;
