//! The RANGE arguments.

use std::ops::RangeInclusive;

use clap::Args;
use grundy::{Axis, Solver};

use crate::failure::Result;

#[derive(Args)]
pub struct RangeArgs {
    /// LO..HI (both included) or one number, for each coordinate [default: a screenful]
    #[arg(value_name = "RANGE", allow_negative_numbers = true)]
    ranges: Vec<String>,
}

/// How many values an axis gets when no range is given: in a game with one axis, two, or more.
#[derive(Clone, Copy)]
pub struct Extent(pub [i64; 3]);

impl Extent {
    pub const SCREENFUL: Self = Self([100, 16, 4]);

    /// The first values of each axis.
    pub fn of(self, axes: &[Axis]) -> Vec<RangeInclusive<i64>> {
        let len = self.0[axes.len().clamp(1, 3) - 1];
        let first_values = |axis: &Axis| {
            let (first, last) = (*axis.range.start(), *axis.range.end());
            first..=last.min(first.saturating_add(len - 1))
        };
        axes.iter().map(first_values).collect()
    }
}

impl RangeArgs {
    pub fn are_given(&self) -> bool {
        !self.ranges.is_empty()
    }

    pub fn read(&self, solver: &Solver, default: Extent) -> Result<Vec<RangeInclusive<i64>>> {
        if self.ranges.is_empty() {
            let axes = solver.axes()?;
            return Ok(match axes.as_slice() {
                [graph] if !graph.vertices.is_empty() => vec![graph.range.clone()],
                _ => default.of(&axes),
            });
        }
        Ok(self.ranges.iter().map(|text| solver.range(text)).collect::<Result<_, _>>()?)
    }
}
