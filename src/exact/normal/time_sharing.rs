//! Whether a dense table or the explorer is faster cannot be told from the rules: `n / k` reaches
//! few of the heaps below `n`, and `n - k` all. So they take turns, which grow longer, and the grids
//! work on credit that the explorer's steps earn them. Either way, the loser has a small share.

use std::ops::{Range, RangeInclusive};

use super::masks::is_played_as_a_mask;
use super::shortcuts::Shortcuts;
use crate::base::error::Result;
use crate::base::limits::Allowance;
use crate::base::ranges::{count_points, for_each_point, len_of};
use crate::base::table::Measure;
use crate::base::values::{Values, with_row};
use crate::engine::explore::{BYTES_PER_SEARCHED_STATE, Explorer, check_reach};
use crate::engine::grid::{LEAST_CREDIT, Turn};
use crate::language::eval::World;
use crate::language::program::GameId;

/// The explorer's first turn at a question.
const FIRST_TURN: u64 = 1 << 13;
/// Long enough to be worth the look, and over before much memory is gone.
const TURNS_THAT_CHECK_REACH: Range<u64> = 1 << 17..1 << 23;
/// The credit for each of its steps, which take several times as long as a grid's.
const CREDIT_PER_STEP: u64 = 64;
/// The same, once it has listed as many moves as the box would have cells.
const CREDIT_PER_STEP_IN_DEMAND: u64 = 2048;
/// A box with more cells than this must be earned, so that sparse states never pay for it.
const FREE_CELLS: u64 = 1 << 22;
/// Each state that the explorer enters earns so many, and so does each move that it lists.
const CELLS_PER_STATE: u64 = 64;
const CELLS_PER_MOVE: u64 = 4;
/// With no more cells than this for each state, masks too are better kept in a table.
const CELLS_PER_DENSE_STATE: u64 = 4;
/// A search for a win need not visit all that play can reach, so it is given this many steps, or
/// states, before that counts against it.
const PATIENCE_FOR_A_WIN: (u64, u64) = (1 << 27, 1 << 21);
/// A table of values needs each of its entries, so each is worth this much from the start.
const CREDIT_PER_ENTRY: u64 = 16;

pub(crate) struct TimeSharing<'a> {
    pub world: &'a World,
    pub shortcuts: &'a mut Shortcuts,
    pub explorer: &'a mut Explorer,
    /// The steps that grids may still take. It is kept from one question to the next, so that many
    /// small questions pay for a table together.
    pub credit: &'a mut u64,
    /// For an outcome, all that a number tells is whether the value is zero.
    pub measure: Measure,
}

impl TimeSharing<'_> {
    /// The value or the sign of a state that has no shortcut as yet.
    fn answer(&mut self, game: GameId, state: &[i64], in_table: bool) -> Result<u64> {
        let (world, budget, measure) = (self.world, self.world.budget(), self.measure);
        let mut turn = if self.shortcuts.may_have_grids() { FIRST_TURN } else { u64::MAX };
        let (mut outcome, mut is_mask, entered) = (None, None, self.explorer.effort.entered);
        loop {
            if (in_table || is_mask != Some(true) && self.has_earned_a_box())
                && let Some(value) = self.grids_turn(game, state, &mut outcome)?
            {
                return Ok(value);
            }
            // Starting again costs the explorer its path, so it is not stopped to no purpose.
            if outcome == Some(Turn::Hopeless) && measure == Measure::Value {
                turn = turn.saturating_mul(16);
            }
            let before = budget.steps();
            let explore = || self.explorer.answer(world, self.shortcuts, game, state, measure);
            let result = budget.within(Allowance::Steps(turn), explore);
            let rate = if is_mask == Some(true) { 0 } else { self.credit_per_step() };
            *self.credit =
                self.credit.saturating_add((budget.steps() - before).saturating_mul(rate));
            match result {
                Ok(Some(value)) => return Ok(value),
                Ok(None) => {}
                // A table takes far less room than the explorer's path.
                Err(error) if error.is_out_of_memory() => {
                    let kept = std::mem::replace(self.credit, u64::MAX / 2);
                    let value = self.grids_turn(game, state, &mut outcome);
                    *self.credit = kept;
                    return value?.ok_or(error);
                }
                Err(error) => return Err(error),
            }
            let (steps, states) = PATIENCE_FOR_A_WIN;
            if match measure {
                Measure::Outcome => {
                    turn >= steps || self.explorer.effort.entered - entered >= states
                }
                _ => TURNS_THAT_CHECK_REACH.contains(&turn),
            } {
                self.check_reach(game, state, outcome)?;
            }
            if is_mask.is_none() {
                is_mask = Some(!in_table && is_played_as_a_mask(world, game, state)?);
            } else if is_mask == Some(true) && self.is_filling_its_box(game) {
                is_mask = Some(false);
            }
            turn = turn.saturating_mul(2);
        }
    }

    /// The same for a question by itself.
    pub fn answer_alone(&mut self, game: GameId, state: &[i64]) -> Result<u64> {
        self.answer(game, state, false)
    }

    /// A box that cannot fit costs nothing, as its grid says so at once.
    fn has_earned_a_box(&self) -> bool {
        let (cells, effort) = (self.shortcuts.wanted_cells(), self.explorer.effort);
        cells <= FREE_CELLS + CELLS_PER_STATE * effort.entered + CELLS_PER_MOVE * effort.listed
            || cells >= self.world.budget().memory_left() as u64 / 4
    }

    /// Whether play seems to reach much of the box after all. The explorer finishes the least states
    /// first, so they are looked at once they are too many for the least part of a sparse box.
    fn is_filling_its_box(&self, game: GameId) -> bool {
        if self.explorer.effort.finished < self.shortcuts.wanted_cells() / CELLS_PER_STATE {
            return false;
        }
        let (mut count, mut corner) = (0u64, Vec::new());
        for state in self.explorer.states(self.world, game) {
            corner.resize(state.len(), 0);
            corner.iter_mut().zip(state).for_each(|(most, x)| *most = x.max(*most));
            count += 1;
        }
        let cells = corner.iter().fold(1, |cells, &most| (most as u64 + 1).saturating_mul(cells));
        count * CELLS_PER_DENSE_STATE >= cells
    }

    fn credit_per_step(&self) -> u64 {
        let effort = self.explorer.effort;
        match self.measure {
            // The more that stopping at a winning move saves, the less likely a grid is to win.
            Measure::Outcome => (CREDIT_PER_STEP.pow(2) / effort.saving().saturating_pow(2).max(1))
                .clamp(1, CREDIT_PER_STEP),
            _ if effort.listed >= self.shortcuts.wanted_cells().max(1 << 14) => {
                CREDIT_PER_STEP_IN_DEMAND
            }
            _ => CREDIT_PER_STEP,
        }
    }

    /// Refuses what neither the explorer nor a grid could ever finish.
    fn check_reach(&self, game: GameId, state: &[i64], grids: Option<Turn>) -> Result<()> {
        let bytes = if grids == Some(Turn::Hopeless) { BYTES_PER_SEARCHED_STATE } else { 1 };
        check_reach(self.world, game, state, bytes)?;
        let stalled = self.explorer.stalled_at(self.world)?;
        stalled.map_or(Ok(()), |(game, state)| check_reach(self.world, game, &state, bytes))
    }

    /// Lets the grids spend their credit, and gives the state's value if they have found it.
    fn grids_turn(
        &mut self,
        game: GameId,
        state: &[i64],
        outcome: &mut Option<Turn>,
    ) -> Result<Option<u64>> {
        *outcome = None;
        while *self.credit >= LEAST_CREDIT && outcome.is_none_or(|turn| turn == Turn::Advanced) {
            let before = self.world.budget().steps();
            let turn = self.shortcuts.advance_grids(self.world, *self.credit);
            *self.credit = self.credit.saturating_sub(self.world.budget().steps() - before);
            *outcome = Some(turn?);
            if let Some(valued) = self.shortcuts.value(self.world, game, state)? {
                return Ok(Some(valued.value));
            }
        }
        Ok(None)
    }

    /// The values of a game that has a grid, in a box whose every point is in range.
    pub fn full_block(&mut self, game: GameId, ranges: &[RangeInclusive<i64>]) -> Result<Values> {
        self.block(game, ranges, None)
    }

    /// The same in any box. `span_of` gives the part of a row that is in range, if not all
    /// is, and the rest is filled with 0.
    pub fn block(
        &mut self,
        game: GameId,
        ranges: &[RangeInclusive<i64>],
        mut span_of: Option<Spans>,
    ) -> Result<Values> {
        let (world, budget, total) = (self.world, self.world.budget(), count_points(ranges));
        let mut values = Values::default();
        values.reserve_total(total, budget)?;
        let (along, rows) = ranges.split_last().expect("a box has an axis");
        let grant =
            (2 * LEAST_CREDIT).saturating_add((total as u64).saturating_mul(CREDIT_PER_ENTRY));
        // The grant is renewed for as long as it brings entries. Any other entry goes to the explorer
        // in its turn, so an error near the start is reported at once.
        let mut has_progressed = true;
        let mut state = Vec::new();
        let pad =
            |values: &mut Values, len: usize| with_row!(values, row => row.resize(len, 0, budget));
        let (mut row_end, mut is_grid_new) = (0, true);
        for_each_point(rows, |row| {
            let row_start = row_end;
            row_end += len_of(along);
            if span_of.is_none() && values.len() == row_start && std::mem::take(&mut is_grid_new) {
                let grid = self.shortcuts.grid(world, game)?.expect("the game has a grid");
                grid.copy_rows(ranges, &mut values, budget)?;
                has_progressed |= values.len() > row_start;
            }
            if values.len() >= row_end {
                return Ok(());
            }
            let mut span = span_of.as_mut().map_or(Ok(0..len_of(along)), |span_of| span_of(row))?;
            pad(&mut values, row_start + span.start)?;
            state.clear();
            state.extend(row.iter().chain([along.start()]));
            while !span.is_empty() {
                state[row.len()] = along.start() + span.start as i64;
                let grid = self.shortcuts.grid(world, game)?.expect("the game has a grid");
                let copied = grid.copy_run(&state, span.len(), &mut values, budget)?;
                budget.tick(1 + copied as u64 / 8)?;
                span.start += copied.max(1);
                if copied > 0 {
                    has_progressed = true;
                    continue;
                }
                if std::mem::take(&mut has_progressed) && self.measure == Measure::Value {
                    *self.credit = grant.max(*self.credit);
                }
                budget.report("states", values.len() as u64, Some(total as u64));
                self.shortcuts.want(world, game, ranges)?;
                is_grid_new = true;
                let value = match self.shortcuts.value(world, game, &state)? {
                    Some(valued) => valued.value,
                    None => self.answer(game, &state, true)?,
                };
                values.push(value, budget)?;
            }
            pad(&mut values, row_end)
        })?;
        Ok(values)
    }
}

/// Given all coordinates but the last, which places in that row of a box are in range.
pub(crate) type Spans<'a> = &'a mut dyn FnMut(&[i64]) -> Result<Range<usize>>;
