//! What kind of rule this is, read from the checked program with its params in place. Kernels and
//! theorems are chosen by shape, so they never depend on a game's name or on how it was spelt.

mod heap;
mod runs;

pub(crate) use heap::{Amounts, Family, HeapShape, Kind, Line};
pub(crate) use runs::Runs;
