//! Dense tables for games whose states are a few integers, whatever their rules.
//!
//! A [`Grid`] holds a box of states. Its rules are compiled for a machine that runs each operator
//! over many states or many cases at once, and rays get a method of their own.
//!
//! A grid never raises a rule's error. A state that meets one, or lies on a cycle, or has a move out
//! of the box, gets no value, and nor does any state that can reach it. Those are left to the
//! explorer, so answers and errors are the same as without the grid.
//!
//! Its work is counted in steps of a few nanoseconds, several to one of the evaluator's.

mod board;
mod compile;
mod kernels;
mod layout;
mod machine;
mod plan;
mod rays;
mod region;
mod survey;
mod sweep;
#[cfg(test)]
mod tests;
mod tiling;

use std::ops::RangeInclusive;

use fearless_simd::Level;
use region::{Cell, FAILED, LIMIT, Point, Ranges, Region};
use sweep::Sweep;

use crate::base::error::Result;
use crate::base::limits::{Allowance, Budget};
use crate::base::ranges::{count_points, len_of};
use crate::base::values::{Values, with_row};
use crate::language::eval::{Evaluator, World};
use crate::language::program::{GameId, Program};

/// What a step of the evaluator costs, in the grid's steps.
const EVALUATOR_STEP: u64 = 6;
/// The credit needed to lay out a box, beside a step for every two cells. Less is not worth it.
pub(crate) const LEAST_CREDIT: u64 = 1 << 19;

/// It is above any number of cells, so its multiples visit them all.
const SCATTERING_PRIME: u64 = 2_654_435_761;
/// Values are copied out so many at a time.
const COPIED_RUN: usize = 1 << 10;

/// Games whose values come from a better method than a grid.
pub(crate) trait Imports {
    fn has(&mut self, world: &World, game: GameId) -> Result<bool>;
    fn import(&mut self, world: &World, game: GameId, state: &[i64]) -> Result<Option<u64>>;
}

pub(crate) struct Grid {
    /// The games that play can reach, with the grid's own last.
    games: Vec<GameId>,
    sweep: Option<Box<Sweep>>,
    /// The least box that holds the states asked for in vain since [`Grid::want`].
    wanted: Option<Ranges>,
    /// Whether one of them has been tried, and has failed.
    is_stuck: bool,
    /// Boxes with this many cells have been found not to fit in memory.
    too_many_cells: u64,
    /// Values from a checkpoint, for a game with one coordinate: the first heap, and its row.
    preloaded: Option<(i64, Values)>,
    level: Level,
}

/// What has come of an offer of credit, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Turn {
    /// More states have been tried.
    Advanced,
    NeedsCredit,
    /// It can do no more for the states wanted.
    Hopeless,
}

impl Grid {
    pub fn new(program: &Program, game: GameId) -> Option<Self> {
        let games = layout::family_of(program, game)?;
        let (too_many_cells, level) = (LIMIT as u64 / 2, Level::new());
        Some(Self {
            games,
            sweep: None,
            wanted: None,
            is_stuck: false,
            too_many_cells,
            preloaded: None,
            level,
        })
    }

    /// Takes values that were computed before, from the heap `lowest` on, for every box from now on.
    pub fn preload(&mut self, lowest: i64, row: Values) {
        self.preloaded = Some((lowest, row));
    }

    #[inline]
    fn own(&self) -> Option<(&Region, &[Cell])> {
        let board = &self.sweep.as_ref()?.board;
        Some((board.regions.last()?, &board.cells))
    }

    /// A state's value if the table has it. If not, the state is wanted.
    #[inline]
    pub fn value(&mut self, state: &[i64]) -> Option<u64> {
        let cell = self.own().and_then(|(region, cells)| Some(cells[region.cell(state)?]));
        if let Some(value @ 0..) = cell {
            return Some(value as u64);
        }
        self.is_stuck |= cell == Some(FAILED);
        let wanted = self.wanted.get_or_insert_with(|| state.iter().map(|&x| x..=x).collect());
        for (range, &x) in wanted.iter_mut().zip(state) {
            *range = x.min(*range.start())..=x.max(*range.end());
        }
        None
    }

    /// Forgets which states have been wanted, and wants those of a box.
    pub fn want(&mut self, ranges: Option<&[RangeInclusive<i64>]>) {
        (self.wanted, self.is_stuck) =
            (ranges.map(|ranges| ranges.iter().cloned().collect()), false);
    }

    pub fn has_wants(&self) -> bool {
        self.wanted.is_some()
    }

    /// How many cells the box around the wanted states has.
    pub fn wanted_cells(&self) -> u64 {
        self.wanted.as_ref().map_or(0, count_cells)
    }

    /// Works towards the wanted states, for at most `credit` steps.
    pub fn take_turn(
        &mut self,
        world: &World,
        credit: u64,
        imports: &mut dyn Imports,
    ) -> Result<Turn> {
        let Some(wanted) = self.wanted.clone() else { return Ok(Turn::Hopeless) };
        let result = world.budget().within(Allowance::Steps(credit), || {
            let last =
                |grid: &Self| grid.own().and_then(|(region, _)| region.last_cell_of(&wanted));
            let is_swept = |grid: &Self| grid.sweep.as_ref().map(|sweep| sweep.cursor) > last(grid);
            if last(self).is_none() || self.is_stuck && self.has_escapes() {
                let turn = self.enlarge(world, &wanted, credit, imports)?;
                if turn != Turn::Advanced {
                    return Ok(turn);
                }
            } else if is_swept(self) {
                return Ok(Turn::Hopeless);
            }
            let (level, last) = (self.level, last(self));
            let (Some(sweep), Some(last)) = (&mut self.sweep, last) else {
                return Ok(Turn::Hopeless);
            };
            if attempt(world, || sweep.fill_through(last, level, world, imports))?.is_none() {
                // Memory has run out, and the explorer will need it.
                self.too_many_cells =
                    sweep.board.regions.iter().map(|region| region.cells.len() as u64).sum();
                self.sweep = None;
                return Ok(Turn::Hopeless);
            }
            Ok(Turn::Advanced)
        });
        Ok(result?.unwrap_or(Turn::NeedsCredit))
    }

    fn has_escapes(&self) -> bool {
        self.sweep
            .iter()
            .flat_map(|sweep| sweep.board.escapes.iter().flatten())
            .any(|&most| most > i64::MIN)
    }

    /// Lays out boxes that hold the wanted states, and the options that have held them up.
    fn enlarge(
        &mut self,
        world: &World,
        wanted: &Ranges,
        credit: u64,
        imports: &mut dyn Imports,
    ) -> Result<Turn> {
        let (mut boxes, budget) = (Vec::new(), world.budget());
        let old = self.sweep.as_ref().map(|sweep| &sweep.board);
        for (index, &game) in self.games.iter().enumerate() {
            let ends = (0..world.program().signature(game).coordinates().len()).map(|axis| {
                let asked =
                    if index + 1 == self.games.len() { *wanted[axis].end() } else { i64::MIN };
                let Some(old) = old else { return asked };
                let (had, escaped) = (old.regions[index].axes[axis], old.escapes[index][axis]);
                // Growing by a share keeps the number of boxes small.
                let grown = |end: i64, share: i64| {
                    if end > had.last {
                        end.max(had.last + had.len() as i64 / share)
                    } else {
                        had.last
                    }
                };
                grown(asked, 4).max(if self.is_stuck { grown(escaped, 2) } else { had.last })
            });
            let Some(ranges) = layout::box_up_to(world, game, &ends.collect::<Point>())? else {
                return Ok(Turn::Hopeless);
            };
            boxes.push(ranges);
        }
        let cells = boxes.iter().map(count_cells).fold(0, u64::saturating_add);
        let is_same =
            old.is_some_and(|old| old.regions.iter().map(Region::ranges).eq(boxes.iter().cloned()));
        if is_same
            || cells
                >= self
                    .too_many_cells
                    .min(budget.memory_left() as u64 / (size_of::<Cell>() as u64 + 1))
        {
            return Ok(Turn::Hopeless);
        } else if credit < LEAST_CREDIT + cells / 2 {
            return Ok(Turn::NeedsCredit);
        }
        let Some(mut sweep) =
            attempt(world, || layout::sweep_over(world, &self.games, &boxes, old, imports))?
        else {
            self.too_many_cells = cells;
            return Ok(Turn::Hopeless);
        };
        self.preloaded.iter().for_each(|(lowest, row)| sweep.board.preload(*lowest, row));
        (self.sweep, self.is_stuck) = (Some(Box::new(sweep)), false);
        budget.tick(cells / 2).map(|()| Turn::Advanced)
    }

    /// Pushes the values from `state` on along the last axis, at most `most`, for as long as the table
    /// has them. Gives how many that was.
    pub fn copy_run(
        &self,
        state: &[i64],
        most: usize,
        values: &mut Values,
        budget: &Budget,
    ) -> Result<usize> {
        let Some((region, cells)) = self.own() else { return Ok(0) };
        let (Some(start), Some(axis)) = (region.cell(state), region.axes.last()) else {
            return Ok(0);
        };
        let len = most.min((axis.last - state[state.len() - 1] + 1) as usize);
        let at = |step: usize| cells[(start as i64 + axis.stride * step as i64) as usize];
        let mut copied = match axis.stride {
            1 => append_runs(values, &cells[start..start + len], COPIED_RUN, budget)?,
            _ => 0,
        };
        while copied < len && at(copied) >= 0 {
            values.push(at(copied) as u64, budget)?;
            copied += 1;
        }
        Ok(copied)
    }

    /// Adds whole rows to the `values` of a box, if they are short, for as long as the table has
    /// them in that order.
    pub fn copy_rows(
        &self,
        ranges: &[RangeInclusive<i64>],
        values: &mut Values,
        budget: &Budget,
    ) -> Result<()> {
        let Some((region, cells)) = self.own() else { return Ok(()) };
        let short_row = ranges.last().map(len_of).filter(|&row| row < COPIED_RUN);
        let (Some(all), Some(row)) = (region.run_of(ranges), short_row) else {
            return Ok(());
        };
        let left = &cells[all][values.len()..];
        let copied = append_runs(values, left, COPIED_RUN.next_multiple_of(row), budget)?;
        budget.tick(copied as u64 / 8)
    }

    /// The states of `game` that have values: the last, and then the others in a scattered order,
    /// so that a few of them are a fair sample.
    pub fn states<'a>(
        &'a self,
        world: &'a World,
        game: GameId,
    ) -> impl Iterator<Item = Vec<i64>> + 'a {
        self.swept(game).into_iter().flat_map(move |(sweep, index)| {
            let region = &sweep.board.regions[index];
            let done = region.cells.start..region.cells.end.min(sweep.cursor);
            let len = done.len() as u64;
            let valued = (0..len)
                .map(move |index| done.end - 1 - (index * SCATTERING_PRIME % len) as usize)
                .filter(|&cell| sweep.board.cells[cell] >= 0)
                .map(|cell| region.state(cell).to_vec());
            valued.filter(move |state| {
                matches!(Evaluator::new(world).stray_coordinate(game, state), Ok(None))
            })
        })
    }

    /// How it finds the values of `game`, if it has found any.
    pub fn method(&self, game: GameId) -> Option<String> {
        let (sweep, index) = self.swept(game)?;
        let has_values = sweep.board.cells[sweep.board.regions[index].cells.clone()]
            .iter()
            .any(|&cell| cell >= 0);
        let plan = sweep.plans[index].as_ref().filter(|_| has_values)?;
        Some(plan.describe(&sweep.board.regions[index]))
    }

    fn swept(&self, game: GameId) -> Option<(&Sweep, usize)> {
        Some((self.sweep.as_ref()?, self.games.iter().position(|&member| member == game)?))
    }
}

/// Appends `cells` in runs of `len`, for as long as a whole run fits. Gives how many that was.
fn append_runs(values: &mut Values, cells: &[Cell], len: usize, budget: &Budget) -> Result<usize> {
    let mut copied = 0;
    for run in cells.chunks(len) {
        if !with_row!(&mut *values, row => append_if_fitting(row, run, budget)?) {
            break;
        }
        copied += run.len();
    }
    Ok(copied)
}

/// Appends cells to a row, if all are values that it can hold.
fn append_if_fitting<T: crate::base::values::Width>(
    row: &mut crate::base::limits::MeteredVec<T>,
    run: &[Cell],
    budget: &Budget,
) -> Result<bool> {
    let bits = run.iter().fold(0, |bits, cell| bits | cell);
    if bits < 0 || T::narrow(bits as u64).is_none() {
        return Ok(false);
    }
    let (start, mask) = (row.len(), u64::MAX >> (64 - 8 * size_of::<T>()));
    row.resize(start + run.len(), T::default(), budget)?;
    for (value, &cell) in row[start..].iter_mut().zip(run) {
        *value = T::narrow(cell as u64 & mask).unwrap_or_default();
    }
    Ok(true)
}

/// Saturates.
fn count_cells(ranges: &Ranges) -> u64 {
    count_points(ranges) as u64
}

/// Gives `None` for any error, except that time or an allowance has run out or the work is cancelled.
fn attempt<T>(world: &World, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    match work() {
        Ok(result) => Ok(Some(result)),
        Err(_) => world.budget().check().map(|()| None),
    }
}

/// [`attempt`] for the evaluator's work, whose steps take longer.
fn interpret<T>(world: &World, work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    let (budget, before) = (world.budget(), world.budget().steps());
    let result = attempt(world, work)?;
    budget.tick((budget.steps() - before + 1) * (EVALUATOR_STEP - 1))?;
    Ok(result)
}
