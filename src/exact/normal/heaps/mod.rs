//! A game on one heap whose rules have a known shape: answered by a theorem, or from a table.

mod counting;
mod moves;
mod proving;
mod sparse;
mod splits;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

pub(crate) use moves::Listing;
use proving::Prover;

use crate::base::answer::{Basis, Valued};
use crate::base::error::Result;
use crate::base::limits::MeteredVec;
use crate::base::ranges::index;
use crate::base::table::Measure;
use crate::base::value_run::ValueRun;
use crate::base::values::Values;
use crate::engine::checkpoint::Checkpoint;
use crate::engine::heap::HeapTable;
use crate::engine::period::{Interval, Law, Source};
use crate::engine::shape::HeapShape;
use crate::language::eval::World;
use crate::language::program::GameId;

/// Heaps below this are computed even where a theorem would do, which is the plainer answer.
const SMALL: i64 = 128;
/// A table up to here is always cheap enough, however few of its heaps are needed.
const MODEST: i64 = 1 << 22;

pub(crate) struct Heaps {
    game: GameId,
    table: HeapTable,
    /// How much of the table has been asked for. A kernel may have gone further, by a margin that
    /// depends on the machine, so answers never rest on more.
    known: usize,
    law: Option<Law>,
    /// Right about which values are zero, and about nothing else.
    outcome_law: Option<Law>,
    prover: Option<Prover>,
    /// Whether the explorer has been left a heap. It will then ask about the options of that.
    is_explored: bool,
    largest_asked: i64,
    checkpoint: Option<Checkpoint>,
}

/// Where the answers up to some heap come from.
#[derive(Clone, Copy)]
enum AnswersFrom {
    Table,
    Law(Law),
    Explorer,
}

impl Heaps {
    pub fn new(game: GameId, shape: HeapShape) -> Self {
        let law = Interval::of(&shape).map(Law::Interval);
        Self {
            game,
            known: 0,
            law,
            outcome_law: None,
            prover: if law.is_some() { None } else { Prover::of(&shape) },
            is_explored: false,
            largest_asked: -1,
            checkpoint: None,
            table: HeapTable::new(game, shape),
        }
    }

    /// An engine whose values below the shape's `settled_from` are given, not those of the rules.
    pub fn starting_with(game: GameId, shape: HeapShape, first: Values) -> Self {
        let mut heaps = Self::new(game, shape);
        heaps.table.preload(first);
        heaps
    }

    /// A heap's value, or `None` if the explorer should find it. For an outcome, all that the number
    /// tells is whether it is zero.
    #[inline]
    pub fn answer(&mut self, world: &World, heap: i64, measure: Measure) -> Result<Option<Valued>> {
        Ok(match self.reach(world, heap, measure)? {
            AnswersFrom::Table => Some(Valued::computed(self.table.values().at(heap as usize))),
            AnswersFrom::Law(law) => {
                Some(Valued { value: law.value(self.table.values(), heap), basis: Basis::Proved })
            }
            AnswersFrom::Explorer => None,
        })
    }

    /// [`Heaps::answer`] for an outcome, if a search has already proved it.
    pub fn proved_outcome(&self, heap: i64) -> Option<Valued> {
        let value = self.outcome_law?.value(self.table.values(), heap);
        Some(Valued { value, basis: Basis::Proved })
    }

    /// [`Heaps::answer`] for each of `heaps`.
    pub fn answers(
        &mut self,
        world: &World,
        heaps: &RangeInclusive<i64>,
        measure: Measure,
    ) -> Result<Option<(Values, Basis)>> {
        let (source, budget) = (self.reach(world, *heaps.end(), measure)?, world.budget());
        let values = self.table.values();
        Ok(match source {
            AnswersFrom::Table => {
                let indices = *heaps.start() as usize..*heaps.end() as usize + 1;
                Some((values.copy_of(indices, budget)?, Basis::Computed))
            }
            AnswersFrom::Law(law) => Some((law.block(values, heaps, budget)?, Basis::Proved)),
            AnswersFrom::Explorer => None,
        })
    }

    /// The same in few words, if a law is known or is proved on the way there.
    pub fn value_runs(
        &mut self,
        world: &World,
        heaps: &RangeInclusive<i64>,
        measure: Measure,
    ) -> Result<Option<MeteredVec<ValueRun>>> {
        self.reach(world, *heaps.end(), measure)?;
        let runs = |law: Law| law.runs(self.table.values(), heaps, world.budget());
        self.law_for(measure).map(runs).transpose()
    }

    #[inline]
    fn reach(&mut self, world: &World, heap: i64, measure: Measure) -> Result<AnswersFrom> {
        self.largest_asked = self.largest_asked.max(heap);
        if index(heap) < self.known {
            return Ok(AnswersFrom::Table);
        }
        match self.law_for(measure) {
            Some(law) if heap >= SMALL => Ok(AnswersFrom::Law(law)),
            _ => self.reach_further(world, heap, measure),
        }
    }

    #[inline]
    fn law_for(&self, measure: Measure) -> Option<Law> {
        self.law.or(self.outcome_law.filter(|_| measure == Measure::Outcome))
    }

    fn reach_further(&mut self, world: &World, heap: i64, measure: Measure) -> Result<AnswersFrom> {
        let (shape, len) = (self.table.shape(), index(heap).saturating_add(1));
        let may_explore = heap > MODEST && !sparse::is_hopeless(shape, heap);
        let may_prove_soon =
            self.prover.as_ref().is_some_and(|prover| prover.is_due(index(MODEST)));
        if may_explore && (self.is_explored || !may_prove_soon && sparse::is_sparse(shape, heap)) {
            self.is_explored = true;
            return Ok(AnswersFrom::Explorer);
        }
        if !self.fits(len, world) {
            return match world.budget().toward(None, || self.prove_in_time(world, measure))? {
                Some(law) => Ok(AnswersFrom::Law(law)),
                None if may_explore => {
                    self.is_explored = true;
                    Ok(AnswersFrom::Explorer)
                }
                None => Err(self.too_large(world, heap)),
            };
        }
        world.budget().toward(Some(len as u64), || self.tabulate(world, len, measure))
    }

    fn tabulate(&mut self, world: &World, len: usize, measure: Measure) -> Result<AnswersFrom> {
        if let Some(law) = self.prove_on_the_way(world, len, measure)? {
            return Ok(AnswersFrom::Law(law));
        }
        // Questions about ever larger heaps should not each pay for starting the kernel.
        let roomy = (self.known + self.known / 8).min(index(self.table.shape().highest)).max(len);
        if let Err(error) = self.extend(if self.fits(roomy, world) { roomy } else { len }, world) {
            // What goes wrong past the heap that was asked about does not count.
            if self.table.values().len() < len {
                return Err(error);
            }
            self.known = len;
        }
        Ok(AnswersFrom::Table)
    }

    /// Whether memory has room for a table of this length, if its values get no wider.
    fn fits(&self, len: usize, world: &World) -> bool {
        self.table.values().bytes_to_reach(len) <= world.budget().memory_left()
    }

    /// Goes on from saved values, and keeps `checkpoint` up to date from now on.
    pub fn resume(&mut self, checkpoint: Checkpoint, values: Values) {
        self.table.preload(values);
        self.checkpoint = Some(checkpoint);
    }

    /// Saves for the last time, and says what the file holds.
    pub fn close_checkpoint(&mut self) -> Result<Option<String>> {
        self.checkpoint.take().map_or(Ok(None), |checkpoint| checkpoint.close(self.table.values()))
    }

    /// The heaps that answers have rested on, largest first.
    pub fn asked(&self) -> impl Iterator<Item = i64> {
        (self.table.shape().lowest..=self.largest_asked).rev()
    }

    pub fn methods(&self) -> Vec<String> {
        let tabulated = (self.known > 0).then(|| self.table.describe());
        let by_law =
            self.law.filter(|_| index(self.largest_asked) >= self.known || self.known == 0);
        let outcomes = self.outcome_law.filter(|_| self.law.is_none());
        (tabulated.into_iter().chain(by_law.map(|law| law.describe())))
            .chain(outcomes.map(|law| format!("for the outcomes, {}", law.describe())))
            .collect()
    }
}

impl Source for Heaps {
    fn extend(&mut self, len: usize, world: &World) -> Result<()> {
        match &mut self.checkpoint {
            _ if len <= self.table.values().len() => {}
            Some(checkpoint) => checkpoint.extend(&mut self.table, len, world)?,
            None => self.table.extend(len, world)?,
        }
        self.known = self.known.max(len);
        self.largest_asked = self.largest_asked.max(len as i64 - 1);
        Ok(())
    }

    fn values(&self) -> &Values {
        self.table.values()
    }
}

impl Source for HeapTable {
    fn extend(&mut self, len: usize, world: &World) -> Result<()> {
        HeapTable::extend(self, len, world)
    }

    fn values(&self) -> &Values {
        HeapTable::values(self)
    }
}
