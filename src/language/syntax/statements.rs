//! The statements of a `judge` block.

use super::ast::{Reading, Statement};
use super::{Builder, Pair, Parts, Rule};
use crate::base::error::Result;
use crate::base::limits::{MAX_NESTING, too_deep, with_stack};

impl Builder<'_> {
    pub(super) fn block(&self, pair: Pair) -> Result<Vec<Statement>> {
        with_stack(|| Parts::of(pair).map(|statement| self.statement(statement)).collect())
    }

    fn statement(&self, pair: Pair) -> Result<Statement> {
        let rule = pair.as_rule();
        let mut parts = Parts::of(pair);
        let first_word = parts.required();
        let keyword = self.span(&first_word);
        Ok(match rule {
            Rule::read => {
                Statement::Read(parts.map(|slot| self.reading(slot)).collect::<Result<_>>()?)
            }
            Rule::set => {
                let name = self.name(&parts.required());
                Statement::Let { name, value: self.value(parts.required())? }
            }
            Rule::print | Rule::write => {
                let values = parts.map(|value| self.value(value)).collect::<Result<_>>()?;
                Statement::Print { values, ends_line: rule == Rule::print }
            }
            Rule::for_loop => {
                let names = self.names(parts.required());
                parts.take_if(Rule::kw_in);
                let source = self.value(parts.required())?;
                Statement::For { names, source, body: self.block(parts.required())? }
            }
            Rule::until_eof => {
                parts.take_if(Rule::kw_eof);
                Statement::UntilEof { body: self.block(parts.required())?, keyword }
            }
            Rule::branch => self.branch(parts)?,
            _ => {
                parts.take_if(Rule::kw_if);
                let condition = self.value(parts.required())?;
                match first_word.as_rule() {
                    Rule::kw_break => Statement::Break { condition, keyword },
                    _ => Statement::Stop { condition },
                }
            }
        })
    }

    fn branch(&self, mut parts: Parts) -> Result<Statement> {
        let (mut arms, mut otherwise) = (Vec::new(), Vec::new());
        while let Some(part) = parts.next() {
            match part.as_rule() {
                Rule::value => arms.push((self.value(part)?, self.block(parts.required())?)),
                Rule::block => otherwise = self.block(part)?,
                _ => {}
            }
        }
        Ok(Statement::If { arms, otherwise })
    }

    fn reading(&self, pair: Pair) -> Result<Reading> {
        let span = self.span(&pair);
        let mut parts = Parts::of(pair);
        let word = parts.take_if(Rule::kw_word).is_some();
        let name = self.name(&parts.required());
        let lengths: Vec<_> = parts
            .map(|length| (length.as_rule() == Rule::value).then(|| self.value(length)).transpose())
            .collect::<Result<_>>()?;
        if lengths.len() >= MAX_NESTING {
            return Err(too_deep(&span));
        }
        Ok(Reading { name, word, lengths, span })
    }
}
