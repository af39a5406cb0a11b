//! A message about some text, and how it is drawn.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::base::remedy::Remedy;
use crate::base::text::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Severity {
    Error,
    Warning,
}

/// An error or a warning: what is wrong, where, and what would help.
///
/// It displays with the source line underlined. The wording is for people, and may change.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub(crate) severity: Severity,
    pub(crate) message: String,
    pub(crate) place: Option<Span>,
    pub(crate) label: Option<String>,
    pub(crate) notes: Vec<String>,
    pub(crate) help: Vec<String>,
    pub(crate) remedies: Vec<Remedy>,
}

impl Diagnostic {
    pub(crate) fn new(severity: Severity, message: String) -> Self {
        let (notes, help, remedies) = Default::default();
        Self { severity, message, place: None, label: None, notes, help, remedies }
    }

    pub(crate) fn warning(message: impl Into<String>, place: &Span, help: &str) -> Self {
        Self {
            place: Some(place.clone()),
            help: vec![help.to_owned()],
            ..Self::new(Severity::Warning, message.into())
        }
    }

    pub(crate) fn remedy(mut self, remedy: Remedy) -> Self {
        self.remedies.push(remedy);
        self
    }

    /// What could be changed about how the solver is run. Each displays as a line of help.
    pub fn remedies(&self) -> &[Remedy] {
        &self.remedies
    }

    /// The same with its remedies turned into help, in a front end's own words.
    #[must_use]
    pub fn worded(&self, advice: impl Fn(Remedy) -> String) -> Self {
        let mut worded = self.clone();
        worded.help.extend(worded.remedies.drain(..).map(advice));
        worded
    }

    /// What is wrong, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The line and column that it points at, both from 1.
    pub fn location(&self) -> Option<(usize, usize)> {
        self.place.as_ref().map(|span| (span.line(), span.column()))
    }

    /// The full report, coloured with ANSI escapes.
    pub fn to_ansi(&self) -> String {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> String {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut group = Group::with_title(level.primary_title(&self.message));
        if let Some(span) = &self.place {
            let (excerpt, name) = (span.excerpt(), &span.source().name);
            let mark = AnnotationKind::Primary.span(excerpt.marked).label(self.label.as_deref());
            let snippet = Snippet::source(excerpt.text).line_start(span.line()).annotation(mark);
            group = match excerpt.is_cut {
                true => group
                    .element(Origin::path(name).line(span.line()).char_column(span.column()))
                    .element(snippet),
                false => group.element(snippet.path(name)),
            };
        }
        let group = group
            .elements(self.notes.iter().map(|note| Level::NOTE.message(note)))
            .elements(self.help.iter().map(|help| Level::HELP.message(help)))
            .elements(self.remedies.iter().map(|remedy| Level::HELP.message(remedy.advice())));
        renderer.render(&[group])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(&Renderer::plain()))
    }
}

/// The candidate that `written` is most likely a slip for.
pub(crate) fn nearest<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    const LONGEST_COMPARED: usize = 100;
    let length = written.chars().count();
    if length > LONGEST_COMPARED {
        return None;
    }
    let written = written.to_lowercase();
    let tolerance = (length + 1) / 3;
    candidates
        .into_iter()
        .filter(|name| name.chars().count().abs_diff(length) <= tolerance)
        .map(|name| (strsim::osa_distance(&written, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= tolerance)
        // A slip is seldom in the first letter.
        .min_by_key(|&(distance, name)| {
            (distance, name.chars().next() != written.chars().next(), name)
        })
        .map(|(_, name)| name)
}

/// `text`, cut short if it would swamp a message.
pub(crate) fn abridged(text: &str) -> String {
    const MOST_CHARACTERS: usize = 80;
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// `count` and its noun: "1 move", "2 moves".
pub fn counted(count: impl fmt::Display, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
