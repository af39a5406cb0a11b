//! Declarations and rules.

use super::ast::{self, Amounts, Chain, CoordinateKind, Declaration, Head, Piece, Sizes, Vertex};
use super::{Builder, Pair, Parts, Rule};
use crate::base::error::{Error, Result};

impl Builder<'_> {
    pub(super) fn declaration(&self, pair: Pair) -> Result<Declaration> {
        let rule = pair.as_rule();
        let (span, begin) = (self.span(&pair), pair.as_span().start());
        let mut parts = match rule {
            Rule::kw_misere => return Ok(Declaration::Misere),
            Rule::kw_loopy => return Ok(Declaration::Loopy),
            Rule::game_rule => return self.rule(pair).map(Declaration::Rule),
            _ => Parts::of(pair),
        };
        let keyword = self.span(&parts.required());
        let first = parts.required();
        Ok(match rule {
            Rule::game => self.game(&first, parts)?,
            Rule::graph => self.graph(&first, parts)?,
            Rule::param => Declaration::Param {
                name: self.name(&first),
                default: self.value(parts.required())?,
            },
            Rule::definition => {
                let name = self.name(&first);
                let arguments = parts.take_if(Rule::arguments).map(|pair| self.names(pair));
                let value = self.value(parts.required())?;
                match arguments {
                    Some(arguments) => Declaration::Function { name, arguments, body: value },
                    None => Declaration::Constant { name, value },
                }
            }
            Rule::start => Declaration::Start(self.value(first)?),
            Rule::expect => {
                let (claim, clauses) = self.phrase(first, Some(begin))?;
                Declaration::Expect { claim, clauses, span }
            }
            Rule::generate => Declaration::Generate { body: self.block(first)?, keyword },
            _ => Declaration::Judge { body: self.block(first)?, keyword },
        })
    }

    fn game(&self, name: &Pair, mut parts: Parts) -> Result<Declaration> {
        let coordinates = parts
            .take_if(Rule::coordinates)
            .map(|pair| Parts::of(pair).map(|one| self.coordinate(one)).collect())
            .transpose()?;
        let rules = parts.map(|pair| self.rule(pair)).collect::<Result<_>>()?;
        Ok(Declaration::Game { name: self.name(name), coordinates, rules })
    }

    fn coordinate(&self, pair: Pair) -> Result<ast::Coordinate> {
        let mut parts = Parts::of(pair);
        let name = self.name(&parts.required());
        let kind = match parts.next() {
            Some(kind) if kind.as_rule() == Rule::kind => CoordinateKind::Named(self.name(&kind)),
            Some(_) => CoordinateKind::Within(self.expr(parts.required())?),
            None => CoordinateKind::Natural,
        };
        Ok(ast::Coordinate { name, kind })
    }

    fn graph(&self, name: &Pair, mut parts: Parts) -> Result<Declaration> {
        let name = self.name(name);
        if parts.take_if(Rule::kw_from).is_some() {
            return Ok(Declaration::GraphFrom { name, edges: self.value(parts.required())? });
        }
        let chains = parts.map(|pair| self.chain(pair)).collect::<Result<_>>()?;
        Ok(Declaration::Graph { name, chains })
    }

    fn chain(&self, pair: Pair) -> Result<Chain> {
        self.budget.tick(1)?;
        let mut chain = Chain { path: Vec::new(), ends: Vec::new(), line: self.span(&pair).line() };
        for part in Parts::of(pair) {
            match part.as_rule() {
                Rule::arrow => chain.path.append(&mut chain.ends),
                _ => chain.ends.push(self.vertex(part)?),
            }
        }
        chain.path.shrink_to_fit();
        chain.ends.shrink_to_fit();
        Ok(chain)
    }

    fn vertex(&self, pair: Pair) -> Result<Vertex> {
        match pair.as_rule() {
            Rule::number => self.number(&pair).map(Vertex::Number),
            Rule::name => Ok(Vertex::Name(pair.as_str().into())),
            _ => match self.pieces(pair.clone())?.as_slice() {
                [] => Ok(Vertex::Name("".into())),
                [Piece::Plain(text)] => Ok(Vertex::Name(text.as_str().into())),
                _ => Err(Error::invalid("a vertex's name cannot be computed")
                    .at(&self.span(&pair))
                    .help("write `{{` and `}}` for braces")),
            },
        }
    }

    fn rule(&self, pair: Pair) -> Result<ast::Rule> {
        let (span, begin) = (self.span(&pair), pair.as_span().start());
        let mut parts = Parts::of(pair);
        let first = parts.required();
        let mut head_span = self.span(&first);
        let head = match first.as_rule() {
            Rule::move_to => {
                let mut words = Parts::after_keyword(first);
                words.take_if(Rule::kw_to);
                Head::MoveTo(self.expr(words.required())?)
            }
            Rule::octal => {
                let code = Parts::after_keyword(first).required();
                Head::Octal { code: code.as_str().to_owned(), span: self.span(&code) }
            }
            Rule::take => {
                let set =
                    Parts::after_keyword(first).next().map(|set| self.expr(set)).transpose()?;
                let then = parts.take_if(Rule::then).map(|pair| self.then(pair)).transpose()?;
                if let Some(then) = &then {
                    head_span = head_span.to(&then.split.span);
                }
                Head::Take { amounts: set.map_or(Amounts::Any, Amounts::From), then }
            }
            Rule::take_items => {
                let mut lists = Parts::of(first).filter(|part| part.as_rule() == Rule::expr);
                let needs = self.expr(lists.next().expect("the grammar requires a list"))?;
                let clears = lists.next().map(|list| self.expr(list)).transpose()?;
                Head::TakeItems { needs, clears }
            }
            _ => Head::Split(self.split(first)?),
        };
        Ok(ast::Rule { head, head_span, clauses: self.clauses(parts, Some(begin))?, span })
    }

    fn then(&self, pair: Pair) -> Result<ast::Then> {
        let mut parts = Parts::after_keyword(pair);
        let optional = parts.take_if(Rule::kw_maybe).is_some();
        Ok(ast::Then { optional, split: self.split(parts.required())? })
    }

    fn split(&self, pair: Pair) -> Result<ast::Split> {
        let span = self.span(&pair);
        let mut parts = Parts::after_keyword(pair);
        let counts = parts.take_if(Rule::expr).map(|counts| self.expr(counts)).transpose()?;
        let sizes = match parts.next().map(|word| word.as_rule()) {
            Some(Rule::kw_unequal) => Sizes::Unequal,
            Some(Rule::kw_equal) => Sizes::Equal,
            Some(_) => Sizes::Smaller,
            None => Sizes::Any,
        };
        Ok(ast::Split { counts, sizes, span })
    }
}
