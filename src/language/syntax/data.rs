//! Lists of plain integers, or of rows of them. They are what makes a rule file large, so the
//! grammar takes one as a single token, which costs a tenth of the time and memory.

use super::ast::{Brackets, Expr, ExprKind};
use super::expressions::node;
use super::{Builder, Pair, parse_integer};
use crate::base::error::Result;

impl Builder<'_> {
    pub(super) fn data(&self, pair: &Pair) -> Result<ExprKind> {
        self.data_from(&mut pair.as_span().start())
    }

    /// Reads the list that opens at `at`, and moves past it. The grammar has checked its form.
    fn data_from(&self, at: &mut usize) -> Result<ExprKind> {
        let text = &self.text.text;
        let brackets = match text.as_bytes()[*at] {
            b'(' => Brackets::Round,
            b'[' => Brackets::Square,
            _ => Brackets::Curly,
        };
        let mut items: Vec<Expr> = Vec::new();
        *at += 1;
        loop {
            let start = *at;
            let kind = match text.as_bytes()[start] {
                b'(' | b'[' => self.data_from(at)?,
                b')' | b']' | b'}' => break,
                b'-' | b'0'..=b'9' => {
                    *at += 1 + text[start + 1..].bytes().take_while(u8::is_ascii_digit).count();
                    let written = &text[start..*at];
                    let value =
                        written.parse().or_else(|_| parse_integer(written.trim_start_matches('-')));
                    ExprKind::Int(value.map_err(|error| error.at(&self.text.span(start..*at)))?)
                }
                _ => {
                    *at += 1;
                    continue;
                }
            };
            self.budget.tick(1)?;
            items.push(node(kind, self.text.span(start..*at))?);
        }
        *at += 1;
        items.shrink_to_fit();
        Ok(ExprKind::Bracketed(brackets, items))
    }
}
