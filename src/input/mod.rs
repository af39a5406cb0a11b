//! Positions, params and ranges from outside the rule file.

mod figure_file;
mod names;
pub(crate) mod number_file;
pub(crate) mod params;
pub(crate) mod positions;
pub(crate) mod variation;
