//! Finds and keeps the formulas to answer from, for each game under its present params.

use std::sync::Arc;

use smallvec::SmallVec;

use super::searches::{Search, Searches};
use crate::base::answer::{Basis, Outcome, Valued, Verdict};
use crate::base::arrange::Arrange;
use crate::base::diagnostic::abridged;
use crate::base::error::Result;
use crate::base::table::Measure;
use crate::conjecture::patterns::{Family, Finding, challenge, values_of, with_point};
use crate::exact::analysis::Analysis;
use crate::formula::{Formula, Point, Sieve};
use crate::language::eval::World;
use crate::language::program::GameId;
use crate::language::sum::Part;

/// A test of a formula under new params gets this fraction of the usual work.
const SHARES: usize = 8;

#[derive(Clone)]
pub(super) struct Guess {
    pub formula: Arc<Formula>,
    /// The present values of the params that it takes.
    pub params: SmallVec<[i64; 4]>,
    factorises: bool,
    is_used: bool,
}

impl Guess {
    /// Runs `work` on a state as the formula takes it.
    pub fn with_point<T>(&self, part: Part, work: impl FnOnce(Point) -> T) -> T {
        with_point(self.formula.setting.signature(), part.state, &self.params, work)
    }
}

/// A formula that takes the params, and so outlasts a judge's setting them.
struct General {
    guess: Guess,
    family: Family,
    /// It has been tested under params of half this size.
    trusted_below: i64,
}

/// What is known of one game.
#[derive(Default)]
struct Dossier {
    /// Those for the values come first.
    present: Vec<Guess>,
    general: Vec<General>,
    /// Whether `present` has yet to get those of `general` that suit the params.
    is_stale: bool,
    searches: Searches,
}

pub(super) struct Guesses {
    misere: bool,
    /// By game.
    dossiers: Vec<Dossier>,
    sieve: Sieve,
    used: Vec<Arc<Formula>>,
}

impl Guesses {
    pub fn new(games: usize, misere: bool) -> Self {
        let dossiers = (0..games).map(|_| Dossier::default()).collect();
        Self { misere, dossiers, sieve: Sieve::default(), used: Vec::new() }
    }

    pub fn forget(&mut self, game: GameId) {
        let dossier = &mut self.dossiers[game.index()];
        dossier.present.clear();
        dossier.is_stale = !dossier.general.is_empty();
        dossier.searches.forget();
    }

    /// Whether a formula is likely to be had with no search.
    pub fn has_found(&self, game: GameId) -> bool {
        let dossier = &self.dossiers[game.index()];
        dossier.is_stale || !dossier.present.is_empty()
    }

    pub fn used(&self) -> impl Iterator<Item = String> {
        self.used.iter().map(|formula| {
            let with: String =
                formula.setting.fixed.iter().map(|param| format!(", {param}")).collect();
            let (subject, text) = (formula.subject(), abridged(&formula.to_string()));
            format!("{subject} = {text}, checked only for {}{with}", formula.setting.extent)
        })
    }

    /// For one copy alone, from the formulas that have been found.
    pub fn verdict(
        &mut self,
        world: &World,
        part: Part,
        measure: Measure,
    ) -> Result<Option<Verdict>> {
        self.refresh(world, part.game)?;
        let (Self { dossiers, sieve, used, .. }, budget) = (self, world.budget());
        let present = dossiers[part.game.index()].present.iter_mut();
        for guess in present.filter(|it| measure == Measure::Outcome || !it.formula.is_outcome) {
            if guess.factorises {
                part.state.iter().try_for_each(|word| sieve.expect(word.unsigned_abs(), budget))?;
            }
            let (formula, basis) = (&guess.formula, guess.formula.basis());
            let value = guess.with_point(part, |point| formula.at(point, sieve, budget))?;
            let verdict = match (value, formula.is_outcome) {
                (None, _) => continue,
                (Some(0), true) if formula.setting.has_draws => continue,
                (Some(value), true) => Verdict {
                    outcome: Outcome::of_value(value),
                    value: None,
                    infinite: None,
                    basis,
                },
                (Some(value), false) => Valued { value, basis }.into(),
            };
            if !guess.is_used {
                note_use(used, formula);
                guess.is_used = true;
            }
            return Ok(Some(verdict));
        }
        Ok(None)
    }

    /// The first that has been found for a state.
    pub fn of(&mut self, world: &World, part: Part) -> Result<Option<Guess>> {
        self.refresh(world, part.game)?;
        let covers = |guess: &&Guess| guess.with_point(part, |point| guess.formula.covers(point));
        Ok(self.dossiers[part.game.index()].present.iter().find(covers).cloned())
    }

    /// The next search whose formula would be for this state, of those that `is_wanted`.
    pub fn next_search(
        &mut self,
        world: &World,
        part: Part,
        is_wanted: &dyn Fn(&Search) -> bool,
    ) -> Result<Option<Search>> {
        let scratch = || Analysis::beside(world, part.game, self.misere);
        self.dossiers[part.game.index()].searches.next(world, part, &scratch, is_wanted)
    }

    pub fn search(&mut self, world: &World, game: GameId, search: Search) -> Result<()> {
        self.refresh(world, game)?;
        let dossier = &mut self.dossiers[game.index()];
        let scratch = Analysis::beside(world, game, self.misere);
        let found = scratch.formula_in(&search.region, Measure::Value, search.effort)?;
        let family = search.region.family.clone();
        dossier.searches.note(search);
        let Some(formula) = found.map(Arc::new) else { return Ok(()) };
        let factorises = formula.term.factorises();
        let guess = Guess { formula, params: SmallVec::new(), factorises, is_used: false };
        match family {
            None => dossier.present.push(guess),
            Some(family) => dossier.general.push(General { guess, family, trusted_below: 0 }),
        }
        dossier.is_stale = true;
        Ok(())
    }

    #[inline]
    fn refresh(&mut self, world: &World, game: GameId) -> Result<()> {
        let dossier = &mut self.dossiers[game.index()];
        if dossier.is_stale { dossier.refresh(world, game, self.misere) } else { Ok(()) }
    }
}

impl Dossier {
    fn refresh(&mut self, world: &World, game: GameId, misere: bool) -> Result<()> {
        self.present.retain(|guess| guess.params.is_empty());
        let mut index = 0;
        while let Some(General { guess, family, trusted_below }) = self.general.get_mut(index) {
            index += 1;
            let values = values_of(world, &family.params);
            let Some(values) = values.filter(|values| family.holds(values)) else { continue };
            let largest = values.iter().copied().max().unwrap_or(0);
            if largest >= *trusted_below {
                let mut scratch = Analysis::beside(world, game, misere);
                if let Finding::Objection(_) =
                    challenge(&mut scratch, &guess.formula, &values, SHARES)?
                {
                    index -= 1;
                    self.general.remove(index);
                    continue;
                }
                *trusted_below = largest.saturating_mul(2);
            }
            self.present.push(Guess { params: values.into(), ..guess.clone() });
        }
        self.present.arrange_by_key(|guess| guess.formula.is_outcome);
        self.is_stale = false;
        Ok(())
    }
}

fn note_use(used: &mut Vec<Arc<Formula>>, formula: &Arc<Formula>) {
    let is_noted = used.iter().rev().any(|other| Arc::ptr_eq(other, formula));
    if formula.basis() == Basis::Conjectured && !is_noted {
        used.push(Arc::clone(formula));
    }
}
