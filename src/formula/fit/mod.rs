//! The search for a formula. Each family proposes terms from the small positions of a sample, and
//! the shortest that holds on all of it wins.

mod bank;
mod beatty;
mod cases;
mod evidence;
mod exceptions;
mod expressions;
mod lattice;
mod leaves;
mod recurrence;
mod residues;
mod saltus;
mod slices;
mod sparse;
mod steady;

use std::cell::OnceCell;

pub(crate) use residues::periodic;
use smallvec::SmallVec;

use super::sample::{Point, Sample, Series};
use super::term::Term;
use crate::base::error::Result;
use crate::base::limits::Budget;

/// With fewer positions than this, agreement means little.
const FEWEST_POINTS: usize = 40;
/// The longest conjecture. One with a long table is rarely wanted, and cannot be submitted.
const LONGEST: usize = 4000;
/// How much shorter a formula must be to replace one of plain arithmetic. A function of the bits or
/// the factors can often spell `n % 2` and an exception at once, but nobody wants to read that.
const WORTH_A_FUNCTION: usize = 8;

pub(crate) struct Fitter<'a> {
    sample: &'a Sample,
    budget: &'a Budget,
    /// It stands even if the search is cut short.
    pub best: Option<Term>,
    /// The fitting values, if they are those of one coordinate with no gaps.
    series: Option<Series>,
    /// The fitting values by their integers, once they are needed.
    known: OnceCell<foldhash::HashMap<&'a [i64], i64>>,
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

impl<'a> Fitter<'a> {
    pub fn new(sample: &'a Sample, budget: &'a Budget) -> Self {
        let series = sample.series();
        let surprises = evidence::surprises(sample, series.is_some());
        Self { sample, budget, best: None, series, known: OnceCell::new(), surprises }
    }

    /// The fitting value at a point with another first argument.
    fn value_at(&self, point: Point, first: i64) -> Option<i64> {
        if let Some(series) = &self.series {
            return series.at(first);
        }
        let all = || self.sample.fitting.iter().map(|(point, value)| (point.ints, value)).collect();
        let mut ints = SmallVec::<[i64; 8]>::from_slice(point.ints);
        ints[0] = first;
        self.known.get_or_init(all).get(&ints[..]).copied()
    }

    pub fn run(&mut self) -> Result<()> {
        if self.sample.len() < FEWEST_POINTS {
            return Ok(());
        }
        self.structured()?;
        steady::search(self)?;
        expressions::search(self)?;
        saltus::search(self)?;
        slices::search(self)?;
        cases::search(self)?;
        slices::by_parity(self)
    }

    /// The families that are solved for, which is quick.
    fn structured(&mut self) -> Result<()> {
        if let Some(row) = self.series.clone() {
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
        let is_borne_out = held_out >= 2 && !evidence::may_be_a_lookup(self.sample, &term);
        self.offer_up_to(term, if is_borne_out { fitted + held_out } else { 0 })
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
        let is_fancier = !term.is_plain() && self.best.as_ref().is_some_and(Term::is_plain);
        let saving = if is_fancier { WORTH_A_FUNCTION } else { 1 };
        let longest = longest.min(self.best_cost().saturating_sub(saving));
        let term = if self.sample.space.is_outcome { term.truth() } else { term };
        if term.cost() > longest || !term.is_safe() {
            return Ok(Fate::Dropped);
        }
        let term = match exceptions::mend(self, term)? {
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
    Ok(search_part(sample, budget)?.and_then(|fitter| fitter.best))
}

/// The same, but it may have cases.
fn formula_with_cases_for(sample: &Sample, budget: &Budget) -> Result<Option<Term>> {
    let Some(mut fitter) = search_part(sample, budget)? else { return Ok(None) };
    cases::search(&mut fitter)?;
    Ok(fitter.best)
}

fn search_part<'a>(sample: &'a Sample, budget: &'a Budget) -> Result<Option<Fitter<'a>>> {
    if sample.len() < FEWEST_POINTS {
        return Ok(None);
    }
    let mut fitter = Fitter::new(sample, budget);
    fitter.structured()?;
    expressions::search(&mut fitter)?;
    Ok(Some(fitter))
}
