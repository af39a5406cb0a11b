//! A game's states as the points that formulas take, and the coordinates that play leaves alone.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

use crate::base::error::Result;
use crate::base::ranges::for_each_point;
use crate::formula::Point;
use crate::language::eval::{CONTINUE, Evaluator, World};
use crate::language::program::{GameId, GameSignature};

const STEPS: u64 = 1 << 16;

pub(super) fn state_of(point: Point, signature: &GameSignature) -> Vec<i64> {
    let (mut state, mut ints) = (Vec::new(), point.ints.iter());
    for (_, kind) in signature.coordinates() {
        match kind.is_integer() {
            true => state.extend(ints.next()),
            false => state.extend([point.list.len() as i64].iter().chain(point.list)),
        }
    }
    state
}

/// Runs `work` on a state as a formula in these params takes it.
pub(crate) fn with_point<T>(
    signature: &GameSignature,
    state: &[i64],
    params: &[i64],
    work: impl FnOnce(Point) -> T,
) -> T {
    let (mut ints, mut list) = (SmallVec::<[i64; 8]>::new(), &[][..]);
    for (kind, words) in signature.fields(state) {
        if kind.is_integer() { ints.push(words[0]) } else { list = words }
    }
    ints.extend(params.iter().copied());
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
