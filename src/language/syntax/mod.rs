//! From text to a syntax tree. The only user of pest.

pub(crate) mod ast;
mod canonical;
mod clauses;
mod data;
mod declarations;
mod expressions;
mod footprint;
mod hints;
mod literals;
mod mistakes;
mod statements;

use std::cell::Cell;
use std::sync::Arc;

use pest::Parser;

pub(crate) use canonical::canonical_rules;
use footprint::Footprint;
pub(crate) use hints::with_comment_hints;
pub use literals::parse_integer;

use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, Lease, MAX_SOURCE_BYTES, with_stack};
use crate::base::remedy::Remedy;
use crate::base::text::{Normalised, Source, Span};

#[derive(pest_derive::Parser)]
#[grammar = "grammar/game.pest"]
struct Grammar;

type Pair<'a> = pest::iterators::Pair<'a, Rule>;

/// The declarations, and the memory that they hold.
pub(crate) fn parse_file(
    source: &Arc<Source>,
    budget: &Budget,
) -> Result<(Vec<ast::Declaration>, Lease)> {
    parse(source, Rule::file, budget, |builder, parts| {
        parts.map(|p| builder.declaration(p)).collect()
    })
}

/// An expression or a position that stands alone, as on a command line.
pub(crate) fn parse_value(source: &Arc<Source>, budget: &Budget) -> Result<ast::Expr> {
    Ok(parse(source, Rule::lone_value, budget, |builder, mut parts| {
        builder.value(parts.required())
    })?
    .0)
}

/// `NAME in SET`.
pub(crate) fn parse_variation(
    source: &Arc<Source>,
    budget: &Budget,
) -> Result<(ast::Name, ast::Expr)> {
    let variation = parse(source, Rule::lone_for, budget, |builder, mut parts| {
        let name = builder.name(&parts.required());
        parts.take_if(Rule::kw_in);
        Ok((name, builder.value(parts.required())?))
    });
    Ok(variation?.0)
}

/// Whether `text` can be written as a name, without quotes.
pub(crate) fn is_name(text: &str) -> bool {
    Grammar::parse(Rule::name, text).is_ok_and(|pairs| pairs.as_str() == text)
}

fn parse<T>(
    source: &Arc<Source>,
    entry: Rule,
    budget: &Budget,
    build: impl FnOnce(&Builder, Parts) -> Result<T>,
) -> Result<(T, Lease)> {
    if source.text.len() > MAX_SOURCE_BYTES {
        return Err(too_large(&source.name));
    }
    let text = Normalised::new(source, budget)?;
    let footprint = Footprint::of(&text.text, budget)?;
    let (_parser, tree) = (budget.lease(footprint.parser)?, budget.lease(footprint.tree)?);
    // pest refuses to recurse when the stack runs low, so it gets a roomy one of its own.
    stacker::maybe_grow(4 << 20, 16 << 20, || {
        let mut pairs =
            Grammar::parse(entry, &text.text).map_err(|e| mistakes::explain(&text, &e))?;
        let builder = Builder { text: &text, budget, nesting: Cell::new(0) };
        let root = pairs.next().expect("a successful parse yields its entry rule");
        Ok((with_stack(|| build(&builder, Parts::of(root)))?, tree))
    })
}

pub(crate) fn too_large(name: &str) -> Error {
    Error::limit(format!("{name} is larger than the limit of {} MiB", MAX_SOURCE_BYTES >> 20))
        .remedy(Remedy::ParamFile)
}

/// Turns pest's pairs into the syntax tree.
struct Builder<'a> {
    text: &'a Normalised,
    budget: &'a Budget,
    nesting: Cell<usize>,
}

impl Builder<'_> {
    /// Trimmed, because pest's span can run on over space and comments.
    fn span(&self, pair: &Pair) -> Span {
        let (start, written) = (pair.as_span().start(), pair.as_str());
        self.text.span(start..start + written.trim_end_matches([' ', '\t', '\n', '#']).len())
    }

    fn name(&self, pair: &Pair) -> ast::Name {
        ast::Name { text: pair.as_str().into(), span: self.span(pair) }
    }
}

/// The children of a pair, without punctuation.
struct Parts<'a> {
    pairs: pest::iterators::Pairs<'a, Rule>,
}

impl<'a> Parts<'a> {
    fn of(pair: Pair<'a>) -> Self {
        Self { pairs: pair.into_inner() }
    }

    /// The children of a pair that opens with a keyword, after it.
    fn after_keyword(pair: Pair<'a>) -> Self {
        let mut parts = Self::of(pair);
        parts.required();
        parts
    }

    fn required(&mut self) -> Pair<'a> {
        self.next().expect("the grammar requires this part")
    }

    fn take_if(&mut self, rule: Rule) -> Option<Pair<'a>> {
        let mut ahead = Self { pairs: self.pairs.clone() };
        let pair = ahead.next().filter(|pair| pair.as_rule() == rule)?;
        *self = ahead;
        Some(pair)
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = Pair<'a>;

    fn next(&mut self) -> Option<Pair<'a>> {
        use Rule::*;
        self.pairs.find(|pair| {
            let brackets = matches!(
                pair.as_rule(),
                open_round | close_round | open_square | close_square | open_curly | close_curly
            );
            !brackets && !matches!(pair.as_rule(), close_quote | comma | colon | assign | EOI)
        })
    }
}
