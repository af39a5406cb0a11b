//! A loop such as `for a, b in EDGES if a == v` visits only the rows that can pass its test.
//!
//! The test is still made on each of those. A row is passed over only where it would have failed
//! the test without an error.

use smallvec::{SmallVec, smallvec};

use super::list::RowIndex;
use super::{Evaluator, List};
use crate::base::operator::{Comparison, Relation};
use crate::language::program::{Binder, Clause, Expr, Item, Node};

/// A shorter list is as quickly walked.
const FEWEST_ROWS: usize = 16;

/// The indices of the items that a loop visits, ascending.
pub(super) enum Visited<'a> {
    All(std::ops::Range<usize>),
    /// The union of these.
    Some(Found<'a>),
}

type Found<'a> = SmallVec<[&'a [u32]; 2]>;

impl Iterator for Visited<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        match self {
            Self::All(indices) => indices.next(),
            Self::Some(found) => {
                let least = *found.iter().filter_map(|rows| rows.first()).min()?;
                found
                    .iter_mut()
                    .for_each(|rows| *rows = rows.strip_prefix(&[least]).unwrap_or(rows));
                Some(least as usize)
            }
        }
    }
}

impl Evaluator<'_> {
    /// `variables` are set from each item of `list`, and then come the clauses of `rest`.
    #[inline]
    pub(super) fn visited<'l>(
        &mut self,
        list: &'l List,
        variables: &[Binder],
        rest: &[Clause],
    ) -> Visited<'l> {
        let may_look_up = list.len() >= FEWEST_ROWS && matches!(rest, [Clause::If(_), ..]);
        let found = may_look_up.then(|| self.look_up(list, variables, rest)).flatten();
        found.map_or(Visited::All(0..list.len()), Visited::Some)
    }

    fn look_up<'l>(
        &mut self,
        list: &'l List,
        variables: &[Binder],
        rest: &[Clause],
    ) -> Option<Found<'l>> {
        let index = list.row_index()?;
        if variables.len() > 1 && index.widths != (variables.len()..=variables.len()) {
            return None;
        }
        let mut lookup = Lookup { evaluator: self, list, index, variables };
        for clause in rest {
            let Clause::If(test) = clause else { break };
            match lookup.passing(test) {
                None if lookup.cannot_fail(test) => {}
                found => return found,
            }
        }
        None
    }
}

struct Lookup<'a, 'w, 'l> {
    evaluator: &'a mut Evaluator<'w>,
    list: &'l List,
    index: &'l RowIndex,
    variables: &'a [Binder],
}

impl<'l> Lookup<'_, '_, 'l> {
    /// Rows among which are all that pass `test`.
    fn passing(&mut self, test: &Expr) -> Option<Found<'l>> {
        match &test.node {
            Node::And(left, right) => match self.passing(left) {
                None if self.cannot_fail(left) => self.passing(right),
                found => found,
            },
            Node::Or(left, right) => {
                let mut found = self.passing(left)?;
                found.extend(self.passing(right)?);
                Some(found)
            }
            Node::Compare(left, rest) => match &rest[..] {
                [(Comparison::Order(Relation::Equal), right)] => {
                    let (column, key) = (self.column(left).map(|column| (column, right)))
                        .or_else(|| Some((self.column(right)?, &**left)))?;
                    self.matching(smallvec![column], key)
                }
                [(Comparison::In, fields)] => self.matching(self.columns(fields)?, left),
                _ => None,
            },
            _ => None,
        }
    }

    fn matching(&mut self, columns: SmallVec<[usize; 2]>, key: &Expr) -> Option<Found<'l>> {
        let (key, budget) = (self.fixed_int(key)?, self.evaluator.world.budget());
        columns.iter().map(|&column| self.list.rows_with(self.index, column, key, budget)).collect()
    }

    fn cannot_fail(&mut self, test: &Expr) -> bool {
        match &test.node {
            Node::And(a, b) | Node::Or(a, b) => self.cannot_fail(a) && self.cannot_fail(b),
            Node::Compare(first, rest) => {
                let mut is_int =
                    |side| self.column(side).is_some() || self.fixed_int(side).is_some();
                is_int(first)
                    && rest
                        .iter()
                        .all(|(how, side)| matches!(how, Comparison::Order(_)) && is_int(side))
            }
            _ => false,
        }
    }

    /// The column, if `field` is one that every row has.
    fn column(&self, field: &Expr) -> Option<usize> {
        match (&field.node, self.variables) {
            (&Node::Local(slot), [_, _, ..]) => {
                self.variables.iter().position(|it| it.slot == slot)
            }
            (Node::Index(row, index), _) if self.is_the_row(row) => match index.node {
                Node::Int(at) => {
                    usize::try_from(at).ok().filter(|at| at < self.index.widths.start())
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn columns(&self, fields: &Expr) -> Option<SmallVec<[usize; 2]>> {
        let (shortest, longest) = self.index.widths.clone().into_inner();
        match &fields.node {
            Node::List(items) | Node::Set(items) => (items.iter())
                .map(|item| if let Item::One(field) = item { self.column(field) } else { None })
                .collect(),
            _ => (self.is_the_row(fields) && shortest == longest).then(|| (0..longest).collect()),
        }
    }

    fn is_the_row(&self, expr: &Expr) -> bool {
        matches!((&expr.node, self.variables), (&Node::Local(slot), [row]) if row.slot == slot)
    }

    /// Its value, if that is the same integer for every row.
    fn fixed_int(&mut self, expr: &Expr) -> Option<i64> {
        self.is_fixed(expr).then(|| self.evaluator.int(expr).ok())?
    }

    fn is_fixed(&self, expr: &Expr) -> bool {
        match &expr.node {
            Node::Local(slot) => *slot < self.variables[0].slot,
            Node::Negate(only) => self.is_fixed(only),
            Node::Arith(_, a, b) | Node::Index(a, b) => self.is_fixed(a) && self.is_fixed(b),
            Node::Builtin(function, _) if function.is_random() => false,
            Node::Builtin(_, all) | Node::Call(_, all) => all.iter().all(|one| self.is_fixed(one)),
            _ => expr.is_constant(),
        }
    }
}
