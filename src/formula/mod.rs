//! Formulas for the values of a game: how they are represented, found, evaluated and written.
//!
//! Nothing here knows a game's rules. A formula is fitted to a [`Sample`] of computed values.

pub(crate) mod bounds;
mod evaluate;
mod fit;
pub(crate) mod function;
mod leaps;
pub(crate) mod lists;
mod pins;
pub(crate) mod progression;
mod runs;
mod sample;
pub(crate) mod setting;
mod sieve;
pub(crate) mod term;

pub(crate) use fit::{Effort, Fitter, mended, periodic, tabled};
pub(crate) use function::{Function, Op};
pub(crate) use lists::{Lists, Order};
pub(crate) use pins::{Pin, Pins};
pub(crate) use sample::{Point, Points, Sample, Series, Space, fitted_count, scrambled};
pub use setting::Formula;
pub(crate) use setting::Setting;
pub(crate) use sieve::Sieve;
pub(crate) use term::Term;

/// What [`Solver::pattern`](crate::Solver::pattern) found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Pattern {
    /// The shortest formula that was found.
    pub formula: Option<Formula>,
    /// If the values were asked for and have no formula, one for who wins.
    pub outcome_formula: Option<Formula>,
    /// How many positions were computed. A formula holds for them all.
    pub checked: u64,
    /// How many of them a conjecture was fitted to: about a tenth.
    pub fitted: u64,
    /// Which they were, in words for people, such as `n in 0..99999`.
    pub extent: String,
    /// In words for people, what kept the search from finding a formula, if anything did.
    pub obstacle: Option<String>,
}
