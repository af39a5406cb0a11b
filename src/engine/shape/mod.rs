//! What kind of rule this is, read from its lowered form. Kernels and
//! theorems are chosen by shape, so they never depend on a game's name or on how it was spelt.
//!
//! A rule is first read as linear cases. For a game on one heap, each case is then restated over
//! the heap and what it leaves, and matched against the families of [`Kind`].

mod affine;
mod conditions;
mod heap;
mod linear;
mod one_part;
mod recognise;
mod region;
mod runs;
mod several_parts;
mod splitting;
#[cfg(test)]
mod tests;

pub(crate) use affine::Affine;
pub(crate) use heap::{Amounts, Family, HeapShape, Kind, Line};
pub(crate) use linear::{LinearCase, linear_cases};
pub(crate) use runs::Runs;
