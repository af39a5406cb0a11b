//! Normal play of one heap by itself, whose outcome can be proved where its value cannot.

use std::ops::RangeInclusive;

use super::normal::Normal;
use crate::base::answer::{Basis, Outcome, Verdict};
use crate::base::error::{ErrorKind, Result};
use crate::base::table::Measure;
use crate::base::values::Values;
use crate::language::eval::World;
use crate::language::program::GameId;
use crate::language::sum::Sum;

impl Normal {
    /// The value of a position, or failing that, its outcome alone.
    pub fn verdict(&mut self, world: &World, position: &Sum) -> Result<Verdict> {
        let error = match self.value_of_sum(world, position) {
            Err(error) if error.kind() == ErrorKind::Limit => error,
            other => return other.map(Verdict::from),
        };
        let Some(part) = position.lone() else { return Err(error) };
        let heaps = self.heaps(world, part.game)?;
        let proved = heaps.and_then(|heaps| heaps.proved_outcome(part.state[0]));
        proved.map(|valued| Verdict { value: None, ..valued.into() }).ok_or(error)
    }

    /// Who wins, if the position is one heap of a known shape. Its value may stay unknown.
    pub fn outcome_of_lone_heap(
        &mut self,
        world: &World,
        position: &Sum,
    ) -> Result<Option<Outcome>> {
        let Some(part) = position.lone() else { return Ok(None) };
        let Some(heaps) = self.heaps(world, part.game)? else { return Ok(None) };
        let answer = heaps.answer(world, part.state[0], Measure::Outcome)?;
        Ok(answer.map(|answer| Outcome::of_value(answer.value)))
    }

    /// Like [`Normal::block`], where all that each number tells is whether the value is zero.
    pub fn outcome_block(
        &mut self,
        world: &World,
        game: GameId,
        ranges: &[RangeInclusive<i64>],
    ) -> Result<(Values, Basis)> {
        if let Some(heaps) = self.heaps(world, game)?
            && let Some(block) = heaps.answers(world, &ranges[0], Measure::Outcome)?
        {
            return Ok(block);
        }
        self.block(world, game, ranges)
    }
}
