//! The value of a lowered expression, for the parts of a rule that a reader cannot follow itself.

use super::{Expr, Node, Operation, Step, Var};
use crate::base::error::{Error, Result};
use crate::base::limits::with_stack;
use crate::base::operator::{Arith, Comparison, SetOp};
use crate::base::text::Span;
use crate::language::eval::{Evaluator, List, ListBuilder, Value, World};
use crate::language::program::{self, Node as Written};

pub(crate) struct Interpreter<'w> {
    world: &'w World,
    /// By [`Var`].
    values: Vec<Option<Value>>,
    /// The error that has ended the work, if one has.
    error: Option<Error>,
}

type Rest<'a, 'w> = &'a mut dyn FnMut(&mut Interpreter<'w>) -> Option<()>;

impl<'w> Interpreter<'w> {
    pub fn new(world: &'w World) -> Self {
        Self { world, values: Vec::new(), error: None }
    }

    pub fn set(&mut self, variable: Var, value: Option<Value>) {
        self.values.resize(self.values.len().max(variable.0 + 1), None);
        self.values[variable.0] = value;
    }

    /// `None` if it needs a variable that is not set, or has no result. Only limits are errors.
    pub fn value(&mut self, expr: &Expr) -> Result<Option<Value>> {
        let value = self.expr(expr);
        self.error.take().filter(|error| !error.is_invalid()).map_or(Ok(value), Err)
    }

    fn unless_failed<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.error = Some(error)).ok()
    }

    fn truth(&mut self, expr: &Expr) -> Option<bool> {
        if let Value::Bool(truth) = self.expr(expr)? { Some(truth) } else { None }
    }

    fn int(&mut self, expr: &Expr) -> Option<i64> {
        if let Value::Int(int) = self.expr(expr)? { Some(int) } else { None }
    }

    fn expr(&mut self, expr: &Expr) -> Option<Value> {
        with_stack(|| match &expr.node {
            Node::Constant(value, _) => Some(value.clone()),
            Node::Variable(variable) => self.values.get(variable.0)?.clone(),
            Node::Global(id) => self.unless_failed(self.world.global(*id).cloned()),
            Node::Words(_) | Node::Query(..) => None,
            Node::Given(steps, body) => {
                self.steps(steps, &mut |_| Some(())).and_then(|()| self.expr(body))
            }
            Node::Cases(steps, item) => {
                let mut list = ListBuilder::new(self.world.budget());
                self.steps(steps, &mut |this| {
                    let item = this.expr(item)?;
                    this.unless_failed(list.push(item))
                })?;
                self.unless_failed(list.finish()).map(Value::List)
            }
            Node::Apply(Operation::Choice, all) => {
                let holds = self.truth(&all[0])?;
                self.expr(&all[if holds { 1 } else { 2 }])
            }
            Node::Apply(operation @ (Operation::And | Operation::Or), all) => {
                let neutral = *operation == Operation::And;
                let settling = all.iter().map(|one| self.truth(one)).find(|&x| x != Some(neutral));
                settling.unwrap_or(Some(neutral)).map(Value::Bool)
            }
            Node::Apply(operation, operands) => {
                let values = operands.iter().map(|one| self.expr(one)).collect::<Option<_>>()?;
                self.unless_failed(operation.apply(values, self.world, &expr.span))
            }
        })
    }

    fn steps(&mut self, steps: &[Step], rest: Rest<'_, 'w>) -> Option<()> {
        self.unless_failed(self.world.budget().tick(1))?;
        let Some((first, later)) = steps.split_first() else { return rest(self) };
        let rest: Rest = &mut |this| with_stack(|| this.steps(later, rest));
        match first {
            Step::Let(variable, value) => {
                let value = self.expr(value)?;
                self.set(*variable, Some(value));
                rest(self)
            }
            Step::If(test) => {
                if self.truth(test)? {
                    rest(self)
                } else {
                    Some(())
                }
            }
            Step::Require(test) => self.truth(test)?.then(|| rest(self))?,
            Step::For(variable, first, last) => {
                (self.int(first)?..=self.int(last)?).try_for_each(|number| {
                    self.set(*variable, Some(Value::Int(number)));
                    rest(self)
                })
            }
            Step::Each { index, lists } => {
                let column = |(variable, list): &(Var, Expr)| match self.expr(list)? {
                    Value::List(list) => Some((*variable, list)),
                    _ => None,
                };
                let columns: Vec<(Var, List)> = lists.iter().map(column).collect::<Option<_>>()?;
                (0..columns.iter().map(|(_, list)| list.len()).min()?).try_for_each(|at| {
                    index.iter().for_each(|index| self.set(*index, Some(Value::Int(at as i64))));
                    columns.iter().for_each(|(item, list)| self.set(*item, Some(list.at(at))));
                    rest(self)
                })
            }
            Step::Branch(all) => all.iter().try_for_each(|one| self.steps(one, rest)),
            Step::Partition { .. } | Step::Offer(_) | Step::Part(_) => None,
        }
    }
}

impl Operation {
    /// Has the evaluator carry out an operation that needs all its operands.
    pub fn apply(self, operands: Vec<Value>, world: &World, span: &Span) -> Result<Value> {
        let at = |node| program::Expr { node, span: span.clone() };
        let operand = |slot| Box::new(at(Written::Local(slot)));
        let all = || (0..operands.len()).map(|slot| *operand(slot)).collect::<Vec<_>>();
        let test = |comparison| Written::Compare(operand(0), vec![(comparison, *operand(1))]);
        let node = match self {
            Self::List => return List::collect(operands, world.budget()).map(Value::List),
            Self::Join | Self::Union if operands.len() != 2 => {
                let empty = List::of_ints(&[], world.budget())?.into();
                let add = |so_far, next| self.apply(vec![so_far, next], world, span);
                return operands.into_iter().try_fold(empty, add);
            }
            Self::Join => {
                operands[0].clone().list(span)?;
                Written::Arith(Arith::Add, operand(0), operand(1))
            }
            Self::Arith(operator) => Written::Arith(operator, operand(0), operand(1)),
            Self::Compare(relation) => test(Comparison::Order(relation)),
            Self::Member => test(Comparison::In),
            Self::Not => Written::Not(operand(0)),
            Self::Union => Written::SetOp(SetOp::Union, operand(0), operand(1)),
            Self::Except => Written::SetOp(SetOp::Except, operand(0), operand(1)),
            Self::Range => Written::Range(operand(0), operand(1)),
            Self::From => Written::From(operand(0)),
            Self::Index => Written::Index(operand(0), operand(1)),
            Self::Slice => {
                let last = (operands.len() > 2).then(|| operand(2));
                Written::Slice { list: operand(0), first: operand(1), last }
            }
            Self::Text => Written::Text(all().into_iter().map(program::Piece::Hole).collect()),
            Self::Builtin(function) => Written::Builtin(function, all()),
            Self::Call(function) => Written::Call(function, all()),
            Self::And | Self::Or | Self::Choice => unreachable!("these skip operands"),
        };
        let mut evaluator = Evaluator::new(world);
        operands.into_iter().enumerate().for_each(|(slot, value)| evaluator.set(slot, value));
        evaluator.value(&at(node))
    }
}
