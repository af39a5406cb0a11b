//! What could be typed at a place.

use serde::Serialize;

use super::tokens::{Token, TokenKind};
use super::{Document, Point, Role, Stretch, glossary};

/// A word to offer. The editor keeps those that match what is typed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Completion {
    /// What to insert.
    pub word: String,
    /// What it replaces: the part of a word before the cursor, with any hyphens of a keyword.
    pub range: Stretch,
    /// What it is.
    pub role: Role,
    /// As in a [`Hover`](super::Hover).
    pub code: String,
    /// As in a [`Hover`](super::Hover).
    pub meaning: String,
}

impl Document {
    /// The names in view at `point`, the innermost first, and then the language's own words.
    pub fn completions(&self, point: Point) -> Vec<Completion> {
        let at = self.lines.offset(point);
        let before = &self.tokens[..self.tokens.partition_point(|token| token.bytes.start < at)];
        let current = before.last().filter(|token| token.bytes.end >= at);
        let is_prose = |token: &Token| {
            matches!(token.kind, TokenKind::Comment | TokenKind::Text | TokenKind::Number)
        };
        if current.is_some_and(is_prose) {
            return Vec::new();
        }
        let typed =
            current.filter(|token| matches!(token.kind, TokenKind::Word | TokenKind::Keyword));
        let start = typed.map_or(at, |token| token.bytes.start);
        let offer = |word: &str, role, (code, meaning), start| {
            let range = self.lines.stretch(&(start..at));
            Completion { word: word.to_owned(), range, role, code, meaning }
        };

        // Blanks after a rule are still in it.
        let written_to = before.last().map_or(0, |token| token.bytes.end.min(at));
        let in_view = self.names.bindings.iter().rev().filter(|binding| {
            binding.reach.start <= at
                && written_to <= binding.reach.end
                && binding.declared.as_ref().is_none_or(|declared| declared.start != start)
        });
        let in_view =
            in_view.map(|found| offer(&found.name, found.role, self.describe(found), start));
        let unparsed = self.variables_of_line(point).filter(|token| token.bytes.start != start);
        let unparsed = unparsed.map(|token| &*token.text).chain(["n"]).map(|name| {
            offer(name, Role::Variable, (name.to_owned(), "A variable.".to_owned()), start)
        });
        let own = glossary::ENTRIES.iter().map(|entry| {
            let described = (entry.usage.clone(), entry.meaning.clone());
            offer(
                entry.word,
                entry.role,
                described,
                self.phrase_start(entry.word, at).unwrap_or(start),
            )
        });
        let mut seen = foldhash::HashSet::default();
        in_view.chain(unparsed).chain(own).filter(|one| seen.insert(one.word.clone())).collect()
    }

    /// The words that a line with a mistake binds or uses: no tree holds them.
    fn variables_of_line(&self, point: Point) -> impl Iterator<Item = &Token> {
        let [start, end] =
            [0, u32::MAX].map(|character| self.lines.offset(Point { character, ..point }));
        let first = self.tokens.partition_point(|token| token.bytes.start < start);
        let line = self.tokens[first..].iter().take_while(move |token| token.bytes.start < end);
        line.filter(|token| {
            token.kind == TokenKind::Word
                && !self.names.is_used_as_name(token)
                && glossary::entry(&token.text).is_none()
        })
    }

    /// Where `keyword` starts, if it has been typed past one of its hyphens.
    fn phrase_start(&self, keyword: &str, at: usize) -> Option<usize> {
        let text = &self.source.text.as_bytes()[..at];
        let lengths = keyword.find('-')? + 1..=keyword.len().min(at);
        let is_typed = |&length: &usize| {
            text[at - length..].eq_ignore_ascii_case(&keyword.as_bytes()[..length])
        };
        Some(at - lengths.rev().find(is_typed)?)
    }
}
