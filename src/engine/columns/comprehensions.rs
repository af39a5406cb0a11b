//! Compiles a comprehension over short lists to operations on whole vectors.

use super::compiler::{Compiler, Int};
use super::lists::Short;
use super::op::{INDICES, ITEM_BOUND, ItemOperator, LANES, ListOp, Operand, TRUTHS};
use crate::base::limits::with_stack;
use crate::base::operator::{Arith, Relation};
use crate::language::program::Builtin;
use crate::lower::{Expr, Operation, Step, Type, Var};

/// The lists that a comprehension's variables go through, and how far.
struct Items {
    lists: Vec<(Var, Short)>,
    len: Int,
}

impl Items {
    /// One that `expr` uses. Without any, it is the same for every item.
    fn used_by(&self, expr: &Expr) -> Option<Short> {
        let used = expr.free_variables();
        self.lists.iter().find(|(variable, _)| used.contains(variable)).map(|it| it.1)
    }
}

impl Compiler<'_> {
    /// A comprehension with one loop, as operations on whole vectors.
    pub(super) fn item_by_item(&mut self, steps: &[Step], item: &Expr) -> Option<Short> {
        let (index, lists, test) = match steps {
            [Step::Each { index, lists }] => (index, lists, None),
            [Step::Each { index, lists }, Step::If(test)] => (index, lists, Some(test)),
            _ => return None,
        };
        let own: Vec<Var> = lists.iter().map(|(variable, _)| *variable).chain(*index).collect();
        test.into_iter().chain([item]).all(|expr| self.suits_vectors(expr, &own)).then_some(())?;
        let mut vectors: Vec<Short> =
            lists.iter().map(|it| self.short(&it.1)).collect::<Option<_>>()?;
        let len = self.least_len(vectors.iter().map(|list| list.len))?;
        vectors.push(Short::fixed(INDICES, len, LANES as i64));
        let items = Items { lists: own.into_iter().zip(vectors).collect(), len };
        let all = Short { len, ..self.vector(item, &items)? };
        let Some(test) = test else { return Some(all) };
        let test = self.vector(test, &items).and_then(|test| self.lists_at(test))?;
        let (list, len, active) = (self.lists_at(all)?, self.here(len)?, self.active());
        let lens = self.column(None)?;
        self.made(self.own(lens), all.bound, |to| {
            Some(ListOp::Filter { to, lens, list, len, test, active })
        })
    }

    fn suits_vectors(&self, expr: &Expr, own: &[Var]) -> bool {
        let is_shared = !expr.free_variables().iter().any(|variable| own.contains(variable));
        matches!(expr.value_type, Type::Int | Type::Bool)
            && match expr.applied() {
                _ if expr.is_atom() => true,
                _ if is_shared => self.hoists,
                Some((operation, operands)) if item_operator(operation, operands).is_some() => {
                    operands.iter().all(|operand| with_stack(|| self.suits_vectors(operand, own)))
                }
                _ => false,
            }
    }

    fn vector(&mut self, expr: &Expr, items: &Items) -> Option<Short> {
        let Some(some) = items.used_by(expr) else {
            let item = self.scalar(expr, &expr.value_type)?;
            let depth = if self.hoists { item.depth } else { self.depth() };
            return self.at_depth(depth, |this| this.filled(item, items.len));
        };
        let Some((operation, operands)) = expr.applied() else { return Some(some) };
        if let (Operation::Choice, [test, then, otherwise]) = (operation, operands) {
            if is_changed(otherwise, then, items) {
                return self.operate(then, Some(test), items);
            }
            let opposite = test.clone().negated();
            if is_changed(then, otherwise, items) && opposite.applied().is_some_and(is_comparison) {
                return self.operate(otherwise, Some(&opposite), items);
            }
        }
        self.operate(expr, None, items)
    }

    /// Applies an operator to the items, or only to those that pass a test.
    fn operate(&mut self, expr: &Expr, only: Option<&Expr>, items: &Items) -> Option<Short> {
        let (operation, operands) = expr.applied()?;
        let (operator, mut operands) =
            (item_operator(operation, operands)?, Vec::from_iter(operands));
        if matches!(operation, Operation::Compare(Relation::Greater | Relation::AtLeast)) {
            operands.reverse();
        }
        let test = if operator.is_none() { Some(operands.remove(0)) } else { only };
        let vector = |this: &mut Self, expr| with_stack(|| this.vector(expr, items));
        let test = match test {
            Some(test) => vector(self, test)?,
            None => Short::fixed(TRUTHS, items.len, 1),
        };
        let a = vector(self, operands[0])?;
        let (item, b) = match operator.is_some() && items.used_by(operands[1]).is_none() {
            true => (Some(self.scalar(operands[1], &operands[1].value_type)?), None),
            false => (None, Some(vector(self, operands[1])?)),
        };
        let (b_depth, b_bound) = match b {
            Some(lists) => (lists.depth, lists.bound),
            None => (if self.hoists { item?.depth } else { self.depth() }, ITEM_BOUND),
        };
        let bound = match operator {
            Some(ItemOperator::Add | ItemOperator::Subtract) => a.bound + b_bound,
            _ if matches!(operation, Operation::Arith(_)) => 2 * a.bound.max(b_bound),
            _ => a.bound.max(b_bound),
        };
        self.at_depth(a.depth.max(b_depth).max(test.depth), |this| {
            let (test, a) = (this.lists_at(test)?, this.lists_at(a)?);
            let b = match b {
                Some(lists) => Operand::Lists(this.lists_at(lists)?),
                None => {
                    Operand::Item { item: this.here(item?)?, active: this.active(), only: test }
                }
            };
            let operator = operator.unwrap_or(ItemOperator::Choose(test));
            let longest = this.longest(items.len)?;
            this.made(items.len, bound, |to| Some(ListOp::Each { operator, to, a, b, longest }))
        })
    }
}

/// Whether `changed` is an operator on the item `plain` and on something that all items share.
fn is_changed(plain: &Expr, changed: &Expr, items: &Items) -> bool {
    matches!(changed.applied(), Some((_, [a, b]))
        if plain.as_variable().is_some_and(|it| a.as_variable() == Some(it)) && items.used_by(b).is_none())
        && changed.value_type == Type::Int
        && items.used_by(plain).is_some()
}

fn is_comparison((operation, _): (Operation, &[Expr])) -> bool {
    matches!(operation, Operation::Compare(_))
}

/// The operator on vectors that does this, with its operands swapped for `>` and `>=`. A choice
/// has one, but only once its test is compiled.
fn item_operator(operation: Operation, operands: &[Expr]) -> Option<Option<ItemOperator>> {
    let are_ints = operands.iter().all(|operand| operand.value_type == Type::Int);
    Some(Some(match (operation, operands.len(), are_ints) {
        (Operation::Choice, ..) => return Some(None),
        (Operation::Arith(Arith::Add), 2, true) => ItemOperator::Add,
        (Operation::Arith(Arith::Subtract), 2, true) => ItemOperator::Subtract,
        (Operation::Builtin(Builtin::Min), 2, true) => ItemOperator::Min,
        (Operation::Builtin(Builtin::Max), 2, true) => ItemOperator::Max,
        (Operation::And, 2, _) | (Operation::Arith(Arith::BitAnd), 2, true) => ItemOperator::And,
        (Operation::Or, 2, _) | (Operation::Arith(Arith::BitOr), 2, true) => ItemOperator::Or,
        (Operation::Arith(Arith::Xor), 2, true) => ItemOperator::Xor,
        (Operation::Compare(Relation::Equal), 2, true) => ItemOperator::Equal,
        (Operation::Compare(Relation::Unequal), 2, true) => ItemOperator::Unequal,
        (Operation::Compare(Relation::Less | Relation::Greater), 2, true) => ItemOperator::Less,
        (Operation::Compare(Relation::AtMost | Relation::AtLeast), 2, true) => ItemOperator::AtMost,
        _ => return None,
    }))
}
