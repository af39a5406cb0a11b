//! The ranges that a table gets when none is given.

use std::ops::RangeInclusive;

use crate::base::error::Result;
use crate::base::table::Measure;
use crate::exact::table::{Axis, Table};
use crate::solver::Solver;

/// How many values an axis gets: in a game with one axis, two, or more.
#[derive(Clone, Copy)]
pub struct Extent(pub [i64; 3]);

impl Extent {
    /// The first values of each axis.
    fn of(self, axes: &[Axis]) -> Vec<RangeInclusive<i64>> {
        let len = self.0[axes.len().clamp(1, 3) - 1];
        let first_values = |axis: &Axis| {
            let (first, last) = (*axis.range.start(), *axis.range.end());
            // Boards soon become too large to solve, whatever the game.
            if axis.is_side { 1..=3 } else { first..=last.min(first.saturating_add(len - 1)) }
        };
        axes.iter().map(first_values).collect()
    }

    /// The first values of the game, if it has a table.
    pub fn values(self, solver: &mut Solver) -> Result<Option<Table>> {
        let ranges = self.of(&solver.axes()?);
        let has_states = !ranges.is_empty() && !ranges.iter().any(RangeInclusive::is_empty);
        has_states.then(|| solver.table(&ranges, Measure::Value)).transpose()
    }

    /// The ranges that are written, or else these. A graph in braces is then taken whole.
    pub fn unless(self, written: &[String], solver: &Solver) -> Result<Vec<RangeInclusive<i64>>> {
        if !written.is_empty() {
            return written.iter().map(|text| solver.range(text)).collect();
        }
        Ok(match solver.axes()?.as_slice() {
            [graph] if !graph.vertices.is_empty() => vec![graph.range.clone()],
            axes => self.of(axes),
        })
    }
}

pub fn varies(range: &RangeInclusive<i64>) -> bool {
    range.start() < range.end()
}
