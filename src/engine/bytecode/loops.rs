//! Compiles clauses into loops.

use super::compiler::{Compiler, Held};
use super::op::{Int, Op};
use crate::base::operator::{Arith, Relation};
use crate::language::eval::Value;
use crate::language::program::{Binder, Builtin, Clause, Expr, Node};

/// Writes the code for one case.
pub(super) type Body<'a, 'w> = &'a mut dyn FnMut(&mut Compiler<'w>) -> Option<()>;

/// Where one variable of a loop gets its values.
#[derive(Clone)]
pub(super) enum Column {
    /// The index of the case.
    Index,
    Items(Held),
}

impl<'w> Compiler<'w> {
    pub(super) fn clauses(&mut self, clauses: &[Clause], body: Body<'_, 'w>) -> Option<()> {
        let Some((first, later)) = clauses.split_first() else { return body(self) };
        let rest: Body = &mut |compiler| compiler.clauses(later, body);
        match first {
            Clause::If(condition) => {
                let skip = self.label()?;
                self.jump(condition, false, skip)?;
                rest(self)?;
                self.place(skip);
                Some(())
            }
            Clause::Where { variable, value } => {
                let value = self.value(value)?;
                self.bind(variable, value);
                rest(self)
            }
            Clause::For { variable, source } => {
                match self.attempt(|compiler| compiler.ends(source)) {
                    Some((first, last)) => self.count(first, last, |compiler, counter| {
                        compiler.bind(variable, Held::Int(counter));
                        rest(compiler)
                    }),
                    None => self.rows(first, rest),
                }
            }
            Clause::Unpack { .. } => self.rows(first, rest),
            Clause::Partition { .. } => None,
        }
    }

    /// The first and the last member of a range.
    fn ends(&mut self, source: &Expr) -> Option<(Int, Int)> {
        let run = match &source.node {
            Node::Range(first, last) => return Some((self.int(first)?, self.int(last)?)),
            Node::Global(id) => self.world.computed(*id).and_then(|value| {
                if let Value::List(list) = value { list.as_run() } else { None }
            })?,
            _ => return None,
        };
        Some((self.number(*run.start())?, self.number(*run.end())?))
    }

    fn count(
        &mut self,
        first: Int,
        last: Int,
        body: impl FnOnce(&mut Self, Int) -> Option<()>,
    ) -> Option<()> {
        let (top, end) = (self.label()?, self.label()?);
        let counter = self.computed(|to| Op::Copy(to, first))?;
        self.emit(Op::jump_if(Relation::Greater, counter, last, end))?;
        self.place(top);
        body(self, counter)?;
        self.emit(Op::Next { counter, last, body: top })?;
        self.place(end);
        Some(())
    }

    fn rows(&mut self, clause: &Clause, rest: Body<'_, 'w>) -> Option<()> {
        let (columns, len) = self.columns(clause)?;
        let (zero, one) = (self.number(0)?, self.number(1)?);
        let last = self.arith(Arith::Subtract, len, one)?;
        self.count(zero, last, |compiler, index| {
            for (variable, column) in columns {
                let value = match column {
                    Column::Index => Held::Int(index),
                    Column::Items(list) => compiler.element(list, index)?,
                };
                compiler.bind(variable, value);
            }
            rest(compiler)
        })
    }

    /// The values of each variable of a `for`, and how many cases there are.
    pub(super) fn columns<'c>(
        &mut self,
        clause: &'c Clause,
    ) -> Option<(Vec<(&'c Binder, Column)>, Int)> {
        let columns = match clause {
            Clause::For { source, .. } => vec![Column::Items(self.value(source)?)],
            Clause::Unpack { variables, source } => match &source.node {
                Node::Builtin(Builtin::Enumerate, list) => {
                    vec![Column::Index, Column::Items(self.value(&list[0])?)]
                }
                Node::Builtin(Builtin::Zip, lists) => lists
                    .iter()
                    .map(|list| self.value(list).map(Column::Items))
                    .collect::<Option<_>>()?,
                _ => self.constant_columns(source, variables.len())?,
            },
            _ => return None,
        };
        (columns.len() == clause.variables().len()).then_some(())?;
        let mut shortest = None;
        for column in &columns {
            let Column::Items(list) = column else { continue };
            let len = self.length(list)?;
            shortest = Some(
                shortest.map_or(Some(len), |other| self.computed(|to| Op::Min(to, other, len)))?,
            );
        }
        Some((clause.variables().iter().zip(columns).collect(), shortest?))
    }

    fn constant_columns(&mut self, source: &Expr, width: usize) -> Option<Vec<Column>> {
        let Held::Constant(Value::List(rows)) = self.value(source)? else { return None };
        let rows =
            rows.iter().map(|row| row.row(width, &source.span).ok()).collect::<Option<Vec<_>>>()?;
        let column = |index| {
            crate::language::eval::List::collect(
                rows.iter().map(|row| row.at(index)),
                self.world.budget(),
            )
        };
        (0..width)
            .map(|index| {
                column(index).ok().map(|items| Column::Items(Held::Constant(items.into())))
            })
            .collect()
    }
}
