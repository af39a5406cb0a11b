//! Answers from a conjecture, for those who ask for that, where the exact answer is out of reach.
//!
//! This layer wraps the engines, which never see a conjecture. A question gets a few steps of
//! computing, then the formulas that have been found, and then computing and searching in turns.

mod ends;
mod guesses;
mod moves;
mod patience;
mod preimages;
mod probing;
mod ranges;
mod searches;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use guesses::Guesses;
use patience::{Outlook, Patience};
use searches::Search;

use crate::base::answer::{Basis, Outcome, Valued, Verdict};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::MeteredVec;
use crate::base::ranges::{count_points, for_each_point};
use crate::base::remedy::Remedy;
use crate::base::table::{Cells, Entry, Measure};
use crate::base::value_run::ValueRun;
use crate::base::values::Values;
use crate::conjecture::patterns::largest_constant;
use crate::exact::analysis::Analysis;
use crate::exact::answers::Answers;
use crate::exact::engines::Engines;
use crate::formula::Lists;
use crate::language::eval::World;
use crate::language::position::Move;
use crate::language::program::{Bounds, GameId};
use crate::language::sum::{Part, Sum};

/// The steps that all questions share, before any formula is used.
const SPARE_STEPS: u64 = 1 << 17;
/// What one question gets when those are gone.
const STEPS: u64 = 1 << 12;
/// So much for each component counts for nothing, as a formula would take as long.
const STEPS_TO_LOOK_UP: u64 = 16;
const FEW_COMPONENTS: usize = 256;
/// Beside a huge component, one of this [`size`] is computed sooner than a formula is found.
const SMALL: u64 = 64;

/// From now on, `analysis` may answer from conjectures.
pub(crate) fn wrap(analysis: &mut Analysis) {
    if analysis.answers.assumptions().is_none() {
        let exact = std::mem::replace(analysis.answers.exact_mut(), Engines::new(&analysis.world));
        let games = analysis.world.program().games.len();
        analysis.answers = Box::new(Conjecturing {
            guesses: Guesses::new(games, exact.misere),
            exact,
            patience: Patience::default(),
            spare_steps: SPARE_STEPS,
            too_large: vec![u64::MAX; games],
            settles_for_outcomes: false,
        });
    }
}

struct Conjecturing {
    exact: Engines,
    guesses: Guesses,
    patience: Patience,
    spare_steps: u64,
    /// By game: the [`size`] from which a formula comes before computing.
    too_large: Vec<u64>,
    /// Whether values have been looked for in vain, where who wins has a formula.
    settles_for_outcomes: bool,
}

/// What a question needs of a formula.
#[derive(Clone, Copy, PartialEq)]
enum Need {
    Outcome,
    /// Who wins will do, if there is no more to be had.
    ValueIfAny,
    Value,
}

/// What the formulas that have been found make of a position.
enum Guessed<'a> {
    Verdict(Verdict),
    /// This component has none.
    Lacking(Part<'a>),
    /// No formula can tell.
    Never,
}

fn size(part: Part) -> u64 {
    part.state.iter().fold(0, |size: u64, word| size.saturating_add(word.unsigned_abs()))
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
        self.guesses = Guesses::new(self.too_large.len(), true);
        self.too_large.fill(u64::MAX);
        self.settles_for_outcomes = false;
    }

    fn forget(&mut self, game: GameId) {
        self.exact.forget(game);
        self.guesses.forget(game);
        if !self.guesses.has_found(game) {
            self.too_large[game.index()] = u64::MAX;
        }
    }

    fn verdict(&mut self, world: &World, position: &Sum) -> Result<Verdict> {
        let exact = |exact: &mut Engines| exact.verdict(world, position);
        self.answer(world, position, Need::ValueIfAny, &exact, |verdict| verdict)
    }

    fn outcome(&mut self, world: &World, position: &Sum) -> Result<Outcome> {
        let exact = |exact: &mut Engines| exact.outcome(world, position);
        self.answer(world, position, Need::Outcome, &exact, |verdict| verdict.outcome)
    }

    fn measure(
        &mut self,
        world: &World,
        position: &Sum,
        measure: Measure,
    ) -> Result<(Entry, Basis)> {
        let exact = |exact: &mut Engines| exact.measure(world, position, measure);
        let Some(need) = Need::of(measure) else { return exact(&mut self.exact) };
        self.answer(world, position, need, &exact, |verdict| {
            let value = verdict.value.filter(|_| need == Need::Value);
            (value.map_or(Entry::Outcome(verdict.outcome), Entry::Value), verdict.basis)
        })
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

    fn value_runs(
        &mut self,
        world: &World,
        game: GameId,
        heaps: &RangeInclusive<i64>,
        measure: Measure,
    ) -> Result<Option<MeteredVec<ValueRun>>> {
        self.runs_of(world, game, heaps, measure)
    }

    fn block(
        &mut self,
        world: &World,
        game: GameId,
        ranges: &[RangeInclusive<i64>],
        measure: Measure,
    ) -> Result<Option<(Cells, Basis)>> {
        let exact = |exact: &mut Engines| exact.block(world, game, ranges, measure).map(Some);
        let Some(need) = Need::of(measure) else { return Ok(exact(&mut self.exact)?.flatten()) };
        let corner: Vec<i64> = ranges.iter().map(|range| *range.end()).collect();
        let corner = Sum::of(game, &corner, world.budget())?;
        match self.answer(world, &corner, need, &exact, |_| None)? {
            Some(computed) => Ok(computed),
            None => self.guessed_block(world, game, ranges, measure),
        }
    }
}

impl Need {
    fn of(measure: Measure) -> Option<Self> {
        match measure {
            Measure::Value => Some(Self::Value),
            Measure::Outcome => Some(Self::Outcome),
            _ => None,
        }
    }
}

impl Conjecturing {
    /// What `exact` gives, or what `guessed` makes of the formulas, whichever comes first.
    fn answer<T>(
        &mut self,
        world: &World,
        position: &Sum,
        need: Need,
        exact: &dyn Fn(&mut Engines) -> Result<T>,
        guessed: impl Fn(Verdict) -> T,
    ) -> Result<T> {
        // The steps for many components must not all go into one.
        let is_piecemeal = position.len() > FEW_COMPONENTS && self.values_xor(world);
        if !is_piecemeal && let Some(answer) = self.attempt(world, position.parts(), exact)? {
            return Ok(answer);
        }
        let (mut refusal, mut has_retried) = (None, false);
        loop {
            let lacking = match self.guessed(world, position, need)? {
                Guessed::Verdict(verdict) => return Ok(guessed(verdict)),
                Guessed::Lacking(part) => part,
                Guessed::Never => break,
            };
            let largest = position.parts().max_by_key(|&part| size(part)).unwrap_or(lacking);
            if self.patience.is_due(size(largest)) {
                let outlook = Outlook::of(world, largest)?;
                // A huge component may have used up the steps that a small one needs.
                if outlook != Outlook::Fair
                    && size(lacking) <= SMALL
                    && !std::mem::replace(&mut has_retried, true)
                {
                    self.spare_steps = 8 * SPARE_STEPS;
                    let too_large = &mut self.too_large[lacking.game.index()];
                    *too_large = (SMALL + 1).max(*too_large);
                    continue;
                }
                // A sample must go past the numbers in the rules, which is more work than the question.
                let is_among_constants = outlook == Outlook::Fair
                    && size(largest) / 2 <= largest_constant(world, lacking.game).unsigned_abs();
                let has_second_best = need == Need::ValueIfAny
                    && position.lone().is_some()
                    && !self.settles_for_outcomes
                    && self.guesses.of(world, lacking)?.is_some();
                // Who wins on many lists answers more questions than the values on a few.
                let is_wanted = |search: &Search| {
                    (!has_second_best || [Lists::ALL, Lists::BAGS].contains(&search.region.lists))
                        && (!is_among_constants || search.region.family.is_some())
                };
                let Some(search) = self.guesses.next_search(world, lacking, &is_wanted)? else {
                    if has_second_best {
                        self.settles_for_outcomes = true;
                        continue;
                    }
                    self.patience.idle();
                    break;
                };
                if refusal.is_some() || self.patience.allows(search.effort, outlook) {
                    self.patience.search(|| self.guesses.search(world, lacking.game, search))?;
                    continue;
                }
            }
            match self.patience.compute(world, || exact(&mut self.exact)) {
                Ok(Some(answer)) => return Ok(answer),
                Ok(None) => {}
                Err(error)
                    if error.kind() == ErrorKind::Limit && world.budget().check().is_ok() =>
                {
                    refusal = Some(error);
                }
                Err(error) => return Err(error),
            }
        }
        let last_try = refusal.map_or_else(|| exact(&mut self.exact), Err);
        last_try.map_err(|error| self.excuse(world, error, position))
    }

    /// Exact if that is cheap, else from formulas for whole games, which are searched for at once.
    fn quick_verdict(
        &mut self,
        world: &World,
        position: &Sum,
        need: Need,
    ) -> Result<Option<Verdict>> {
        let exact = |exact: &mut Engines| exact.verdict(world, position);
        if let Some(verdict) = self.attempt(world, position.parts(), &exact)? {
            return Ok(Some(verdict));
        }
        loop {
            let lacking = match self.guessed(world, position, need)? {
                Guessed::Verdict(verdict) => return Ok(Some(verdict)),
                Guessed::Lacking(part) => part,
                Guessed::Never => return Ok(None),
            };
            match self.guesses.next_search(world, lacking, &|it| it.region.pins.is_empty())? {
                Some(search) => self.guesses.search(world, lacking.game, search)?,
                None => return Ok(None),
            }
        }
    }

    /// The verdict, if winning moves are to come from formulas.
    fn conjectured(&mut self, world: &World, position: &Sum) -> Result<Option<Verdict>> {
        Ok(Some(self.verdict(world, position)?).filter(|it| it.basis == Basis::Conjectured))
    }

    fn values_xor(&self, world: &World) -> bool {
        !self.exact.misere && !world.program().loopy
    }

    fn guessed<'a>(&mut self, world: &World, position: &'a Sum, need: Need) -> Result<Guessed<'a>> {
        if let Some(part) = position.lone() {
            let is_settled = need == Need::ValueIfAny && self.settles_for_outcomes;
            let measure =
                if need == Need::Outcome || is_settled { Measure::Outcome } else { Measure::Value };
            let verdict = self.guesses.verdict(world, part, measure)?;
            return Ok(verdict.map_or(Guessed::Lacking(part), Guessed::Verdict));
        } else if !self.values_xor(world) {
            return Ok(Guessed::Never);
        }
        let mut total = Valued::computed(0);
        for part in position.parts() {
            let Some(one) = self.known_value(world, part)? else {
                return Ok(Guessed::Lacking(part));
            };
            total.value ^= if part.copies % 2 == 1 { one.value } else { 0 };
            total.basis = total.basis.max(one.basis);
        }
        Ok(Guessed::Verdict(total.into()))
    }

    /// The value of one copy, if it is cheap or has a formula.
    fn known_value(&mut self, world: &World, part: Part) -> Result<Option<Valued>> {
        let exact = |exact: &mut Engines| exact.entry(world, part.game, part.state, Measure::Value);
        if let Some((Entry::Value(value), basis)) =
            self.attempt(world, [part].into_iter(), &exact)?
        {
            return Ok(Some(Valued { value: value.into(), basis }));
        }
        let verdict = self.guesses.verdict(world, part, Measure::Value)?;
        Ok(verdict.and_then(|it| Some(Valued { value: it.value?.into(), basis: it.basis })))
    }

    /// `None` leaves the table to be filled entry by entry.
    fn guessed_block(
        &mut self,
        world: &World,
        game: GameId,
        ranges: &[RangeInclusive<i64>],
        measure: Measure,
    ) -> Result<Option<(Cells, Basis)>> {
        let rules = world.program().rules(game);
        if !rules.is_some_and(|rules| rules.bounds.iter().all(Bounds::is_constant)) {
            return Ok(None);
        }
        let (mut values, mut basis, budget) = (Values::default(), Basis::Computed, world.budget());
        values.reserve_total(count_points(ranges), budget)?;
        let filled = for_each_point(ranges, |state| -> Result<(), Option<Error>> {
            let verdict = self.guesses.verdict(world, Part { game, state, copies: 1 }, measure)?;
            let Verdict { outcome, value, basis: grounds, .. } = verdict.ok_or(None)?;
            basis = basis.max(grounds);
            Ok(values.push(value.map_or((outcome == Outcome::Win).into(), u64::from), budget)?)
        });
        match filled {
            Ok(()) => Ok(Some((Cells::Values(values), basis))),
            Err(error) => error.map_or(Ok(None), Err),
        }
    }

    /// An exact answer about `parts`, if it takes only a few steps.
    fn attempt<'p, T>(
        &mut self,
        world: &World,
        parts: impl Iterator<Item = Part<'p>>,
        work: &dyn Fn(&mut Engines) -> Result<T>,
    ) -> Result<Option<T>> {
        let (mut largest, mut free, budget) = (None, 0, world.budget());
        for part in parts {
            let size = size(part);
            if size >= self.too_large[part.game.index()] {
                return Ok(None);
            }
            largest = largest.max(Some((size, part.game.index())));
            free += STEPS_TO_LOOK_UP + part.state.len() as u64;
        }
        let before = budget.steps();
        let answer =
            budget.briefly(free + self.spare_steps.max(STEPS), || work(&mut self.exact))?;
        let extra = (budget.steps() - before).saturating_sub(free);
        self.spare_steps = self.spare_steps.saturating_sub(extra);
        // Halving keeps the costly attempts few, in whatever order the questions come.
        if let Some((size, game)) = largest
            && (answer.is_none() || extra > 0 && self.spare_steps == 0)
        {
            self.too_large[game] = size / 2 + 1;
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
