//! Renaming, where it changes nothing else.

use super::tokens::TokenKind;
use super::{Document, Point, Role, Stretch};
use crate::base::diagnostic::abridged;
use crate::base::error::{Error, Result};
use crate::base::text::plain;
use crate::language::syntax::is_name;

impl Document {
    /// The name at `point`.
    ///
    /// # Errors
    /// If it cannot be renamed.
    pub fn renamable(&self, point: Point) -> Result<Stretch> {
        let word = self.word_at(point);
        let binding = word.and_then(|word| self.names.meant_by(word));
        let refusal = match word.zip(binding.map(|binding| &self.names.bindings[binding])) {
            _ if !self.is_whole => "mend the syntax first, so that every use of the name is found",
            None => "only a name that the file declares can be renamed",
            Some((_, binding)) if binding.declared.is_none() => {
                "the language gives this name, so it is always the same"
            }
            Some((_, binding)) if binding.role == Role::Vertex => {
                "a vertex can also be named by text, so its uses cannot all be found"
            }
            Some((word, _)) => return Ok(self.lines.stretch(&word.bytes)),
        };
        Err(Error::invalid(refusal))
    }

    /// The places at which to write `new_name` for the name at `point`.
    ///
    /// # Errors
    /// If it cannot be renamed, or if the rules would then mean something else.
    pub fn rename(&self, point: Point, new_name: &str) -> Result<Vec<Stretch>> {
        self.renamable(point)?;
        let shown = abridged(new_name);
        if !is_name(&plain(new_name)) {
            return Err(Error::invalid(format!("`{shown}` cannot be a name")));
        }
        let places = self.references(point);
        let (mut text, mut copied) = (String::new(), 0);
        for place in &places {
            text.extend([&self.source.text[copied..self.lines.offset(place.start)], new_name]);
            copied = self.lines.offset(place.end);
        }
        let renamed = Self::new(&self.source.name, &(text + &self.source.text[copied..]));
        let errors = |document: &Self| document.problems.iter().filter(|one| one.is_error).count();
        match renamed.meanings().eq(self.meanings()) && errors(&renamed) <= errors(self) {
            true => Ok(places),
            false => Err(Error::invalid(format!("`{shown}` would clash with another name"))),
        }
    }

    fn meanings(&self) -> impl Iterator<Item = Option<usize>> {
        let words = self.tokens.iter().filter(|token| token.kind == TokenKind::Word);
        words.map(|word| self.names.meant_by(word))
    }
}
