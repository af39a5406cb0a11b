//! Lists the ways to split a huge heap, in order, without trying each.

use std::collections::VecDeque;

use crate::base::error::Result;
use crate::base::limits::{Budget, Lease};
use crate::base::values::Values;
use crate::engine::period::Cycle;
use crate::engine::quotient::{Candidate, Element};

/// The search recurses once per part.
pub(super) const MOST_PARTS: i64 = 64;

/// The ways to write `total` as so many `parts` of at least `least`, in ascending order.
#[derive(Clone, Copy)]
pub(super) struct Splits {
    pub total: i64,
    pub parts: i64,
    pub least: i64,
}

/// What the parts must come to, in a game with a plain period: their values must xor to `value`,
/// or under a quotient, their elements times `value` must lose.
#[derive(Clone, Copy)]
pub(super) struct Target<'a> {
    pub value: u64,
    pub cycle: Cycle,
    pub values: &'a Values,
    pub quotient: Option<&'a Candidate>,
}

impl Target<'_> {
    /// What is left for the other parts, when one is `heap`.
    #[inline]
    pub fn without(self, heap: i64) -> Self {
        let own = self.cycle.at(self.values, heap as u64);
        let value = self.quotient.map_or(self.value ^ own, |quotient| {
            quotient.monoid.product(self.value as Element, own as Element).into()
        });
        Self { value, ..self }
    }

    /// Whether it is met if `heap` is the last part.
    #[inline]
    pub fn is_met_by(self, heap: i64) -> bool {
        let left = self.without(heap).value;
        self.quotient.map_or(left == 0, |quotient| quotient.is_losing(left as Element))
    }
}

impl Splits {
    /// Shows `visit` the splits that meet any `target`, in ascending order, while it returns true.
    pub fn for_each(
        self,
        target: Option<Target>,
        budget: &Budget,
        visit: &mut dyn FnMut(&[i64]) -> Result<bool>,
    ) -> Result<()> {
        Search { chosen: Vec::new(), visit, budget, is_over: false }
            .complete(self, target)
            .map(drop)
    }
}

struct Search<'a> {
    chosen: Vec<i64>,
    visit: &'a mut dyn FnMut(&[i64]) -> Result<bool>,
    budget: &'a Budget,
    is_over: bool,
}

impl Search<'_> {
    /// Visits the ways to go on from `chosen`, and says whether there were any.
    ///
    /// Within the periodic heaps, moving a period from the smallest part to the largest keeps every
    /// value. So a smallest part can only succeed if the one a period before it did.
    fn complete(&mut self, splits: Splits, target: Option<Target>) -> Result<bool> {
        let Splits { total, parts, least } = splits;
        if parts == 1 {
            let meets = total >= least && target.is_none_or(|target| target.is_met_by(total));
            if meets {
                self.chosen.push(total);
                self.is_over = !(self.visit)(&self.chosen)?;
                self.chosen.pop();
            }
            return Ok(meets);
        }
        let (start, period) =
            target.map_or((0, 1), |target| (target.cycle.start as i64, target.cycle.period as i64));
        let periodic_from = start.max(least);
        let mut first_round = least..periodic_from.saturating_add(period);
        let (mut later, mut lease, mut found) = (VecDeque::new(), Lease::default(), false);
        while let Some(part) = first_round.next().or_else(|| later.pop_front()) {
            if self.is_over || part > total / parts {
                break;
            }
            self.budget.tick(1)?;
            self.chosen.push(part);
            let rest = Splits { total: total - part, parts: parts - 1, least: part };
            let succeeds = self.complete(rest, target.map(|target| target.without(part)))?;
            self.chosen.pop();
            found |= succeeds;
            if succeeds && part >= periodic_from {
                lease.cover(2 * size_of::<i64>() * later.len(), self.budget)?;
                later.push_back(part + period);
            }
        }
        Ok(found)
    }
}
