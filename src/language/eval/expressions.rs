//! The value of an expression. Integers and conditions have paths of their own, which build no
//! [`Value`] on the way.

use std::fmt::Write;
use std::ops::Range;

use smallvec::SmallVec;

use super::list::checked_index;
use super::{Endless, Evaluator, List, ListBuilder, Recipe, Value};
use crate::base::error::{Error, Result};
use crate::base::limits::{Lease, MAX_CALL_DEPTH, with_stack};
use crate::base::operator::{Arith, Comparison, Undefined};
use crate::base::text::Span;
use crate::language::check::mismatch;
use crate::language::program::{Expr, FunctionId, Node, Piece, Slot};

impl Evaluator<'_> {
    #[inline]
    pub fn int(&mut self, expr: &Expr) -> Result<i64> {
        match expr.node {
            Node::Int(value) => Ok(value),
            Node::Local(slot) => self.local(slot, &expr.span)?.int(&expr.span),
            _ => self.compound_int(expr),
        }
    }

    fn compound_int(&mut self, expr: &Expr) -> Result<i64> {
        match &expr.node {
            Node::Arith(operator, left, right) => {
                arithmetic(*operator, self.int(left)?, self.int(right)?, &expr.span)
            }
            Node::Global(id) => self.global(*id)?.int(&expr.span),
            _ => self.value(expr)?.int(&expr.span),
        }
    }

    pub fn truth(&mut self, expr: &Expr) -> Result<bool> {
        match &expr.node {
            Node::Compare(first, rest) => self.comparison(first, rest),
            Node::And(left, right) => Ok(self.truth(left)? && self.truth(right)?),
            Node::Or(left, right) => Ok(self.truth(left)? || self.truth(right)?),
            Node::Not(operand) => Ok(!self.truth(operand)?),
            _ => self.value(expr)?.truth(&expr.span),
        }
    }

    /// A finite list.
    pub fn list(&mut self, expr: &Expr) -> Result<List> {
        self.value(expr)?.list(&expr.span)
    }

    pub fn value(&mut self, expr: &Expr) -> Result<Value> {
        let span = &expr.span;
        Ok(match &expr.node {
            Node::Int(value) => Value::Int(*value),
            Node::Bool(value) => Value::Bool(*value),
            Node::Local(slot) => self.local(*slot, span)?.clone(),
            Node::Global(id) => self.global(*id)?.clone(),
            Node::Negate(operand) => {
                Value::Int(arithmetic(Arith::Subtract, 0, self.int(operand)?, span)?)
            }
            Node::Arith(Arith::Add, left, right) => {
                let first = self.value(left)?;
                self.add(first, left, right, span)?
            }
            Node::Arith(..) => Value::Int(self.compound_int(expr)?),
            Node::Compare(..) | Node::And(..) | Node::Or(..) | Node::Not(_) => {
                Value::Bool(self.truth(expr)?)
            }
            Node::Choice { condition, then, otherwise } => {
                let chosen = if self.truth(condition)? { then } else { otherwise };
                self.value(chosen)?
            }
            Node::Index(list, index) => self.item(list, index)?,
            _ => self.built(expr).map_err(|error| error.at(span))?,
        })
    }

    /// The values that take more work, kept apart so that `value` has a small stack frame.
    #[inline(never)]
    fn built(&mut self, expr: &Expr) -> Result<Value> {
        let span = &expr.span;
        Ok(match &expr.node {
            Node::Text(pieces) => self.text(pieces)?,
            Node::Sequence(sequence) => Endless::value(Recipe::Sequence(*sequence))?,
            Node::Range(first, last) => {
                List::range(self.int(first)?..=self.int(last)?, self.world.budget())?.into()
            }
            Node::From(first) => Endless::value(Recipe::From(self.int(first)?))?,
            Node::SetOp(operator, left, right) => {
                let (left, right) = (self.collection(left)?, self.collection(right)?);
                self.combine(*operator, left, right, span)?
            }
            Node::List(items) => self.list_literal(items)?.into(),
            Node::Set(items) => self.set_literal(items, span)?,
            Node::ListOf(comprehension) => self.list_of(comprehension)?.into(),
            Node::SetOf(comprehension) => self.set_of(comprehension)?,
            Node::Slice { list, first, last } => self.slice(list, first, last.as_deref())?.into(),
            Node::Builtin(function, arguments) => function.call(self, arguments, span)?,
            Node::Call(function, arguments) => self.call(*function, arguments)?,
            Node::Query(..) => self.ask(expr, None)?,
            _ => unreachable!("`value` handles the rest"),
        })
    }

    #[inline]
    fn local(&self, slot: Slot, place: &Span) -> Result<&Value> {
        self.variable(slot).ok_or_else(|| unset(place))
    }

    /// `first` is the value of `left`.
    #[inline]
    pub(super) fn add(
        &mut self,
        first: Value,
        left: &Expr,
        right: &Expr,
        span: &Span,
    ) -> Result<Value> {
        match first {
            Value::Int(first) => {
                arithmetic(Arith::Add, first, self.int(right)?, span).map(Value::Int)
            }
            first @ (Value::List(_) | Value::Endless(_)) => {
                self.join(&first.list(&left.span)?, right).map_err(|error| error.at(span))
            }
            other => other.int(&left.span).map(Value::Int),
        }
    }

    #[inline(never)]
    fn join(&mut self, first: &List, second: &Expr) -> Result<Value> {
        let second = self.list(second)?;
        let mut joined = ListBuilder::new(self.world.budget());
        joined.expect(first.len().saturating_add(second.len()))?;
        joined.extend(first)?;
        joined.extend(&second)?;
        joined.finish().map(Value::List)
    }

    fn comparison(&mut self, first: &Expr, rest: &[(Comparison, Expr)]) -> Result<bool> {
        let (mut left, mut left_place) = (self.value(first)?, &first.span);
        for (comparison, operand) in rest {
            let right = match comparison {
                Comparison::Order(_) => self.value(operand)?,
                Comparison::In | Comparison::NotIn => self.collection(operand)?,
            };
            if !matches!(left, Value::Int(_)) {
                self.world.budget().tick(left.steps_to_compare())?;
            }
            let holds = match (comparison, &left, &right) {
                (Comparison::Order(relation), Value::Int(a), Value::Int(b)) => {
                    relation.holds(a.cmp(b))
                }
                (Comparison::Order(_), ..) if left.value_type() != right.value_type() => {
                    return Err(mismatch(left.value_type(), right.value_type(), &operand.span)
                        .label(right.brief()));
                }
                (Comparison::Order(relation), ..) => relation
                    .holds(left.finite(left_place)?.order(&right.clone().finite(&operand.span)?)),
                _ => {
                    self.is_member(&left.finite(left_place)?, &right, left_place)?
                        == (*comparison == Comparison::In)
                }
            };
            if !holds {
                return Ok(false);
            }
            (left, left_place) = (right, &operand.span);
        }
        Ok(true)
    }

    fn item(&mut self, list: &Expr, index: &Expr) -> Result<Value> {
        let list = match (&list.node, &index.node) {
            // A list in a variable is read where it lies.
            (&Node::Local(slot), _) if matches!(self.variable(slot), Some(Value::List(_))) => {
                let at = self.int(index)?;
                let Some(Value::List(list)) = self.variable(slot) else { unreachable!("it was") };
                return Ok(list.nth(list.index(at, &index.span)?));
            }
            (Node::Query(..), &Node::Int(at)) => {
                self.ask(list, Some(at)).map_err(|error| error.at(&list.span))?.list(&list.span)?
            }
            _ => self.list(list)?,
        };
        Ok(list.nth(list.index(self.int(index)?, &index.span)?))
    }

    fn slice(&mut self, list: &Expr, first: &Expr, last: Option<&Expr>) -> Result<List> {
        let list = self.list(list)?;
        list.slice(self.slice_indices(list.size(), first, last)?, self.world.budget())
    }

    pub(super) fn slice_indices(
        &mut self,
        len: u64,
        first: &Expr,
        last: Option<&Expr>,
    ) -> Result<Range<u64>> {
        let from = self.int(first)?;
        let to = last.map_or(Ok(len as i64 - 1), |last| self.int(last))?;
        if to < from {
            return Ok(0..0);
        }
        let start = checked_index(from, len, &first.span)?;
        Ok(start..checked_index(to, len, &last.unwrap_or(first).span)? + 1)
    }

    fn text(&mut self, pieces: &[Piece]) -> Result<Value> {
        let (mut text, mut lease, budget) = (String::new(), Lease::default(), self.world.budget());
        for piece in pieces {
            match piece {
                Piece::Plain(plain) => text.push_str(plain),
                Piece::Hole(expr) => {
                    let mut separator = "";
                    self.value(expr)?.finite(&expr.span)?.for_each_word(&mut |word| {
                        _ = write!(text, "{}{word}", std::mem::replace(&mut separator, " "));
                        lease.cover(2 * text.capacity(), budget)?;
                        budget.tick(1)
                    })?;
                }
            }
        }
        drop(lease);
        Value::text(text, budget)
    }

    fn call(&mut self, id: FunctionId, arguments: &[Expr]) -> Result<Value> {
        let program = self.world.program();
        let function = &program.symbols.functions[id.index()];
        if self.calls == MAX_CALL_DEPTH {
            return Err(Error::limit(format!(
                "calls of `{}` nest more than {MAX_CALL_DEPTH} deep",
                function.name
            ))
            .help("does the recursion have a case that ends it?"));
        }
        self.world.budget().tick(1)?;
        let values: SmallVec<[Value; 4]> =
            arguments.iter().map(|one| self.value(one)).collect::<Result<_>>()?;
        self.calls += 1;
        let result = self.in_new_frame(|this| {
            this.stack.extend(values.iter().cloned().map(Some));
            with_stack(|| this.value(&program.functions[id.index()]))
        });
        self.calls -= 1;
        result.map_err(|error| {
            let shown: Vec<String> = values.iter().map(Value::brief).collect();
            error.during(&format!("in the call {}({})", function.name, shown.join(", ")))
        })
    }
}

#[inline]
fn arithmetic(operator: Arith, a: i64, b: i64, place: &Span) -> Result<i64> {
    #[cold]
    fn failure(why: Undefined, operator: Arith, a: i64, b: i64, place: &Span) -> Error {
        Error::undefined(why).at(place).label(format!("this is {a} {} {b}", operator.symbol()))
    }
    operator.apply(a, b).map_err(|why| failure(why, operator, a, b, place))
}

#[cold]
fn unset(place: &Span) -> Error {
    Error::invalid(format!("`{}` has no value yet", place.text()))
        .at(place)
        .note("the statement that sets it has not run")
}
