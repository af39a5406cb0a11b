//! Holds grids to the reference engine, with each set of vector instructions that the machine has.

mod catalogue;
mod composed;
mod policy;
mod random;
mod tiles;

use super::machine::Op;
use super::{Grid, Imports, LEAST_CREDIT, Turn};
use crate::base::error::Result;
use crate::base::ranges::for_each_point;
use crate::engine::explore::Reference;
use crate::language::eval::{Evaluator, World};
use crate::language::program::{GameId, Symbols};
use crate::testing::solver;

struct NoImports;

impl Imports for NoImports {
    fn has(&mut self, _: &World, _: GameId) -> Result<bool> {
        Ok(false)
    }

    fn import(&mut self, _: &World, _: GameId, _: &[i64]) -> Result<Option<u64>> {
        Ok(None)
    }
}

/// How a grid fared on a box.
#[derive(Debug, Default)]
struct Coverage {
    /// States that it left to the explorer.
    left: usize,
    method: String,
    has_lines: bool,
    tile: Option<usize>,
}

/// Checks each value that a grid finds from the lowest coordinates up to `last`.
#[track_caller]
fn check(rules: &str, last: &[i64]) -> Coverage {
    let (solver, game) = (solver(rules), Symbols::MAIN);
    let (world, mut reference) = (&solver.analysis.world, Reference::default());
    let ranges = super::layout::box_up_to(world, game, last).unwrap().unwrap();
    let mut coverage = Coverage::default();
    for level in crate::testing::levels() {
        let mut grid =
            Grid { level, too_many_cells: 1 << 18, ..Grid::new(world.program(), game).unwrap() };
        let mut turns = 0;
        coverage.left = 0;
        for_each_point(&ranges, |state| {
            if !matches!(Evaluator::new(world).stray_coordinate(game, state), Ok(None)) {
                return Ok::<_, ()>(());
            }
            grid.want(Some(&ranges));
            while grid.value(state).is_none() && turns < 16 {
                turns += 1;
                if grid.take_turn(world, 4 * LEAST_CREDIT, &mut NoImports).unwrap()
                    == Turn::Hopeless
                {
                    break;
                }
            }
            match grid.value(state) {
                Some(value) => {
                    let expected =
                        reference.value(world, game, state).map_err(|error| error.to_string());
                    assert_eq!(
                        Ok(value),
                        expected,
                        "at {state:?} of {last:?}, {level:?}:\n{rules}"
                    );
                }
                None => coverage.left += 1,
            }
            Ok(())
        })
        .unwrap();
        coverage.method = grid.method(game).unwrap_or_default();
        for plan in grid.sweep.iter().flat_map(|sweep| sweep.plans.iter().flatten()) {
            let mut ops = plan.pieces.iter().flat_map(|piece| &piece.single).flat_map(|it| &it.ops);
            coverage.tile = plan.tile;
            coverage.has_lines = ops.any(|op| matches!(op, Op::Lines { .. }));
        }
    }
    coverage
}
