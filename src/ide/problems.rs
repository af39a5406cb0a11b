//! Errors and warnings, with their ranges.

use serde::Serialize;

use super::places::{Lines, Stretch};
use super::recovery::Mended;
use super::tokens::{Token, TokenKind};
use crate::base::arrange::Arrange;
use crate::base::diagnostic::{Diagnostic, Severity};
use crate::base::error::{Error, Result};
use crate::language::game::Game;

/// An error or a warning, to be marked in the text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    /// The start of the file, if it has no place of its own.
    pub range: Stretch,
    /// Otherwise it is a warning.
    pub is_error: bool,
    /// What is wrong, and then any notes and help, a line each.
    pub message: String,
}

impl Problem {
    pub(super) fn new(diagnostic: &Diagnostic, lines: &Lines) -> Self {
        let notes = diagnostic.label.iter().chain(&diagnostic.notes);
        let advice = diagnostic.remedies.iter().map(|remedy| remedy.advice());
        let help = diagnostic.help.iter().cloned().chain(advice);
        let more = notes.map(|note| format!("\nnote: {note}"));
        let more = more.chain(help.map(|help| format!("\nhelp: {help}")));
        let range = diagnostic.place.as_ref().map(|span| lines.stretch(&span.bytes()));
        Self {
            range: range.unwrap_or_default(),
            is_error: diagnostic.severity == Severity::Error,
            message: diagnostic.message.clone() + &more.collect::<String>(),
        }
    }
}

/// The syntax errors, and what the checker found in the rest, unless a lost part may be its cause.
pub(super) fn of(
    mended: &Mended,
    checked: &Result<Game>,
    tokens: &[Token],
    lines: &Lines,
) -> Vec<Problem> {
    let is_lost = |token: &&Token| mended.lost.iter().any(|lost| lost.contains(&token.bytes.start));
    let words = || tokens.iter().filter(|token| token.kind == TokenKind::Word);
    // Without one of its games, a file's positions may be checked against another.
    let has_games =
        tokens.iter().filter(is_lost).all(|lost| !["game", "graph"].contains(&&*lost.text));
    let stands_alone = |diagnostic: &&Diagnostic| {
        let Some(place) = &diagnostic.place else { return false };
        let named = words().find(|token| token.bytes == place.bytes());
        has_games
            && diagnostic.severity == Severity::Error
            && named.is_none_or(|named| words().filter(is_lost).all(|lost| lost.text != named.text))
    };
    let found = checked.as_ref().map_or_else(Error::diagnostics, Game::warnings).iter();
    let found = found.filter(|diagnostic| mended.errors.is_empty() || stands_alone(diagnostic));
    let all = mended.errors.iter().flat_map(Error::diagnostics).chain(found);
    let mut problems: Vec<_> = all.map(|diagnostic| Problem::new(diagnostic, lines)).collect();
    problems.arrange_by_key(|problem| problem.range.start);
    problems
}
