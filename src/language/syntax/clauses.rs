//! What follows an expression: choices (`if` with `else`), clauses, and the layout rule.

use super::ast::{Binary, Clause, Expr, ExprKind, Name};
use super::expressions::node;
use super::{Builder, Pair, Parts, Rule};
use crate::base::error::{Error, Result};
use crate::base::limits::{MAX_NESTING, too_deep};
use crate::base::text::Span;

/// The width of the white space before the first word of a line.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Indent(usize);

impl Indent {
    fn of(line: &str) -> Self {
        const TAB_STOP: usize = 8;
        let blank = line.chars().take_while(|c| matches!(c, ' ' | '\t'));
        Self(blank.fold(0, |width, c| match c {
            '\t' => (width / TAB_STOP + 1) * TAB_STOP,
            _ => width + 1,
        }))
    }
}

fn is_choice(tail: &Pair) -> bool {
    tail.clone().into_inner().any(|part| part.as_rule() == Rule::kw_else)
}

fn needs_brackets(what: &str, place: &Span) -> Error {
    Error::invalid(format!("{what} needs brackets here")).at(place)
}

impl Builder<'_> {
    /// An expression with any choices after it.
    pub(super) fn value(&self, pair: Pair) -> Result<Expr> {
        let mut parts = Parts::of(pair);
        let first = self.expr(parts.required())?;
        self.choices(first, parts)
    }

    /// An expression with any choices and clauses after it. Outside brackets, `owner` is where the
    /// declaration began.
    pub(super) fn phrase(&self, pair: Pair, owner: Option<usize>) -> Result<(Expr, Vec<Clause>)> {
        let mut parts = Parts::of(pair).peekable();
        let first = self.expr(parts.next().expect("a phrase starts with an expression"))?;
        let head = self.choices(first, std::iter::from_fn(|| parts.next_if(is_choice)))?;
        Ok((head, self.clauses(parts, owner)?))
    }

    pub(super) fn clauses<'a>(
        &self,
        tails: impl Iterator<Item = Pair<'a>>,
        owner: Option<usize>,
    ) -> Result<Vec<Clause>> {
        let mut tails = tails.peekable();
        let mut clauses = Vec::new();
        while let Some(tail) = tails.next() {
            if is_choice(&tail) {
                return Err(needs_brackets("a choice", &self.span(&tail))
                    .help("write `(A if COND else B)`; an `if` without `else` is a clause"));
            }
            if clauses.len() == MAX_NESTING {
                return Err(too_deep(&self.span(&tail)));
            }
            if let Some(owner) = owner {
                self.check_layout(&tail, owner)?;
            }
            let choices = std::iter::from_fn(|| tails.next_if(is_choice));
            clauses.push(self.clause(tail, choices)?);
        }
        Ok(clauses)
    }

    fn clause<'a>(&self, tail: Pair, choices: impl Iterator<Item = Pair<'a>>) -> Result<Clause> {
        let rule = tail.as_rule();
        let mut parts = Parts::after_keyword(tail);
        Ok(match rule {
            Rule::for_clause => {
                let names = self.names(parts.required());
                parts.take_if(Rule::kw_in);
                let source = self.expr(parts.required())?;
                if let ExprKind::Binary(Binary::And | Binary::Or, ..) = source.kind {
                    return Err(needs_brackets("`and` or `or`", &source.span)
                        .help("a condition is a clause of its own: `for k in 1..n if COND`"));
                }
                Clause::For { names, source }
            }
            Rule::where_clause => {
                let name = self.name(&parts.required());
                Clause::Where { name, value: self.choices(self.expr(parts.required())?, choices)? }
            }
            _ => Clause::If(self.choices(self.expr(parts.required())?, choices)?),
        })
    }

    pub(super) fn names(&self, pair: Pair) -> Vec<Name> {
        Parts::of(pair).map(|name| self.name(&name)).collect()
    }

    /// `a if p else b if q else c` groups to the right.
    fn choices<'a>(&self, first: Expr, choices: impl Iterator<Item = Pair<'a>>) -> Result<Expr> {
        let mut arms = Vec::new();
        let mut last = first;
        for choice in choices {
            let mut parts = Parts::after_keyword(choice);
            let condition = self.expr(parts.required())?;
            parts.take_if(Rule::kw_else);
            arms.push((std::mem::replace(&mut last, self.expr(parts.required())?), condition));
        }
        arms.into_iter().try_rfold(last, |otherwise, (then, condition)| {
            let span = then.span.to(&otherwise.span);
            let [condition, then, otherwise] = [condition, then, otherwise].map(Box::new);
            node(ExprKind::Choice { condition, then, otherwise }, span)
        })
    }

    /// A clause that begins a line must be indented deeper than the line where its owner began.
    fn check_layout(&self, clause: &Pair, owner: usize) -> Result<()> {
        let text = &self.text.text;
        let before = text[..clause.as_span().start()].trim_end_matches([' ', '\t']);
        if !before.ends_with('\n') {
            return Ok(());
        }
        let owner_line = text[..owner].rfind('\n').map_or(0, |end| end + 1);
        if Indent::of(&text[before.len()..]) > Indent::of(&text[owner_line..]) {
            return Ok(());
        }
        Err(Error::invalid("this clause is not indented under its rule")
            .at(&self.span(clause))
            .note("a clause belongs to the rule before it, never to the one after")
            .help("indent it deeper, or move it to the end of the rule that it is meant for"))
    }
}
