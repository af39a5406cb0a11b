//! Samples a game to find its formula, and answers from one for those who ask for that.

pub(crate) mod patterns;
pub(crate) mod trust;

pub(crate) use patterns::formula_for_judge;
