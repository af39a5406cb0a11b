//! The one home of states: it alone knows the kinds of coordinate.
//!
//! A state has three forms. Rules compute with [`Value`]s, engines hold words, and users see a
//! [`State`]. A new kind of coordinate is a variant of [`CoordinateType`], whose methods convert
//! between the three. Other folders ask what a kind can do, and never which it is.

mod coordinate;
pub(crate) mod figure;
mod items;
mod layout;
pub(crate) mod typed;

use std::fmt;

pub(crate) use coordinate::{CoordinateType, ListOrder, ONLY_INTEGERS};
use figure::{Board, Expression, Figure, Graph};
pub(crate) use items::Item;
pub(crate) use layout::{GameSignature, Layout};

use crate::base::error::Result;
use crate::base::limits::Budget;
use crate::language::eval::{List, Value};
use crate::language::syntax::is_name;

/// The state of one component. It displays as it would be typed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum State {
    /// An integer coordinate, or a vertex that is a number.
    Int(i64),
    /// A `list`, `bag` or `set` coordinate.
    List(Vec<i64>),
    /// Several coordinates.
    Tuple(Vec<State>),
    /// A vertex with a name.
    Vertex(String),
    /// A `board` coordinate, or a `graph` coordinate that holds a board.
    Board(Board),
    /// A `graph` coordinate.
    Graph(Graph),
}

impl State {
    /// As a judge block sees it: several coordinates make a list.
    pub(crate) fn to_value(&self, budget: &Budget) -> Result<Value> {
        Ok(match self {
            Self::Int(value) => Value::Int(*value),
            Self::List(elements) => List::of_ints(elements, budget)?.into(),
            Self::Vertex(name) => Value::text(name.clone(), budget)?,
            Self::Board(_) => Value::Board(self.figure(budget)?.into()),
            Self::Graph(_) => Value::Graph(self.figure(budget)?.into()),
            Self::Tuple(fields) => {
                let fields = fields.iter().map(|field| field.to_value(budget));
                List::collect(fields.collect::<Result<Vec<_>>>()?, budget)?.into()
            }
        })
    }

    /// Whether a board or a graph is in it.
    pub(crate) fn has_figure(&self) -> bool {
        match self {
            Self::Tuple(fields) => fields.iter().any(Self::has_figure),
            _ => self.figure_words().is_some(),
        }
    }

    fn figure(&self, budget: &Budget) -> Result<Figure> {
        Figure::from_words(self.figure_words().expect("it is a board or a graph"), budget)
    }

    /// As the language writes it. The short form of a board or a graph cannot stand in brackets.
    pub(crate) fn expression(&self) -> String {
        self.figure_words().map_or_else(|| self.to_string(), |words| Expression(words).to_string())
    }
}

impl fmt::Display for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(value) => write!(f, "{value}"),
            Self::List(elements) => write_items(f, ["[", ", ", "]"], elements),
            Self::Tuple(fields) => {
                write_items(f, ["(", ", ", ")"], fields.iter().map(Self::expression))
            }
            Self::Board(board) => board.fmt(f),
            Self::Graph(graph) => graph.fmt(f),
            Self::Vertex(name) if is_name(name) => f.write_str(name),
            Self::Vertex(name) => {
                let escapes = [
                    ("\\", "\\\\"),
                    ("\"", "\\\""),
                    ("\n", "\\n"),
                    ("\t", "\\t"),
                    ("{", "{{"),
                    ("}", "}}"),
                ];
                let escaped = escapes
                    .iter()
                    .fold(name.clone(), |text, (plain, escape)| text.replace(plain, escape));
                write!(f, "\"{escaped}\"")
            }
        }
    }
}

pub(crate) fn write_items(
    f: &mut fmt::Formatter,
    [open, between, close]: [&str; 3],
    items: impl IntoIterator<Item = impl fmt::Display>,
) -> fmt::Result {
    f.write_str(open)?;
    for (index, item) in items.into_iter().enumerate() {
        write!(f, "{}{item}", if index == 0 { "" } else { between })?;
    }
    f.write_str(close)
}
