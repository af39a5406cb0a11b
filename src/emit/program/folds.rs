//! Boils the cases of some loops down to one value: with an expression where one will do, and
//! otherwise with a variable that the loops update.

use super::Translator;
use super::code::Line;
use super::kind::Kind;
use super::phrase::{Phrase, least_of, mixed};
use crate::base::error::Result;
use crate::base::operator::Arith;
use crate::base::text::Span;
use crate::emit::expression::Level;
use crate::lower::{Expr, Node, Step};

const LONGEST_COMPREHENSION: usize = 80;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Fold {
    Collect,
    Count,
    Sum,
    Xor,
    Any,
    All,
}

impl Translator<'_> {
    pub(super) fn fold_over(&mut self, fold: Fold, list: &Expr) -> Result<Phrase> {
        self.fold_as("", fold, list)
    }

    /// The same, with a name for the variable if it needs one.
    pub(super) fn fold_as(&mut self, wanted: &str, fold: Fold, list: &Expr) -> Result<Phrase> {
        let place = &list.span;
        let (steps, body) = match &list.node {
            Node::Cases(steps, body) => match steps.split_last() {
                Some((Step::Let(item, body_itself), earlier))
                    if body.as_variable() == Some(*item) =>
                {
                    (earlier, body_itself)
                }
                _ => (&steps[..], &**body),
            },
            _ => {
                let list = self.expr(list).map(|list| self.as_list(list))?;
                return self.fold_list(fold, &list, place);
            }
        };
        self.fold(fold, wanted, place, &mut |this| {
            this.cases(steps, &mut |this| {
                let item = if fold == Fold::Count { Phrase::int(1) } else { this.expr(body)? };
                this.add_item(item)
            })
        })
    }

    fn fold_list(&self, fold: Fold, list: &Phrase, place: &Span) -> Result<Phrase> {
        let (name, item) = match fold {
            Fold::Collect => return Ok(list.clone()),
            Fold::Count if list.kind.item().is_some() || matches!(list.kind, Kind::Tuple(_)) => {
                return Ok(self.len(list));
            }
            Fold::Count => return Err(mixed(place)),
            Fold::Sum => ("sum", Kind::Int),
            Fold::Xor => ("xor_all", Kind::Int),
            Fold::Any => ("any", Kind::Bool),
            Fold::All => ("all", Kind::Bool),
        };
        let list = self.fitted(list.clone(), &item.clone().list(), place)?;
        Ok(Phrase::call(name, [&list], item).at_least(if list.least >= 0 { 0 } else { i64::MIN }))
    }

    pub(super) fn add_item(&mut self, item: Phrase) -> Result<()> {
        self.block.push(Line::Item(item));
        Ok(())
    }

    /// Of the items that `fill` adds. If it needs a variable, `wanted` may name that.
    pub(super) fn fold(
        &mut self,
        fold: Fold,
        wanted: &str,
        place: &Span,
        fill: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<Phrase> {
        let usual = match fold {
            Fold::Collect => "items",
            Fold::Count => "count",
            Fold::Sum | Fold::Xor => "total",
            Fold::Any => "found",
            Fold::All => "holds",
        };
        let (name, start) = (
            if wanted.is_empty() { self.names.helper(usual) } else { self.names.local(wanted) },
            self.block.len(),
        );
        fill(self)?;
        let (lines, mut items) = (self.block.split_off(start), Vec::new());
        items_in(&lines, &mut items);
        let (items, item) = self.alike(items, place)?;
        let (kind, least) = match fold {
            Fold::Collect => (item.clone().list(), least_of(&items)),
            Fold::Any | Fold::All => (Kind::Bool, 0),
            _ => (Kind::Int, if least_of(&items) >= 0 { 0 } else { i64::MIN }),
        };
        if fold != Fold::Collect && item.or(&kind).is_none() {
            return Err(mixed(place));
        }
        let first_item = lines.len()
            - lines.iter().rev().take_while(|line| matches!(line, Line::Item(_))).count();
        if lines.len() - first_item == items.len() {
            self.names.release(&name);
            self.block.extend(lines.into_iter().take(first_item));
            return self.fold_listed(fold, items, place);
        }
        if let Some(cases) = comprehension(&lines).filter(|cases| {
            !self.is_cpp() && cases.len() + items[0].text.len() <= LONGEST_COMPREHENSION
        }) {
            self.names.release(&name);
            let cases = format!("{}{cases}", items[0].at(Level::Or));
            let text = match fold {
                Fold::Collect => format!("[{cases}]"),
                Fold::Count | Fold::Sum => format!("sum({cases})"),
                Fold::Xor => format!("xor_all({cases})"),
                Fold::Any => format!("any({cases})"),
                Fold::All => format!("all({cases})"),
            };
            return Ok(Phrase::new(text, Level::Atom, kind).at_least(least));
        }
        match fold {
            Fold::Collect => {
                self.say(self.pick(format!("{} {name}", kind.spelt()), format!("{name} = []")))
            }
            Fold::Any | Fold::All => _ = self.declare(&name, &self.truth(fold == Fold::All)),
            _ => _ = self.declare(&name, &Phrase::int(0)),
        }
        let total = Phrase::variable(&name, kind).at_least(least);
        let lines = self.updating(&total, fold, lines, &mut items.into_iter());
        self.block.extend(lines);
        Ok(total)
    }

    fn fold_listed(&self, fold: Fold, items: Vec<Phrase>, place: &Span) -> Result<Phrase> {
        let operator = match fold {
            Fold::Collect => return self.list(items, place),
            Fold::Any | Fold::All => return Ok(self.junction(fold == Fold::All, items)),
            Fold::Count | Fold::Sum => Arith::Add,
            Fold::Xor => Arith::Xor,
        };
        Ok(items
            .into_iter()
            .reduce(|a, b| self.arithmetic(a, operator, b))
            .unwrap_or(Phrase::int(0)))
    }

    /// Turns each item into a statement. Loops end as soon as a truth is settled.
    fn updating(
        &self,
        total: &Phrase,
        fold: Fold,
        lines: Vec<Line>,
        items: &mut std::vec::IntoIter<Phrase>,
    ) -> Vec<Line> {
        let name = &total.text;
        let update = |line| match line {
            Line::Item(_) => {
                let item = items.next().expect("there is one for each line");
                Line::Plain(match fold {
                    Fold::Collect => {
                        format!("{name}.{}({})", self.pick("push_back", "append"), item.text)
                    }
                    Fold::Count | Fold::Sum => format!("{name} += {}", item.text),
                    Fold::Xor => format!("{name} ^= {}", item.text),
                    _ => format!(
                        "{name} = {}",
                        self.junction(fold == Fold::All, vec![total.clone(), item]).text
                    ),
                })
            }
            Line::Loop(head, body) => {
                let before = items.len();
                let mut body = self.updating(total, fold, body, items);
                if items.len() < before && matches!(fold, Fold::Any | Fold::All) {
                    let is_settled =
                        if fold == Fold::Any { total.clone() } else { self.not(total) };
                    body.push(Line::If(
                        is_settled.text,
                        vec![Line::Plain("break".into())],
                        Vec::new(),
                    ));
                }
                Line::Loop(head, body)
            }
            Line::If(test, then, otherwise) => {
                let then = self.updating(total, fold, then, items);
                Line::If(test, then, self.updating(total, fold, otherwise, items))
            }
            other => other,
        };
        lines.into_iter().map(update).collect()
    }
}

fn items_in(lines: &[Line], items: &mut Vec<Phrase>) {
    for line in lines {
        match line {
            Line::Item(item) => items.push(item.clone()),
            Line::Loop(_, body) => items_in(body, items),
            Line::If(_, then, otherwise) => {
                [then, otherwise].into_iter().for_each(|arm| items_in(arm, items))
            }
            Line::Plain(_) => {}
        }
    }
}

/// Python's clauses, for loops and tests that hold nothing but one item.
fn comprehension(mut lines: &[Line]) -> Option<String> {
    let mut clauses = String::new();
    loop {
        match lines {
            [Line::Loop(head, body)] if head.starts_with("for ") => {
                clauses += &format!(" {head}");
                lines = body;
            }
            [Line::If(test, body, otherwise)] if otherwise.is_empty() && !clauses.is_empty() => {
                clauses += &format!(" if {test}");
                lines = body;
            }
            [Line::Item(_)] => return Some(clauses),
            _ => return None,
        }
    }
}
