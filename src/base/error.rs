//! The one error type.

use std::fmt;

use crate::base::arrange::Arrange;
use crate::base::diagnostic::{Diagnostic, Severity, nearest};
use crate::base::operator::Undefined;
use crate::base::remedy::Remedy;
use crate::base::text::Span;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// The class of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The rules, the input or the request are at fault.
    Invalid,
    /// A limit was reached, or the position is too large and no theorem applies.
    Limit,
    /// The flag given to [`Limits::with_cancel_flag`](crate::Limits::with_cancel_flag) was raised.
    Interrupted,
}

/// Why there is no answer. It displays as its diagnostics do.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    cause: Option<Cause>,
    /// Never empty.
    diagnostics: Vec<Diagnostic>,
    /// Variables in scope, innermost first, gathered while the error leaves their loops.
    variables: Vec<String>,
}

/// A cause that some caller recovers from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cause {
    Memory,
    TooLarge,
    Timeout,
    Overflow,
    Refusal,
}

impl Error {
    /// The class of the error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What went wrong: one diagnostic, or several for a file with several mistakes.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.diagnostics
    }

    /// Whether it is about the request alone, as a move that is mistyped or a graph too large to
    /// draw, and points at nothing in the rules.
    pub fn is_refusal(&self) -> bool {
        self.0.cause == Some(Cause::Refusal)
    }

    pub(crate) fn refused(mut self) -> Self {
        self.0.cause = Some(Cause::Refusal);
        self
    }

    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let diagnostics = vec![Diagnostic::new(Severity::Error, message.into())];
        Self(Box::new(Details { kind, cause: None, diagnostics, variables: Vec::new() }))
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    pub(crate) fn out_of_memory(message: impl Into<String>) -> Self {
        Self::limit(message).caused_by(Cause::Memory)
    }

    /// For a position that was not computed because of its size.
    pub(crate) fn too_large(message: impl Into<String>) -> Self {
        Self::limit(message).caused_by(Cause::TooLarge)
    }

    pub(crate) fn timeout(message: impl Into<String>) -> Self {
        Self::limit(message).caused_by(Cause::Timeout).remedy(Remedy::MoreTime)
    }

    fn caused_by(mut self, cause: Cause) -> Self {
        self.0.cause = Some(cause);
        self
    }

    pub(crate) fn undefined(why: Undefined) -> Self {
        let mut error = Self::invalid(why.message());
        error.0.cause = (why == Undefined::Overflow).then_some(Cause::Overflow);
        error
    }

    pub(crate) fn overflow() -> Self {
        Self::undefined(Undefined::Overflow)
    }

    /// All of `errors` as one, in the order of the text.
    pub(crate) fn together(errors: Vec<Error>) -> Option<Self> {
        let mut all = errors.into_iter().reduce(|mut all, next| {
            all.0.diagnostics.extend(next.0.diagnostics);
            all
        })?;
        all.0
            .diagnostics
            .arrange_by_key(|found| found.place.as_ref().map(|span| span.bytes().start));
        Some(all)
    }

    pub(crate) fn is_invalid(&self) -> bool {
        self.kind() == ErrorKind::Invalid
    }

    pub(crate) fn is_out_of_memory(&self) -> bool {
        self.0.cause == Some(Cause::Memory)
    }

    /// Whether a smaller position would have had an answer.
    pub(crate) fn is_of_size(&self) -> bool {
        matches!(self.0.cause, Some(Cause::Memory | Cause::TooLarge))
    }

    pub(crate) fn is_timeout_without_place(&self) -> bool {
        self.0.cause == Some(Cause::Timeout) && self.0.diagnostics[0].place.is_none()
    }

    pub(crate) fn is_overflow(&self) -> bool {
        self.0.cause == Some(Cause::Overflow)
    }

    fn first(&mut self) -> &mut Diagnostic {
        &mut self.0.diagnostics[0]
    }

    /// Points at `span`, unless the error already has a more exact place.
    #[cold]
    pub(crate) fn at(mut self, span: &Span) -> Self {
        if self.kind() != ErrorKind::Interrupted {
            self.first().place.get_or_insert_with(|| span.clone());
        }
        self
    }

    /// Words to put beside the underline.
    pub(crate) fn label(mut self, label: impl Into<String>) -> Self {
        self.first().label = Some(label.into());
        self
    }

    pub(crate) fn note(mut self, note: impl Into<String>) -> Self {
        if self.kind() != ErrorKind::Interrupted {
            self.first().notes.push(note.into());
        }
        self
    }

    pub(crate) fn help(mut self, help: impl Into<String>) -> Self {
        self.first().help.push(help.into());
        self
    }

    pub(crate) fn remedy(mut self, remedy: Remedy) -> Self {
        if self.kind() != ErrorKind::Interrupted && !self.first().remedies.contains(&remedy) {
            self.first().remedies.push(remedy);
        }
        self
    }

    /// Withdraws advice that has already been taken.
    pub(crate) fn without_remedy(mut self, taken: Remedy) -> Self {
        self.first().remedies.retain(|&remedy| remedy != taken);
        self
    }

    /// Replaces the help of each diagnostic for whose place `advice` has better.
    pub(crate) fn advise(mut self, advice: impl Fn(&Span) -> Option<&'static str>) -> Self {
        for diagnostic in &mut self.0.diagnostics {
            if let Some(advice) = diagnostic.place.as_ref().and_then(&advice) {
                diagnostic.help = vec![advice.to_owned()];
            }
        }
        self
    }

    /// Adds "did you mean", if one of `candidates` is close to `written`.
    pub(crate) fn suggest<'a>(
        self,
        written: &str,
        candidates: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        match nearest(written, candidates) {
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None => self,
        }
    }

    /// Records a variable for [`Error::during`] to show.
    #[cold]
    pub(crate) fn with_variable(mut self, name: &str, value: &str) -> Self {
        self.0.variables.push(format!("{name} = {value}"));
        self
    }

    /// Notes what was being done, with the variables recorded since the last such note.
    #[cold]
    pub(crate) fn during(mut self, activity: &str) -> Self {
        const MOST_NOTES: usize = 3;
        const MOST_VARIABLES: usize = 16;
        let mut variables = std::mem::take(&mut self.0.variables);
        variables.truncate(MOST_VARIABLES);
        variables.reverse();
        // Of a deep chain of calls, the innermost and the outermost are enough.
        self.first().notes.truncate(MOST_NOTES - 1);
        match variables.is_empty() {
            true => self.note(activity),
            false => self.note(format!("{activity}, with {}", variables.join(", "))),
        }
    }

    /// Like [`Error::during`], where only the variables would be news.
    pub(crate) fn showing_variables(self) -> Self {
        if self.0.variables.is_empty() { self } else { self.during("in a loop") }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reports: Vec<String> = self.diagnostics().iter().map(ToString::to_string).collect();
        f.write_str(&reports.join("\n\n"))
    }
}

impl std::error::Error for Error {}
