//! What a word means.

use serde::Serialize;

use super::names::Binding;
use super::{Document, Point, Role, Stretch, glossary};
use crate::base::diagnostic::abridged;

/// A word's explanation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Hover {
    /// The word.
    pub range: Stretch,
    /// How it is written, or the line that declares it. It may hold any of the user's text.
    pub code: String,
    /// A sentence or two of ours, with code between backticks.
    pub meaning: String,
}

impl Document {
    /// What the word at `point` means.
    pub fn hover(&self, point: Point) -> Option<Hover> {
        let word = self.word_at(point)?;
        let (code, meaning) = match self.names.meant_by(word) {
            Some(binding) => self.describe(&self.names.bindings[binding]),
            None => {
                let entry = glossary::entry(&word.text)
                    .filter(|entry| Some(entry.role) == self.role(word))?;
                (entry.usage.clone(), entry.meaning.clone())
            }
        };
        Some(Hover { range: self.lines.stretch(&word.bytes), code, meaning })
    }

    /// The line that declares it, and what kind of thing it is.
    pub(super) fn describe(&self, binding: &Binding) -> (String, String) {
        let Some(declared) = &binding.declared else {
            let sized = if binding.role == Role::Coordinate { "heap" } else { "input to make" };
            return (binding.name.to_string(), format!("The size of the {sized}."));
        };
        let (before, after) = self.source.text.split_at(declared.start);
        let start = before.rfind('\n').map_or(0, |end| end + 1);
        let end = before.len() + after.find('\n').unwrap_or(after.len());
        let kind = match binding.role {
            Role::Game => "A game",
            Role::Vertex => "A vertex",
            Role::Param => "A param",
            Role::Constant => "A constant",
            Role::Function => "A function",
            Role::Coordinate => "A coordinate",
            _ => "A variable",
        };
        let line = self.lines.stretch(declared).start.line + 1;
        (abridged(self.source.text[start..end].trim()), format!("{kind}, from line {line}."))
    }
}
