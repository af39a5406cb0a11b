//! Reading integers and conditions with some variables unknown.

use super::Amounts;
use super::affine::{Affine, Term};
use super::linear::{Linear, Members, Reader, Rest};
use crate::base::error::Result;
use crate::base::limits::with_stack;
use crate::base::operator::{Arith, Relation};
use crate::language::eval::Value;
use crate::language::program::Builtin;
use crate::lower::{Expr, Node, Operation};

impl<'w> Reader<'w> {
    pub(super) fn affine(&mut self, expr: &Expr) -> Result<Option<Affine>> {
        Ok(self.term(expr)?.and_then(|term| term.as_affine()))
    }

    pub(super) fn term(&mut self, expr: &Expr) -> Result<Option<Term>> {
        let composed = match expr.applied() {
            Some((Operation::Arith(operator), [left, right])) => {
                let both = with_stack(|| self.term(left))?.zip(with_stack(|| self.term(right))?);
                return Ok(both.and_then(|(left, right)| arithmetic(operator, &left, &right)));
            }
            Some((
                Operation::Builtin(function @ (Builtin::Min | Builtin::Max)),
                all @ [_, _, ..],
            )) => {
                let terms: Option<Vec<Term>> =
                    all.iter().map(|one| with_stack(|| self.term(one))).collect::<Result<_>>()?;
                let varies = |terms: &Vec<Term>| terms.iter().any(|term| term.as_int().is_none());
                terms.filter(varies).map(if function == Builtin::Min {
                    Term::Min
                } else {
                    Term::Max
                })
            }
            _ => expr.as_variable().and_then(|variable| self.unknown.get(&variable).cloned()),
        };
        Ok(match composed {
            None => match self.interpreter.value(expr)? {
                Some(Value::Int(known)) => Some(known.into()),
                _ => None,
            },
            term => term,
        })
    }

    /// Goes on in the cases where `test` has the `wanted` truth.
    pub(super) fn assume(&mut self, test: &Expr, wanted: bool, rest: Rest<'_, 'w>) -> Linear {
        match (&test.node, test.applied()) {
            (Node::Given(steps, test), _) => {
                self.steps(steps, &mut |it| it.assume(test, wanted, rest))
            }
            (_, Some((Operation::Not, [only]))) => self.assume(only, !wanted, rest),
            (_, Some((join @ (Operation::And | Operation::Or), all))) => {
                self.junction(all, join == Operation::And, wanted, rest)
            }
            (_, applied) => match (self.interpreter.value(test)?, applied) {
                (Some(Value::Bool(truth)), _) => Ok(truth != wanted || rest(self)?),
                (None, Some((Operation::Member, [item, set]))) => {
                    self.membership(item, set, wanted, rest)
                }
                (None, Some((Operation::Compare(relation), [left, right]))) => {
                    let relation = if wanted { relation } else { relation.opposite() };
                    self.comparison(left, relation, right, rest)
                }
                _ => Ok(false),
            },
        }
    }

    /// Each operand is looked at if those before it are `neutral`.
    fn junction(
        &mut self,
        all: &[Expr],
        neutral: bool,
        wanted: bool,
        rest: Rest<'_, 'w>,
    ) -> Linear {
        let [first, later @ ..] = all else { return Ok(false) };
        if later.is_empty() {
            return self.assume(first, wanted, rest);
        }
        let later = |reader: &mut Self, rest: Rest<'_, 'w>| {
            reader
                .assume(first, neutral, &mut |reader| reader.junction(later, neutral, wanted, rest))
        };
        let settled =
            wanted == neutral || self.branch(|reader| reader.assume(first, wanted, rest))?;
        Ok(settled && self.branch(|reader| later(reader, rest))?)
    }

    fn membership(&mut self, item: &Expr, set: &Expr, wanted: bool, rest: Rest<'_, 'w>) -> Linear {
        let (Some(member), Some(set)) = (self.affine(item)?, self.interpreter.value(set)?) else {
            return Ok(false);
        };
        let set = match Amounts::of(&set, self.world)? {
            Some(Amounts::Runs(runs)) if !wanted => Amounts::Runs(runs.complement()),
            Some(whole) if wanted => whole,
            _ => return Ok(false),
        };
        self.among(member, Members::Set(set), rest)
    }

    pub(super) fn among(&mut self, member: Affine, set: Members, rest: Rest<'_, 'w>) -> Linear {
        self.branch(|reader| {
            reader.case.memberships.push((member, set));
            rest(reader)
        })
    }

    fn comparison(&mut self, a: &Expr, relation: Relation, b: &Expr, rest: Rest<'_, 'w>) -> Linear {
        if let Some((Operation::Arith(Arith::Remainder), [heap, divisor])) = a.applied()
            && (relation, b.as_int()) == (Relation::Equal, Some(0))
            && let (Some(heap), Some(divisor)) = (self.affine(heap)?, self.affine(divisor)?)
            && self.may_divide(divisor, heap)
        {
            return self.among(divisor, Members::Divisors, rest);
        }
        self.split(a, &mut |reader, a| {
            reader.split(b, &mut |it, b| it.relate(&a, relation, &b, rest))
        })
    }

    /// Whether `heap` is the first coordinate, and `divisor` is known to be from 1 to that.
    fn may_divide(&self, divisor: Affine, heap: Affine) -> bool {
        let shown = |claim: Affine| {
            self.case
                .constraints
                .iter()
                .any(|&known| (claim - known).as_constant().is_some_and(|slack| slack >= 0))
        };
        let is_within =
            shown(divisor - 1.into()) && (shown(heap - divisor) || shown(heap - divisor * 2));
        heap == Affine::variable(0) && is_within
    }

    pub(super) fn relate(
        &mut self,
        left: &Term,
        relation: Relation,
        right: &Term,
        rest: Rest<'_, 'w>,
    ) -> Linear {
        let (larger, smaller, gap) = match relation {
            Relation::AtLeast => (left, right, 0),
            Relation::Greater => (left, right, 1),
            Relation::AtMost => (right, left, 0),
            Relation::Less => (right, left, 1),
            Relation::Equal => {
                return self.relate(left, Relation::AtLeast, right, &mut |reader| {
                    reader.relate(left, Relation::AtMost, right, rest)
                });
            }
            Relation::Unequal => {
                return self.each_of([Relation::Less, Relation::Greater], |reader, side| {
                    reader.relate(left, side, right, rest)
                });
            }
        };
        match larger.minus(smaller).and_then(|difference| difference.minus(&gap.into())) {
            Some(slack) => self.not_negative(std::slice::from_ref(&slack), rest),
            None => Ok(false),
        }
    }

    /// Goes on in the cases where none of `terms` is negative.
    fn not_negative(&mut self, terms: &[Term], rest: Rest<'_, 'w>) -> Linear {
        let Some((first, later)) = terms.split_first() else { return rest(self) };
        let rest: Rest = &mut |reader| reader.not_negative(later, rest);
        match first {
            Term::Min(all) => self.branch(|reader| reader.not_negative(all, rest)),
            Term::Max(any) => {
                self.each_of(any.chunks(1), |reader, one| reader.not_negative(one, rest))
            }
            Term::Quotient(dividend, _) => match dividend.as_constant() {
                Some(constant) => Ok(constant < 0 || rest(self)?),
                None => self.branch(|reader| {
                    reader.case.constraints.push(*dividend);
                    rest(reader)
                }),
            },
        }
    }
}

pub(super) fn arithmetic(operator: Arith, left: &Term, right: &Term) -> Option<Term> {
    match (operator, left.as_int(), right.as_int()) {
        (_, Some(a), Some(b)) => operator.apply(a, b).ok().map(Term::from),
        (Arith::Add, ..) => left.plus(right),
        (Arith::Subtract, ..) => left.minus(right),
        (Arith::Multiply, Some(factor), _) => right.times(factor.into()),
        (Arith::Multiply, _, Some(factor)) => left.times(factor.into()),
        (Arith::Divide, _, Some(by)) => left.over(by.into()),
        (Arith::ShiftLeft, _, Some(bits @ 0..20)) => left.times(1 << bits),
        (Arith::ShiftRight, _, Some(bits @ 0..20)) => left.over(1 << bits),
        _ => None,
    }
}
