//! A game's states as the points that formulas take, and the coordinates that play leaves alone.

use std::ops::RangeInclusive;

use crate::base::error::Result;
use crate::base::ranges::for_each_point;
use crate::formula::Point;
use crate::language::eval::{CONTINUE, Evaluator, World};
use crate::language::program::{CoordinateType, GameId};
use crate::language::sum::Part;

const STEPS: u64 = 1 << 16;

pub(super) fn state_of<T>(point: Point, coordinates: &[(T, CoordinateType)]) -> Vec<i64> {
    let (mut state, mut ints) = (Vec::new(), point.ints.iter());
    for (_, kind) in coordinates {
        match kind {
            CoordinateType::Int => state.extend(ints.next()),
            _ => state.extend([point.list.len() as i64].iter().chain(point.list)),
        }
    }
    state
}

/// Runs `work` on a state as a formula in these params takes it.
pub(crate) fn with_point<T>(
    world: &World,
    part: Part,
    params: &[i64],
    work: impl FnOnce(Point) -> T,
) -> T {
    let (mut ints, mut list) = (Vec::new(), &[][..]);
    for (kind, words) in world.fields(part.game, part.state) {
        match kind {
            CoordinateType::Int => ints.extend(words),
            _ => list = words,
        }
    }
    ints.extend(params);
    work(Point { ints: &ints, list })
}

/// The coordinates that no move from a small position changes, in a game on integers alone. This
/// only steers the search, so it need not be sure.
pub(super) fn steady_coordinates(
    world: &World,
    game: GameId,
    ranges: &[RangeInclusive<i64>],
) -> Result<Vec<usize>> {
    let mut steady: Vec<usize> = (0..ranges.len()).collect();
    let small = |range: &RangeInclusive<i64>| {
        *range.start()..=range.start().saturating_add(8).min(*range.end())
    };
    let looked = world.budget().briefly(STEPS, || {
        for_each_point(&ranges.iter().map(small).collect::<Vec<_>>(), |state| {
            if Evaluator::new(world).stray_coordinate(game, state)?.is_some() {
                return world.budget().tick(1);
            }
            world.for_each_move(game, state, &mut |option, _| {
                for part in option.parts().filter(|part| part.game == game) {
                    steady.retain(|&index| part.state[index] == state[index]);
                }
                CONTINUE
            })
        })
    });
    match looked {
        // An error in the rules is for the sample to report.
        Err(_) => world.budget().check().map(|()| Vec::new()),
        Ok(_) if steady.len() == ranges.len() => Ok(Vec::new()),
        Ok(_) => Ok(steady),
    }
}
