//! Reading integers and conditions with some variables unknown.

use super::affine::{Affine, Term};
use super::linear::{Linear, Members, Reader, Rest};
use crate::base::error::Result;
use crate::base::operator::{Arith, Comparison, Relation};
use crate::language::eval::Value;
use crate::language::program::{Builtin, Expr, Node};

impl<'w> Reader<'w> {
    pub(super) fn affine(&mut self, expr: &Expr) -> Result<Option<Affine>> {
        Ok(self.term(expr)?.and_then(|term| term.as_affine()))
    }

    pub(super) fn term(&mut self, expr: &Expr) -> Result<Option<Term>> {
        let composed = match &expr.node {
            Node::Local(slot) => self.unknown_at(*slot).cloned(),
            Node::Negate(operand) => self.term(operand)?.and_then(|term| term.times(-1)),
            Node::Arith(operator, left, right) => match (self.term(left)?, self.term(right)?) {
                (Some(left), Some(right)) => arithmetic(*operator, &left, &right),
                _ => return Ok(None),
            },
            Node::Builtin(function @ (Builtin::Min | Builtin::Max), several)
                if several.len() > 1 =>
            {
                let terms: Option<Vec<Term>> =
                    several.iter().map(|one| self.term(one)).collect::<Result<_>>()?;
                let varies = |terms: &Vec<Term>| terms.iter().any(|term| constant(term).is_none());
                terms.filter(varies).map(if *function == Builtin::Min {
                    Term::Min
                } else {
                    Term::Max
                })
            }
            _ => None,
        };
        Ok(match composed {
            Some(term) => Some(term),
            None if matches!(expr.node, Node::Arith(..)) => None,
            None => self.known(expr)?.and_then(|value| super::linear::Element::Known(value).term()),
        })
    }

    /// Goes on in the cases where `condition` has the `wanted` truth.
    pub(super) fn assume(&mut self, condition: &Expr, wanted: bool, rest: Rest<'_, 'w>) -> Linear {
        match &condition.node {
            Node::Not(operand) => self.assume(operand, !wanted, rest),
            Node::And(left, right) | Node::Or(left, right) => {
                // The truth of the left side for which the right side is looked at.
                let goes_on = matches!(condition.node, Node::And(..));
                let settled =
                    wanted == goes_on || self.branch(|reader| reader.assume(left, wanted, rest))?;
                Ok(settled
                    && self.branch(|reader| {
                        reader
                            .assume(left, goes_on, &mut |reader| reader.assume(right, wanted, rest))
                    })?)
            }
            _ => match (self.known(condition)?, &condition.node) {
                (Some(Value::Bool(truth)), _) => Ok(truth != wanted || rest(self)?),
                (None, Node::Compare(first, links)) => self.chain(first, links, wanted, rest),
                _ => Ok(false),
            },
        }
    }

    fn chain(
        &mut self,
        left: &Expr,
        links: &[(Comparison, Expr)],
        wanted: bool,
        rest: Rest<'_, 'w>,
    ) -> Linear {
        let Some(((comparison, right), later)) = links.split_first() else {
            return Ok(!wanted || rest(self)?);
        };
        if !wanted && !self.branch(|reader| reader.link(left, *comparison, right, false, rest))? {
            return Ok(false);
        }
        if !wanted && later.is_empty() {
            return Ok(true);
        }
        self.branch(|reader| {
            reader.link(left, *comparison, right, true, &mut |reader| {
                reader.chain(right, later, wanted, rest)
            })
        })
    }

    fn link(
        &mut self,
        left: &Expr,
        comparison: Comparison,
        right: &Expr,
        wanted: bool,
        rest: Rest<'_, 'w>,
    ) -> Linear {
        if let Some(divisor) = self.divisibility(left, comparison, right)?.filter(|_| wanted) {
            self.case.memberships.push((divisor, Members::Divisors));
            return rest(self);
        }
        let Some(left) = self.term(left)? else { return Ok(false) };
        match comparison {
            Comparison::Order(relation) => match self.term(right)? {
                Some(right) => self.relate(
                    &left,
                    if wanted { relation } else { relation.opposite() },
                    &right,
                    rest,
                ),
                None => Ok(false),
            },
            Comparison::In | Comparison::NotIn => {
                self.test_membership(&left, right, wanted == (comparison == Comparison::In), rest)
            }
        }
    }

    /// The `d` of `n % d == 0`, if it is known to be from 1 to `n`.
    fn divisibility(
        &mut self,
        left: &Expr,
        comparison: Comparison,
        right: &Expr,
    ) -> Result<Option<Affine>> {
        let (
            Node::Arith(Arith::Remainder, heap, divisor),
            Comparison::Order(Relation::Equal),
            Node::Int(0),
        ) = (&left.node, comparison, &right.node)
        else {
            return Ok(None);
        };
        let (Some(heap), Some(divisor)) = (self.affine(heap)?, self.affine(divisor)?) else {
            return Ok(None);
        };
        let shown = |claim: Affine| {
            self.case
                .constraints
                .iter()
                .any(|&known| (claim - known).as_constant().is_some_and(|slack| slack >= 0))
        };
        let is_within =
            shown(divisor - 1.into()) && (shown(heap - divisor) || shown(heap - divisor * 2));
        Ok((heap == Affine::variable(0) && is_within).then_some(divisor))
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
        match larger
            .minus(smaller)
            .and_then(|difference| difference.minus(&Affine::from(gap).into()))
        {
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

fn constant(term: &Term) -> Option<i64> {
    term.as_affine()?.as_constant()?.try_into().ok()
}

fn arithmetic(operator: Arith, left: &Term, right: &Term) -> Option<Term> {
    match (operator, constant(left), constant(right)) {
        (_, Some(a), Some(b)) => operator.apply(a, b).ok().map(|value| Affine::from(value).into()),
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
