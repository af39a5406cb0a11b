//! When to look for a proof as a table grows, and what to say if there is none.

use super::Heaps;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::{Allowance, could_ever_fit};
use crate::base::ranges::index;
use crate::base::remedy::Remedy;
use crate::base::table::Measure;
use crate::engine::period::{Law, Prefix, Source, Theorem};
use crate::engine::shape::HeapShape;
use crate::language::eval::World;

/// On the way to a table that fits, proofs are sought in no more than this part of it. Together
/// they then read under half as many values as it has, which costs next to nothing.
const SHARE_SEARCHED: usize = 4;

pub(super) struct Prover {
    theorem: Theorem,
    /// The length of table at which to try next.
    next_try: usize,
    /// Whether a search has used up its time or the memory. Another would fare no better.
    is_exhausted: bool,
}

impl Prover {
    pub fn of(shape: &HeapShape) -> Option<Self> {
        let theorem = Theorem::of(shape)?;
        Some(Self {
            theorem,
            next_try: theorem.shortest_row().saturating_add(32),
            is_exhausted: false,
        })
    }

    pub fn is_due(&self, len: usize) -> bool {
        !self.is_exhausted && self.next_try <= len
    }
}

impl Heaps {
    /// Tries for a proof that would save computing most of `len` values.
    pub(super) fn prove_on_the_way(
        &mut self,
        world: &World,
        len: usize,
        measure: Measure,
    ) -> Result<Option<Law>> {
        while self.law.is_none() {
            match &self.prover {
                Some(prover) if prover.is_due(len / SHARE_SEARCHED) => {
                    let is_far = prover.is_due(len / (16 * SHARE_SEARCHED));
                    self.try_proof(world, is_far, measure == Measure::Outcome)?;
                }
                _ => break,
            }
            if let Some(law) = self.law_for(measure) {
                return Ok(Some(law));
            }
        }
        Ok(None)
    }

    /// Searches for a proof for as long as time and memory allow.
    pub(super) fn prove_in_time(&mut self, world: &World, measure: Measure) -> Result<Option<Law>> {
        let (budget, highest) = (world.budget(), index(self.table.shape().highest));
        let search = budget.within(Allowance::Time(budget.search_time()), || {
            while self.law_for(measure).is_none()
                && (self.prover.as_ref()).is_some_and(|prover| {
                    prover.is_due(highest) && self.fits(prover.next_try, world)
                })
            {
                self.try_proof(world, true, true)?;
            }
            Ok(())
        });
        match search {
            Err(error) if error.kind() != ErrorKind::Limit => return Err(error),
            // Running out of memory only ends the search.
            Err(_) => budget.check()?,
            Ok(_) => {}
        }
        let law = self.law_for(measure);
        self.prover.iter_mut().for_each(|prover| prover.is_exhausted |= law.is_none());
        Ok(law)
    }

    /// Looks for a proof at the length that is due, and sets the next: soon after, if `is_far` from
    /// the end, and otherwise at twice the length.
    fn try_proof(&mut self, world: &World, is_far: bool, outcomes_too: bool) -> Result<()> {
        /// Below this, a try costs about as much as the values that it might save.
        const SHORT: usize = 1 << 12;
        let Some(Prover { theorem, next_try: len, .. }) = self.prover else { return Ok(()) };
        self.extend(len, world)?;
        let (values, first) = (self.table.values(), index(self.table.shape().lowest));
        let prove = |as_outcomes| -> Result<Option<Law>> {
            let proof =
                theorem.prove(Prefix { values, first, len, as_outcomes }, world.budget())?;
            Ok(proof.map(|proof| Law::Repeating(proof.cycle, theorem)))
        };
        self.law = prove(false)?;
        if outcomes_too && theorem.is_local() && self.law.or(self.outcome_law).is_none() {
            self.outcome_law = prove(true)?;
        }
        let step = if is_far && len > SHORT { len / 4 } else { len };
        self.prover.iter_mut().for_each(|prover| prover.next_try = len.saturating_add(step));
        Ok(())
    }

    #[cold]
    pub(super) fn too_large(&self, world: &World, heap: i64) -> Error {
        let name = &world.program().signature(self.game).name;
        let mut error = Error::too_large(format!(
            "heap {heap} of `{name}` is too large to compute, and no period is proved"
        ))
        .note("a table that reaches it would not fit in memory");
        let (values, first) = (self.table.values(), index(self.table.shape().lowest));
        if could_ever_fit(values.bytes_to_reach(index(heap))) {
            error = error.remedy(Remedy::MoreMemory);
        }
        let Some(Prover { theorem, next_try, .. }) = self.prover else {
            return error.note("no theorem on periods covers rules of this kind");
        };
        let (tried, name, least) = (self.known, theorem.name(), theorem.shortest_row());
        error = error.note(match tried < least {
            true => format!("the {name} would need at least {least} values"),
            false => format!("the {name} finds no period in the first {tried} values"),
        });
        if self.outcome_law.is_some() {
            error = error.note("the outcomes are periodic, which answers one heap but no sum");
        }
        let seen = Prefix { values, first, len: tried.min(1 << 16), as_outcomes: false };
        match seen.observe(!theorem.is_local(), world.budget()) {
            Ok(Some(cycle)) if cycle.saltus > 0 && !theorem.allows(cycle) => {
                error.note("the values seem to repeat with a rise, which that theorem cannot prove")
            }
            _ if self.fits(next_try, world) => error.remedy(Remedy::MoreTime),
            _ if could_ever_fit(values.bytes_to_reach(next_try)) => {
                error.remedy(Remedy::MoreMemory)
            }
            _ => error,
        }
    }
}
