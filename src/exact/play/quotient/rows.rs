//! The outcomes or values of lone heaps that split, and their period, from a quotient.

use std::ops::RangeInclusive;

use super::ladder::{Need, value_of};
use super::{BRIEF, QuotientPlay, mix_of};
use crate::base::answer::Basis;
use crate::base::error::Result;
use crate::base::limits::Budget;
use crate::base::ranges::{index, len_of};
use crate::base::table::{Cells, Measure};
use crate::base::values::Values;
use crate::engine::period::{Period, Prefix, Repetition};
use crate::engine::quotient::{Element, ProvedRow, QuotientEngine};
use crate::exact::play::{Context, WayOfPlay};
use crate::language::program::GameId;
use crate::language::sum::Sum;

const THEOREM: &str = "periodicity theorem for misère quotients";

fn need_of(measure: Measure) -> Need {
    if measure == Measure::Outcome { Need::Outcome } else { Need::Value }
}

impl QuotientPlay {
    /// `None` leaves the heaps to be asked about one by one.
    pub(super) fn row(
        &mut self,
        cx: &mut Context,
        game: GameId,
        heaps: &RangeInclusive<i64>,
        measure: Measure,
    ) -> Result<Option<(Cells, Basis)>> {
        let budget = cx.world.budget();
        let last = Sum::of(game, &[*heaps.end()], budget)?;
        if measure == Measure::Outcome {
            self.outcome(cx, &last)?;
        }
        let runner = self.runners.entry(mix_of(&last)).or_default();
        for engine in &mut runner.ladder.engines {
            if engine.product(&last, budget)?.is_some()
                && let Some(row) = read(engine, game, heaps, need_of(measure), budget)?
            {
                return Ok(Some((Cells::Values(row), Basis::Proved)));
            }
        }
        Ok(None)
    }

    /// The period that the heaps up to `last_heap` prove, if a quotient has them or soon can.
    pub(super) fn row_period(
        &mut self,
        cx: &mut Context,
        game: GameId,
        last_heap: i64,
        measure: Measure,
    ) -> Result<Option<Period>> {
        let (budget, need) = (cx.world.budget(), need_of(measure));
        let last = Sum::of(game, &[last_heap], budget)?;
        let ladder = &mut self.runners.entry(mix_of(&last)).or_default().ladder;
        let mut rung = 0;
        while let Some(engine) = ladder.rung(rung, budget)? {
            budget
                .briefly(BRIEF, || engine.take_in_heaps(cx.world, game, last_heap..=last_heap))?;
            let row =
                engine.proved_row(game).filter(|row| row.proof.needed - 1 <= index(last_heap));
            let Some(row) = row else { break };
            if let Some(period) = least_period(engine, row, need, budget)? {
                return Ok(Some(period));
            }
            rung += 1;
        }
        Ok(None)
    }
}

fn read(
    engine: &mut QuotientEngine,
    game: GameId,
    heaps: &RangeInclusive<i64>,
    need: Need,
    budget: &Budget,
) -> Result<Option<Values>> {
    let mut row = Values::default();
    row.reserve_total(len_of(heaps), budget)?;
    for heap in heaps.clone() {
        budget.tick(1)?;
        let x = engine.element(game, &[heap], budget)?;
        let Some(value) = x.and_then(|x| value_of(engine, x, need)) else { return Ok(None) };
        row.push(value, budget)?;
    }
    Ok(Some(row))
}

/// It divides the period of the elements, and may start sooner. `None` if the cap is too low.
fn least_period(
    engine: &QuotientEngine,
    ProvedRow { shape, elements, proof }: ProvedRow,
    need: Need,
    budget: &Budget,
) -> Result<Option<Period>> {
    let (cycle, first, mut values) = (proof.cycle, index(shape.lowest), Values::default());
    for heap in 0..cycle.start + 2 * cycle.period {
        let x = cycle.at(elements, heap as u64) as Element;
        let Some(value) = value_of(engine, x, need) else { return Ok(None) };
        values.push(value, budget)?;
    }
    let row = Prefix { values: &values, first, len: values.len(), as_outcomes: false };
    let least = row.repeats(cycle.start + cycle.period, cycle.start, budget)?.unwrap_or(cycle);
    Ok(Some(Period {
        repetition: Some(Repetition::from(least)),
        theorem: Some(THEOREM),
        computed: (proof.needed - first) as u64,
        provable_at: None,
    }))
}
