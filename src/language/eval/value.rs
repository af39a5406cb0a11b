//! The values of the language.

use std::cmp::Ordering;
use std::fmt::{self, Write};
use std::ops::Deref;
use std::sync::Arc;

use super::{Endless, List};
use crate::base::error::Result;
use crate::base::limits::{Budget, Lease};
use crate::base::text::Span;
use crate::language::check::{endless_loop, mismatch};
use crate::language::program::Type;
use crate::language::state::figure::Figure;

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Int(i64),
    Bool(bool),
    List(List),
    Text(Arc<Text>),
    Endless(Arc<Endless>),
    /// A figure on a grid, whose items are cells.
    Board(Arc<Figure>),
    Graph(Arc<Figure>),
}

/// Text, with the memory for it.
#[derive(Debug)]
pub(crate) struct Text {
    string: String,
    _lease: Lease,
}

impl Deref for Text {
    type Target = String;

    fn deref(&self) -> &String {
        &self.string
    }
}

impl Value {
    pub fn text(string: String, budget: &Budget) -> Result<Self> {
        budget.tick(string.len() as u64 / 64)?;
        Ok(Self::Text(Arc::new(Text { _lease: budget.lease(string.capacity())?, string })))
    }

    pub fn pair(pair: [i64; 2]) -> Self {
        Self::List(List::pair(pair))
    }

    /// The most steps that comparing it with another value takes.
    pub fn steps_to_compare(&self) -> u64 {
        match self {
            Self::List(list) => list.weight() as u64 / 64,
            Self::Text(text) => text.len() as u64 / 64,
            Self::Board(figure) | Self::Graph(figure) => figure.words().len() as u64 / 8,
            _ => 0,
        }
    }

    pub fn value_type(&self) -> Type {
        match self {
            Self::Int(_) => Type::Int,
            Self::Bool(_) => Type::Bool,
            Self::List(_) | Self::Endless(_) => Type::List,
            Self::Text(_) => Type::Text,
            Self::Board(_) => Type::Board,
            Self::Graph(_) => Type::Graph,
        }
    }

    /// `place` is where the value came from, here and below.
    #[inline]
    pub fn int(&self, place: &Span) -> Result<i64> {
        match self {
            Self::Int(value) => Ok(*value),
            _ => Err(mismatch(Type::Int, self.value_type(), place).label(self.brief())),
        }
    }

    #[inline]
    pub fn truth(&self, place: &Span) -> Result<bool> {
        match self {
            Self::Bool(value) => Ok(*value),
            _ => Err(mismatch(Type::Bool, self.value_type(), place).label(self.brief())),
        }
    }

    /// A board gives its free cells, and a graph its vertices.
    #[inline]
    pub fn list(self, place: &Span) -> Result<List> {
        match self {
            Self::List(list) => Ok(list),
            Self::Board(board) => Ok(List::cells_of(&board)),
            Self::Graph(graph) => Ok(List::vertices_of(&graph)),
            Self::Endless(_) => Err(endless_loop(place)),
            _ => Err(mismatch(Type::List, self.value_type(), place).label(self.brief())),
        }
    }

    #[inline]
    pub fn as_figure(&self) -> Option<&Arc<Figure>> {
        match self {
            Self::Board(figure) | Self::Graph(figure) => Some(figure),
            _ => None,
        }
    }

    pub fn board(&self, place: &Span) -> Result<Arc<Figure>> {
        match self {
            Self::Board(board) => Ok(Arc::clone(board)),
            _ => Err(mismatch(Type::Board, self.value_type(), place).label(self.brief())),
        }
    }

    /// A board will do.
    pub fn graph(&self, place: &Span) -> Result<Arc<Figure>> {
        let mismatch = || mismatch(Type::Graph, self.value_type(), place).label(self.brief());
        self.as_figure().cloned().ok_or_else(mismatch)
    }

    /// A figure made from this one, as a board if this is one.
    pub fn like(&self, figure: Figure) -> Self {
        if let Self::Board(_) = self {
            Self::Board(figure.into())
        } else {
            Self::Graph(figure.into())
        }
    }

    /// Itself, unless it is endless.
    pub fn finite(self, place: &Span) -> Result<Self> {
        match self {
            Self::Endless(_) => Err(endless_loop(place)),
            finite => Ok(finite),
        }
    }

    /// A total order on finite values, so that lists of mixed types can be sorted.
    pub fn order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            (Self::List(a), Self::List(b)) => a.order(b),
            (Self::Text(a), Self::Text(b)) => a.string.cmp(b),
            (Self::Board(a), Self::Board(b)) | (Self::Graph(a), Self::Graph(b)) => {
                a.words().cmp(b.words())
            }
            _ => (self.value_type() as u8).cmp(&(other.value_type() as u8)),
        }
    }

    /// How it is written, cut short if it is long.
    #[cold]
    pub fn brief(&self) -> String {
        struct Capped(String);
        impl Write for Capped {
            fn write_str(&mut self, text: &str) -> fmt::Result {
                self.0.extend(text.chars().take(400));
                if self.0.len() < 400 { Ok(()) } else { Err(fmt::Error) }
            }
        }
        let mut text = Capped(String::new());
        // Failing is how the writer stops a long value early.
        _ = write!(text, "{self}");
        crate::base::diagnostic::abridged(&text.0)
    }

    /// Passes on each word of its printed form: lists are flat, and text has no quotes.
    pub fn for_each_word(
        &self,
        visit: &mut dyn FnMut(&dyn fmt::Display) -> Result<()>,
    ) -> Result<()> {
        match self {
            Self::List(list) => list.iter().try_for_each(|item| item.for_each_word(visit)),
            Self::Text(text) => visit(&text.string),
            Self::Board(figure) | Self::Graph(figure) => visit(&figure.state()),
            other => visit(other),
        }
    }
}

impl From<List> for Value {
    fn from(list: List) -> Self {
        Self::List(list)
    }
}
