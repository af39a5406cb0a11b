//! The period of a game with one coordinate.

use std::ops::RangeInclusive;

use crate::base::answer::Outcome;
use crate::base::error::{Error, Result};
use crate::base::ranges::index;
use crate::base::remedy::Remedy;
use crate::base::table::{Cells, Entry, Measure};
use crate::base::values::Values;
use crate::engine::period::{Interval, Period, Search, Source, Subject, Theorem};
use crate::engine::shape::HeapShape;
use crate::exact::analysis::Analysis;
use crate::exact::answers::Answers;
use crate::exact::engines::Engines;
use crate::exact::play::misere_rows::past_the_last_end;
use crate::language::eval::World;
use crate::language::program::GameId;
use crate::language::sum::Sum;

/// Theorems index rows by heap, which is not worth the filler for a game that starts higher.
const HIGHEST_LOWEST_HEAP: i64 = 1 << 24;

impl Analysis {
    pub fn period(&mut self, measure: Measure, search: Search) -> Result<Period> {
        if !matches!(measure, Measure::Value | Measure::Outcome) {
            return Err(Error::invalid("a period is of the values or of the outcomes"));
        }
        self.heaps_to(search)?;
        let heaps = self.heap_range()?;
        self.work_on(self.selected, |it| it.find_period(heaps, measure, search))
    }

    /// The heaps that a search may go through.
    pub(super) fn heaps_to(&self, search: Search) -> Result<RangeInclusive<i64>> {
        let (lowest, highest) = self.heap_range()?.into_inner();
        let most = search.last_heap().unwrap_or(highest);
        if most < lowest {
            return Err(Error::invalid(format!("there is no heap up to {most}"))
                .note(format!("the least heap of this game is {lowest}")));
        }
        Ok(lowest..=most.min(highest))
    }

    pub fn is_one_heap(&self) -> bool {
        let signature = self.world.program().signature(self.selected);
        signature.is_heap()
    }

    fn heap_range(&self) -> Result<RangeInclusive<i64>> {
        let heading = self.world.program().signature(self.selected).heading();
        if !self.is_one_heap() {
            return Err(Error::invalid(format!("`{heading}` is not a game on one heap"))
                .note("a period needs a state that is one integer")
                .help("`pattern` looks for a formula in other games"));
        }
        Some(self.axes()?.remove(0).range)
            .filter(|heaps| !heaps.is_empty())
            .ok_or_else(|| Error::invalid(format!("`{heading}` has no heap in its range")))
    }

    fn find_period(
        &mut self,
        heaps: RangeInclusive<i64>,
        measure: Measure,
        search: Search,
    ) -> Result<Period> {
        // A period rests on computed values alone.
        let engines = self.answers.exact_mut();
        let (world, game, misere) = (&self.world, self.selected, engines.misere);
        let (lowest, highest) = heaps.into_inner();
        let shape = HeapShape::of(world, game)?;
        let takes_shortcuts = !misere && !engines.is_reference;
        if let Some(interval) = shape.as_ref().and_then(Interval::of).filter(|_| takes_shortcuts) {
            let (repetition, theorem) =
                (Some(interval.repetition(measure)), Some(Interval::THEOREM));
            return Ok(Period { repetition, theorem, computed: 0, provable_at: None });
        }
        let shape = shape.filter(|_| lowest <= HIGHEST_LOWEST_HEAP);
        let theorem = match (&shape, shape.as_ref().and_then(Theorem::of)) {
            (Some(shape), Some(theorem)) if misere && !theorem.is_local() => {
                past_the_last_end(shape, world).as_ref().and_then(Theorem::of)
            }
            (_, theorem) => theorem,
        };
        // A game with a shape cannot loop, whatever its file allows.
        let values_decide = match misere {
            true => theorem.is_some_and(|theorem| !theorem.is_local()),
            false => shape.is_some() || !world.program().loopy,
        };
        let subject = Subject {
            origin: if shape.is_some() { 0 } else { lowest },
            lowest,
            highest,
            theorem,
            measure,
            holds_values: values_decide || measure == Measure::Value,
        };
        if takes_shortcuts
            && shape.is_some()
            && let Some(heaps) = engines.normal.heaps(world, game)?
        {
            return subject.search(heaps, search, world);
        }
        let mut row = Tabulated { engines, game, subject, row: Values::default() };
        subject.search(&mut row, search, world)
    }
}

/// A row that is read from whichever engine solves the game.
struct Tabulated<'a> {
    engines: &'a mut Engines,
    game: GameId,
    subject: Subject,
    row: Values,
}

impl Source for Tabulated<'_> {
    fn extend(&mut self, len: usize, world: &World) -> Result<()> {
        let (Subject { origin, lowest, holds_values, .. }, budget) = (self.subject, world.budget());
        self.row.reserve_total(len, budget)?;
        (self.row.len()..index(lowest - origin)).try_for_each(|_| self.row.push(0, budget))?;
        if self.row.len() >= len {
            return Ok(());
        }
        let heaps = origin + self.row.len() as i64..=origin + (len - 1) as i64;
        let measure = if holds_values { Measure::Value } else { Measure::Outcome };
        let block = self.engines.block(world, self.game, std::slice::from_ref(&heaps), measure)?;
        for (at, heap) in heaps.enumerate() {
            budget.tick(1)?;
            let item = match &block {
                Some((Cells::Values(values), _)) if holds_values => Some(values.at(at)),
                Some((Cells::Values(values), _)) => Some(values.at(at).min(1)),
                Some((Cells::Entries(entries), _)) => item_of(&entries[at]),
                Some((Cells::Ragged { .. }, _)) | None => {
                    item_of(&self.engines.entry(world, self.game, &[heap], measure)?.0)
                }
            };
            let item = item.ok_or_else(|| {
                Error::invalid(format!("heap {heap} has no finite value"))
                    .remedy(Remedy::OutcomeOnly)
            })?;
            self.row.push(item, budget)?;
        }
        Ok(())
    }

    fn values(&self) -> &Values {
        &self.row
    }

    fn proved(&mut self, len: usize, world: &World) -> Result<Option<Period>> {
        let (game, Subject { origin, measure, .. }) = (self.game, self.subject);
        let last = origin + (len - 1) as i64;
        let heap = Sum::of(game, &[last], world.budget())?;
        self.engines.ask(world, &heap, |way, cx| way.period(cx, game, last, measure))
    }
}

fn item_of(entry: &Entry) -> Option<u64> {
    match entry {
        Entry::Value(value) => Some((*value).into()),
        Entry::Outcome(Outcome::Loss) => Some(0),
        Entry::Outcome(Outcome::Win) => Some(1),
        Entry::Outcome(Outcome::Draw) => Some(2),
        _ => None,
    }
}
