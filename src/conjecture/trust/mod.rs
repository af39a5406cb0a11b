//! Answers from a conjecture, for those who ask for that, where the exact answer is out of reach.
//!
//! This layer wraps the engines, which never see a conjecture.

mod ends;
mod guesses;
mod moves;
mod preimages;
mod probing;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use guesses::Guesses;

use crate::base::answer::{Basis, Outcome, Valued, Verdict};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::remedy::Remedy;
use crate::base::table::{Cells, Entry, Measure};
use crate::exact::analysis::Analysis;
use crate::exact::answers::Answers;
use crate::exact::engines::Engines;
use crate::language::eval::World;
use crate::language::position::Move;
use crate::language::program::GameId;
use crate::language::sum::{Part, Sum};

/// The work spent on an exact answer before a formula is looked for.
const STEPS: u64 = 1 << 23;
/// The same, when there is a formula already.
const STEPS_BESIDE_A_FORMULA: u64 = 1 << 12;

/// From now on, `analysis` may answer from conjectures.
pub(crate) fn wrap(analysis: &mut Analysis) {
    if analysis.answers.assumptions().is_none() {
        let exact = std::mem::replace(analysis.answers.exact_mut(), Engines::new(&analysis.world));
        analysis.answers = Box::new(Conjecturing { exact, trust: Trust::default() });
    }
}

struct Conjecturing {
    exact: Engines,
    trust: Trust,
}

impl Conjecturing {
    fn within<'a>(&'a mut self, world: &'a World) -> Trusting<'a> {
        Trusting { trust: &mut self.trust, exact: &mut self.exact, world }
    }
}

impl Answers for Conjecturing {
    fn exact(&self) -> &Engines {
        &self.exact
    }

    fn exact_mut(&mut self) -> &mut Engines {
        &mut self.exact
    }

    fn assumptions(&self) -> Option<Vec<String>> {
        Some(self.trust.guesses.used().collect())
    }

    fn use_misere(&mut self) {
        self.exact.use_misere();
        self.trust = Trust::default();
    }

    fn forget(&mut self, game: GameId) {
        self.exact.forget(game);
        self.trust.guesses.forget(game);
        self.trust.too_large.remove(&game);
    }

    fn verdict(&mut self, world: &World, position: &Sum) -> Result<Verdict> {
        self.within(world).verdict(position)
    }

    fn outcome(&mut self, world: &World, position: &Sum) -> Result<Outcome> {
        self.within(world).outcome(position)
    }

    fn measure(
        &mut self,
        world: &World,
        position: &Sum,
        measure: Measure,
    ) -> Result<(Entry, Basis)> {
        self.within(world).measure(position, measure)
    }

    fn winning_moves(
        &mut self,
        world: &World,
        position: &Sum,
        main: GameId,
        most: usize,
    ) -> Result<Vec<Move>> {
        self.within(world).winning_moves(position, main, most)
    }

    fn count_winning_moves(&mut self, world: &World, position: &Sum) -> Result<u128> {
        self.within(world).count_winning_moves(position)
    }

    fn block(
        &mut self,
        world: &World,
        game: GameId,
        ranges: &[RangeInclusive<i64>],
        measure: Measure,
    ) -> Result<Option<(Cells, Basis)>> {
        self.within(world).block(game, ranges, measure)
    }
}

#[derive(Default)]
struct Trust {
    guesses: Guesses,
    /// By game: the size from which states are not worth trying to compute.
    too_large: foldhash::HashMap<GameId, u128>,
}

pub(crate) struct Trusting<'a> {
    trust: &'a mut Trust,
    exact: &'a mut Engines,
    world: &'a World,
}

impl Trusting<'_> {
    pub fn verdict(&mut self, position: &Sum) -> Result<Verdict> {
        match self.quick_verdict(position)? {
            Some(verdict) => Ok(verdict),
            None => self
                .exact
                .verdict(self.world, position)
                .map_err(|error| self.excuse(error, position)),
        }
    }

    pub fn outcome(&mut self, position: &Sum) -> Result<Outcome> {
        let exact =
            self.attempt(position.parts(), |exact, world| exact.outcome(world, position))?;
        match exact.map_or_else(
            || Ok(self.guessed_verdict(position)?.map(|it| it.outcome)),
            |it| Ok(Some(it)),
        )? {
            Some(outcome) => Ok(outcome),
            None => self
                .exact
                .outcome(self.world, position)
                .map_err(|error| self.excuse(error, position)),
        }
    }

    pub fn measure(&mut self, position: &Sum, measure: Measure) -> Result<(Entry, Basis)> {
        let exact = |exact: &mut Engines, world: &World| exact.measure(world, position, measure);
        if matches!(measure, Measure::Value | Measure::Outcome) {
            if let Some(answer) = self.attempt(position.parts(), exact)? {
                return Ok(answer);
            }
            match (self.guessed_verdict(position)?, measure) {
                (Some(it), Measure::Outcome) => return Ok((Entry::Outcome(it.outcome), it.basis)),
                (Some(Verdict { value: Some(value), basis, .. }), _) => {
                    return Ok((Entry::Value(value), basis));
                }
                _ => {}
            }
        }
        exact(self.exact, self.world).map_err(|error| self.excuse(error, position))
    }

    /// `None` leaves the table to be filled entry by entry.
    pub fn block(
        &mut self,
        game: GameId,
        ranges: &[RangeInclusive<i64>],
        measure: Measure,
    ) -> Result<Option<(Cells, Basis)>> {
        let exact = |exact: &mut Engines, world: &World| exact.block(world, game, ranges, measure);
        let state: Vec<i64> = ranges.iter().map(|range| *range.end()).collect();
        let corner = Part { game, state: &state, copies: 1 };
        if let Some(block) = self.attempt([corner].into_iter(), exact)? {
            return Ok(block);
        }
        match self.trust.guesses.of(self.world, game, self.exact.misere)? {
            Some(guess) if measure == Measure::Outcome || !guess.formula.is_outcome => Ok(None),
            _ => exact(self.exact, self.world),
        }
    }

    /// Exact if that is cheap, else from formulas, else `None`.
    fn quick_verdict(&mut self, position: &Sum) -> Result<Option<Verdict>> {
        match self.attempt(position.parts(), |exact, world| exact.verdict(world, position))? {
            None => self.guessed_verdict(position),
            exact => Ok(exact),
        }
    }

    fn values_xor(&self) -> bool {
        !self.exact.misere && !self.world.program().loopy
    }

    fn guessed_verdict(&mut self, position: &Sum) -> Result<Option<Verdict>> {
        if let Some(part) = position.lone() {
            return self.trust.guesses.verdict(self.world, part, self.exact.misere);
        }
        if !self.values_xor() {
            return Ok(None);
        }
        let mut total = Valued::computed(0);
        for part in position.parts() {
            let Some(one) = self.quick_value(part)? else { return Ok(None) };
            total.value ^= if part.copies % 2 == 1 { one.value } else { 0 };
            total.basis = total.basis.max(one.basis);
        }
        Ok(Some(total.into()))
    }

    /// The value of one copy.
    fn quick_value(&mut self, part: Part) -> Result<Option<Valued>> {
        self.world.budget().tick(1)?;
        let verdict = self.quick_verdict(&Sum::of(part.game, part.state, self.world.budget())?)?;
        Ok(verdict.and_then(|it| Some(Valued { value: it.value?.into(), basis: it.basis })))
    }

    /// An exact answer about `parts`, unless it takes too much work or memory.
    fn attempt<'p, T>(
        &mut self,
        parts: impl ExactSizeIterator<Item = Part<'p>> + Clone,
        work: impl FnOnce(&mut Engines, &World) -> Result<T>,
    ) -> Result<Option<T>> {
        let size = |part: Part| {
            part.state.iter().map(|word| u128::from(word.unsigned_abs())).sum::<u128>()
        };
        let Trust { guesses, too_large } = &mut *self.trust;
        if parts
            .clone()
            .any(|part| too_large.get(&part.game).is_some_and(|&from| size(part) >= from))
        {
            return Ok(None);
        }
        let has_formula = parts.clone().any(|part| guesses.has_found(part.game));
        let steps = if has_formula { STEPS_BESIDE_A_FORMULA } else { STEPS };
        let answer = self.world.budget().briefly(steps, || work(self.exact, self.world))?;
        // Halving keeps the failures few, in whatever order the questions come.
        if answer.is_none() && parts.len() == 1 {
            too_large.extend(
                parts.filter(|part| part.copies == 1).map(|part| (part.game, size(part) / 2 + 1)),
            );
        }
        Ok(answer)
    }

    /// Says why no formula stood in for an exact answer that failed.
    fn excuse(&self, error: Error, position: &Sum) -> Error {
        let error = error.without_remedy(Remedy::Conjecture);
        let have_formulas = position.parts().all(|part| self.trust.guesses.has_found(part.game));
        match error.kind() {
            ErrorKind::Limit if !self.values_xor() && position.parts().map(|part| part.copies).ne([1]) => {
                error.note("under misère or loopy play, a formula cannot answer for a sum")
            }
            ErrorKind::Limit if have_formulas => {
                error.note("the formula that was found does not settle this; one for who wins answers only that, for a single component")
            }
            ErrorKind::Limit => error.note("no formula was found to answer from"),
            _ => error,
        }
    }
}
