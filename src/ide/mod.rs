//! What an editor shows of a rule file, as plain functions of its text. Nothing here fails: a
//! half-typed file has problems, and still has colours, names and completions.
//!
//! ```
//! use grundy::ide::{Document, Point};
//!
//! let document = Document::new("half.game", "param most = 3\nmove to n -\ntake-from-set 1..mots");
//! let lines: Vec<u32> = document.problems().iter().map(|found| found.range.start.line).collect();
//! assert_eq!(lines, [2, 2]);
//!
//! let offered = document.completions(Point { line: 1, character: 11 });
//! assert!(offered.iter().any(|completion| completion.word == "most"));
//! ```

mod completion;
mod glossary;
mod hover;
mod names;
mod places;
mod problems;
mod recovery;
mod rename;
#[cfg(test)]
mod tests;
mod tokens;
mod verdicts;

use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

pub use completion::Completion;
pub use hover::Hover;
use names::Names;
use places::Lines;
pub use places::{Point, Stretch};
pub use problems::Problem;
use recovery::Mended;
use tokens::{Token, TokenKind};
pub use verdicts::{Finding, Remark};

use crate::base::diagnostic::abridged;
use crate::base::limits::{Budget, Limits, with_stack};
use crate::base::text::Source;
use crate::language::game::Game;

/// Reading a file takes far less, but an editor must never wait.
const READING_TIME: Duration = Duration::from_secs(2);

/// What a word or a sign is, so that an editor can choose its colour and its icon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "the names say it")]
pub enum Role {
    Comment,
    Keyword,
    Number,
    Text,
    Operator,
    Game,
    Vertex,
    Param,
    Constant,
    Function,
    BuiltIn,
    Coordinate,
    Variable,
}

/// A name that the file declares at its top level.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Symbol {
    /// As the language reads it.
    pub name: String,
    /// What it names.
    pub role: Role,
    /// Where it is declared.
    pub range: Stretch,
    /// Of a param or a constant, as it is written, and cut short if it is long.
    pub value: Option<String>,
}

/// One version of a file that is being edited.
pub struct Document {
    source: Arc<Source>,
    lines: Lines,
    tokens: Vec<Token>,
    names: Names,
    problems: Vec<Problem>,
    /// Unless the file has errors.
    game: Option<Game>,
    /// Whether all of it was parsed, so that every use of a name is known.
    is_whole: bool,
}

impl Document {
    /// Reads `text`, and goes on after its mistakes. Loose rules are named after `file_name`.
    pub fn new(file_name: &str, text: &str) -> Self {
        let limits = Limits::default().with_timeout(READING_TIME);
        let budget = Budget::new(limits.clone());
        let source = Source::new(file_name, text);
        let lines = Lines::of(&source);
        let tokens = tokens::of(&source, &budget);
        let mended = Mended::of(&source, &tokens, &budget);
        let names = with_stack(|| Names::of(&mended.declarations, &tokens));
        let checked = Game::parse_within(file_name, &mended.text, &limits);
        let problems = problems::of(&mended, &checked, &tokens, &lines);
        let is_whole = mended.errors.is_empty();
        let game = checked.ok().filter(|_| is_whole);
        // A long chain of operators is dropped as deeply as it is walked.
        with_stack(|| drop(mended));
        Self { source, lines, tokens, names, problems, game, is_whole }
    }

    /// The errors and warnings that show in the text alone, in its order.
    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// The rules, unless they have errors.
    pub fn game(&self) -> Option<&Game> {
        self.game.as_ref()
    }

    /// Every word and sign but the brackets, in order. None passes the end of its line.
    pub fn colours(&self) -> Vec<(Stretch, Role)> {
        let coloured = |token: &Token| Some((self.lines.stretch(&token.bytes), self.role(token)?));
        self.tokens.iter().filter_map(coloured).collect()
    }

    /// The games, params, constants and functions, in order.
    pub fn symbols(&self) -> Vec<Symbol> {
        let symbols = self.names.bindings.iter().filter(|binding| binding.is_global());
        let symbols = symbols.filter_map(|binding| {
            let range = self.lines.stretch(binding.declared.as_ref()?);
            let value = binding.value.clone().and_then(|bytes| self.source.text.get(bytes));
            Some(Symbol {
                name: binding.name.to_string(),
                role: binding.role,
                range,
                value: value.map(abridged),
            })
        });
        symbols.collect()
    }

    /// Where the name at `point` is declared, or is first set.
    pub fn definition(&self, point: Point) -> Option<Stretch> {
        let binding = self.names.meant_by(self.word_at(point)?)?;
        Some(self.lines.stretch(self.names.bindings[binding].declared.as_ref()?))
    }

    /// Every place that means what the name at `point` does, in order.
    pub fn references(&self, point: Point) -> Vec<Stretch> {
        let binding = self.word_at(point).and_then(|word| self.names.meant_by(word));
        let mentions = binding.into_iter().flat_map(|binding| self.mentions(binding));
        mentions.map(|token| self.lines.stretch(&token.bytes)).collect()
    }

    fn mentions(&self, binding: usize) -> impl Iterator<Item = &Token> {
        self.tokens.iter().filter(move |token| self.names.meant_by(token) == Some(binding))
    }

    /// The word that `point` is in, or touches.
    fn word_at(&self, point: Point) -> Option<&Token> {
        let at = self.lines.offset(point);
        let first = self.tokens.partition_point(|token| token.bytes.end < at);
        let mut touching = self.tokens[first..].iter().take_while(|token| token.bytes.start <= at);
        touching.find(|token| matches!(token.kind, TokenKind::Word | TokenKind::Keyword))
    }

    fn role(&self, token: &Token) -> Option<Role> {
        Some(match token.kind {
            TokenKind::Comment => Role::Comment,
            TokenKind::Keyword => Role::Keyword,
            TokenKind::Number => Role::Number,
            TokenKind::Text => Role::Text,
            TokenKind::Sign => Role::Operator,
            TokenKind::Bracket => return None,
            TokenKind::Word => match self.names.meant_by(token) {
                Some(binding) => self.names.bindings[binding].role,
                None => match glossary::entry(&token.text) {
                    Some(_) if self.names.is_used_as_name(token) => {
                        glossary::built_in(&token.text).map_or(Role::Variable, |_| Role::BuiltIn)
                    }
                    Some(entry) => entry.role,
                    None => Role::Variable,
                },
            },
        })
    }
}
