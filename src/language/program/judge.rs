//! A checked `judge` or `generate` block. Its variables are the first slots of every expression in it.

use super::{Binder, Expr, GlobalId};
use crate::base::text::Span;

pub(crate) struct Judge {
    pub body: Vec<Statement>,
    pub keyword: Span,
    pub sets_params: bool,
}

/// Where a statement puts a value.
#[derive(Clone)]
pub(crate) enum Place {
    Variable(Binder),
    Param(GlobalId),
}

pub(crate) enum Statement {
    Read(Reading),
    Let { place: Place, value: Expr },
    Print { values: Vec<Expr>, ends_line: bool },
    For { places: Vec<Place>, source: Expr, body: Vec<Statement> },
    UntilEof { body: Vec<Statement>, keyword: Span },
    If { arms: Vec<(Expr, Vec<Statement>)>, otherwise: Vec<Statement> },
    Break(Expr),
    Stop(Expr),
}

pub(crate) struct Reading {
    pub place: Place,
    pub word: bool,
    /// Outermost first. `None` is a length that is read from the input.
    pub lengths: Vec<Option<Expr>>,
    pub span: Span,
}
