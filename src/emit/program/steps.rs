//! Lowered steps as nested loops and tests.
//!
//! What the language only checks along the way is left out: a program is for inputs on which the
//! judge block raises no error.

use super::code::Line;
use super::kind::Kind;
use super::phrase::{Phrase, listed, mixed};
use super::{Translator, refusal};
use crate::base::error::Result;
use crate::base::limits::with_stack;
use crate::base::operator::{Arith, Relation};
use crate::base::text::Span;
use crate::emit::expression::Level;
use crate::language::program::Builtin;
use crate::lower::{Expr, Node, Operation, Step, Var};

/// Is shown each offer and each part, and `None` at the end of each case.
pub(super) type Visit<'a, 'w> = &'a mut dyn FnMut(&mut Translator<'w>, Option<&Step>) -> Result<()>;
/// Writes a loop's body, given its item.
pub(super) type Body<'a, 'w> = &'a mut dyn FnMut(&mut Translator<'w>, Phrase) -> Result<()>;

impl<'w> Translator<'w> {
    pub(super) fn cases(
        &mut self,
        steps: &[Step],
        write: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.steps(&Vec::from_iter(steps), &mut |this, _| write(this))
    }

    /// After steps that neither loop nor test.
    pub(super) fn given<T>(
        &mut self,
        steps: &[Step],
        write: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let (mut write, mut result) = (Some(write), None);
        self.cases(steps, &mut |this| {
            result = write.take().map(|write| write(this)).transpose()?;
            Ok(())
        })?;
        Ok(result.expect("there is one case"))
    }

    pub(super) fn steps(&mut self, steps: &[&Step], visit: Visit<'_, 'w>) -> Result<()> {
        self.charge(1)?;
        let Some((&first, rest)) = steps.split_first() else { return visit(self, None) };
        let with = |this: &mut Self, variable: Var, value: Phrase, visit: Visit<'_, 'w>| {
            this.bind(variable, value);
            this.steps(rest, visit)
        };
        with_stack(|| match first {
            Step::Let(variable, value) => {
                let start = self.block.len();
                let value = self.expr(value)?;
                let wanted = self.name_of(*variable);
                // Lowering names what it tests for membership, which may be just a look-up.
                let value = if value.is_place && wanted == "item" {
                    value
                } else {
                    self.named(&wanted, value)
                };
                let end = self.block.len();
                with(self, *variable, value, visit)?;
                if !self.variables[&variable.0].1 {
                    self.block.drain(start..end);
                }
                Ok(())
            }
            Step::For(variable, first, last) => {
                let first = self.integer(first)?;
                let (last, is_excluded) = self.end(last)?;
                let wanted = self.name_of(*variable);
                self.count(&wanted, first, Some(last), is_excluded, &mut |this, item| {
                    with(this, *variable, item, visit)
                })
            }
            Step::Each { lists, .. } if lists[0].1.is_endless() => {
                Err(refusal("an endless set is looped over with no bound", &lists[0].1.span))
            }
            Step::Each { index: None, lists } if lists.len() == 1 => {
                let ((variable, list), wanted) = (&lists[0], self.name_of(lists[0].0));
                let rows = self.rows_that_match(*variable, list, rest)?;
                if let Some((entries, later)) =
                    unpacking(*variable, rest).filter(|_| !self.is_cpp())
                {
                    let rows = rows.map_or_else(|| self.expr(list), Ok)?;
                    return self.unpack(&entries, rows, &list.span, later, visit);
                }
                match rows {
                    Some(rows) => self.each(&wanted, rows, &list.span, &mut |this, row| {
                        with(this, *variable, row, visit)
                    }),
                    None => self
                        .items(&wanted, list, &mut |this, item| with(this, *variable, item, visit)),
                }
            }
            Step::Partition { variable, total, parts, unequal } => {
                let arguments = [self.integer(total)?, self.integer(parts)?, self.truth(*unequal)];
                let all =
                    Phrase::call("partitions", &arguments, Kind::Int.list().list()).at_least(1);
                self.each(&self.name_of(*variable), all, &total.span, &mut |this, heaps| {
                    with(this, *variable, heaps, visit)
                })
            }
            Step::Require(_) => self.steps(rest, visit),
            Step::If(test) => {
                let test = self.test(test)?;
                self.when(&test, |this| this.steps(rest, visit))
            }
            Step::Each { index, lists } => self.together(*index, lists, rest, visit),
            Step::Branch(alternatives) => alternatives.iter().try_for_each(|alternative| {
                self.steps(
                    &alternative.iter().chain(rest.iter().copied()).collect::<Vec<_>>(),
                    visit,
                )
            }),
            Step::Offer(_) | Step::Part(_) => {
                visit(self, Some(first)).and_then(|()| self.steps(rest, visit))
            }
        })
    }

    /// The end of a range, and whether it is one past the last, as it was probably written.
    pub(super) fn end(&mut self, last: &Expr) -> Result<(Phrase, bool)> {
        match last.applied() {
            Some((Operation::Arith(Arith::Subtract), [end, one])) if one.as_int() == Some(1) => {
                Ok((self.integer(end)?, true))
            }
            _ => Ok((self.integer(last)?, false)),
        }
    }

    /// Counts up from `first`, for ever if there is no `end`.
    pub(super) fn count(
        &mut self,
        wanted: &str,
        first: Phrase,
        end: Option<Phrase>,
        is_excluded: bool,
        body: Body<'_, 'w>,
    ) -> Result<()> {
        let is_cheap = |end: &Phrase| {
            ["std::min(", "std::max(", "len("]
                .iter()
                .fold(end.text.replace(" (", ""), |text, call| text.replace(call, ""))
                .find('(')
                .is_none_or(|at| at == 0)
        };
        let end =
            end.map(
                |end| if !self.is_cpp() || is_cheap(&end) { end } else { self.named("last", end) },
            );
        let below =
            end.iter().flat_map(|end| end.below.iter().chain([&end.text])).cloned().collect();
        let (lines, name) = self.nest(|this| {
            let name = this.names.local(wanted);
            body(this, Phrase { below, least: first.least, ..Phrase::variable(&name, Kind::Int) })?;
            Ok(name)
        })?;
        let head = match end {
            _ if self.is_cpp() => {
                let relation = if is_excluded { "<" } else { "<=" };
                let test = end.map(|end| format!(" {name} {relation} {}", end.at(Level::Sum)));
                format!(
                    "for (long long {name} = {};{}; {name}++)",
                    first.text,
                    test.unwrap_or_default()
                )
            }
            None => format!("for {name} in upwards({})", first.text),
            Some(end) => {
                let end = if is_excluded {
                    end
                } else {
                    self.arithmetic(end, Arith::Add, Phrase::int(1))
                };
                let first = (first.as_int() != Some(0)).then_some(&first);
                format!("for {name} in range({})", listed(first.into_iter().chain([&end])))
            }
        };
        self.block.push(Line::Loop(head, lines));
        Ok(())
    }

    pub(super) fn each(
        &mut self,
        wanted: &str,
        list: Phrase,
        place: &Span,
        body: Body<'_, 'w>,
    ) -> Result<()> {
        let list = self.as_list(list);
        let item = list.kind.item().ok_or_else(|| mixed(place))?;
        let (lines, name) = self.nest(|this| {
            let name = this.names.local(wanted);
            body(this, Phrase::variable(&name, item.clone()).at_least(list.least)).map(|()| name)
        })?;
        let head = match self.is_cpp() {
            true => format!("for ({} {name} : {})", item.borrowed(), list.text),
            false => format!("for {name} in {}", list.at(Level::Or)),
        };
        self.block.push(Line::Loop(head, lines));
        Ok(())
    }

    /// Python's loop over rows, with a variable for each entry.
    fn unpack(
        &mut self,
        entries: &[Var],
        rows: Phrase,
        place: &Span,
        rest: &[&Step],
        visit: Visit<'_, 'w>,
    ) -> Result<()> {
        let rows = self.as_list(rows);
        let row = Phrase::variable("", rows.kind.item().ok_or_else(|| mixed(place))?)
            .at_least(rows.least);
        let (lines, names) = self.nest(|this| {
            let mut names = Vec::new();
            for (at, &variable) in (0..).zip(entries) {
                let entry = this.element(row.clone(), &Phrase::int(at), place)?;
                names.push(Phrase { text: this.names.local(&this.name_of(variable)), ..entry });
                this.bind(variable, names[names.len() - 1].clone());
            }
            this.steps(rest, visit).map(|()| names)
        })?;
        self.block
            .push(Line::Loop(format!("for {} in {}", listed(&names), rows.at(Level::Or)), lines));
        Ok(())
    }

    fn together(
        &mut self,
        index: Option<Var>,
        lists: &[(Var, Expr)],
        rest: &[&Step],
        visit: Visit<'_, 'w>,
    ) -> Result<()> {
        let mut columns = Vec::new();
        for (_, list) in lists {
            let (column, _) = self.uniform(list)?;
            columns.push(if self.is_cpp() { self.named("column", column) } else { column });
        }
        let wanted = index.map_or("i".to_owned(), |index| self.name_of(index));
        if self.is_cpp() {
            let lens = columns.iter().map(|column| self.len(column));
            let len = lens.reduce(|a, b| self.pair(Builtin::Min, a, b));
            return self.count(&wanted, Phrase::int(0), len, true, &mut |this, at| {
                for ((variable, list), column) in lists.iter().zip(&columns) {
                    let item = this.element(column.clone(), &at, &list.span)?;
                    let item = this.named(&this.name_of(*variable), item);
                    this.bind(*variable, item);
                }
                index.into_iter().for_each(|index| this.bind(index, at.clone()));
                this.steps(rest, visit)
            });
        }
        let (lines, names) = self.nest(|this| {
            let counter = index.map(|index| (index, Kind::Int, 0));
            let item = |((variable, _), column): (&(Var, Expr), &Phrase)| {
                (*variable, column.kind.item().unwrap_or_default(), column.least)
            };
            let mut names = Vec::new();
            for (variable, kind, least) in
                counter.into_iter().chain(lists.iter().zip(&columns).map(item))
            {
                names.push(
                    Phrase::variable(&this.names.local(&this.name_of(variable)), kind)
                        .at_least(least),
                );
                this.bind(variable, names[names.len() - 1].clone());
            }
            this.steps(rest, visit).map(|()| names)
        })?;
        let rows = match (index, columns.len()) {
            (Some(_), 1) => "enumerate(",
            (Some(_), _) => "zip(upwards(0), ",
            (None, _) => "zip(",
        };
        self.block.push(Line::Loop(
            format!("for {} in {rows}{})", listed(&names), listed(&columns)),
            lines,
        ));
        Ok(())
    }
}

/// If the steps start as those of `for a, b in ROWS` do: the variables, and the steps after them.
fn unpacking<'s>(row: Var, steps: &'s [&'s Step]) -> Option<(Vec<Var>, &'s [&'s Step])> {
    let (Step::Require(test), later) = steps.split_first()? else { return None };
    let (Operation::Compare(Relation::Equal), [_, width]) = test.applied()? else { return None };
    let (lets, later) = later.split_at_checked(usize::try_from(width.as_int()?).ok()?)?;
    let entry = |(at, step): (i64, &&Step)| {
        let Step::Let(variable, value) = step else { return None };
        let (Operation::Index, [list, index]) = value.applied()? else { return None };
        (list.as_variable() == Some(row) && index.as_int() == Some(at)).then_some(*variable)
    };
    let entries = (0..).zip(lets).map(entry).collect::<Option<Vec<_>>>()?;
    let rest = Expr {
        node: Node::Cases(later.iter().copied().cloned().collect(), Box::new(width.clone())),
        ..width.clone()
    };
    (entries.len() > 1 && !rest.free_variables().contains(&row)).then_some((entries, later))
}
