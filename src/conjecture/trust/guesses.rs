//! Finds and keeps the formula to answer from, for each game under its present params.

use std::cmp::Ordering;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::base::answer::{Basis, Outcome, Valued, Verdict};
use crate::base::diagnostic::abridged;
use crate::base::error::Result;
use crate::base::ranges::for_each_point;
use crate::base::table::Measure;
use crate::conjecture::patterns::{Finding, challenge, largest_constant, with_point};
use crate::exact::analysis::Analysis;
use crate::formula::{Formula, Pattern, Point};
use crate::input::variation::Assignment;
use crate::language::eval::{Value, World};
use crate::language::program::GameId;
use crate::language::sum::Part;

/// By the number of params: the largest value that each is tried with.
const LARGEST_TRIED: [i64; 4] = [0, 12, 7, 6];
/// With a larger param a sample is slow to search, and shows few rounds of what the param does.
const LARGEST_FITTED_FIRST: i64 = 3000;

#[derive(Clone)]
pub(super) struct Guess {
    pub formula: Arc<Formula>,
    /// The present values of the params that it takes.
    params: Vec<i64>,
}

impl Guess {
    /// Runs `work` on a state as the formula takes it.
    pub fn with_point<T>(&self, part: Part, work: impl FnOnce(Point) -> T) -> T {
        with_point(self.formula.setting.signature(), part.state, &self.params, work)
    }
}

/// The values of a game's params that one formula is for.
#[derive(PartialEq, Eq, Hash)]
struct Family {
    game: GameId,
    /// How they compare with one another.
    ranking: Vec<Ordering>,
    least: i64,
}

/// A formula that takes the params.
struct General {
    formula: Arc<Formula>,
    /// It has been tested under params up to half of this.
    trusted_below: i64,
}

#[derive(Default)]
pub(super) struct Guesses {
    present: HashMap<GameId, Option<Guess>>,
    /// Formulas that take the params, which outlast a judge's setting them.
    general: HashMap<Family, Option<General>>,
    /// The games that have been searched under any params.
    searched: HashSet<GameId>,
    used: Vec<Arc<Formula>>,
}

impl Guesses {
    pub fn forget(&mut self, game: GameId) {
        self.present.remove(&game);
    }

    /// Whether a formula is likely to be had with no search.
    pub fn has_found(&self, game: GameId) -> bool {
        let is_general =
            |(family, formula): (&Family, &Option<_>)| family.game == game && formula.is_some();
        self.present.get(&game).map_or_else(|| self.general.iter().any(is_general), Option::is_some)
    }

    pub fn used(&self) -> impl Iterator<Item = String> {
        self.used.iter().map(|formula| {
            let with: String =
                formula.setting.fixed.iter().map(|param| format!(", {param}")).collect();
            let (subject, text) = (formula.subject(), abridged(&formula.to_string()));
            format!("{subject} = {text}, checked only for {}{with}", formula.setting.extent)
        })
    }

    /// For one copy alone.
    pub fn verdict(&mut self, world: &World, part: Part, misere: bool) -> Result<Option<Verdict>> {
        let Some(guess) = self.of(world, part.game, misere)? else { return Ok(None) };
        world.budget().tick(part.state.len() as u64)?;
        let (formula, basis) = (&guess.formula, guess.formula.basis());
        let Some(value) = guess.with_point(part, |point| formula.at(point)) else {
            return Ok(None);
        };
        let verdict = match formula.is_outcome {
            true if value == 0 && formula.setting.has_draws => return Ok(None),
            true => {
                Verdict { outcome: Outcome::of_value(value), value: None, infinite: None, basis }
            }
            false => Valued { value, basis }.into(),
        };
        if basis == Basis::Conjectured && !self.used.iter().rev().any(|it| Arc::ptr_eq(it, formula))
        {
            self.used.push(Arc::clone(formula));
        }
        Ok(Some(verdict))
    }

    pub fn of(&mut self, world: &World, game: GameId, misere: bool) -> Result<Option<Guess>> {
        if let Some(known) = self.present.get(&game) {
            return Ok(known.clone());
        }
        let guess = self.find(world, game, misere)?;
        Ok(self.present.entry(game).or_insert(guess).clone())
    }

    fn find(&mut self, world: &World, game: GameId, misere: bool) -> Result<Option<Guess>> {
        if world.program().signature(game).coordinates().is_empty() {
            return Ok(None);
        }
        let scratch = || Analysis::beside(world, game, misere);
        // Params that have changed once will change again, and one search should serve them all.
        let is_changing = !self.searched.insert(game);
        let is_large = largest_constant(world, game) > LARGEST_FITTED_FIRST;
        if (is_changing || is_large)
            && let Some(guess) = self.general(scratch())?
        {
            return Ok(Some(guess));
        }
        match best_formula(scratch(), &[Assignment { values: Vec::new() }])? {
            Some(formula) => Ok(Some(Guess { formula, params: Vec::new() })),
            None => self.general(scratch()),
        }
    }

    /// A formula in the game's params, fitted to small values of them.
    fn general(&mut self, mut scratch: Analysis) -> Result<Option<Guess>> {
        let (mut names, mut params) = (Vec::new(), Vec::new());
        for param in scratch.params_in_play() {
            let Ok(&Value::Int(value @ 1..)) = scratch.world.global(param) else { return Ok(None) };
            names.push(Arc::clone(&scratch.world.program().symbols.globals[param.index()].name));
            params.push(value);
        }
        // Many rules refuse a param of 1, or are a different game with it.
        for least in (1..=2).filter(|least| params.iter().all(|value| value >= least)) {
            let family = Family { game: scratch.selected, ranking: ranking(&params), least };
            let known = match self.general.entry(family) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => {
                    let formula = new.key().formula(scratch.fork(), &names)?;
                    new.insert(formula.map(|formula| General { formula, trusted_below: 0 }))
                }
            };
            let Some(General { formula, trusted_below }) = known else { continue };
            let largest = params.iter().copied().max().unwrap_or(0);
            if largest >= *trusted_below {
                if let Finding::Objection(_) = challenge(&mut scratch, formula, &params, 8)? {
                    *known = None;
                    continue;
                }
                *trusted_below = largest.saturating_mul(2);
            }
            return Ok(Some(Guess { formula: Arc::clone(formula), params }));
        }
        Ok(None)
    }
}

impl Family {
    fn formula(&self, mut scratch: Analysis, names: &[Arc<str>]) -> Result<Option<Arc<Formula>>> {
        let Some(&largest @ 1..) = LARGEST_TRIED.get(names.len()) else { return Ok(None) };
        let mut assignments = Vec::new();
        for_each_point(&vec![self.least..=largest; names.len()], |values| -> Result<()> {
            let named = names.iter().cloned().zip(values.iter().map(|&value| Value::Int(value)));
            let is_member = ranking(values) == self.ranking;
            assignments.extend(is_member.then(|| Assignment { values: named.collect() }));
            Ok(())
        })?;
        scratch.apply(&assignments[0])?;
        // A number in the rules beyond those tried may be where a param starts to act otherwise.
        match largest_constant(&scratch.world, self.game) < largest {
            true => best_formula(scratch, &assignments),
            false => Ok(None),
        }
    }
}

fn ranking(values: &[i64]) -> Vec<Ordering> {
    values.iter().flat_map(|a| values.iter().map(move |b| a.cmp(b))).collect()
}

/// An error at a position or under params that nobody asked about only means that there is none.
fn best_formula(mut scratch: Analysis, assignments: &[Assignment]) -> Result<Option<Arc<Formula>>> {
    // Who wins on many lists answers more questions than the values on a few.
    let has_either = |found: &Pattern| found.formula.is_some() || found.outcome_formula.is_some();
    match scratch.find_pattern(Measure::Value, assignments, has_either) {
        Ok(found) => Ok(found.formula.or(found.outcome_formula).map(Arc::new)),
        Err(_) => scratch.world.budget().check().map(|()| None),
    }
}
