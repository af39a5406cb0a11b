//! The search for a formula. Each family proposes terms from the small positions of a sample, and
//! the shortest that holds on all of it wins.

mod bank;
mod beatty;
mod cases;
mod evidence;
mod exceptions;
mod expressions;
mod invariants;
mod lattice;
mod leaves;
mod recurrence;
mod residues;
mod saltus;
mod slices;
mod sparse;
mod steady;

use std::cell::OnceCell;
use std::rc::Rc;

use bank::Leaf;
pub(crate) use residues::{periodic, tabled};
use smallvec::SmallVec;

use super::sample::{Point, Sample, Series};
use super::term::Term;
use crate::base::error::Result;
use crate::base::limits::Budget;

/// With fewer positions than this, agreement means little.
const FEWEST_POINTS: usize = 30;
/// Among very many expressions, some fit fewer positions than this by chance.
const FEWEST_FOR_A_GUESS: usize = 300;
/// The longest conjecture. One with a long table is rarely wanted, and cannot be submitted.
const LONGEST: usize = 4000;
/// How much shorter a formula must be to replace one of plain arithmetic. A function of the bits or
/// the factors can often spell `n % 2` and an exception at once, but nobody wants to read that.
const WORTH_A_FUNCTION: usize = 8;

/// How hard to look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effort {
    /// Every family, but only small expressions.
    Quick,
    Full,
}

impl Effort {
    pub fn pick<T>(self, quick: T, full: T) -> T {
        if self == Self::Quick { quick } else { full }
    }
}

pub(crate) struct Fitter<'a> {
    effort: Effort,
    sample: &'a Sample,
    budget: &'a Budget,
    /// It stands even if the search is cut short.
    pub best: Option<Term>,
    /// The fitting values, if they are those of one coordinate with no gaps.
    series: Option<Series>,
    /// The fitting values by their integers, once they are needed.
    known: OnceCell<Known<'a>>,
    /// The same for the whole sample.
    all: OnceCell<Known<'a>>,
    leaves: Option<Rc<[Leaf]>>,
    surprises: [usize; 2],
}

type Known<'a> = foldhash::HashMap<&'a [i64], i64>;

/// What became of a proposal.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Accepted,
    /// It is wrong at this fitting point.
    Refuted(usize),
    Dropped,
}

impl<'a> Fitter<'a> {
    pub fn new(sample: &'a Sample, effort: Effort, budget: &'a Budget) -> Self {
        let series = sample.series();
        let surprises = evidence::surprises(sample, series.is_some());
        Self {
            effort,
            sample,
            budget,
            best: None,
            leaves: None,
            series,
            known: OnceCell::new(),
            all: OnceCell::new(),
            surprises,
        }
    }

    /// The fitting value at a point with one argument replaced by `x`.
    fn value_at(&self, point: Point, axis: usize, x: i64) -> Option<i64> {
        if let Some(series) = &self.series {
            return series.at(x);
        }
        look_up(self.known.get_or_init(|| index(self.sample.fitting.iter())), point, axis, x)
    }

    pub fn run(&mut self) -> Result<()> {
        if self.sample.len() < FEWEST_POINTS {
            return Ok(());
        }
        self.structured()?;
        if self.sample.len() < FEWEST_FOR_A_GUESS {
            return Ok(());
        }
        steady::search(self)?;
        expressions::search(self)?;
        saltus::search(self)?;
        slices::search(self)?;
        cases::search(self)?;
        if self.effort == Effort::Full { slices::by_parity(self) } else { Ok(()) }
    }

    fn leaves(&mut self) -> Result<Rc<[Leaf]>> {
        let leaves = match self.leaves.take() {
            Some(known) => known,
            None => leaves::leaves(self)?.into(),
        };
        Ok(Rc::clone(self.leaves.insert(leaves)))
    }

    /// The best formula for a part of a sample. It is not split any further.
    fn formula_for(&self, part: &Sample, may_have_cases: bool) -> Result<Option<Term>> {
        if part.len() < FEWEST_POINTS {
            return Ok(None);
        }
        let mut fitter = Fitter::new(part, self.effort, self.budget);
        fitter.structured()?;
        expressions::search(&mut fitter)?;
        if may_have_cases {
            cases::search(&mut fitter)?;
        }
        Ok(fitter.best)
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
        let recurs = term.recurs();
        for (point, value) in self.sample.iter() {
            self.budget.tick(8)?;
            // One step of a recurrence is enough, as the place that it goes to is checked too.
            let earlier = |axis, x| {
                look_up(self.all.get_or_init(|| index(self.sample.iter())), point, axis, x)
            };
            let steps_right = recurs && term.step_at(point, &earlier) == Some(value.into());
            if !steps_right && !agrees(&term, point, value) {
                return Ok(Fate::Dropped);
            }
        }
        self.best = Some(term);
        Ok(Fate::Accepted)
    }
}

fn index<'a>(points: impl Iterator<Item = (Point<'a>, i64)>) -> Known<'a> {
    points.map(|(point, value)| (point.ints, value)).collect()
}

fn look_up(known: &Known, point: Point, axis: usize, x: i64) -> Option<i64> {
    let mut ints = SmallVec::<[i64; 8]>::from_slice(point.ints);
    ints[axis] = x;
    known.get(&ints[..]).copied()
}

fn agrees(term: &Term, point: Point, value: i64) -> bool {
    term.at(point) == Some(value.into())
}

/// A term that was found elsewhere, put right at the smallest positions, if it then fits.
pub(crate) fn mended(sample: &Sample, term: Term, budget: &Budget) -> Result<Option<Term>> {
    let mut fitter = Fitter::new(sample, Effort::Quick, budget);
    fitter.offer(term)?;
    Ok(fitter.best)
}
