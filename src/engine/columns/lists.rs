//! Compiles lists: short ones, which each row holds, and stretches of constant tables.

use std::rc::Rc;
use std::sync::Arc;

use super::compiler::{Compiler, Held, Int};
use super::kernels::Kernel;
use super::loops::Turns;
use super::op::{Column, ITEM_BOUND, LANES, LONGEST_LIST, ListOp, Lists, ListsAt, Op, STATE_LIST};
use crate::base::limits::with_stack;
use crate::language::eval::{self, Value};
use crate::language::program::Builtin;
use crate::lower::{Expr, Node, Operation, Type};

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
    pub lists: Lists,
    pub depth: usize,
    pub len: Int,
    /// No item is larger in size.
    pub bound: i64,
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
        Self::fixed(STATE_LIST, len, ITEM_BOUND)
    }

    /// One of the registers that are set before a rule runs.
    pub fn fixed(lists: Lists, len: Int, bound: i64) -> Self {
        Self { lists, depth: 0, len, bound }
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
    pub(super) fn made(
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
        if self.is_below(index, end) {
            return Some(());
        }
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

    pub(super) fn least_len(&mut self, lens: impl IntoIterator<Item = Int>) -> Option<Int> {
        let mut lens = lens.into_iter();
        lens.next().and_then(|first| lens.try_fold(first, |a, b| self.kernel(Kernel::Min, a, b)))
    }

    /// Goes through lists together. `work` is given the index and the items.
    pub(super) fn each(&mut self, lists: &[List], work: &mut WorkOnItems<Self>) -> Option<()> {
        let len = self.least_len(lists.iter().map(List::len))?;
        let turns = Turns::new(self.number(0)?, len, 1);
        self.nest(Some(turns), &mut |this, index| {
            this.below.insert(index.column, len.column);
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
        [first, end]: [Int; 2],
        item: &mut dyn FnMut(&mut Self, Int) -> Option<Int>,
    ) -> Option<Short> {
        let turns = Turns::new(first, end, 0);
        self.pushed(|this, push| {
            this.nest(Some(turns), &mut |this, at| item(this, at).and_then(|item| push(this, item)))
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

    pub(super) fn filled(&mut self, item: Int, len: Int) -> Option<Short> {
        let (item, longest, active) = (self.here(item)?, self.longest(len)?, self.active());
        self.made(len, ITEM_BOUND, |to| Some(ListOp::Fill { to, item, longest, active }))
    }

    /// A column whose first row is at least every row's `len`.
    pub(super) fn longest(&mut self, len: Int) -> Option<Column> {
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
}
