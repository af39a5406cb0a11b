//! Loops over the cases of `for`, `if` and `where`.

use std::sync::Arc;

use super::partitions::Partitions;
use super::{BREAK, CONTINUE, Endless, Evaluator, Flow, List, Value};
use crate::base::diagnostic::counted;
use crate::base::error::{Error, Result};
use crate::base::text::Span;
use crate::language::program::{Binder, Builtin, Clause, Expr, Node};

/// What is done in each case.
pub(crate) type Body<'a, 'b> = &'b mut dyn FnMut(&mut Evaluator<'a>) -> Result<Flow>;

impl<'a> Evaluator<'a> {
    /// Runs `body` with the clauses' variables set, once per case. An error collects those variables.
    #[inline]
    pub fn for_each_case(&mut self, clauses: &[Clause], body: Body<'a, '_>) -> Result<Flow> {
        match clauses.split_first() {
            None => body(self),
            Some((first, rest)) => self.clause(first, rest, body),
        }
    }

    fn clause(&mut self, clause: &Clause, rest: &[Clause], body: Body<'a, '_>) -> Result<Flow> {
        match clause {
            Clause::If(condition) => {
                if self.truth(condition)? {
                    self.for_each_case(rest, body)
                } else {
                    CONTINUE
                }
            }
            Clause::Where { variable, value } => {
                let value = self.value(value)?;
                self.for_each_binding(variable, std::iter::once(value), rest, body)
            }
            Clause::For { variable, source: Expr { node: Node::Range(first, last), .. } } => {
                let range = self.int(first)?..=self.int(last)?;
                self.for_each_binding(variable, range.map(Value::Int), rest, body)
            }
            Clause::For { variable, source } => {
                if let Some((set, most)) = self.far_amounts(source)? {
                    return self.for_each_amount(variable, &set, most, rest, body);
                }
                let list = self.list(source)?;
                self.for_each_item(variable, &list, rest, body)
            }
            Clause::Unpack { variables, source } => {
                self.for_each_row(variables, source, rest, body)
            }
            Clause::Partition { variable, total, parts, unequal } => {
                let budget = self.world.budget();
                let mut partitions =
                    Partitions::new(self.int(total)?, self.int(parts)?, *unequal, budget)?;
                while let Some(heaps) = partitions.next() {
                    let heaps = List::of_ints(heaps, budget)?.into();
                    if self
                        .for_each_binding(variable, std::iter::once(heaps), rest, body)?
                        .is_break()
                    {
                        return BREAK;
                    }
                }
                CONTINUE
            }
        }
    }

    /// An endless set of amounts and the greatest of them, if they may be too many to list.
    fn far_amounts(&mut self, source: &Expr) -> Result<Option<(Arc<Endless>, i64)>> {
        const FAR: i64 = 1 << 24;
        let Node::Builtin(Builtin::Amounts, arguments) = &source.node else { return Ok(None) };
        let Some(set) = Some(&arguments[0]).filter(|set| set.is_constant()) else {
            return Ok(None);
        };
        let (Value::Endless(set), most) = (self.value(set)?, self.int(&arguments[1])?) else {
            return Ok(None);
        };
        // A negative amount is left for the usual way to report.
        let is_far = most > FAR && set.least_in(i64::MIN, -1, self.world)?.is_none();
        Ok(is_far.then_some((set, most)))
    }

    fn for_each_amount(
        &mut self,
        variable: &Binder,
        set: &Endless,
        most: i64,
        rest: &[Clause],
        body: Body<'a, '_>,
    ) -> Result<Flow> {
        let mut taken = 0;
        while taken < most
            && let Some(amount) = set.least_in(taken + 1, most, self.world)?
        {
            let once = std::iter::once(Value::Int(amount));
            if self.for_each_binding(variable, once, rest, body)?.is_break() {
                return BREAK;
            }
            taken = amount;
        }
        CONTINUE
    }

    pub(super) fn for_each_item(
        &mut self,
        variable: &Binder,
        list: &List,
        rest: &[Clause],
        body: Body<'a, '_>,
    ) -> Result<Flow> {
        let visited = self.visited(list, std::slice::from_ref(variable), rest);
        self.for_each_binding(variable, visited.map(|index| list.at(index)), rest, body)
    }

    pub(super) fn for_each_binding(
        &mut self,
        variable: &Binder,
        values: impl Iterator<Item = Value>,
        rest: &[Clause],
        body: Body<'a, '_>,
    ) -> Result<Flow> {
        for value in values {
            self.set(variable.slot, value);
            if self.case(std::slice::from_ref(variable), rest, body)?.is_break() {
                return BREAK;
            }
        }
        CONTINUE
    }

    fn for_each_row(
        &mut self,
        variables: &[Binder],
        source: &Expr,
        rest: &[Clause],
        body: Body<'a, '_>,
    ) -> Result<Flow> {
        // `for i, x in enumerate(xs)` is common enough to be worth not building its pairs.
        let enumerated = match (&source.node, variables) {
            (Node::Builtin(Builtin::Enumerate, list), [_, _]) => Some(&list[0]),
            _ => None,
        };
        let list = self.list(enumerated.unwrap_or(source))?;
        for index in self.visited(&list, variables, if enumerated.is_some() { &[] } else { rest }) {
            let item = list.at(index);
            if enumerated.is_some() {
                self.set(variables[0].slot, Value::Int(index as i64));
                self.set(variables[1].slot, item);
            } else {
                let row = item.row(variables.len(), &source.span)?;
                variables
                    .iter()
                    .zip(row.iter())
                    .for_each(|(variable, value)| self.set(variable.slot, value));
            }
            if self.case(variables, rest, body)?.is_break() {
                return BREAK;
            }
        }
        CONTINUE
    }

    /// Goes on with `variables` just set.
    #[inline]
    fn case(&mut self, variables: &[Binder], rest: &[Clause], body: Body<'a, '_>) -> Result<Flow> {
        let result = self.world.budget().tick(1).and_then(|()| self.for_each_case(rest, body));
        result.map_err(|error| self.with_variables(error, variables))
    }

    #[cold]
    fn with_variables(&self, error: Error, variables: &[Binder]) -> Error {
        variables.iter().rev().fold(error, |error, variable| match self.variable(variable.slot) {
            Some(value) => error.with_variable(&variable.name, &value.brief()),
            None => error,
        })
    }
}

impl Value {
    /// Itself as a list of exactly `len` items. `place` is that of the list which it is an element of.
    pub fn row(self, len: usize, place: &Span) -> Result<List> {
        match self {
            Value::List(row) if row.len() == len => Ok(row),
            other => Err(Error::invalid(format!(
                "expected a list of {}, found {}",
                counted(len, "item"),
                other.brief()
            ))
            .at(place)),
        }
    }
}
