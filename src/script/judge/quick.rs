//! Most statements only do arithmetic on integers in variables and lists. This does that without
//! copying or building a value, and leaves all else, and every error, to the evaluator.

use crate::base::operator::{Arith, Comparison};
use crate::language::builtin::Body;
use crate::language::eval::{Frame, List, Value, World};
use crate::language::program::{Builtin, Expr, Item, Node, Slot, Type};

#[derive(Clone, Copy)]
pub(super) struct Quick<'a> {
    pub world: &'a World,
    pub frame: &'a Frame,
}

/// An integer for a list: in the place of the item at this index, or else at the end.
pub(super) struct Put {
    pub index: Option<usize>,
    pub int: i64,
}

impl<'a> Quick<'a> {
    #[inline]
    pub fn int(&self, expr: &Expr) -> Option<i64> {
        match expr.node {
            Node::Int(int) => Some(int),
            Node::Local(slot) => match self.frame.get(slot)? {
                &Some(Value::Int(int)) => Some(int),
                _ => None,
            },
            _ => self.compound_int(expr),
        }
    }

    fn compound_int(&self, expr: &Expr) -> Option<i64> {
        match &expr.node {
            Node::Arith(operator, a, b) => operator.apply(self.int(a)?, self.int(b)?).ok(),
            Node::Negate(only) => self.int(only)?.checked_neg(),
            Node::Index(list, index) => {
                self.list(list)?.as_ints()?.get(self.index(index)?).copied()
            }
            Node::Choice { condition, then, otherwise } => {
                self.int(if self.truth(condition)? { then } else { otherwise })
            }
            Node::Builtin(Builtin::Len, list) => Some(self.list(&list[0])?.size() as i64),
            Node::Builtin(function, all) => {
                let form = function.form(all.len());
                match (form.body, &all[..]) {
                    _ if form.result.value_type() != Type::Int => None,
                    (Body::Unary(apply), [only]) => apply(self.int(only)?),
                    (Body::Binary(apply), [a, b]) => apply(self.int(a)?, self.int(b)?),
                    _ => None,
                }
            }
            _ => match self.stored(expr)? {
                &Value::Int(int) => Some(int),
                _ => None,
            },
        }
    }

    pub fn truth(&self, expr: &Expr) -> Option<bool> {
        match &expr.node {
            Node::Compare(first, rest) => {
                let mut left = self.int(first)?;
                for (comparison, right) in rest {
                    let Comparison::Order(relation) = comparison else { return None };
                    let right = self.int(right)?;
                    if !relation.holds(left.cmp(&right)) {
                        return Some(false);
                    }
                    left = right;
                }
                Some(true)
            }
            Node::And(a, b) => Some(self.truth(a)? && self.truth(b)?),
            Node::Or(a, b) => Some(self.truth(a)? || self.truth(b)?),
            Node::Not(only) => Some(!self.truth(only)?),
            _ => match self.stored(expr)? {
                &Value::Bool(truth) => Some(truth),
                _ => None,
            },
        }
    }

    /// If `expr` is `with(xs, i, INT)` or `xs + [INT]`, where `xs` is the variable in `slot`.
    pub fn put(&self, expr: &Expr, slot: Slot) -> Option<Put> {
        let is_it = |list: &Expr| matches!(list.node, Node::Local(it) if it == slot);
        match &expr.node {
            Node::Builtin(Builtin::With, all) if is_it(&all[0]) => {
                Some(Put { index: Some(self.index(&all[1])?), int: self.int(&all[2])? })
            }
            Node::Arith(Arith::Add, list, more) if is_it(list) => match &more.node {
                Node::List(items) => match &items[..] {
                    [Item::One(item)] => Some(Put { index: None, int: self.int(item)? }),
                    _ => None,
                },
                _ => None,
            },
            _ => None,
        }
    }

    fn index(&self, expr: &Expr) -> Option<usize> {
        self.int(expr)?.try_into().ok()
    }

    fn list(&self, expr: &Expr) -> Option<&'a List> {
        if let Value::List(list) = self.stored(expr)? { Some(list) } else { None }
    }

    fn stored(&self, expr: &Expr) -> Option<&'a Value> {
        match &expr.node {
            Node::Local(slot) => self.frame.get(*slot)?.as_ref(),
            Node::Global(id) => self.world.computed(*id),
            Node::Index(list, index) => self.list(list)?.as_mixed()?.get(self.index(index)?),
            _ => None,
        }
    }
}
