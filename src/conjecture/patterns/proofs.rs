//! The formula that a proved period gives.

use std::time::Duration;

use crate::base::error::{ErrorKind, Result};
use crate::base::limits::Allowance;
use crate::base::table::Measure;
use crate::engine::period::{Interval, Period, Search};
use crate::engine::shape::HeapShape;
use crate::exact::analysis::Analysis;
use crate::formula::{self, Effort, Op, Series, Term};

const STEPS: u64 = 1 << 25;
const LARGEST_HEAP: i64 = 1 << 20;
/// A table with more entries is past what judges let one submit.
const LONGEST_TABLE: i64 = 20_000;

pub(super) enum Proved {
    Formula(Term, &'static str),
    /// What was proved, in words.
    TooLong(String),
}

impl Analysis {
    /// For a game on one heap.
    pub(super) fn proved_formula(
        &mut self,
        measure: Measure,
        effort: Effort,
        time: Duration,
    ) -> Result<Option<Proved>> {
        let Some(shape) = HeapShape::of(&self.world, self.selected)? else { return Ok(None) };
        if crate::engine::period::Theorem::of(&shape).is_none() && Interval::of(&shape).is_none() {
            return Ok(None);
        }
        let is_outcome = measure == Measure::Outcome;
        let search = Search::UpTo(shape.lowest.saturating_add(LARGEST_HEAP));
        let period = match self
            .within(effort.pick(STEPS / 8, STEPS), time, |solver| solver.period(measure, search))
        {
            Err(error) if error.kind() == ErrorKind::Limit => None,
            found => found?,
        };
        let Some(Period { repetition: Some(repetition), theorem: Some(theorem), .. }) = period
        else {
            return Ok(None);
        };
        if let Some(interval) = Interval::of(&shape).filter(|_| theorem == Interval::THEOREM) {
            let heap = Term::Argument(0).with(Op::Subtract, interval.lowest);
            let place = i64::try_from(interval.round)
                .map_or(heap.clone(), |round| heap.with(Op::Remainder, round));
            let value = place.with(Op::Divide, interval.fewest as i64);
            return Ok(Some(Proved::Formula(
                if is_outcome { value.truth() } else { value },
                theorem,
            )));
        }
        let (period, start) = (repetition.period as i64, repetition.preperiod);
        let last = start.saturating_add(period - 1);
        if last - shape.lowest >= LONGEST_TABLE || last > shape.highest {
            let proved = format!(
                "period {period} from heap {start} is proved, but its table is too long to write"
            );
            return Ok(Some(Proved::TooLong(proved)));
        }
        let table = self.table(&[shape.lowest..=last], measure)?;
        let values =
            table.entries().map(|entry| super::sampling::number(&entry)).collect::<Option<_>>();
        Ok(values.map(|values| {
            let row = Series { first: shape.lowest, values };
            Proved::Formula(
                formula::periodic(&row, period, repetition.saltus as i64, is_outcome),
                theorem,
            )
        }))
    }

    /// [`Budget::within`](crate::base::limits::Budget::within) for work that needs the whole solver, with a
    /// cap on both steps and time.
    pub(super) fn within<T>(
        &mut self,
        steps: u64,
        time: Duration,
        attempt: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        let outer = self.world.budget().open(Allowance::Time(time));
        let inner = self.world.budget().open(Allowance::Steps(steps));
        let result = attempt(self);
        let budget = self.world.budget();
        budget.close(outer, budget.close(inner, result)).map(Option::flatten)
    }
}
