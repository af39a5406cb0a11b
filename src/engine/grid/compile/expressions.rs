//! Expressions, with users' functions inlined.

use super::{Compiler, Condition, Int, Term};
use crate::base::operator::{Comparison, Relation};
use crate::engine::grid::machine::Function;
use crate::language::program::{Builtin, Expr, FunctionId, Item, Node, Slot, Type};

const DEEPEST_INLINING: usize = 32;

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
        self.term(expr, Type::Int)?.int()
    }

    pub(super) fn truth(&mut self, expr: &Expr) -> Option<Condition> {
        self.term(expr, Type::Bool)?.truth()
    }

    /// `expected` is a hint, for what only running it can give a type.
    pub(super) fn term(&mut self, expr: &Expr, expected: Type) -> Option<Term> {
        let direct = self.attempt(|this| this.direct(expr, expected));
        direct.or_else(|| self.attempt(|this| this.tabulated(expr, expected)))
    }

    pub(super) fn bind(&mut self, slot: Slot, term: Term) {
        self.frame.resize(self.frame.len().max(slot + 1), None);
        self.frame[slot] = Some(term);
    }

    /// Compiles `body` with other variables.
    pub(super) fn in_frame<T>(
        &mut self,
        frame: Vec<Option<Term>>,
        body: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.frame, frame);
        let result = body(self);
        self.frame = outer;
        result
    }

    pub(super) fn direct(&mut self, expr: &Expr, expected: Type) -> Option<Term> {
        self.visit()?;
        Some(match &expr.node {
            Node::Int(value) => Term::Int(self.constant(*value)),
            Node::Bool(truth) => Term::Truth(self.always(*truth)),
            Node::Local(slot) => self.frame.get(*slot)?.clone()?,
            Node::Global(id) => self.global(*id)?,
            Node::Negate(operand) => Term::Int(self.int(operand).map(|x| self.negated(x))?),
            Node::Not(operand) => Term::Truth(self.truth(operand).map(|holds| self.not(holds))?),
            Node::Arith(operator, a, b) => {
                let (a, b) = (self.int(a)?, self.int(b)?);
                Term::Int(self.arith(*operator, a, b))
            }
            Node::Compare(first, links) => {
                let first = self.term(first, Type::Unknown)?;
                Term::Truth(self.chain(first, links)?)
            }
            Node::And(first, rest) | Node::Or(first, rest) => {
                let first = self.truth(first)?;
                Term::Truth(
                    self.lazily(matches!(expr.node, Node::And(..)), first, |this| {
                        this.truth(rest)
                    })?,
                )
            }
            Node::Choice { condition, then, otherwise } => {
                let condition = self.truth(condition)?;
                if let Some(holds) = condition.known() {
                    return self.term(if holds { then } else { otherwise }, expected);
                }
                let then = self.branch(condition, true, |this| this.term(then, expected))?;
                let otherwise =
                    self.branch(condition, false, |this| this.term(otherwise, expected))?;
                self.select(condition, then, otherwise)?
            }
            Node::Range(first, last) => {
                let (first, last) = (self.int(first)?, self.int(last)?);
                Self::run(first, last)?
            }
            Node::List(items) => match items.as_slice() {
                [Item::Spread(range)] => self.term(range, Type::List)?,
                _ => {
                    let one = |item: &Item| {
                        if let Item::One(one) = item { self.term(one, Type::Unknown) } else { None }
                    };
                    Term::Tuple(items.iter().map(one).collect::<Option<_>>()?)
                }
            },
            Node::Index(list, index) => {
                let (list, index) = (self.term(list, Type::List)?, self.int(index)?);
                self.checked_item(&list, index)?
            }
            Node::Builtin(function, arguments) => self.builtin(*function, arguments)?,
            Node::Call(id, arguments) => {
                self.inline(*id, arguments, |this, body| this.term(body, expected))?
            }
            _ => return None,
        })
    }

    pub(super) fn inline<T>(
        &mut self,
        id: FunctionId,
        arguments: &[Expr],
        compile: impl FnOnce(&mut Self, &Expr) -> Option<T>,
    ) -> Option<T> {
        if self.calls.contains(&id) || self.calls.len() == DEEPEST_INLINING {
            return None;
        }
        let frame = arguments.iter().map(|one| self.term(one, Type::Unknown).map(Some));
        let frame = frame.collect::<Option<_>>()?;
        let body = &self.world.program().functions[id.index()];
        self.calls.push(id);
        let result = self.in_frame(frame, |this| compile(this, body));
        self.calls.pop();
        result
    }

    fn chain(&mut self, left: Term, links: &[(Comparison, Expr)]) -> Option<Condition> {
        match links {
            [] => Some(self.always(true)),
            [(Comparison::Order(relation), right), rest @ ..] => {
                let right = self
                    .term(right, if left.truth().is_some() { Type::Bool } else { Type::Unknown })?;
                let holds = self.related(&left, *relation, &right)?;
                if rest.is_empty() {
                    Some(holds)
                } else {
                    self.lazily(true, holds, |this| this.chain(right, rest))
                }
            }
            [(comparison, set)] => {
                let is_member = self.contains(set, &left)?;
                Some(if *comparison == Comparison::In { is_member } else { self.not(is_member) })
            }
            _ => None,
        }
    }

    pub(super) fn related(&mut self, a: &Term, relation: Relation, b: &Term) -> Option<Condition> {
        let are_equal = match (a, b) {
            (Term::Int(a), Term::Int(b)) => return Some(self.compare(*a, relation, *b)),
            (Term::Truth(a), Term::Truth(b)) => {
                let not_b = self.not(*b);
                self.select(*a, Term::Truth(*b), Term::Truth(not_b))?.truth()?
            }
            _ => {
                let a = self.unpacked(a, None)?;
                let b = self.unpacked(b, None).filter(|b| b.len() == a.len())?;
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

    fn builtin(&mut self, builtin: Builtin, arguments: &[Expr]) -> Option<Term> {
        use Builtin::*;
        let function = match (builtin, arguments) {
            (Min | Max | Len | Sum | Any | All | XorAll, [list]) => {
                return self.fold(builtin, list);
            }
            (Abs, [x]) => return self.int(x).map(|x| Term::Int(self.absolute(x))),
            (IsPrime, [x]) => return self.int(x).and_then(|x| self.is_prime(x)).map(Term::Truth),
            (Isqrt, _) => Function::Isqrt,
            (Popcount, _) => Function::Popcount,
            (BitLength, _) => Function::BitLength,
            (NimMul, _) => Function::NimMul,
            (Min, _) => Function::Min,
            (Max, _) => Function::Max,
            (Gcd, [_, _, ..]) => Function::Gcd,
            (Lcm, [_, _, ..]) => Function::Lcm,
            _ => return None,
        };
        let mut result = self.int(&arguments[0])?;
        if arguments.len() == 1 {
            return Some(Term::Int(self.apply(function, result, result)));
        }
        if matches!(function, Function::Gcd | Function::Lcm) && result.range.least == i64::MIN {
            // The language takes the size of the first argument before it looks at the others.
            result = self.at_least(result, i64::MIN + 1);
        }
        for next in &arguments[1..] {
            let next = self.int(next)?;
            result = self.apply(function, result, next);
        }
        Some(Term::Int(result))
    }
}
