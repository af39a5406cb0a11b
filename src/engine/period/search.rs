//! Computes ever longer rows until there is a proof, or the search may go no further.

use std::time::Duration;

use super::{Cycle, Period, Prefix, Proof, Repetition, Search, Theorem};
use crate::base::error::{ErrorKind, Result};
use crate::base::limits::Instant;
use crate::base::limits::{Allowance, Budget};
use crate::base::ranges::index;
use crate::base::table::Measure;
use crate::base::values::Values;
use crate::language::eval::World;

const FIRST_ROW: usize = 64;
/// How many values a brief search computes where a theorem applies, and where none does.
const BRIEF_ROWS: [usize; 2] = [1 << 14, 1 << 9];
const BRIEF_STEPS: u64 = 1 << 21;
/// What a timed search keeps back for its last look at the row.
const LAST_LOOK_PER_VALUE: Duration = Duration::from_nanos(8);

/// A row that can be made longer.
pub(crate) trait Source {
    /// Computes items until there are at least `len`. After an error, those so far are kept.
    fn extend(&mut self, len: usize, world: &World) -> Result<()>;

    fn values(&self) -> &Values;

    /// A period that its own means prove from no more than the first `len` items.
    fn proved(&mut self, _len: usize, _: &World) -> Result<Option<Period>> {
        Ok(None)
    }
}

/// What a [`Source`]'s row stands for.
#[derive(Clone, Copy)]
pub(crate) struct Subject {
    /// The heap at index 0, which is 0 if there is a theorem.
    pub origin: i64,
    pub lowest: i64,
    pub highest: i64,
    pub theorem: Option<Theorem>,
    pub measure: Measure,
    /// Whether the items are values. If not, they are codes for outcomes and any theorem is local.
    pub holds_values: bool,
}

impl Subject {
    pub fn search(&self, source: &mut dyn Source, search: Search, world: &World) -> Result<Period> {
        let total = search.last_heap().map(|heap| self.len_through(heap) as u64);
        world.budget().toward(total, || match search {
            Search::Brief => self.search_briefly(source, world),
            Search::UpTo(heap) => self.search_up_to(source, heap, world),
            Search::Timed => self.search_for(source, world.budget().search_time(), world),
            Search::For(time) => self.search_for(source, time, world),
            Search::UpToWithin(heap, time) => {
                Self { highest: self.highest.min(heap), ..*self }.search_for(source, time, world)
            }
        })
    }

    fn search_up_to(&self, source: &mut dyn Source, heap: i64, world: &World) -> Result<Period> {
        let (end, mut searched) = (self.len_through(heap), 0);
        for len in self.lengths(source.values().len(), end, 4) {
            match self.reach(source, len, world) {
                Ok(Some(proved)) => return Ok(proved),
                Ok(None) => searched = len.saturating_sub(self.first()),
                Err(error) if error.kind() == ErrorKind::Limit && searched > 0 => {
                    return Err(error.note(format!("the first {searched} values gave no proof")));
                }
                Err(error) => return Err(error),
            }
        }
        self.observe(source.values(), end, world.budget())
    }

    fn search_briefly(&self, source: &mut dyn Source, world: &World) -> Result<Period> {
        let (budget, mut reached) = (world.budget(), 0);
        let most = BRIEF_ROWS[usize::from(self.theorem.is_none())];
        let end = self.len_through(self.highest).min(self.first().saturating_add(most));
        let attempt = budget.within(Allowance::Steps(BRIEF_STEPS), || {
            for len in self.lengths(0, end, 1) {
                if let Some(proved) = self.reach(source, len, world)? {
                    return Ok(Some(proved));
                }
                reached = len;
            }
            Ok(None)
        });
        match attempt {
            Ok(Some(Some(proved))) => Ok(proved),
            Err(error) if !error.is_invalid() => Err(error),
            _ => self.observe(source.values(), reached, budget),
        }
    }

    fn search_for(&self, source: &mut dyn Source, time: Duration, world: &World) -> Result<Period> {
        let (budget, started, mut reached) = (world.budget(), Instant::now(), 0);
        let end = self.len_through(self.highest);
        for len in self.lengths(source.values().len(), end, 4) {
            let kept_back = LAST_LOOK_PER_VALUE.mul_f64((len - self.first()) as f64).min(time / 4);
            let left = time.saturating_sub(started.elapsed() + kept_back);
            let attempt = budget.within(Allowance::Time(left), || self.reach(source, len, world));
            match attempt {
                Ok(Some(Some(proved))) => return Ok(proved),
                Ok(Some(None)) => reached = len,
                Ok(None) => break,
                Err(error) if error.kind() == ErrorKind::Limit && reached > 0 => {
                    // Running out of memory ends the search, but a timeout ends the command.
                    budget.check()?;
                    break;
                }
                Err(error) => return Err(error),
            }
        }
        let (values, len) = (source.values(), source.values().len().min(end));
        let proved = if len > reached { self.prove(values, len, budget)? } else { None };
        proved.map_or_else(|| self.observe(values, len, budget), Ok)
    }

    /// Makes the row this long, and looks for a proof.
    fn reach(&self, source: &mut dyn Source, len: usize, world: &World) -> Result<Option<Period>> {
        source.extend(len, world)?;
        match self.prove(source.values(), len, world.budget())? {
            None => source.proved(len, world),
            proved => Ok(proved),
        }
    }

    /// The index of the lowest heap.
    fn first(&self) -> usize {
        index(self.lowest - self.origin)
    }

    fn len_through(&self, heap: i64) -> usize {
        index(heap.min(self.highest).saturating_sub(self.origin).saturating_add(1))
    }

    /// Lengths that rise from about `start` to `end`, each by the one before over `divisor`.
    fn lengths(&self, start: usize, end: usize, divisor: usize) -> impl Iterator<Item = usize> {
        let first = self.first();
        let counts = std::iter::successors(
            Some(start.saturating_sub(first).max(FIRST_ROW)),
            move |&count| {
                (first.saturating_add(count) < end).then(|| count.saturating_add(count / divisor))
            },
        );
        counts.map(move |count| first.saturating_add(count).min(end))
    }

    fn row<'a>(&self, values: &'a Values, len: usize) -> Prefix<'a> {
        let as_outcomes = self.holds_values && self.measure == Measure::Outcome;
        Prefix { values, first: self.first(), len, as_outcomes }
    }

    fn prove(&self, values: &Values, len: usize, budget: &Budget) -> Result<Option<Period>> {
        let Some(theorem) = self.theorem else { return Ok(None) };
        let row = self.row(values, len);
        let goes_by_values = row.as_outcomes && !theorem.is_local();
        let row = Prefix { as_outcomes: row.as_outcomes && !goes_by_values, ..row };
        let Some(Proof { mut cycle, needed }) = theorem.prove(row, budget)? else {
            return Ok(None);
        };
        if goes_by_values {
            cycle = cycle.of_outcomes(values, row.first, budget)?;
        }
        Ok(Some(Period { theorem: Some(theorem.name()), ..self.unproved(Some(cycle), needed) }))
    }

    fn observe(&self, values: &Values, len: usize, budget: &Budget) -> Result<Period> {
        let is_of_values = self.measure == Measure::Value;
        // With finitely many amounts and no split, the values are bounded.
        let may_rise = is_of_values && !self.theorem.is_some_and(Theorem::is_local);
        let cycle = self.row(values, len).observe(may_rise, budget)?;
        let needed = self.theorem.zip(cycle).and_then(|(theorem, cycle)| {
            let applies = theorem.allows(cycle) && (is_of_values || theorem.is_local());
            applies.then(|| theorem.needs(cycle.start, cycle.period)).filter(|&needed| needed > len)
        });
        let provable_at = needed.and_then(|needed| i64::try_from(needed - 1).ok());
        let provable_at = provable_at.filter(|&heap| heap <= self.highest);
        Ok(Period { provable_at, ..self.unproved(cycle, len) })
    }

    fn unproved(&self, cycle: Option<Cycle>, len: usize) -> Period {
        let repetition = cycle.map(|Cycle { start, period, saltus }| Repetition {
            preperiod: self.origin + start as i64,
            period: period as u64,
            saltus,
        });
        let computed = len.saturating_sub(self.first()) as u64;
        Period { repetition, theorem: None, computed, provable_at: None }
    }
}
