//! The value of each component under normal play, from the best engine for its game.

mod boards;
pub(super) mod heaps;
mod masks;
mod shortcuts;
pub(super) mod time_sharing;

use std::ops::RangeInclusive;

use heaps::Heaps;
use shortcuts::Shortcuts;
use time_sharing::TimeSharing;

use super::checkpoints::KeptRow;
use crate::base::answer::{Basis, Valued};
use crate::base::error::{Error, Result};
use crate::base::limits::{Allowance, MeteredVec};
use crate::base::ranges::{count_points, for_each_point, len_of};
use crate::base::remedy::Remedy;
use crate::base::table::{Cells, Measure};
use crate::base::values::Values;
use crate::engine::board::Question;
use crate::engine::explore::Explorer;
use crate::language::eval::{Evaluator, Value, World};
use crate::language::program::GameId;
use crate::language::sum::Sum;

/// A number in a state that is beyond any table.
const HUGE: u64 = 1 << 36;
/// A search that values fewer states than this in all its time has found no end to play.
const FEWEST_FINISHED: u64 = 1 << 6;

pub(crate) struct Normal {
    pub(crate) shortcuts: Shortcuts,
    explorer: Explorer,
    /// See [`TimeSharing::credit`].
    credit: u64,
    pub(crate) kept: Option<KeptRow>,
}

impl Normal {
    pub fn new(world: &World) -> Self {
        Self {
            shortcuts: Shortcuts::new(world),
            explorer: Explorer::new(world, false),
            credit: 0,
            kept: None,
        }
    }

    /// The engine for a game on one heap, if its rules have a known shape.
    pub fn heaps(&mut self, world: &World, game: GameId) -> Result<Option<&mut Heaps>> {
        self.shortcuts.heaps(world, game)
    }

    #[inline]
    pub fn value(&mut self, world: &World, game: GameId, state: &[i64]) -> Result<Valued> {
        self.answer(world, game, state, Measure::Value)
    }

    /// For an outcome, all that the number tells is whether the value is zero.
    #[inline]
    fn answer(
        &mut self,
        world: &World,
        game: GameId,
        state: &[i64],
        of: Measure,
    ) -> Result<Valued> {
        let by_sign =
            if of == Measure::Outcome { self.shortcuts.sign(world, game, state)? } else { None };
        match by_sign.map_or_else(|| self.shortcuts.value(world, game, state), |it| Ok(Some(it)))? {
            Some(valued) => Ok(valued),
            None => {
                let value = self.search(world, game, state, of)?;
                Ok(Valued { value, basis: self.shortcuts.weakest_basis })
            }
        }
    }

    #[inline(never)]
    fn search(&mut self, world: &World, game: GameId, state: &[i64], of: Measure) -> Result<u64> {
        self.shortcuts.want_only(world, game, state)?;
        if state.iter().any(|word| word.unsigned_abs() >= HUGE) {
            // No table reaches so far, so all rests on whether play ends soon. That is a search.
            let (budget, before) = (world.budget(), self.explorer.effort.finished);
            let search = || self.sharing(world, of).answer_alone(game, state);
            match budget.within(Allowance::Time(budget.search_time()), search)? {
                Some(value) => return Ok(value),
                None if self.explorer.effort.finished - before >= FEWEST_FINISHED => {}
                None => {
                    let position = world.describe(game, state);
                    return Err(Error::too_large(format!("{position} is too large to compute"))
                        .note("no theorem applies, so its moves were followed one by one, and they go too far")
                        .remedy(Remedy::MoreTime));
                }
            }
        }
        if let Some(excess) = self.shortcuts.boards.excess(world, game, state)? {
            // Few such positions have few enough followers for the explorer, and those are soon done.
            let (budget, search) =
                (world.budget(), || self.sharing(world, of).answer_alone(game, state));
            return match budget.within(Allowance::Time(budget.search_time() / 5), search) {
                Ok(Some(value)) => Ok(value),
                Err(error) if !error.is_out_of_memory() => Err(error),
                _ => Err(excess),
            };
        }
        self.sharing(world, of).answer_alone(game, state)
    }

    fn sharing<'a>(&'a mut self, world: &'a World, measure: Measure) -> TimeSharing<'a> {
        let Self { shortcuts, explorer, credit, .. } = self;
        TimeSharing { world, shortcuts, explorer, credit, measure }
    }

    pub fn value_of_sum(&mut self, world: &World, position: &Sum) -> Result<Valued> {
        let mut total = Valued::computed(0);
        for part in position.parts() {
            world.budget().tick(1)?;
            let one = self.value(world, part.game, part.state)?;
            total.value ^= if part.copies % 2 == 1 { one.value } else { 0 };
            total.basis = total.basis.max(one.basis);
        }
        Ok(total)
    }

    /// Whether a position has this value, which can be easier to tell than what value it has.
    pub fn is_worth(&mut self, world: &World, position: &Sum, value: u64) -> Result<bool> {
        if value == 0 {
            return Ok(self.sign_of_sum(world, position)?.value == 0);
        }
        let boards = &mut self.shortcuts.boards;
        if let Some(part) = position.lone().filter(|part| boards.is_static(world, part.game))
            && let Some(answer) =
                boards.of_state(world, part.game, part.state, Question::Is(value))?
        {
            return Ok(answer == value);
        }
        Ok(self.value_of_sum(world, position)?.value == value)
    }

    /// Like [`Normal::value_of_sum`]. For a lone component, all that the number tells is whether the
    /// value is zero, which can be far easier.
    pub fn sign_of_sum(&mut self, world: &World, position: &Sum) -> Result<Valued> {
        match position.lone() {
            Some(part) => self.answer(world, part.game, part.state, Measure::Outcome),
            None => self.value_of_sum(world, position),
        }
    }

    /// The values in a box whose every point is in range, or for outcomes, their signs.
    pub fn block(
        &mut self,
        world: &World,
        game: GameId,
        ranges: &[RangeInclusive<i64>],
        measure: Measure,
    ) -> Result<(Values, Basis)> {
        if let Some(block) = self.shortcuts.block(world, game, ranges, measure)? {
            return Ok(block);
        } else if self.shortcuts.grid(world, game)?.is_some() {
            let Self { shortcuts, explorer, credit, kept } = self;
            let mut sharing = TimeSharing { world, shortcuts, explorer, credit, measure };
            let values = match kept {
                Some(kept) if kept.game == game => {
                    kept.block(TimeSharing { measure: Measure::Value, ..sharing }, &ranges[0])?
                }
                _ => sharing.full_block(game, ranges)?,
            };
            return Ok((values, self.shortcuts.weakest_basis));
        }
        let (mut values, mut basis, budget) = (Values::default(), Basis::Computed, world.budget());
        let total = count_points(ranges);
        values.reserve_total(total, budget)?;
        for_each_point(ranges, |state| {
            let valued = self.answer(world, game, state, measure)?;
            basis = basis.max(valued.basis);
            budget.report("states", values.len() as u64, Some(total as u64));
            budget.tick(1)?;
            values.push(valued.value, budget)
        })?;
        Ok((values, basis))
    }

    /// A table over a box with points out of range, if the game has a grid.
    pub fn ragged_block(
        &mut self,
        world: &World,
        game: GameId,
        ranges: &[RangeInclusive<i64>],
        measure: Measure,
    ) -> Result<Option<(Cells, Basis)>> {
        let (Some(rules), Some(along)) = (world.program().rules(game), ranges.last()) else {
            return Ok(None);
        };
        if self.shortcuts.grid(world, game)?.is_none() {
            return Ok(None);
        }
        let (mut in_range, mut evaluator) = (MeteredVec::default(), Evaluator::new(world));
        let mut span_of = |row: &[i64]| {
            let mut span = 0..0;
            for (slot, bounds) in rules.bounds.iter().enumerate() {
                let (lowest, highest) = evaluator.ends(bounds)?;
                match row.get(slot) {
                    Some(&x) if (lowest..=highest).contains(&x) => {
                        evaluator.set(slot, Value::Int(x))
                    }
                    Some(_) => break,
                    None => {
                        let kept = lowest.max(*along.start())..=highest.min(*along.end());
                        let skipped = if kept.is_empty() {
                            0
                        } else {
                            kept.start().abs_diff(*along.start()) as usize
                        };
                        span = skipped..skipped + len_of(&kept);
                    }
                }
            }
            let row_start = in_range.len();
            in_range.resize(row_start + len_of(along), false, world.budget())?;
            in_range[row_start..][span.clone()].fill(true);
            Ok(span)
        };
        let values = self.sharing(world, measure).block(game, ranges, Some(&mut span_of))?;
        Ok(Some((Cells::Ragged { values, in_range }, self.shortcuts.weakest_basis)))
    }

    /// Whether some state was left at its first winning move, so that others were never visited.
    pub fn has_stopped_early(&self) -> bool {
        self.explorer.effort.won_early > 0
    }

    pub fn forget(&mut self, game: GameId) {
        self.shortcuts.forget(game);
        self.kept.take_if(|kept| kept.game == game);
        self.explorer.forget(game);
    }

    pub fn states<'a>(
        &'a self,
        world: &'a World,
        game: GameId,
    ) -> impl Iterator<Item = Vec<i64>> + 'a {
        self.explorer.states(world, game).chain(self.shortcuts.states(world, game))
    }

    pub fn methods(&self, world: &World, game: GameId) -> Vec<String> {
        let mut methods = self.shortcuts.methods(game);
        if self.explorer.states(world, game).next().is_some() {
            methods
                .push("the explorer, which follows the rules from the position asked about".into());
        }
        methods
    }
}
