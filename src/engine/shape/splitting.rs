//! Splits an integer that is linear only piece by piece, such as `max(n - k, 0)`, into cases.

use super::affine::{Affine, Term};
use super::conditions::arithmetic;
use super::linear::{Linear, Reader, Rest};
use crate::base::arrange::Arrange;
use crate::base::operator::Relation;
use crate::language::program::Builtin;
use crate::lower::{Expr, Node, Operation};

/// What is still to be read, given what an expression is in the current case.
pub(super) type With<'a, 'w, T> = &'a mut dyn FnMut(&mut Reader<'w>, T) -> Linear;

impl<'w> Reader<'w> {
    /// Goes on in each case of the choices in `expr`.
    pub(super) fn split(&mut self, expr: &Expr, rest: With<'_, 'w, Term>) -> Linear {
        if let Some(term) = self.term(expr)? {
            return rest(self, term);
        }
        self.branch(|reader| match (&expr.node, expr.applied()) {
            (Node::Given(steps, body), _) => reader.steps(steps, &mut |it| it.split(body, rest)),
            (_, Some((Operation::Choice, [test, then, otherwise]))) => {
                reader.each_of([(true, then), (false, otherwise)], |reader, (truth, arm)| {
                    reader.assume(test, truth, &mut |reader| reader.split(arm, rest))
                })
            }
            (_, Some((operation, operands))) => {
                reader.split_all(operands, &[], &mut |reader, terms| {
                    applied(operation, terms).map_or(Ok(false), |term| rest(reader, term))
                })
            }
            _ => Ok(false),
        })
    }

    /// The same for several, after those that are `done`.
    pub(super) fn split_all(
        &mut self,
        all: &[Expr],
        done: &[Term],
        rest: With<'_, 'w, Vec<Term>>,
    ) -> Linear {
        let Some((first, later)) = all.split_first() else { return rest(self, done.to_vec()) };
        self.split(first, &mut |reader, term| {
            reader.split_all(later, &[done, &[term]].concat(), rest)
        })
    }

    /// Goes on in each case of which operand is the least or the greatest.
    pub(super) fn resolve(&mut self, term: &Term, rest: With<'_, 'w, Affine>) -> Linear {
        let (all, [beats, ties]) = match term {
            Term::Min(all) => (all, [Relation::Less, Relation::AtMost]),
            Term::Max(all) => (all, [Relation::Greater, Relation::AtLeast]),
            plain => return plain.as_affine().map_or(Ok(false), |affine| rest(self, affine)),
        };
        // A tie goes to a term that varies, so that a constant takes only what is left over.
        let mut all: Vec<&Term> = all.iter().collect();
        all.arrange_by_key(|term| term.as_int().is_some());
        self.each_of(0..all.len(), |reader, best| {
            reader.relate_all(all[best], beats, &all[..best], &mut |reader| {
                reader.relate_all(all[best], ties, &all[best + 1..], &mut |it| {
                    it.resolve(all[best], rest)
                })
            })
        })
    }

    fn relate_all(
        &mut self,
        term: &Term,
        relation: Relation,
        all: &[&Term],
        rest: Rest<'_, 'w>,
    ) -> Linear {
        let Some((first, later)) = all.split_first() else { return rest(self) };
        self.relate(term, relation, first, &mut |it| it.relate_all(term, relation, later, rest))
    }
}

fn applied(operation: Operation, terms: Vec<Term>) -> Option<Term> {
    match (operation, &terms[..]) {
        (Operation::Arith(operator), [a, b]) => arithmetic(operator, a, b),
        (Operation::Builtin(Builtin::Min), [_, _, ..]) => Some(Term::Min(terms)),
        (Operation::Builtin(Builtin::Max), [_, _, ..]) => Some(Term::Max(terms)),
        (Operation::Builtin(Builtin::Abs), [x]) => Some(Term::Max(vec![x.clone(), x.times(-1)?])),
        _ => None,
    }
}
