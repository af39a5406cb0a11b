//! Cuts any text into words and signs. The grammar cannot, as it stops at the first mistake.

use std::ops::Range;
use std::sync::Arc;

use super::glossary;
use crate::base::limits::Budget;
use crate::base::text::{Normalised, Source};
use crate::language::syntax::is_name;

/// A larger file is data, and gets only its first error.
const MOST_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    Comment,
    /// A reserved word, or a keyword of several words.
    Keyword,
    /// What can be a name.
    Word,
    Number,
    Text,
    Bracket,
    Sign,
}

#[derive(Debug)]
pub(super) struct Token {
    pub kind: TokenKind,
    /// In the grammar's alphabet. A keyword is in lower case, with hyphens.
    pub text: Box<str>,
    /// In the source.
    pub bytes: Range<usize>,
    /// Of its line.
    pub indent: usize,
    pub starts_line: bool,
}

pub(super) fn of(source: &Arc<Source>, budget: &Budget) -> Vec<Token> {
    let fitting = (source.text.len() <= MOST_BYTES).then(|| Normalised::new(source, budget));
    let Some(Ok(normalised)) = fitting else { return Vec::new() };
    let mut tokens: Vec<Token> = Vec::new();
    let mut line_start = 0;
    for line in normalised.text.split('\n') {
        let indent = line.len() - line.trim_start().len();
        // A quote, and the brackets that are open in its holes.
        let mut open = Vec::new();
        let mut at = indent;
        while at < line.len() {
            let is_code = tokens.last().is_some_and(|last| &*last.text == "octal");
            let (kind, length) = next(&line[at..], &mut open, is_code);
            let written = &line[at..at + length];
            let text = match kind {
                TokenKind::Keyword => glossary::spelling(written).into(),
                _ => written.into(),
            };
            let bytes = normalised.span(line_start + at..line_start + at + length).bytes();
            // One typeset sign may stand for several words.
            match tokens.last_mut().filter(|last| last.bytes.end > bytes.start) {
                Some(last) => last.bytes.end = bytes.end,
                None => tokens.push(Token { kind, text, bytes, indent, starts_line: at == indent }),
            }
            at += length;
            if open.last() != Some(&'"') {
                at = line.len() - line[at..].trim_start().len();
            }
        }
        line_start += line.len() + 1;
    }
    tokens
}

/// The kind and the length of the token that `rest` starts with. `is_code` is for a rule's code.
fn next(rest: &str, open: &mut Vec<char>, is_code: bool) -> (TokenKind, usize) {
    let first = rest.chars().next().unwrap_or_default();
    let run = |belongs: &dyn Fn(char) -> bool| rest.find(|c| !belongs(c)).unwrap_or(rest.len());
    match (first, open.last()) {
        (_, Some('"')) if !starts_hole(rest) => (TokenKind::Text, quoted(rest, 0, open)),
        ('"', _) => {
            open.push('"');
            (TokenKind::Text, quoted(rest, 1, open))
        }
        ('#', _) => (TokenKind::Comment, 1),
        ('\'', _) => {
            let closing = 2 + usize::from(rest.starts_with("'\\"));
            let end = rest.char_indices().nth(closing).filter(|&(_, quote)| quote == '\'');
            (TokenKind::Text, end.map_or(1, |(at, _)| at + 1))
        }
        _ if is_code && (first == '.' || first.is_ascii_alphanumeric()) => {
            (TokenKind::Number, run(&|c| c.is_ascii_alphanumeric() || ".[]!+".contains(c)))
        }
        ('(' | '[' | '{', _) => {
            open.push(first);
            (TokenKind::Bracket, 1)
        }
        (')' | ']' | '}', _) => {
            open.pop();
            (TokenKind::Bracket, 1)
        }
        ('0'..='9', _) => (TokenKind::Number, run(&is_in_word)),
        _ if is_in_word(first) => match glossary::phrase_length(rest) {
            Some(length) => (TokenKind::Keyword, length),
            None => {
                let word = &rest[..run(&is_in_word)];
                let is_reserved = glossary::entry(word).is_some() && !is_name(word);
                (if is_reserved { TokenKind::Keyword } else { TokenKind::Word }, word.len())
            }
        },
        (',' | ';' | ':', _) => (TokenKind::Bracket, 1),
        _ => (TokenKind::Sign, run(&|c| "+-*/%<>=!&|^.".contains(c)).max(first.len_utf8())),
    }
}

/// Marks that combine with a letter are neither letters nor digits, and belong to names too.
pub(super) fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric()
        || letter == '_'
        || !letter.is_ascii() && is_name(&format!("a{letter}"))
}

fn starts_hole(text: &str) -> bool {
    text.starts_with('{') && !text.starts_with("{{")
}

/// The length of quoted text, up to a hole or through the closing quote.
fn quoted(rest: &str, skipped: usize, open: &mut Vec<char>) -> usize {
    let mut letters = rest.char_indices().skip(skipped);
    while let Some((at, letter)) = letters.next() {
        match letter {
            '{' if starts_hole(&rest[at..]) => return at,
            '\\' | '{' => _ = letters.next(),
            '"' => {
                open.pop();
                return at + 1;
            }
            _ => {}
        }
    }
    rest.len()
}
