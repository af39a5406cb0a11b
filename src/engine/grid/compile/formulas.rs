//! What cannot be compiled, but depends on one small integer, is left to the evaluator and
//! remembered in a table: a recursive function, say, or membership of an endless set.

use super::lists::Column;
use super::{Compiler, Condition, Int, Interval, Term};
use crate::base::operator::{Arith, Relation};
use crate::engine::grid::machine::{Formula, Function, Table};
use crate::engine::grid::region::LIMIT;
use crate::language::program::Builtin;
use crate::lower::{Expr, Node, Operation, Type, Var};

/// A table may have this many entries for each cell of the box, or else [`SMALL_TABLE`].
const ENTRIES_PER_CELL: u64 = 4;
const SMALL_TABLE: u64 = 1 << 22;

impl Compiler<'_> {
    /// If the `result` is not known, an integer is expected.
    pub(super) fn tabulated(&mut self, expr: &Expr, result: &Type) -> Option<Term> {
        self.visit().filter(|()| matches!(result, Type::Int | Type::Bool | Type::Unknown))?;
        let mut expr = expr.clone();
        let (variable, key) = match (self.extract_argument(&mut expr), &expr.free_variables()[..]) {
            (Some(key), _) => (Var(0), key),
            (None, &[variable]) => (variable, self.variables.get(&variable)?.int()?),
            _ => return None,
        };
        let is_truth = *result == Type::Bool;
        let formula = Formula { expr, variable, first: key.range.least, is_truth };
        let table =
            Table::new(self.table_len(key.range)?, Some(formula), self.world.budget()).ok()?;
        let entry = self.apply_to(Arith::Subtract, key, key.range.least);
        let range = if is_truth { Interval::TRUTH } else { Interval::new(-LIMIT, LIMIT - 1) };
        let column = self.add_table(table, range);
        Some(match is_truth {
            true => Term::Truth(self.look_up_truth(column, entry)),
            false => Term::Int(self.look_up(column, entry)),
        })
    }

    /// Turns `f(g(n - k), 3)` into `f(g(x), 3)`, where `x` is variable 0, and gives `n - k`.
    fn extract_argument(&mut self, expr: &mut Expr) -> Option<Int> {
        use Operation::{Builtin, Call, Index, Member};
        let Node::Apply(Builtin(_) | Call(_) | Index | Member, all) = &mut expr.node else {
            return None;
        };
        let mut varying = all.iter_mut().filter(|one| one.as_constant().is_none());
        let (Some(only), None) = (varying.next(), varying.next()) else { return None };
        let key = self.attempt(|this| this.direct(only)?.int());
        key.inspect(|_| only.node = Node::Variable(Var(0)))
            .or_else(|| self.attempt(|this| this.extract_argument(only)))
    }

    /// The number of integers in `range`, if a table can have that many entries.
    fn table_len(&self, range: Interval) -> Option<usize> {
        let cells = self.regions.last()?.cells.end as u64;
        let most = SMALL_TABLE.max(ENTRIES_PER_CELL * cells).min(LIMIT as u64);
        Some(range.most.abs_diff(range.least)).filter(|&gap| gap < most).map(|gap| gap as usize + 1)
    }

    /// For each integer from 2 to `most`, one of its prime factors.
    fn sieve(&mut self, most: i64) -> Option<Table> {
        let len = self.table_len(Interval::new(0, most.max(0)))?;
        let mut table = Table::new(len, None, self.world.budget()).ok()?;
        let sieve = table.entries();
        sieve.iter_mut().zip(0..).for_each(|(entry, x)| *entry = if x % 2 == 0 { 2 } else { x });
        for factor in (3..=len.isqrt()).step_by(2) {
            if sieve[factor] == factor as i32 {
                self.world.budget().tick((len / factor / 8) as u64).ok()?;
                let multiples = sieve.iter_mut().skip(factor * factor).step_by(2 * factor);
                multiples.for_each(|entry| *entry = factor as i32);
            }
        }
        Some(table)
    }

    pub(super) fn factor_table(&mut self, most: i64) -> Option<Column> {
        self.sieve(most).map(|table| self.add_table(table, Interval::new(2, most.max(2))))
    }

    pub(super) fn is_prime(&mut self, x: Int) -> Option<Condition> {
        let Some(mut table) = self.sieve(x.range.most) else {
            let bit = self.apply(Function::Builtin(Builtin::IsPrime), x, x);
            return Some(self.compare_to(bit, Relation::Unequal, 0));
        };
        table.entries().iter_mut().zip(0..).for_each(|(it, x)| *it = (*it == x && x > 1).into());
        let column = self.add_table(table, Interval::TRUTH);
        let is_natural = self.compare_to(x, Relation::AtLeast, 0);
        self.lazily(true, is_natural, |this| Some(this.look_up_truth(column, x)))
    }
}
