//! What every other folder uses: text, errors, limits, numbers, and what an answer holds.

pub(crate) mod answer;
pub(crate) mod arrange;
pub(crate) mod diagnostic;
pub(crate) mod draft;
pub(crate) mod error;
pub(crate) mod genus;
pub(crate) mod limits;
pub(crate) mod number;
pub(crate) mod operator;
pub(crate) mod optimiser;
pub(crate) mod ranges;
pub(crate) mod remedy;
pub(crate) mod table;
pub(crate) mod text;
pub(crate) mod value_run;
pub(crate) mod values;
