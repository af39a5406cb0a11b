//! The short ways to type a position, which are no part of the language.

pub(crate) mod figures;
pub(crate) mod numbers;
pub(crate) mod sums;
