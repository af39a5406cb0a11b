//! The values of a range of heaps, from a formula.

use std::ops::RangeInclusive;

use super::guesses::Guess;
use super::{Conjecturing, Need};
use crate::base::error::Result;
use crate::base::limits::MeteredVec;
use crate::base::ranges::len_of;
use crate::base::table::Measure;
use crate::base::value_run::ValueRun;
use crate::exact::answers::Answers;
use crate::exact::engines::Engines;
use crate::language::eval::World;
use crate::language::program::GameId;
use crate::language::sum::{Part, Sum};

/// So many heaps are left to a table, unless that has been found too slow.
const FEW: usize = 1 << 26;

impl Conjecturing {
    /// See [`Answers::value_runs`].
    pub(super) fn runs_of(
        &mut self,
        world: &World,
        game: GameId,
        heaps: &RangeInclusive<i64>,
        measure: Measure,
    ) -> Result<Option<MeteredVec<ValueRun>>> {
        let last = Part { game, state: &[*heaps.end()], copies: 1 };
        let corner = Sum::of(game, last.state, world.budget())?;
        let need = if measure == Measure::Outcome { Need::Outcome } else { Need::Value };
        let exact = |exact: &mut Engines| exact.value_runs(world, game, heaps, measure).map(Some);
        let computed = self.answer(world, &corner, need, &exact, |_| None)?;
        if let Some(runs) = computed.filter(|runs| runs.is_some() || len_of(heaps) <= FEW) {
            return Ok(runs);
        }
        // Asking about one heap also puts it on record that answers rest on the formula.
        while self.guesses.verdict(world, last, measure)?.is_none() {
            let Some(search) = self.guesses.next_search(world, last, &|_| true)? else {
                return Ok(None);
            };
            self.guesses.search(world, game, search)?;
        }
        let Some(Guess { formula, params, .. }) = self.guesses.of(world, last)? else {
            return Ok(None);
        };
        let covered = formula.setting.domain.value_runs(heaps, &params, world.budget())?;
        let is_covered = covered.is_some_and(|runs| runs.iter().all(|run| run.first > 0));
        let says_enough =
            !formula.is_outcome || need == Need::Outcome && !formula.setting.has_draws;
        match is_covered && says_enough {
            true => formula.term.value_runs(heaps, &params, world.budget()),
            false => Ok(None),
        }
    }
}
