//! The values of a formula over a range of heaps, without going through them.
//!
//! The term is evaluated on a whole progression of heaps at once. Where its values there are no
//! progression, the heaps are split, into halves or by a remainder, and each part is tried again.

use super::function::{Function, Op};
use super::term::Term;
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::base::number::gcd;
use crate::base::operator::Relation;
use crate::base::value_run::ValueRun;

/// A formula that needs more is not of a kind that this suits.
const MOST_PARTS: u64 = 1 << 20;
const MOST_CALLS: usize = 256;

/// `first + step * i` for the heap with the index `i` in its part.
#[derive(Clone, Copy)]
struct Line {
    first: i128,
    step: i128,
}

/// Why a term has no line on a part.
#[derive(Clone, Copy)]
enum Obstacle {
    SplitInHalves,
    SplitByRemainder(i128),
    Hopeless,
}

use Obstacle::{Hopeless, SplitByRemainder, SplitInHalves};

type Found = std::result::Result<Line, Obstacle>;

impl Term {
    /// `None` if it cannot be counted so, or has no value somewhere. `params` follow the heap.
    pub fn value_runs(
        &self,
        heaps: &std::ops::RangeInclusive<i64>,
        params: &[i64],
        budget: &Budget,
    ) -> Result<Option<MeteredVec<ValueRun>>> {
        let (first, last) = (i128::from(*heaps.start()), i128::from(*heaps.end()));
        let mut parts = vec![(Line { first, step: 1 }, last - first + 1)];
        let (mut runs, mut made) = (MeteredVec::default(), 0);
        while let Some((heaps @ Line { first, step }, len)) = parts.pop() {
            budget.tick(16)?;
            let part = Part { formula: self, heaps, len, params, calls: 0 };
            let found = match len {
                1 => part.at_first(self).map(Line::constant),
                _ => part.line(self),
            };
            let (count, obstacle) = match found.and_then(|line| part.run(line)) {
                Ok(run) => {
                    runs.push(run, budget)?;
                    continue;
                }
                Err(Hopeless) => return Ok(None),
                Err(obstacle @ SplitByRemainder(modulus)) => (modulus.min(len), obstacle),
                Err(obstacle) => (2, obstacle),
            };
            made += count as u64;
            if made > MOST_PARTS {
                return Ok(None);
            }
            parts.extend((0..count).map(|index| match obstacle {
                SplitInHalves => {
                    let first = first + index * (len / 2) * step;
                    (Line { first, step }, (len + index) / 2)
                }
                _ => {
                    let line = Line { first: first + index * step, step: step * count };
                    (line, (len - index + count - 1) / count)
                }
            }));
        }
        Ok(Some(runs))
    }
}

impl Line {
    fn constant(first: i128) -> Self {
        Self { first, step: 0 }
    }
}

#[derive(Clone, Copy)]
struct Part<'a> {
    formula: &'a Term,
    heaps: Line,
    len: i128,
    params: &'a [i64],
    calls: usize,
}

impl Part<'_> {
    /// Its first and last values. Keeping them to 64 bits keeps all else from overflowing.
    fn ends(&self, line: Line) -> std::result::Result<[i128; 2], Obstacle> {
        let rise = line.step.checked_mul(self.len - 1);
        let ends =
            [line.first, rise.and_then(|rise| rise.checked_add(line.first)).ok_or(Hopeless)?];
        if ends.iter().all(|&end| i64::try_from(end).is_ok()) { Ok(ends) } else { Err(Hopeless) }
    }

    fn run(&self, line: Line) -> std::result::Result<ValueRun, Obstacle> {
        let [first, last] = self.ends(line)?;
        let least = u64::try_from(first.min(last)).map_err(|_| Hopeless)?;
        Ok(ValueRun::rising(least, line.step.unsigned_abs() as u64, self.len as u64))
    }

    fn at_first(&self, term: &Term) -> std::result::Result<i128, Obstacle> {
        let ints = [&[self.heaps.first as i64], self.params].concat();
        self.formula.part_at(term, super::Point { ints: &ints, list: &[] }).ok_or(Hopeless)
    }

    /// For a term that never falls, or never rises, as `x` rises.
    fn steady(&self, term: &Term, x: &Term) -> Found {
        self.line(x)?;
        let last = Line::constant(self.ends(self.heaps)?[1]);
        let [first, last] = [*self, Self { heaps: last, ..*self }].map(|part| part.at_first(term));
        if first? == last? { first.map(Line::constant) } else { Err(SplitInHalves) }
    }

    fn holds(&self, test: &Term) -> std::result::Result<bool, Obstacle> {
        self.compared(self.line(test)?, Relation::Unequal)
    }

    /// How a line compares with 0 throughout.
    fn compared(&self, line: Line, relation: Relation) -> std::result::Result<bool, Obstacle> {
        let [first, last] = self.ends(line)?.map(|end| end.cmp(&0));
        if first == last { Ok(relation.holds(first)) } else { Err(SplitInHalves) }
    }

    fn line(&self, term: &Term) -> Found {
        let truth = |truth: bool| Line::constant(truth.into());
        let line = match term {
            Term::Argument(0) => self.heaps,
            Term::Int(_) | Term::Bool(_) | Term::Argument(_) => {
                Line::constant(self.at_first(term)?)
            }
            Term::Binary(op, a, b) => self.binary(*op, self.line(a)?, self.line(b)?)?,
            Term::Compare(relation, a, b) => {
                let difference = self.binary(Op::Subtract, self.line(a)?, self.line(b)?)?;
                truth(self.compared(difference, *relation)?)
            }
            Term::Not(test) => truth(!self.holds(test)?),
            Term::Both(a, b) => truth(self.holds(a)? && self.holds(b)?),
            Term::Either(a, b) => truth(self.holds(a)? || self.holds(b)?),
            Term::If(test, then, otherwise) => {
                self.line(if self.holds(test)? { then } else { otherwise })?
            }
            Term::Recur(0, heap) if self.calls < MOST_CALLS => {
                let heaps = self.line(heap)?;
                Self { heaps, calls: self.calls + 1, ..*self }.line(self.formula)?
            }
            Term::Leap(_, far) => self.line(far)?,
            Term::Unary(Function::BitLength | Function::HighestBit | Function::Isqrt, x)
            | Term::Rank(_, x) => self.steady(term, x)?,
            Term::Unary(_, x) | Term::Table(_, x) | Term::Among(_, x) | Term::Within(_, x) => {
                self.is_constant(term, x)?;
                Line::constant(self.at_first(term)?)
            }
            _ => return Err(Hopeless),
        };
        self.ends(line).and(Ok(line))
    }

    /// Succeeds if a term that depends on `x` alone has one value throughout.
    fn is_constant(&self, term: &Term, x: &Term) -> std::result::Result<(), Obstacle> {
        let line @ Line { first, step } = self.line(x)?;
        let [low, high] = self.ends(line).map(|[a, b]| [a.min(b), a.max(b)])?;
        let is_between = |member: i128| (low..=high).contains(&member);
        match term {
            _ if step == 0 => Ok(()),
            Term::Unary(Function::TrailingZeros | Function::LowestBit, _) => {
                let is_same = first.trailing_zeros() < step.trailing_zeros();
                is_same.then_some(()).ok_or(SplitByRemainder(2))
            }
            Term::Among(members, _) if !members.iter().any(|&it| is_between(it.into())) => Ok(()),
            Term::Within(set, _) if set.members().find(|&it| it >= low) > Some(high) => Ok(()),
            Term::Unary(..) if self.len > MOST_PARTS.into() => Err(Hopeless),
            _ => Err(SplitInHalves),
        }
    }

    fn binary(&self, op: Op, a: Line, b: Line) -> Found {
        let line = |first, step| Ok(Line { first, step });
        let at_first = || op.apply(a.first, b.first).ok_or(Hopeless);
        match (op, a.step, b.step) {
            (_, 0, 0) => line(at_first()?, 0),
            (Op::Add, ..) => line(a.first + b.first, a.step + b.step),
            (Op::Subtract, ..) => line(a.first - b.first, a.step - b.step),
            (Op::Min | Op::Max | Op::Distance, ..) => {
                let is_less = self.compared(self.binary(Op::Subtract, a, b)?, Relation::Less)?;
                let (low, high) = if is_less { (a, b) } else { (b, a) };
                match op {
                    Op::Min => Ok(low),
                    Op::Max => Ok(high),
                    _ => self.binary(Op::Subtract, high, low),
                }
            }
            (_, 0, _) if op.is_commutative() => self.binary(op, b, a),
            (Op::Multiply, _, 0) => line(a.first * b.first, a.step * b.first),
            _ if self.ends(a)?.iter().chain(&self.ends(b)?).any(|&end| end < 0) => Err(Hopeless),
            (Op::Divide, _, 0) => self.quotient(a, b.first),
            (Op::ShiftRight, _, 0) if b.first < 64 => self.quotient(a, 1 << b.first),
            (Op::Remainder, _, 0) => {
                line(at_first()?, a.step - self.quotient(a, b.first)?.step * b.first)
            }
            (Op::And | Op::Or | Op::Xor, _, 0) => {
                let width = (b.first as u128 + 1).next_power_of_two() as i128;
                match a.step % width {
                    0 => line(at_first()?, if op == Op::And { 0 } else { a.step }),
                    _ => Err(SplitByRemainder(2)),
                }
            }
            _ => Err(Hopeless),
        }
    }

    fn quotient(&self, a: Line, divisor: i128) -> Found {
        let [first, last] = self.ends(a)?.map(|end| end.checked_div(divisor).ok_or(Hopeless));
        let (first, changes) = (first?, (last? - first?).abs());
        let rounds = divisor / i128::from(gcd(a.step.unsigned_abs() as u64, divisor as u64));
        match (changes, rounds) {
            (0, _) => Ok(Line::constant(first)),
            (_, 1) => Ok(Line { first, step: a.step / divisor }),
            _ if changes < rounds => Err(SplitInHalves),
            _ => Err(SplitByRemainder(rounds)),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::super::Point;
    use super::*;

    fn terms() -> impl Strategy<Value = Term> {
        use Function::*;
        use Op::*;
        let ops = vec![Add, Multiply, Divide, Remainder, ShiftRight, And, Or, Xor, Min, Distance];
        let functions = vec![TrailingZeros, LowestBit, HighestBit, BitLength, Isqrt, Popcount];
        let leaf = prop_oneof![Just(Term::Argument(0)), (1..9i64).prop_map(Term::Int)];
        leaf.prop_recursive(4, 12, 3, move |term| {
            let (op, function) = (ops.clone(), functions.clone());
            prop_oneof![
                3 => (term.clone(), prop::sample::select(op), term.clone())
                    .prop_map(|(a, op, b)| a.with(op, b)),
                1 => (term.clone(), prop::sample::select(function)).prop_map(|(x, f)| x.apply(f)),
                1 => (term.clone(), term.clone(), term.clone())
                    .prop_map(|(a, b, c)| a.is(Relation::Less, b.clone()).choose(b, c)),
                1 => (term.clone(), term).prop_map(|(a, b)| a.among(vec![1, 70]).choose(b, 0.into())),
            ]
        })
    }

    proptest! {
        #![proptest_config(crate::testing::cases(300))]

        #[test]
        fn the_runs_hold_the_values_of_the_heaps(term in terms(), from in 1..90i64, len in 0..200i64) {
            let heaps = from..=from + len;
            if let Some(runs) = term.value_runs(&heaps, &[], &Budget::default()).unwrap() {
                let copies = |run: &ValueRun| std::iter::repeat_n(*run, run.times as usize);
                let values = runs.iter().flat_map(copies).flat_map(ValueRun::values);
                let mut found: Vec<_> = values.map(|value| Some(i128::from(value))).collect();
                let mut wanted: Vec<_> =
                    heaps.map(|heap| term.at(Point { ints: &[heap], list: &[] })).collect();
                found.sort_unstable();
                wanted.sort_unstable();
                prop_assert_eq!(found, wanted);
            }
        }
    }

    #[test]
    fn a_recurrence_takes_few_runs() {
        let (n, budget) = (Term::Argument(0), Budget::default());
        let half = n.clone().with(Op::Divide, 2);
        let term =
            n.with(Op::Remainder, 2).equals(0).choose(half.clone(), Term::Recur(0, half.into()));
        let runs = term.value_runs(&(1..=1 << 60), &[], &budget).unwrap().unwrap();
        assert!(runs.len() < 200);
        assert_eq!(runs.iter().map(|run| run.len * run.times).sum::<u64>(), 1 << 60);
    }
}
