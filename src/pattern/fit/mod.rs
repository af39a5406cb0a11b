//! The search for a formula. Each family proposes terms from the small positions of a sample, and
//! the shortest that holds on all of it wins.

mod bank;
mod beatty;
mod cases;
mod exceptions;
mod expressions;
mod lattice;
mod leaves;
mod recurrence;
mod residues;
mod slices;
mod sparse;

pub(crate) use residues::periodic;

use super::sample::{Point, Sample};
use super::term::Term;
use crate::error::Result;
use crate::limits::Budget;

/// With fewer positions than this, agreement means little.
const FEWEST_POINTS: usize = 40;
/// The longest conjecture. One with a long table is rarely wanted, and cannot be submitted.
const LONGEST: usize = 4000;

pub(crate) struct Search<'a> {
    sample: &'a Sample,
    budget: &'a Budget,
    /// It stands even if the search is cut short.
    pub best: Option<Term>,
    /// How often the fitting points, and the others, give a formula the chance to be wrong: by a
    /// change of value along one coordinate, and otherwise by any value but the commonest.
    surprises: [usize; 2],
}

/// What became of a proposal.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Accepted,
    /// It is wrong at this fitting point.
    Refuted(usize),
    Dropped,
}

impl<'a> Search<'a> {
    pub fn new(sample: &'a Sample, budget: &'a Budget) -> Self {
        let mut counts = foldhash::HashMap::<i64, usize>::default();
        sample.iter().for_each(|(_, value)| *counts.entry(value).or_default() += 1);
        let commonest = counts.into_iter().max_by_key(|&(value, count)| (count, value));
        let is_row = sample.row().is_some();
        let surprises = [&sample.fitting, &sample.held_out].map(|points| {
            if is_row {
                return points
                    .iter()
                    .zip(points.iter().skip(1))
                    .filter(|(a, b)| a.1 != b.1)
                    .count();
            }
            points.iter().filter(|&(_, value)| Some(value) != commonest.map(|(it, _)| it)).count()
        });
        Self { sample, budget, best: None, surprises }
    }

    pub fn run(&mut self) -> Result<()> {
        if self.sample.len() < FEWEST_POINTS {
            return Ok(());
        }
        self.structured()?;
        expressions::search(self)?;
        slices::search(self)?;
        if self.best_cost() > cases::SHORTEST {
            cases::search(self)?;
        }
        Ok(())
    }

    /// The families that are solved for, which is quick.
    fn structured(&mut self) -> Result<()> {
        if let Some(row) = self.sample.row() {
            residues::search(self, &row)?;
            recurrence::search(self, &row)?;
            sparse::search(self, &row)?;
        }
        beatty::search(self)?;
        lattice::search(self)
    }

    fn best_cost(&self) -> usize {
        self.best.as_ref().map_or(LONGEST, Term::cost)
    }

    /// Proposes a term that was picked from very many. The longer it is, the more must have been
    /// at stake.
    fn offer_guess(&mut self, term: Term) -> Result<Fate> {
        let [fitted, held_out] = self.surprises;
        self.offer_up_to(term, if held_out < 2 { 0 } else { fitted + held_out })
    }

    /// Proposes a term for something rare, which must have come again in the held-out part.
    fn offer_sparse(&mut self, term: Term) -> Result<Fate> {
        let [fitted, held_out] = self.surprises;
        let is_borne_out = held_out > 0 && fitted + held_out >= 6;
        self.offer_up_to(term, if is_borne_out { 5 * (fitted + held_out) } else { 0 })
    }

    /// Proposes a term that was solved for.
    fn offer(&mut self, term: Term) -> Result<Fate> {
        self.offer_up_to(term, LONGEST)
    }

    /// The term may be wrong at a few of the smallest positions. With those put right, its cost must
    /// be within `longest`.
    fn offer_up_to(&mut self, term: Term, longest: usize) -> Result<Fate> {
        let longest = longest.min(self.best_cost().saturating_sub(1));
        let term = if self.sample.space.is_outcome { term.truth() } else { term };
        if term.cost() > longest || !term.is_safe() {
            return Ok(Fate::Dropped);
        }
        let term = match exceptions::mend(self.sample, term, self.budget)? {
            Ok(mended) if mended.cost() <= longest => mended,
            Ok(_) => return Ok(Fate::Dropped),
            Err(fate) => return Ok(fate),
        };
        for (point, value) in self.sample.iter() {
            self.budget.tick(8)?;
            if !agrees(&term, point, value) {
                return Ok(Fate::Dropped);
            }
        }
        self.best = Some(term);
        Ok(Fate::Accepted)
    }
}

fn agrees(term: &Term, point: Point, value: i64) -> bool {
    term.at(point) == Some(value.into())
}

/// The best formula for a part of a sample. It is not split any further.
fn formula_for(sample: &Sample, budget: &Budget) -> Result<Option<Term>> {
    let mut search = Search::new(sample, budget);
    if sample.len() >= FEWEST_POINTS {
        search.structured()?;
        expressions::search(&mut search)?;
    }
    Ok(search.best)
}
