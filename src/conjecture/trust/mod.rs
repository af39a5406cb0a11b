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

use guesses::{Guess, Guesses};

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
        let (guesses, too_large) = Default::default();
        analysis.answers = Box::new(Conjecturing { exact, guesses, too_large });
    }
}

struct Conjecturing {
    exact: Engines,
    guesses: Guesses,
    /// By game: the size from which states are not worth trying to compute.
    too_large: foldhash::HashMap<GameId, u128>,
}

impl Answers for Conjecturing {
    fn exact(&self) -> &Engines {
        &self.exact
    }

    fn exact_mut(&mut self) -> &mut Engines {
        &mut self.exact
    }

    fn assumptions(&self) -> Option<Vec<String>> {
        Some(self.guesses.used().collect())
    }

    fn use_misere(&mut self) {
        self.exact.use_misere();
        (self.guesses, self.too_large) = Default::default();
    }

    fn forget(&mut self, game: GameId) {
        self.exact.forget(game);
        self.guesses.forget(game);
        self.too_large.remove(&game);
    }

    fn verdict(&mut self, world: &World, position: &Sum) -> Result<Verdict> {
        self.answer(world, position, |exact| exact.verdict(world, position), Some)
    }

    fn outcome(&mut self, world: &World, position: &Sum) -> Result<Outcome> {
        self.answer(world, position, |exact| exact.outcome(world, position), |it| Some(it.outcome))
    }

    fn measure(
        &mut self,
        world: &World,
        position: &Sum,
        measure: Measure,
    ) -> Result<(Entry, Basis)> {
        let exact = |exact: &mut Engines| exact.measure(world, position, measure);
        let entry = |verdict: Verdict| match measure {
            Measure::Outcome => Some((Entry::Outcome(verdict.outcome), verdict.basis)),
            _ => Some((Entry::Value(verdict.value?), verdict.basis)),
        };
        match measure {
            Measure::Value | Measure::Outcome => self.answer(world, position, exact, entry),
            _ => exact(&mut self.exact),
        }
    }

    fn winning_moves(
        &mut self,
        world: &World,
        position: &Sum,
        main: GameId,
        most: usize,
    ) -> Result<Vec<Move>> {
        match self.conjectured(world, position)? {
            Some(verdict) => self.guessed_moves(world, position, &verdict, main, most),
            None => self.exact.winning_moves(world, position, main, most),
        }
    }

    fn count_winning_moves(&mut self, world: &World, position: &Sum) -> Result<u128> {
        match self.conjectured(world, position)? {
            Some(verdict) => self.count_guessed_moves(world, position, &verdict),
            None => self.exact.count_winning_moves(world, position),
        }
    }

    fn block(
        &mut self,
        world: &World,
        game: GameId,
        ranges: &[RangeInclusive<i64>],
        measure: Measure,
    ) -> Result<Option<(Cells, Basis)>> {
        let exact = |exact: &mut Engines| exact.block(world, game, ranges, measure);
        let state: Vec<i64> = ranges.iter().map(|range| *range.end()).collect();
        let corner = Part { game, state: &state, copies: 1 };
        if let Some(block) = self.attempt(world, [corner].into_iter(), exact)? {
            return Ok(block);
        }
        match self.guess(world, corner)? {
            Some(guess) if measure == Measure::Outcome || !guess.formula.is_outcome => Ok(None),
            _ => exact(&mut self.exact),
        }
    }
}

impl Conjecturing {
    /// Exact if that is cheap, else what `guessed` makes of the formulas, else exact at any cost.
    fn answer<T>(
        &mut self,
        world: &World,
        position: &Sum,
        exact: impl Fn(&mut Engines) -> Result<T>,
        guessed: impl Fn(Verdict) -> Option<T>,
    ) -> Result<T> {
        if let Some(answer) = self.attempt(world, position.parts(), &exact)? {
            return Ok(answer);
        }
        match self.guessed_verdict(world, position)?.and_then(guessed) {
            Some(answer) => Ok(answer),
            None => exact(&mut self.exact).map_err(|error| self.excuse(world, error, position)),
        }
    }

    /// Exact if that is cheap, else from formulas, else `None`.
    fn quick_verdict(&mut self, world: &World, position: &Sum) -> Result<Option<Verdict>> {
        match self.attempt(world, position.parts(), |exact| exact.verdict(world, position))? {
            None => self.guessed_verdict(world, position),
            exact => Ok(exact),
        }
    }

    fn conjectured(&mut self, world: &World, position: &Sum) -> Result<Option<Verdict>> {
        Ok(self.quick_verdict(world, position)?.filter(|it| it.basis == Basis::Conjectured))
    }

    fn guess(&mut self, world: &World, part: Part) -> Result<Option<Guess>> {
        self.guesses.of(world, part.game, self.exact.misere)
    }

    fn values_xor(&self, world: &World) -> bool {
        !self.exact.misere && !world.program().loopy
    }

    fn guessed_verdict(&mut self, world: &World, position: &Sum) -> Result<Option<Verdict>> {
        if let Some(part) = position.lone() {
            return self.guesses.verdict(world, part, self.exact.misere);
        }
        if !self.values_xor(world) {
            return Ok(None);
        }
        let mut total = Valued::computed(0);
        for part in position.parts() {
            let Some(one) = self.quick_value(world, part)? else { return Ok(None) };
            total.value ^= if part.copies % 2 == 1 { one.value } else { 0 };
            total.basis = total.basis.max(one.basis);
        }
        Ok(Some(total.into()))
    }

    /// The value of one copy.
    fn quick_value(&mut self, world: &World, part: Part) -> Result<Option<Valued>> {
        world.budget().tick(1)?;
        let verdict =
            self.quick_verdict(world, &Sum::of(part.game, part.state, world.budget())?)?;
        Ok(verdict.and_then(|it| Some(Valued { value: it.value?.into(), basis: it.basis })))
    }

    /// An exact answer about `parts`, unless it takes too much work or memory.
    fn attempt<'p, T>(
        &mut self,
        world: &World,
        parts: impl ExactSizeIterator<Item = Part<'p>> + Clone,
        work: impl FnOnce(&mut Engines) -> Result<T>,
    ) -> Result<Option<T>> {
        let size = |part: Part| {
            part.state.iter().map(|word| u128::from(word.unsigned_abs())).sum::<u128>()
        };
        let Self { exact, guesses, too_large } = self;
        if parts
            .clone()
            .any(|part| too_large.get(&part.game).is_some_and(|&from| size(part) >= from))
        {
            return Ok(None);
        }
        let has_formula = parts.clone().any(|part| guesses.has_found(part.game));
        let steps = if has_formula { STEPS_BESIDE_A_FORMULA } else { STEPS };
        let answer = world.budget().briefly(steps, || work(exact))?;
        // Halving keeps the failures few, in whatever order the questions come.
        if answer.is_none() && parts.len() == 1 {
            too_large.extend(
                parts.filter(|part| part.copies == 1).map(|part| (part.game, size(part) / 2 + 1)),
            );
        }
        Ok(answer)
    }

    /// Says why no formula stood in for an exact answer that failed.
    fn excuse(&self, world: &World, error: Error, position: &Sum) -> Error {
        let error = error.without_remedy(Remedy::Conjecture);
        let have_formulas = position.parts().all(|part| self.guesses.has_found(part.game));
        match error.kind() {
            ErrorKind::Limit if !self.values_xor(world) && position.parts().map(|part| part.copies).ne([1]) => {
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
