//! How much memory parsing a text will take. pest cannot be stopped once it has begun, so this is
//! worked out beforehand, from the most that each kind of token can cost.

use pest::Parser;

use super::ast::Expr;
use super::{Grammar, Rule};
use crate::base::error::Result;
use crate::base::limits::Budget;

/// pest queues a start and an end for each pair.
const PAIR_BYTES: usize = 80;
/// A node of the tree, with what the allocator adds.
const NODE_BYTES: usize = size_of::<Expr>() + 16;

#[derive(Default)]
pub(super) struct Footprint {
    /// Freed when parsing ends.
    pub parser: usize,
    pub tree: usize,
}

impl Footprint {
    pub fn of(text: &str, budget: &Budget) -> Result<Self> {
        let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
        let (mut total, mut at) = (Self::default(), 0);
        while let Some(byte) = text.as_bytes().get(at) {
            budget.tick(1)?;
            let data = if matches!(byte, b'[' | b'{') { data_at(&text[at..]) } else { "" };
            let (len, pairs, nodes) = match byte {
                _ if !data.is_empty() => {
                    (data.len(), 3, 1 + data.matches([',', '[', '(', '{']).count())
                }
                b'(' | b'[' | b'{' | b'"' | b'\'' => (1, 5, 2),
                b' ' | b'\t' | b'\n' | b'#' => (1, 0, 0),
                b',' | b')' | b']' | b'}' => (1, 1, 0),
                _ if is_word(byte) => (text[at..].bytes().take_while(is_word).count(), 3, 1),
                _ => (1, 1, 1),
            };
            total.parser += pairs * PAIR_BYTES;
            total.tree += nodes * NODE_BYTES + len;
            at += len;
        }
        total.parser += text.matches('\n').count() * size_of::<usize>();
        Ok(total)
    }
}

/// The list of plain integers that `text` starts with, or nothing.
fn data_at(text: &str) -> &str {
    Grammar::parse(Rule::maybe_data, text).map_or("", |pairs| pairs.as_str())
}
