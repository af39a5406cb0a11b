//! Expressions.

use super::{Compiler, Condition, Int, Term};
use crate::base::operator::Relation;
use crate::engine::grid::machine::Function;
use crate::language::builtin::Body;
use crate::language::program::Builtin;
use crate::lower::{Expr, Node, Operation, Type};

impl Term {
    pub fn int(&self) -> Option<Int> {
        if let Self::Int(int) = self { Some(*int) } else { None }
    }

    pub fn truth(&self) -> Option<Condition> {
        if let Self::Truth(condition) = self { Some(*condition) } else { None }
    }
}

impl Compiler<'_> {
    pub(super) fn int(&mut self, expr: &Expr) -> Option<Int> {
        self.term(expr)?.int()
    }

    pub(super) fn truth(&mut self, expr: &Expr) -> Option<Condition> {
        let direct = self.attempt(|this| this.direct(expr)?.truth());
        direct.or_else(|| self.attempt(|this| this.tabulated(expr, &Type::Bool)?.truth()))
    }

    pub(super) fn term(&mut self, expr: &Expr) -> Option<Term> {
        let direct = self.attempt(|this| this.direct(expr));
        direct.or_else(|| self.attempt(|this| this.tabulated(expr, &expr.value_type)))
    }

    pub(super) fn direct(&mut self, expr: &Expr) -> Option<Term> {
        self.visit()?;
        let (operation, operands) = match &expr.node {
            Node::Constant(value, global) => return self.of_constant(value, *global),
            Node::Variable(variable) => return self.variables.get(variable).cloned(),
            Node::Given(steps, body) => {
                return self.steps(steps, &mut |_| Some(())).and(self.term(body));
            }
            _ => expr.applied()?,
        };
        let holds = match (operation, operands) {
            (Operation::Not, [only]) => self.truth(only).map(|holds| self.not(holds)),
            (Operation::And | Operation::Or, all) => {
                self.junction(operation == Operation::And, all)
            }
            (Operation::Member, [item, set]) => self.contains(expr, item, set),
            (Operation::Compare(relation), [a, b]) => {
                let (a, b) = (self.term(a)?, self.term(b)?);
                self.related(&a, relation, &b)
            }
            _ => return self.operation(operation, operands),
        };
        holds.map(Term::Truth)
    }

    fn operation(&mut self, operation: Operation, operands: &[Expr]) -> Option<Term> {
        match (operation, operands) {
            (Operation::Arith(operator), [a, b]) => {
                let (a, b) = (self.int(a)?, self.int(b)?);
                Some(Term::Int(self.arith(operator, a, b)))
            }
            (Operation::Choice, [test, then, otherwise]) => {
                let test = self.truth(test)?;
                if let Some(holds) = test.known() {
                    return self.term(if holds { then } else { otherwise });
                }
                let then = self.branch(test, true, |this| this.term(then))?;
                let otherwise = self.branch(test, false, |this| this.term(otherwise))?;
                self.select(test, then, otherwise)
            }
            (Operation::Range, [first, last]) => Self::run(self.int(first)?, self.int(last)?),
            (Operation::List, all) => {
                all.iter().map(|one| self.term(one)).collect::<Option<_>>().map(Term::Tuple)
            }
            (Operation::Index, [list, index]) => {
                let (list, index) = (self.term(list)?, self.int(index)?);
                self.checked_item(&list, index)
            }
            (Operation::Builtin(function), _) => self.builtin(function, operands),
            _ => None,
        }
    }

    /// `and` of all if `neutral` is true, and otherwise `or`.
    fn junction(&mut self, neutral: bool, all: &[Expr]) -> Option<Condition> {
        let first = self.truth(&all[0])?;
        all[1..]
            .iter()
            .try_fold(first, |so_far, next| self.lazily(neutral, so_far, |it| it.truth(next)))
    }

    pub(super) fn related(&mut self, a: &Term, relation: Relation, b: &Term) -> Option<Condition> {
        let are_equal = match (a, b) {
            (Term::Int(a), Term::Int(b)) => return Some(self.compare(*a, relation, *b)),
            (Term::Truth(a), Term::Truth(b)) => {
                let not_b = self.not(*b);
                self.select(*a, Term::Truth(*b), Term::Truth(not_b))?.truth()?
            }
            _ => {
                let a = self.unpacked(a)?;
                let b = self.unpacked(b).filter(|b| b.len() == a.len())?;
                let start = self.always(true);
                a.iter().zip(&b).try_fold(start, |all, (a, b)| {
                    self.related(a, Relation::Equal, b).map(|equal| self.both(all, equal))
                })?
            }
        };
        match relation {
            Relation::Equal => Some(are_equal),
            Relation::Unequal => Some(self.not(are_equal)),
            _ => None,
        }
    }

    fn builtin(&mut self, builtin: Builtin, operands: &[Expr]) -> Option<Term> {
        let form = builtin.form(operands.len());
        if let Body::Fold(..) | Body::General(_) = form.body {
            return self.fold(builtin, &operands[0]);
        }
        let (function, first) = (Function::from(builtin), self.int(&operands[0])?);
        let result = match (builtin, &operands[1..]) {
            (Builtin::IsPrime, _) => return self.is_prime(first).map(Term::Truth),
            (Builtin::Abs, _) => self.absolute(first),
            (_, []) => self.apply(function, first, first),
            (_, later) => later.iter().try_fold(first, |so_far, next| {
                self.int(next).map(|next| self.apply(function, so_far, next))
            })?,
        };
        Some(match form.result.value_type().into() {
            Type::Bool => Term::Truth(self.compare_to(result, Relation::Unequal, 0)),
            _ => Term::Int(result),
        })
    }
}
