//! One small expression, perhaps inside a function that is linear on residue classes, or joined to
//! another.

use std::collections::BTreeMap;

use super::bank::{Bank, UNDEFINED, lane, narrow, pick_lanes};
use super::residues::{self, Lines};
use super::{Effort, Fate, Fitter};
use crate::base::error::Result;
use crate::formula::function::Op;
use crate::formula::sample::Series;
use crate::formula::term::Term;

const LANES: usize = 64;
const CAPACITY: usize = 60_000;
/// For a quick search, and once there is a formula, as only a much shorter one is then wanted.
const CAPACITY_TO_IMPROVE: usize = 5_000;
const LARGEST_SIZE: usize = 9;
/// How often the search starts again with the points that misled it.
const ROUNDS: usize = 3;
/// In each round, how many expressions are tried on all the fitting points.
const MOST_TRIALS: usize = 400;
/// An expression is tried inside a function only if its values are below this.
const LARGEST_INNER: usize = 1 << 12;

pub(super) fn search(fitter: &mut Fitter) -> Result<()> {
    if fitter.best_cost() <= 2 {
        return Ok(());
    }
    let (sample, budget) = (fitter.sample, fitter.budget);
    let leaves = fitter.leaves()?;
    let mut lanes = pick_lanes(sample, LANES);
    for _ in 0..ROUNDS {
        let is_deep = fitter.best.is_none() && fitter.effort == Effort::Full;
        let capacity = if is_deep { CAPACITY } else { CAPACITY_TO_IMPROVE };
        let mut bank = Bank::new(sample, &leaves, &lanes, capacity, budget)?;
        let mut round = Round::new(fitter, &lanes);
        let mut last_size = LARGEST_SIZE.min(round.fitter.best_cost() - 1);
        while !bank.is_full() && bank.depth() < last_size {
            let cost = round.fitter.best_cost();
            bank.grow()?.try_for_each(|id| round.try_alone(&bank, id))?;
            round.try_pairs(&bank)?;
            if round.fitter.best_cost() < cost {
                last_size = last_size.min((bank.depth() + 1).min(4));
            }
        }
        round.try_functions(&bank)?;
        let mut misleading = round.misleading;
        misleading.retain(|index| !lanes.contains(index));
        if fitter.best.is_some() || misleading.is_empty() {
            break;
        }
        lanes.extend(misleading.into_iter().take(LANES / 4));
    }
    Ok(())
}

/// What is left to explain, once a multiple of a coordinate is taken away.
struct Target {
    base: Term,
    rest: Vec<i32>,
}

struct Round<'s, 'a> {
    fitter: &'s mut Fitter<'a>,
    /// The first has no base.
    targets: Vec<Target>,
    /// Fitting points at which something that held on the lanes failed.
    misleading: Vec<usize>,
    trials: usize,
    /// By inner value: when it was last seen, and with what.
    seen: Vec<(u32, i32)>,
    stamp: u32,
}

impl<'s, 'a> Round<'s, 'a> {
    fn new(fitter: &'s mut Fitter<'a>, lanes: &[usize]) -> Self {
        let sample = fitter.sample;
        let coordinates = if sample.space.is_outcome { 0 } else { sample.space.coordinates.len() };
        let multiples =
            (0..coordinates).flat_map(|i| [1, 2].map(|by| Term::Argument(i).affine(by, 0)));
        let targets = [Term::Int(0)].into_iter().chain(multiples).map(|base| {
            let points = lanes.iter().map(|&lane| sample.fitting.get(lane));
            let rest =
                points.map(|(point, value)| narrow(base.at(point).map(|x| i128::from(value) - x)));
            Target { rest: rest.collect(), base }
        });
        let (targets, seen) = (targets.collect(), vec![(0, 0); LARGEST_INNER]);
        Self { fitter, targets, misleading: Vec::new(), trials: 0, seen, stamp: 0 }
    }

    fn note(&mut self, fate: Fate) {
        self.trials += 1;
        if let Fate::Refuted(index) = fate
            && !self.misleading.contains(&index)
        {
            self.misleading.push(index);
        }
    }

    fn offer(&mut self, term: Term) -> Result<()> {
        if self.trials < MOST_TRIALS && term.cost() < self.fitter.best_cost() {
            let fate = self.fitter.offer_guess(term)?;
            self.note(fate);
        }
        Ok(())
    }

    fn try_alone(&mut self, bank: &Bank, id: usize) -> Result<()> {
        let vector = bank.vector(id);
        if self.trials >= MOST_TRIALS || vector.contains(&UNDEFINED) {
            return Ok(());
        }
        for index in 0..self.targets.len() {
            if let Some((slope, offset)) = line_through(vector, &self.targets[index].rest) {
                let base = self.targets[index].base.clone();
                self.offer(base.with(Op::Add, bank.term(id).affine(slope, offset)))?;
            } else if self.settles(vector, index) {
                self.try_inside(bank.term(id), self.targets[index].base.clone())?;
            }
        }
        let wins = &self.targets[0].rest;
        if self.fitter.sample.space.is_outcome {
            let agreeing = vector.iter().zip(wins).filter(|&(&x, &win)| (x != 0) == (win != 0));
            match agreeing.count() {
                0 => self.offer(bank.term(id).equals(0))?,
                all if all == wins.len() => self.offer(bank.term(id).equals(0).negated())?,
                _ => {}
            }
        }
        Ok(())
    }

    /// Whether equal values in `vector` go with equal values of a target, and often enough to tell.
    fn settles(&mut self, vector: &[i32], target: usize) -> bool {
        self.stamp += 1;
        let mut repeats = 0;
        for (&inner, &outer) in vector.iter().zip(&self.targets[target].rest) {
            match usize::try_from(inner).ok().and_then(|inner| self.seen.get_mut(inner)) {
                Some(seen) if seen.0 != self.stamp => *seen = (self.stamp, outer),
                Some(seen) if seen.1 == outer => repeats += 1,
                _ => return false,
            }
        }
        repeats >= vector.len() / 4
    }

    /// Tries `base` plus some function of `inner`.
    fn try_inside(&mut self, inner: Term, base: Term) -> Result<()> {
        if inner.cost() + base.cost() >= self.fitter.best_cost() {
            return Ok(());
        }
        let (sample, budget) = (self.fitter.sample, self.fitter.budget);
        let mut outer = BTreeMap::new();
        // From the largest down, so that an exception does not set a value.
        for (index, (point, value)) in
            (0..sample.fitting.len()).rev().zip(sample.fitting.iter().rev())
        {
            budget.tick(8)?;
            let (Some(x), Some(less)) = (inner.at(point), base.at(point)) else { continue };
            let rest = value - less as i64;
            if *outer.entry(x as i64).or_insert(rest) != rest && sample.space.size(point) > 8 {
                self.note(Fate::Refuted(index));
                return Ok(());
            }
        }
        let first = outer.keys().next().copied().unwrap_or(0).max(0);
        let row =
            Series { first, values: (first..).map_while(|x| outer.get(&x).copied()).collect() };
        let is_outcome = sample.space.is_outcome;
        let whole = match &inner {
            Term::Binary(Op::Remainder, x, modulus)
                if **modulus == Term::Int(row.end()) && first == 0 =>
            {
                Some(residues::cyclic(&row.values, x))
            }
            _ => Lines::fit(&row, budget)?
                .filter(|lines| 2 * (lines.start - first + lines.period()) <= row.end() - first + 1)
                .map(|lines| lines.term(&inner, &row, is_outcome)),
        };
        self.trials += 1;
        whole.map_or(Ok(()), |whole| self.offer(base.with(Op::Add, whole)))
    }

    /// Tries a function of each largest expression, for which the bank may have had no room.
    fn try_functions(&mut self, bank: &Bank) -> Result<()> {
        for (function, id) in bank.next_functions() {
            self.fitter.budget.tick(1)?;
            let mut pairs = bank.vector(id).iter().zip(&self.targets[0].rest);
            if pairs.all(|(&x, &value)| narrow(function.apply(x.into())) == value) {
                self.offer(bank.term(id).apply(function))?;
            }
        }
        Ok(())
    }

    /// Tries two expressions under one more operator, which reaches sizes that the bank cannot hold.
    fn try_pairs(&mut self, bank: &Bank) -> Result<()> {
        if self.fitter.sample.space.is_outcome {
            return Ok(());
        }
        let (target, mut wanted) = (self.targets[0].rest.clone(), Vec::new());
        for b in (0..bank.len()).take(CAPACITY_TO_IMPROVE) {
            self.fitter.budget.tick(3 * target.len() as u64)?;
            for (op, inverse) in
                [(Op::Add, Op::Subtract), (Op::Subtract, Op::Add), (Op::Xor, Op::Xor)]
            {
                wanted.clear();
                wanted
                    .extend(target.iter().zip(bank.vector(b)).map(|(&t, &b)| lane(inverse, t, b)));
                if let Some(a) = bank.find(&wanted).filter(|_| !wanted.contains(&UNDEFINED)) {
                    self.offer(bank.term(a).with(op, bank.term(b)))?;
                }
            }
        }
        let newest = bank.level(bank.depth()).chain(bank.level(bank.depth() - 1));
        for a in newest.filter(|&a| !bank.is_constant(a)) {
            let simple = 0..bank.level(2).end.min(40);
            self.fitter.budget.tick(simple.len() as u64)?;
            for (b, op) in
                simple.flat_map(|b| [Op::Divide, Op::Remainder, Op::Multiply].map(|op| (b, op)))
            {
                let mut results = bank.vector(a).iter().zip(bank.vector(b)).zip(&target);
                if results.all(|((&a, &b), &t)| lane(op, a, b) == t) {
                    self.offer(bank.term(a).with(op, bank.term(b)))?;
                }
            }
        }
        Ok(())
    }
}

/// The whole slope and offset that take `xs` to `ys`.
fn line_through(xs: &[i32], ys: &[i32]) -> Option<(i64, i64)> {
    let pairs = || xs.iter().zip(ys).map(|(&x, &y)| (i64::from(x), i64::from(y)));
    let (x0, y0) = pairs().next()?;
    let (x1, y1) = pairs().find(|&(x, _)| x != x0)?;
    let slope = Some((y1 - y0) / (x1 - x0)).filter(|slope| (1..=64).contains(&slope.abs()))?;
    pairs().all(|(x, y)| y - y0 == slope * (x - x0)).then_some((slope, y0 - slope * x0))
}
