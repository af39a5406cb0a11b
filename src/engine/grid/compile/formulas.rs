//! What cannot be compiled, but depends on one small integer, is left to the evaluator and
//! remembered in a table: a recursive function, say, or membership of an endless set.

use super::{Compiler, Condition, Int, Interval, Term};
use crate::base::operator::{Arith, Comparison, Relation};
use crate::engine::grid::machine::{Formula, Function, Table};
use crate::engine::grid::region::LIMIT;
use crate::language::program::{Clause, Expr, Node, Slot, Type};

/// A table may have this many entries for each cell of the box, or else [`SMALL_TABLE`].
const ENTRIES_PER_CELL: u64 = 4;
const SMALL_TABLE: u64 = 1 << 22;

impl Compiler<'_> {
    pub(super) fn tabulated(&mut self, expr: &Expr, expected: Type) -> Option<Term> {
        self.visit()?;
        let result = match (self.type_of(expr), expected) {
            (Type::Unknown, Type::Unknown) => Type::Int,
            (Type::Unknown, known) | (known, _) => known,
        };
        let mut formula = expr.clone();
        // Calls from an inlined function would be allowed to nest deeper than the language lets them.
        if !matches!(result, Type::Int | Type::Bool)
            || !self.calls.is_empty() && has_call(&mut formula)
        {
            return None;
        }
        if let Some(key) = self.extract_argument(&mut formula) {
            return self.remembered(formula, 0, key, result);
        }
        let mut variables = Vec::new();
        free_variables(&mut formula, Slot::MAX, &mut variables);
        let &[variable] = variables.as_slice() else { return None };
        let key = self.frame.get(variable)?.as_ref()?.int()?;
        self.remembered(formula, variable, key, result)
    }

    fn type_of(&self, expr: &Expr) -> Type {
        match &expr.node {
            Node::Compare(..) | Node::And(..) | Node::Or(..) | Node::Not(_) => Type::Bool,
            Node::Arith(Arith::Add, ..) | Node::Choice { .. } | Node::Index(..) => Type::Unknown,
            Node::Arith(..) | Node::Negate(_) => Type::Int,
            Node::Call(id, _) => self.world.program().symbols.functions[id.index()].result,
            Node::Builtin(function, given) => function.form(given.len()).result.value_type(),
            _ => Type::List,
        }
    }

    /// Turns `f(g(n - k), 3)` into `f(g(x), 3)`, with `x` in slot 0, and gives `n - k`.
    fn extract_argument(&mut self, expr: &mut Expr) -> Option<Int> {
        if !matches!(expr.node, Node::Builtin(..) | Node::Call(..) | Node::Index(..)) {
            return None;
        }
        let (mut varying, mut key) = (0, None);
        expr.for_each_child(&mut |child| varying += usize::from(!child.is_constant()));
        expr.for_each_child(&mut |child| {
            if varying == 1 && !child.is_constant() {
                key = self.attempt(|this| this.direct(child, Type::Unknown)?.int());
                match key {
                    Some(_) => child.node = Node::Local(0),
                    None => key = self.attempt(|this| this.extract_argument(child)),
                }
            }
        });
        key
    }

    /// The number of integers in `range`, if a table can have that many entries.
    fn table_len(&self, range: Interval) -> Option<usize> {
        let cells = self.regions.last()?.cells.end as u64;
        let most = SMALL_TABLE.max(ENTRIES_PER_CELL * cells).min(LIMIT as u64);
        Some(range.most.abs_diff(range.least)).filter(|&gap| gap < most).map(|gap| gap as usize + 1)
    }

    fn remembered(&mut self, expr: Expr, variable: Slot, key: Int, result: Type) -> Option<Term> {
        let formula = Formula { expr, variable, first: key.range.least, result };
        let table =
            Table::new(self.table_len(key.range)?, Some(formula), self.world.budget()).ok()?;
        let entry = self.apply_to(Arith::Subtract, key, key.range.least);
        Some(if result == Type::Bool {
            let column = self.add_table(table, Interval::TRUTH);
            Term::Truth(self.look_up_truth(column, entry))
        } else {
            let column = self.add_table(table, Interval::new(-LIMIT, LIMIT - 1));
            Term::Int(self.look_up(column, entry))
        })
    }

    /// Whether `x` is in a constant set.
    pub(super) fn remembered_membership(&mut self, set: &Expr, x: Int) -> Option<Condition> {
        let at = |node| Expr { node, span: set.span.clone() };
        let test = Node::Compare(Box::new(at(Node::Local(0))), vec![(Comparison::In, set.clone())]);
        self.remembered(at(test), 0, x, Type::Bool)?.truth()
    }

    pub(super) fn is_prime(&mut self, x: Int) -> Option<Condition> {
        let Some(len) = self.table_len(Interval::new(0, x.range.most.max(0))) else {
            let bit = self.apply(Function::IsPrime, x, x);
            return Some(self.compare_to(bit, Relation::Unequal, 0));
        };
        let mut table = Table::new(len, None, self.world.budget()).ok()?;
        let sieve = table.entries();
        sieve[len.min(2)..].fill(1);
        for factor in 2..=len.isqrt() {
            if sieve[factor] == 1 {
                self.world.budget().tick((len / factor / 4) as u64).ok()?;
                sieve.iter_mut().skip(factor * factor).step_by(factor).for_each(|bit| *bit = 0);
            }
        }
        let column = self.add_table(table, Interval::TRUTH);
        let is_natural = self.compare_to(x, Relation::AtLeast, 0);
        self.lazily(true, is_natural, |this| Some(this.look_up_truth(column, x)))
    }
}

fn has_call(expr: &mut Expr) -> bool {
    let mut found = matches!(expr.node, Node::Call(..));
    crate::base::limits::with_stack(|| {
        expr.for_each_child(&mut |child| found = found || has_call(child))
    });
    found
}

/// Variables bound inside have slots from `inner` up.
fn free_variables(expr: &mut Expr, mut inner: Slot, found: &mut Vec<Slot>) {
    match &expr.node {
        Node::Local(slot) if *slot < inner && !found.contains(slot) => found.push(*slot),
        Node::ListOf(comprehension) | Node::SetOf(comprehension) => {
            let first = comprehension.clauses.iter().flat_map(Clause::variables).next();
            inner = first.map_or(inner, |variable| variable.slot.min(inner));
        }
        _ => {}
    }
    crate::base::limits::with_stack(|| {
        expr.for_each_child(&mut |child| free_variables(child, inner, found))
    });
}
