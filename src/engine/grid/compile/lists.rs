//! Lists that are held whole: ranges, lists written out, and constants, which go into tables.

use std::rc::Rc;

use super::arithmetic::RAMP_BITS;
use super::{Compiler, Condition, Int, Interval, Term};
use crate::base::operator::{Arith, Relation};
use crate::engine::grid::machine::{Function, MARGIN, Op, Table, Width};
use crate::engine::grid::region::LIMIT;
use crate::language::eval::{List, Value};
use crate::language::program::GlobalId;

/// A list of constant length up to this is compiled item by item.
pub(super) const LONGEST_UNROLLED: i64 = 16;

/// Constant items of one type.
pub(super) enum Items {
    Ints(Column),
    Truths(Column),
    /// Each is a stretch of `inner`.
    Lists {
        starts: Column,
        lens: Column,
        inner: Rc<Items>,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Column {
    pub table: usize,
    pub range: Interval,
}

impl Compiler<'_> {
    /// A range, if it is one whose length cannot overflow.
    pub(super) fn run(first: Int, last: Int) -> Option<Term> {
        (first.range.fits(RAMP_BITS) && last.range.fits(RAMP_BITS))
            .then_some(Term::Run(first, last))
    }

    /// The tables of a global are made once.
    pub(super) fn of_constant(&mut self, value: &Value, global: Option<GlobalId>) -> Option<Term> {
        let known = global.and_then(|id| self.globals.get(&id).cloned());
        let term = known.or_else(|| self.of_value(value))?;
        self.globals.extend(global.map(|id| (id, term.clone())));
        Some(term)
    }

    pub(super) fn of_value(&mut self, value: &Value) -> Option<Term> {
        self.visit()?;
        let list = match value {
            Value::Int(value) => return Some(Term::Int(self.constant(*value))),
            Value::Bool(truth) => return Some(Term::Truth(self.always(*truth))),
            Value::List(list) => list,
            _ => return None,
        };
        if let Some(run) = list.as_run().filter(|run| !run.is_empty()) {
            return Self::run(self.constant(*run.start()), self.constant(*run.end()));
        }
        match self.store(std::slice::from_ref(list)) {
            Some(items) => {
                let (start, len) = (self.constant(0), self.constant(list.len() as i64));
                Some(Term::Stored { items: Rc::new(items), start, len })
            }
            // Items of mixed types, or too large for a table.
            None => {
                list.iter().map(|item| self.of_value(&item)).collect::<Option<_>>().map(Term::Tuple)
            }
        }
    }

    /// The items of all the lists, end to end.
    fn store(&mut self, lists: &[List]) -> Option<Items> {
        let len = lists.iter().try_fold(0, |len: usize, list| len.checked_add(list.len()))?;
        let items = || lists.iter().flat_map(List::iter);
        Some(match items().next() {
            Some(Value::List(_)) => {
                let _lease =
                    self.world.budget().lease(len.saturating_mul(size_of::<List>())).ok()?;
                let rows =
                    items().map(|item| if let Value::List(row) = item { Some(row) } else { None });
                let rows: Vec<List> = rows.collect::<Option<_>>()?;
                let inner = Rc::new(crate::base::limits::with_stack(|| self.store(&rows))?);
                let lens = || rows.iter().map(|row| row.len() as i64);
                let starts =
                    lens().scan(0, |end, len| Some(Some(std::mem::replace(end, *end + len))));
                Items::Lists {
                    starts: self.column(len, starts)?,
                    lens: self.column(len, lens().map(Some))?,
                    inner,
                }
            }
            Some(Value::Bool(_)) => {
                let bits = items()
                    .map(|item| if let Value::Bool(bit) = item { Some(bit.into()) } else { None });
                Items::Truths(self.column(len, bits)?)
            }
            _ => {
                let ints =
                    items().map(|item| if let Value::Int(int) = item { Some(int) } else { None });
                Items::Ints(self.column(len, ints)?)
            }
        })
    }

    fn column(&mut self, len: usize, entries: impl Iterator<Item = Option<i64>>) -> Option<Column> {
        let len = Some(len).filter(|&len| len < LIMIT as usize)?;
        let (mut table, mut range) = (Table::new(len, None, self.world.budget()).ok()?, None);
        for (cell, entry) in table.entries().iter_mut().zip(entries) {
            *cell = entry?.try_into().ok()?;
            let only = Interval::new(entry?, entry?);
            range = Some(only.hull(range.unwrap_or(only)));
        }
        Some(self.add_table(table, range.unwrap_or(Interval::new(0, 0))))
    }

    pub(super) fn add_table(&mut self, table: Table, range: Interval) -> Column {
        self.routine.tables.push(table);
        Column { table: self.routine.tables.len() - 1, range }
    }

    /// `entry` is inside the table.
    pub(super) fn look_up(&mut self, Column { table, range }: Column, entry: Int) -> Int {
        let stored = &mut self.routine.tables[table];
        let known = entry.range.only().filter(|_| stored.formula.is_none());
        let known = known.and_then(|entry| stored.entries().get(entry as usize).copied());
        if let Some(value) = known.map(i64::from).or(range.only()) {
            return self.constant(value);
        }
        let entry = self.assume(entry, 0, LIMIT);
        let (index, active) = (self.apply_to(Arith::Add, entry, MARGIN as i64), self.active);
        if let Some(index) = index.scalar() {
            return self.computed_scalar(range, |to| Op::LookUp { to, table, index, active });
        }
        let index = self.index(index);
        self.computed_vector(Width::Narrow, range, |to| Op::Gather { to, table, index, active })
    }

    pub(super) fn look_up_truth(&mut self, column: Column, entry: Int) -> Condition {
        let bit = self.look_up(column, entry);
        self.compare_to(bit, Relation::Unequal, 0)
    }

    pub(super) fn len(&mut self, list: &Term) -> Option<Int> {
        match list {
            Term::Run(first, last) => {
                let gap = self.arith(Arith::Subtract, *last, *first);
                let (len, zero) = (self.apply_to(Arith::Add, gap, 1), self.constant(0));
                Some(self.apply(Function::Max, len, zero))
            }
            Term::Tuple(items) => Some(self.constant(items.len() as i64)),
            Term::Stored { len, .. } => Some(*len),
            Term::Int(_) | Term::Truth(_) => None,
        }
    }

    pub(super) fn checked_item(&mut self, list: &Term, index: Int) -> Option<Term> {
        let (len, index) = (self.len(list)?, self.at_least(index, 0));
        let is_inside = self.compare(index, Relation::Less, len);
        self.require(is_inside);
        let index = self.assume(index, 0, (len.range.most - 1).max(0));
        self.item(list, index)
    }

    /// `index` is inside the list.
    pub(super) fn item(&mut self, list: &Term, index: Int) -> Option<Term> {
        match list {
            Term::Run(first, _) => Some(Term::Int(self.arith(Arith::Add, *first, index))),
            Term::Tuple(items) => {
                let Interval { least, most } = index.range;
                (least + 1..=most).try_fold(items.get(least as usize)?.clone(), |so_far, at| {
                    self.visit()?;
                    let is_this = self.compare_to(index, Relation::Equal, at);
                    self.select(is_this, items.get(at as usize)?.clone(), so_far)
                })
            }
            Term::Stored { items, start, .. } => {
                let entry = self.arith(Arith::Add, *start, index);
                Some(match &**items {
                    Items::Ints(column) => Term::Int(self.look_up(*column, entry)),
                    Items::Truths(column) => Term::Truth(self.look_up_truth(*column, entry)),
                    Items::Lists { starts, lens, inner } => {
                        let (start, len) =
                            (self.look_up(*starts, entry), self.look_up(*lens, entry));
                        Term::Stored { items: Rc::clone(inner), start, len }
                    }
                })
            }
            Term::Int(_) | Term::Truth(_) => None,
        }
    }

    /// The items of a list with a short constant length.
    pub(super) fn unpacked(&mut self, list: &Term) -> Option<Vec<Term>> {
        let count = self.len(list)?.range.only().filter(|&len| len <= LONGEST_UNROLLED)?;
        let item = |index| {
            let index = self.constant(index);
            self.item(list, index)
        };
        (0..count).map(item).collect()
    }
}
