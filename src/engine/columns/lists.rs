//! Compiles lists: short ones, which each row holds, and stretches of constant tables.

use std::rc::Rc;
use std::sync::Arc;

use super::compiler::{Compiler, Held, Int};
use super::kernels::Kernel;
use super::op::{
    Column, INDICES, ITEM_BOUND, ItemOperator, LANES, LONGEST_LIST, ListOp, Lists, ListsAt, Op,
    Operand, STATE_LIST,
};
use crate::base::limits::with_stack;
use crate::base::operator::{Arith, Relation};
use crate::language::eval::{self, Value};
use crate::language::program::Builtin;
use crate::lower::{Expr, Node, Operation, Step, Type, Var};

type WorkOnItems<'a, C> = dyn FnMut(&mut C, Int, Vec<Held>) -> Option<()> + 'a;

const MOST_LISTS: usize = 1 << 8;
const LONGEST_TABLE: usize = 1 << 16;

#[derive(Clone)]
pub(super) enum List {
    Short(Short),
    Stretch { table: Rc<Table>, start: Int, len: Int },
}

#[derive(Clone, Copy)]
pub(super) struct Short {
    lists: Lists,
    pub depth: usize,
    pub len: Int,
    /// No item is larger in size.
    bound: i64,
}

/// Constant lists, end to end.
pub(super) enum Table {
    Ints(Arc<[i64]>),
    /// Each item is a stretch of `inner`.
    Lists {
        starts: Arc<[i64]>,
        lens: Arc<[i64]>,
        inner: Rc<Table>,
    },
}

impl List {
    pub fn len(&self) -> Int {
        let (Self::Short(Short { len, .. }) | Self::Stretch { len, .. }) = self;
        *len
    }
}

impl Short {
    pub fn of_state(len: Int) -> Self {
        Self { lists: STATE_LIST, depth: 0, len, bound: ITEM_BOUND }
    }
}

impl Table {
    /// Adds the memory that it takes to `bytes`.
    fn of(lists: &[eval::List], bytes: &mut usize) -> Option<Self> {
        let len = lists.iter().try_fold(0usize, |len, list| len.checked_add(list.len()));
        *bytes += 2 * size_of::<i64>() * len.filter(|&len| len <= LONGEST_TABLE)?;
        let items = || lists.iter().flat_map(eval::List::iter);
        let int = |item| match item {
            Value::Int(int) => Some(int),
            Value::Bool(truth) => Some(-i64::from(truth)),
            _ => None,
        };
        if let Some(ints) = items().map(int).collect() {
            return Some(Self::Ints(ints));
        }
        let rows = items().map(|item| if let Value::List(row) = item { Some(row) } else { None });
        let rows: Vec<eval::List> = rows.collect::<Option<_>>()?;
        let lens: Arc<[i64]> = rows.iter().map(|row| row.len() as i64).collect();
        let inner = Rc::new(with_stack(|| Self::of(&rows, bytes))?);
        let starts = lens.iter().scan(0, |next, len| Some(std::mem::replace(next, *next + len)));
        Some(Self::Lists { starts: starts.collect(), lens, inner })
    }
}

impl Compiler<'_> {
    pub(super) fn list(&mut self, expr: &Expr) -> Option<List> {
        if let Held::List(list) = self.value(expr)? { Some(list) } else { None }
    }

    pub(super) fn short(&mut self, expr: &Expr) -> Option<Short> {
        match self.list(expr).filter(|_| expr.value_type.item().is(&Type::Int))? {
            List::Short(short) => Some(short),
            stretch => self.pushed(|this, push| {
                this.each(&[stretch], &mut |this, _, items| match items[..] {
                    [Held::Int(item)] => push(this, item),
                    _ => None,
                })
            }),
        }
    }

    pub(super) fn lists_at(&mut self, short: Short) -> Option<ListsAt> {
        Some(ListsAt { lists: short.lists, rows: self.rows_at(short.depth)? })
    }

    /// New lists, made by `op` if there is one.
    fn made(
        &mut self,
        len: Int,
        bound: i64,
        op: impl FnOnce(Lists) -> Option<ListOp>,
    ) -> Option<Short> {
        let lists =
            Some(self.plan.lists).filter(|&it| it < MOST_LISTS && bound < i16::MAX.into())?;
        self.plan.lists += 1;
        op(lists).into_iter().for_each(|op| self.emit(Op::List(op)));
        Some(Short { lists, depth: self.depth(), len, bound })
    }

    pub(super) fn look_up(&mut self, table: Arc<[i64]>, index: Int) -> Option<Int> {
        let index = self.here(index)?;
        self.computed(|to| Op::LookUp { to, table, index })
    }

    pub(super) fn require_index(&mut self, index: Int, end: Int) -> Option<()> {
        let (index, end, active) = (self.here(index)?, self.here(end)?, self.active());
        self.emit(Op::RequireIndex { index, end, active });
        Some(())
    }

    /// The item at an index that is in range.
    pub(super) fn item(&mut self, list: &List, index: Int) -> Option<Held> {
        let (table, at) = match list {
            List::Short(short) => {
                let (list, index) = (self.lists_at(*short)?, self.here(index)?);
                return self
                    .computed(|to| Op::List(ListOp::Item { to, list, index }))
                    .map(Held::Int);
            }
            List::Stretch { table, start, .. } if self.constant(*start) == Some(0) => {
                (table, index)
            }
            List::Stretch { table, start, .. } => (table, self.kernel(Kernel::Add, *start, index)?),
        };
        Some(match &**table {
            Table::Ints(ints) => Held::Int(self.look_up(ints.clone(), at)?),
            Table::Lists { starts, lens, inner } => {
                let (start, len) =
                    (self.look_up(starts.clone(), at)?, self.look_up(lens.clone(), at)?);
                Held::List(List::Stretch { table: inner.clone(), start, len })
            }
        })
    }

    fn least_len(&mut self, lens: impl IntoIterator<Item = Int>) -> Option<Int> {
        let mut lens = lens.into_iter();
        lens.next().and_then(|first| lens.try_fold(first, |a, b| self.kernel(Kernel::Min, a, b)))
    }

    /// Goes through lists together. `work` is given the index and the items.
    pub(super) fn each(&mut self, lists: &[List], work: &mut WorkOnItems<Self>) -> Option<()> {
        let len = self.least_len(lists.iter().map(List::len))?;
        let ends = [self.number(0)?, self.plus(len, -1)?];
        self.nest(Some(ends), &mut |this, index| {
            let items = lists.iter().map(|list| this.item(list, index)).collect::<Option<_>>()?;
            work(this, index, items)
        })
    }

    /// Goes through a list of integers or truths, without making it if it is a comprehension.
    pub(super) fn for_each_item(
        &mut self,
        list: &Expr,
        item_type: &Type,
        ordered_from: Option<usize>,
        work: &mut dyn FnMut(&mut Self, Int) -> Option<()>,
    ) -> Option<()> {
        list.value_type.item().is(item_type).then_some(())?;
        let outer = std::mem::replace(&mut self.ordered_from, ordered_from);
        self.open_expressions += 1;
        match &list.node {
            Node::Cases(steps, item) => self.steps(steps, &mut |this| {
                this.scalar(item, item_type).and_then(|item| work(this, item))
            })?,
            _ => {
                let list = self.list(list)?;
                self.each(&[list], &mut |this, _, items| match items[..] {
                    [Held::Int(item)] => work(this, item),
                    _ => None,
                })?
            }
        }
        (self.ordered_from, self.open_expressions) = (outer, self.open_expressions - 1);
        Some(())
    }

    /// The list of the items that `fill` pushes, from any depth inside.
    fn pushed(
        &mut self,
        fill: impl FnOnce(&mut Self, &mut dyn FnMut(&mut Self, Int) -> Option<()>) -> Option<()>,
    ) -> Option<Short> {
        let zero = self.number(0)?;
        let len = self.kernel(Kernel::Or, zero, zero)?;
        let list = self.made(len, ITEM_BOUND, |_| None)?;
        fill(self, &mut |this, item| {
            let (into, item, active) = (this.lists_at(list)?, this.here(item)?, this.active());
            this.emit(Op::List(ListOp::Push { into, lens: len.column, item, active }));
            Some(())
        })?;
        Some(list)
    }

    pub(super) fn built_list(&mut self, expr: &Expr) -> Option<List> {
        let short = match &expr.node {
            Node::Constant(Value::List(list), _) => {
                let table = Table::of(std::slice::from_ref(list), &mut self.plan.table_bytes)?;
                let (start, len) = (self.number(0)?, self.number(list.len() as i64)?);
                return Some(List::Stretch { table: Rc::new(table), start, len });
            }
            _ if !expr.value_type.item().is(&Type::Int) => return None,
            Node::Cases(steps, item) => match self.item_by_item(steps, item) {
                Some(short) => short,
                None => self.pushed(|this, push| {
                    this.for_each_item(expr, &Type::Int, Some(this.depth()), push)
                })?,
            },
            Node::Apply(operation, operands) => self.list_operation(*operation, operands)?,
            _ => return None,
        };
        Some(List::Short(short))
    }

    fn list_operation(&mut self, operation: Operation, operands: &[Expr]) -> Option<Short> {
        use Operation::Builtin as Function;
        let zero = self.number(0)?;
        match (operation, operands) {
            (Operation::List, all) => self.extended(Short::of_state(zero), all),
            (Operation::Join, [first, later @ ..]) => {
                later.iter().try_fold(self.short(first)?, |head, tail| match tail.applied() {
                    Some((Operation::List, items)) => self.extended(head, items),
                    _ => {
                        let tail = self.short(tail)?;
                        let len = self.kernel(Kernel::Add, head.len, tail.len)?;
                        self.require_room(len)?;
                        self.spliced(head, head.len, tail, zero, len)
                    }
                })
            }
            (Operation::Slice, [list, first, last @ ..]) => {
                let (list, first) = (self.short(list)?, self.int(first)?);
                let end = match last.first() {
                    Some(last) => self.int(last).and_then(|last| self.plus(last, 1))?,
                    None => list.len,
                };
                let has_items = self.kernel(Kernel::Less, first, end)?;
                self.under(has_items, |this| {
                    this.require_index(first, list.len)?;
                    this.kernel(Kernel::AtMost, end, list.len).map(|fits| this.require(fits))
                })?;
                let len = self.kernel(Kernel::Subtract, end, first)?;
                let len = self.kernel(Kernel::And, len, has_items)?;
                match self.constant(first) {
                    Some(0) => Some(Short { len, ..list }),
                    _ => self.spliced(list, zero, list, first, len),
                }
            }
            (Operation::Choice, all) => {
                let (test, then, otherwise) = self.arms(all, Self::short)?;
                let (len, lanes) =
                    (self.select(test, then.len, otherwise.len)?, self.number(LANES as i64)?);
                let count = self.kernel(Kernel::And, test, lanes)?;
                self.spliced(then, count, otherwise, zero, len)
            }
            (Function(Builtin::With), [list, index, item]) => {
                let (list, index, item) = (self.short(list)?, self.int(index)?, self.int(item)?);
                self.require_index(index, list.len)?;
                self.with_item(list, index, item)
            }
            (Function(Builtin::Without), [list, index]) => {
                let (list, index) = (self.short(list)?, self.int(index)?);
                self.require_index(index, list.len)?;
                let (next, len) = (self.plus(index, 1)?, self.plus(list.len, -1)?);
                self.spliced(list, index, list, next, len)
            }
            (Function(Builtin::Sorted), [list]) => self.short(list).and_then(|it| self.sorted(it)),
            (Function(Builtin::Reversed), [list]) => {
                let list = List::Short(self.short(list)?);
                let last = self.plus(list.len(), -1)?;
                self.counted([zero, last], &mut |this, at| {
                    let index = this.kernel(Kernel::Subtract, last, at)?;
                    if let Held::Int(item) = this.item(&list, index)? { Some(item) } else { None }
                })
            }
            (Function(Builtin::Repeat), [item, count]) => {
                let (item, len) = (self.int(item)?, self.int(count)?);
                self.require_room(len)?;
                self.filled(item, len)
            }
            (Operation::Range, [first, last]) => {
                let ends = [self.int(first)?, self.int(last)?];
                self.counted(ends, &mut |_, at| Some(at))
            }
            _ => None,
        }
    }

    /// The list with an item for each number between two ends.
    fn counted(
        &mut self,
        ends: [Int; 2],
        item: &mut dyn FnMut(&mut Self, Int) -> Option<Int>,
    ) -> Option<Short> {
        self.pushed(|this, push| {
            this.nest(Some(ends), &mut |this, at| item(this, at).and_then(|item| push(this, item)))
        })
    }

    fn require_room(&mut self, len: Int) -> Option<()> {
        self.number(LONGEST_LIST as i64 + 1).and_then(|end| self.require_index(len, end))
    }

    fn extended(&mut self, list: Short, items: &[Expr]) -> Option<Short> {
        let longer = items.iter().try_fold(list, |list, item| {
            let (item, len) = (self.int(item)?, self.plus(list.len, 1)?);
            Some(Short { len, ..self.with_item(list, list.len, item)? })
        })?;
        self.require_room(longer.len).and(Some(longer))
    }

    fn with_item(&mut self, of: Short, index: Int, item: Int) -> Option<Short> {
        let (list, active) = (self.lists_at(of)?, self.active());
        let (index, item) = (self.here(index)?, self.here(item)?);
        self.made(of.len, of.bound.max(ITEM_BOUND), |to| {
            Some(ListOp::Set { to, list, index, item, active })
        })
    }

    fn spliced(&mut self, a: Short, count: Int, b: Short, from: Int, len: Int) -> Option<Short> {
        let (head, tail) = (self.lists_at(a)?, self.lists_at(b)?);
        let (count, from) = (self.here(count)?, self.here(from)?);
        self.made(len, a.bound.max(b.bound), |to| {
            Some(ListOp::Splice { to, head, count, tail, from })
        })
    }

    fn filled(&mut self, item: Int, len: Int) -> Option<Short> {
        let (item, longest, active) = (self.here(item)?, self.longest(len)?, self.active());
        self.made(len, ITEM_BOUND, |to| Some(ListOp::Fill { to, item, longest, active }))
    }

    /// Takes back the last instruction if it filled these lists, and gives its item in their place.
    fn unfilled(&mut self, lists: Short) -> Option<Operand> {
        match *self.ops().last()? {
            Op::List(ListOp::Fill { to, item, active, .. }) if to == lists.lists => {
                self.ops().pop();
                Some(Operand::Item { item, active })
            }
            _ => None,
        }
    }

    /// A column whose first row is at least every row's `len`.
    fn longest(&mut self, len: Int) -> Option<Column> {
        Some(if len.depth == 0 { len } else { self.number(LONGEST_LIST as i64)? }.column)
    }

    pub(super) fn sorted(&mut self, of: Short) -> Option<Short> {
        let (list, len, active) = (self.lists_at(of)?, self.here(of.len)?, self.active());
        self.made(of.len, of.bound, |to| Some(ListOp::Sort { to, list, len, active }))
    }

    /// Negative, zero or positive, as the first list is less, equal or greater.
    pub(super) fn order(&mut self, a: &Expr, b: &Expr) -> Option<Int> {
        let (a, b, active) = (self.short(a)?, self.short(b)?, self.active());
        let lists =
            [(self.lists_at(a)?, self.here(a.len)?), (self.lists_at(b)?, self.here(b.len)?)];
        self.computed(|to| Op::List(ListOp::Order { to, lists, active }))
    }

    /// A comprehension with one loop, as operations on whole vectors.
    fn item_by_item(&mut self, steps: &[Step], item: &Expr) -> Option<Short> {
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
        vectors.push(Short { lists: INDICES, depth: 0, len, bound: LANES as i64 });
        let own: Vec<(Var, Short)> = own.into_iter().zip(vectors).collect();
        let all = Short { len, ..self.vector(item, &own, len)? };
        let Some(test) = test else { return Some(all) };
        let test = self.vector(test, &own, len).and_then(|test| self.lists_at(test))?;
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

    fn vector(&mut self, expr: &Expr, own: &[(Var, Short)], len: Int) -> Option<Short> {
        let used = expr.free_variables();
        let Some(&(_, some)) = own.iter().find(|(variable, _)| used.contains(variable)) else {
            let item = self.scalar(expr, &expr.value_type)?;
            return match self.hoists {
                true => self.at_depth(item.depth, |this| this.filled(item, len)),
                false => self.filled(item, len),
            };
        };
        let Some((operation, operands)) = expr.applied() else { return Some(some) };
        let all = operands.iter().map(|operand| with_stack(|| self.vector(operand, own, len)));
        let mut all: Vec<Short> = all.collect::<Option<_>>()?;
        let depth = all.iter().map(|it| it.depth).max()?;
        if matches!(operation, Operation::Compare(Relation::Greater | Relation::AtLeast)) {
            all.reverse();
        }
        self.at_depth(depth, |this| {
            let last = *all.last()?;
            // The lists that the loop runs over have other readers.
            let is_own = own.iter().any(|it| it.1.lists == last.lists);
            let item = if is_own { None } else { this.unfilled(last) };
            let b = item.or_else(|| this.lists_at(last).map(Operand::Lists))?;
            let operator = match item_operator(operation, operands)? {
                Some(operator) => operator,
                None => ItemOperator::Choose(this.lists_at(all.remove(0))?),
            };
            let bound = match operator {
                ItemOperator::Add | ItemOperator::Subtract => all[0].bound + all[1].bound,
                _ if matches!(operation, Operation::Arith(_)) => 2 * all[0].bound.max(all[1].bound),
                _ => all[0].bound.max(all[1].bound),
            };
            let (a, longest) = (this.lists_at(all[0])?, this.longest(len)?);
            this.made(len, bound, |to| Some(ListOp::Each { operator, to, a, b, longest }))
        })
    }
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
