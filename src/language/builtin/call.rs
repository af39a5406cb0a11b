//! A call in progress. Its arguments are computed as the function asks for them.

use super::{Body, Builtin, Form, Kind};
use crate::base::error::{Error, Result};
use crate::base::limits::Budget;
use crate::base::text::Span;
use crate::language::eval::{CONTINUE, Evaluator, Flow, List, Value};
use crate::language::program::{Comprehension, Expr, Node};

pub(crate) struct Call<'c, 'w> {
    pub(super) evaluator: &'c mut Evaluator<'w>,
    pub(super) function: Builtin,
    form: &'static Form,
    arguments: &'c [Expr],
}

/// Is shown an item, and where it came from.
pub(super) type ItemVisitor<'a> = &'a mut dyn FnMut(Value, &Span) -> Result<Flow>;

impl Builtin {
    pub fn call(self, evaluator: &mut Evaluator, arguments: &[Expr], span: &Span) -> Result<Value> {
        let form = self.form(arguments.len());
        let mut call = Call { evaluator, function: self, form, arguments };
        let fitting = |result: Option<i64>| result.ok_or_else(|| Error::overflow().at(span));
        let result = match form.body {
            Body::General(compute) => return compute(&mut call),
            Body::Unary(apply) => fitting(apply(call.int(0)?))?,
            Body::Binary(apply) => (1..arguments.len())
                .try_fold(call.int(0)?, |so_far, next| fitting(apply(so_far, call.int(next)?)))?,
            Body::Fold(mut so_far, apply) => {
                call.for_each_item(&mut |item, place| {
                    so_far = fitting(apply(so_far, item.int(place)?))?;
                    CONTINUE
                })?;
                so_far
            }
        };
        Ok(if let Kind::Bool = form.result { Value::Bool(result != 0) } else { Value::Int(result) })
    }
}

impl<'c, 'w> Call<'c, 'w> {
    pub(super) fn budget(&self) -> &'w Budget {
        self.evaluator.world().budget()
    }

    pub(super) fn count(&self) -> usize {
        self.arguments.len()
    }

    pub(super) fn place(&self, index: usize) -> &'c Span {
        &self.arguments[index].span
    }

    pub(super) fn value(&mut self, index: usize) -> Result<Value> {
        self.evaluator.value(&self.arguments[index])
    }

    pub(super) fn list(&mut self, index: usize) -> Result<List> {
        self.evaluator.list(&self.arguments[index])
    }

    pub(super) fn collection(&mut self, index: usize) -> Result<Value> {
        self.evaluator.collection(&self.arguments[index])
    }

    pub(super) fn int(&mut self, index: usize) -> Result<i64> {
        let least =
            if let Kind::AtLeast(least) = self.form.argument(index) { least } else { i64::MIN };
        self.evaluator.int_from(least, &self.arguments[index])
    }

    /// An argument that the form keeps from being negative.
    pub(super) fn natural(&mut self, index: usize) -> Result<u64> {
        self.int(index).map(i64::unsigned_abs)
    }

    pub(super) fn list_of(&self, items: impl Iterator<Item = Value>) -> Result<Value> {
        List::collect(items, self.budget()).map(Value::List)
    }

    /// The first argument, if it is written as a comprehension.
    pub(super) fn comprehension(&self) -> Option<&'c Comprehension> {
        if let Node::ListOf(cases) = &self.arguments[0].node { Some(cases) } else { None }
    }

    /// Visits the items of the first argument. Those of a comprehension are computed one by one, so
    /// that it takes no memory and can stop early.
    pub(super) fn for_each_item(&mut self, visit: ItemVisitor) -> Result<()> {
        let Some(Comprehension { clauses, body, .. }) = self.comprehension() else {
            let list = self.list(0)?;
            return self.for_each_of(&list, visit);
        };
        let case = &mut |evaluator: &mut Evaluator| visit(evaluator.value(body)?, &body.span);
        self.evaluator.for_each_case(clauses, case).map(drop)
    }

    /// Visits the items of a list that the first argument gave.
    pub(super) fn for_each_of(&self, list: &List, visit: ItemVisitor) -> Result<()> {
        for item in list.iter() {
            self.budget().tick(1)?;
            if visit(item, self.place(0))?.is_break() {
                break;
            }
        }
        Ok(())
    }
}
