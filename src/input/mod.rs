//! Positions, params and ranges from outside the rule file.

pub(crate) mod param_file;
pub(crate) mod params;
pub(crate) mod positions;
pub(crate) mod variation;
