//! Parsing that goes on after a mistake: the rule or the statement that holds it is blanked out,
//! and the file is parsed again. So the grammar stays strict, and offsets stay as they were.

use std::ops::Range;
use std::sync::Arc;

use super::tokens::{Token, TokenKind};
use crate::base::error::{Error, Result};
use crate::base::limits::Budget;
use crate::base::text::Source;
use crate::language::syntax::ast::Declaration;
use crate::language::syntax::{parse_file, with_comment_hints};

const MOST_ERRORS: usize = 10;
/// How many units around a mistake are tried, from the innermost.
const MOST_BLAMED: usize = 5;

/// The words that start a declaration, a rule or a statement, and never go on with one.
const OPENERS: &[&str] = &[
    "game",
    "param",
    "let",
    "start",
    "misere",
    "loopy",
    "expect",
    "judge",
    "move",
    "take",
    "take-any",
    "take-from-set",
    "octal",
    "read",
    "print",
    "write",
    "until",
    "break",
    "stop",
];

/// A file without its syntax errors.
pub(super) struct Mended {
    pub text: String,
    /// Empty if it could not be mended.
    pub declarations: Vec<Declaration>,
    pub errors: Vec<Error>,
    /// The bytes that were blanked out.
    pub lost: Vec<Range<usize>>,
}

impl Mended {
    pub fn of(source: &Arc<Source>, tokens: &[Token], budget: &Budget) -> Self {
        let parse = |text: &str| -> Result<_> {
            let parsed = parse_file(&Source::new(&source.name, text), budget);
            Ok(parsed.map_err(with_comment_hints)?.0)
        };
        let mut kept: Vec<&Token> =
            tokens.iter().filter(|token| token.kind != TokenKind::Comment).collect();
        let (mut text, mut errors, mut lost) = (source.text.clone(), Vec::new(), Vec::new());
        let (mut parsed, true_end) = (parse(&text), kept.last().map_or(0, |token| token.bytes.end));
        loop {
            let error = match parsed {
                Ok(declarations) => return Self { text, declarations, errors, lost },
                Err(error) => error,
            };
            let place = start_of(&error).filter(|_| lost.len() < MOST_ERRORS - 1);
            // The text ends too soon only because its end has been blanked out.
            let end = kept.last().map_or(0, |token| token.bytes.end);
            if end == true_end || start_of(&error).is_none_or(|at| at < end) {
                errors.push(error);
            }
            let cure = place.and_then(|place| {
                let is_at_end =
                    |at, rest: &[&Token]| rest.iter().all(|token| token.bytes.end <= at);
                let was_at_end = is_at_end(place, &kept);
                let nothing = was_at_end.then_some(0..0);
                nothing.into_iter().chain(suspects(&kept, place)).find_map(|unit| {
                    let rest = [&kept[..unit.start], &kept[unit.end..]].concat();
                    let bytes = bytes_of(&kept[unit]);
                    let mut tried = blanked(&text, &bytes);
                    tried.extend(closers(&rest).filter(|_| was_at_end));
                    let parsed = parse(&tried);
                    let is_cured = parsed.as_ref().err().is_none_or(|next| {
                        let next = start_of(next);
                        next.is_some_and(|at| at != place && !(was_at_end && is_at_end(at, &rest)))
                    });
                    is_cured.then_some((tried, parsed, rest, bytes))
                })
            });
            let Some(cure) = cure else {
                let lost = vec![0..text.len(); 1];
                return Self { text: String::new(), declarations: Vec::new(), errors, lost };
            };
            let bytes;
            (text, parsed, kept, bytes) = cure;
            lost.push(bytes);
        }
    }
}

fn start_of(error: &Error) -> Option<usize> {
    let place = error.diagnostics()[0].place.as_ref().filter(|_| error.is_invalid())?;
    Some(place.bytes().start)
}

fn bytes_of(tokens: &[&Token]) -> Range<usize> {
    tokens
        .first()
        .zip(tokens.last())
        .map_or(0..0, |(first, last)| first.bytes.start..last.bytes.end)
}

fn blanked(text: &str, bytes: &Range<usize>) -> String {
    let blanks = text[bytes.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' });
    [&text[..bytes.start], &blanks.collect::<String>(), &text[bytes.end..]].concat()
}

/// What closes the brackets that are left open.
fn closers(tokens: &[&Token]) -> impl Iterator<Item = &'static str> + use<> {
    let mut open = Vec::new();
    for token in tokens.iter().filter(|token| token.kind == TokenKind::Bracket) {
        match &*token.text {
            "(" => open.push("\n)"),
            "[" => open.push("\n]"),
            "{" => open.push("\n}"),
            ")" | "]" | "}" => _ = open.pop(),
            _ => {}
        }
    }
    open.into_iter().rev()
}

fn is_opener(token: &Token) -> bool {
    token.kind == TokenKind::Keyword && OPENERS.contains(&&*token.text)
}

/// The runs of tokens that may be to blame for an error at `place`, the likeliest first.
fn suspects(tokens: &[&Token], place: usize) -> Vec<Range<usize>> {
    let found = tokens.partition_point(|token| token.bytes.end <= place);
    let starts_unit = |at: usize| {
        is_opener(tokens[at]) || tokens[at].starts_line || at > 0 && &*tokens[at - 1].text == ";"
    };
    // What is left unfinished shows only at the word after it.
    let around = (0..found).rev().filter(|&at| starts_unit(at)).map(|at| unit(tokens, at));
    let mut suspects: Vec<_> = around.filter(|unit| unit.end >= found).take(MOST_BLAMED).collect();
    if found < tokens.len() {
        let rank = if starts_unit(found) { suspects.len().min(1) } else { suspects.len() };
        suspects.insert(rank, unit(tokens, found));
    }
    suspects
}

/// The declaration, the rule or the statement that starts at a token, as its layout shows it.
fn unit(tokens: &[&Token], start: usize) -> Range<usize> {
    let mut braces = 0;
    for (at, token) in tokens.iter().enumerate().skip(start) {
        let is_outdented = token.starts_line && token.indent <= tokens[start].indent;
        let has_ended = match &*token.text {
            "}" | ";" => braces == 0,
            ")" | "]" | "{" | "else" => false,
            _ => is_outdented || braces == 0 && is_opener(token),
        };
        if has_ended && at > start {
            return start..at;
        }
        braces = (braces + i32::from(&*token.text == "{") - i32::from(&*token.text == "}")).max(0);
    }
    start..tokens.len()
}
