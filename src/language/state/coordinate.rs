//! The kinds of coordinate, and the words that each is stored as.
//!
//! An integer is one word. Any other kind is the number of its words, and then those: its *field*.
//! Equal values have equal words.

use super::State;
use super::figure::Figure;
use crate::base::error::{Error, Result};
use crate::base::limits::Budget;
use crate::base::text::Span;
use crate::language::eval::{List, Value};
use crate::language::program::Type;
use crate::language::sum::Sum;
use crate::language::syntax::ast;

/// The advice for a state of pairs.
pub(crate) const ONLY_INTEGERS: &str = "a state's list holds only integers. If a move changes one \
    pair alone, declare `game pair(a, b)` and play `each pairs`; otherwise keep two lists, or pack a \
    pair as `a * 1000 + b`";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum CoordinateType {
    Int,
    List,
    Bag,
    Set,
    Board,
    Graph,
}

/// How a list of integers from 0 up is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ListOrder {
    Kept,
    Sorted,
}

impl CoordinateType {
    /// What may follow the colon.
    pub const NAMES: &[(&str, Self)] = &[
        ("list", Self::List),
        ("bag", Self::Bag),
        ("set", Self::Set),
        ("board", Self::Board),
        ("graph", Self::Graph),
    ];

    pub fn named(name: &ast::Name) -> Result<Self> {
        let found = Self::NAMES.iter().find(|(known, _)| known.eq_ignore_ascii_case(&name.text));
        found.map(|&(_, kind)| kind).ok_or_else(|| {
            let names: Vec<&str> = Self::NAMES.iter().map(|&(name, _)| name).collect();
            Error::invalid(format!("`{}` is not a kind of coordinate", name.text))
                .at(&name.span)
                .note(format!("the kinds are `{}`", names.join("`, `")))
                .help("an integer is declared as `x` or `x in LO..HI`")
        })
    }

    #[inline]
    pub fn is_integer(self) -> bool {
        self == Self::Int
    }

    /// `Some` if its field is its elements, which may be any integers from 0 up.
    #[inline]
    pub fn as_list(self) -> Option<ListOrder> {
        match self {
            Self::List => Some(ListOrder::Kept),
            Self::Bag => Some(ListOrder::Sorted),
            Self::Int | Self::Set | Self::Board | Self::Graph => None,
        }
    }

    /// Whether `take` and `except` can remove items from it.
    pub fn has_items(self) -> bool {
        matches!(self, Self::Set | Self::Board | Self::Graph)
    }

    pub fn value_type(self) -> Type {
        match self {
            Self::Int => Type::Int,
            Self::List | Self::Bag | Self::Set => Type::List,
            Self::Board => Type::Board,
            Self::Graph => Type::Graph,
        }
    }

    /// Whether its bounds apply to each word of its field.
    #[inline]
    pub fn is_bounded(self) -> bool {
        matches!(self.value_type(), Type::Int | Type::List)
    }

    /// The field that `words` start with, and the words after it.
    #[inline]
    pub(super) fn split(self, words: &[i64]) -> (&[i64], &[i64]) {
        if self.is_integer() { words.split_at(1) } else { words[1..].split_at(words[0] as usize) }
    }

    /// Adds the words for `value` to the component being written.
    pub fn write(self, value: Value, place: &Span, sum: &mut Sum, budget: &Budget) -> Result<()> {
        match self {
            Self::Int => sum.push_word(value.int(place)?, budget),
            Self::List => write_ints(&value.list(place)?, place, sum, budget),
            Self::Bag => {
                let list = value.list(place)?;
                write_ints(&list, place, sum, budget)?;
                let words = sum.open_words();
                let start = words.len() - list.len();
                words[start..].sort_unstable();
                Ok(())
            }
            Self::Set => write_ints(&value.list(place)?.sorted(true, budget)?, place, sum, budget),
            Self::Board => sum.push_list(value.board(place)?.words(), false, budget),
            Self::Graph => sum.push_list(value.graph(place)?.words(), false, budget),
        }
    }

    #[inline]
    pub fn value(self, field: &[i64], budget: &Budget) -> Result<Value> {
        match self {
            Self::Int => Ok(Value::Int(field[0])),
            Self::List | Self::Bag | Self::Set => List::of_ints(field, budget).map(Value::List),
            Self::Board => Ok(Value::Board(Figure::from_words(field, budget)?.into())),
            Self::Graph => Ok(Value::Graph(Figure::from_words(field, budget)?.into())),
        }
    }

    pub(super) fn state(self, field: &[i64]) -> State {
        match self {
            Self::Int => State::Int(field[0]),
            Self::List | Self::Bag | Self::Set => State::List(field.to_vec()),
            Self::Board | Self::Graph => State::of_figure(field),
        }
    }

    /// Adds the words for `state`, or gives `None` if it is not of this kind.
    pub(super) fn extend(self, words: &mut Vec<i64>, state: &State) -> Option<()> {
        let field = match (self, state) {
            (Self::Int, State::Int(value)) => std::slice::from_ref(value),
            (Self::List, State::List(elements)) => elements,
            (Self::Bag, State::List(elements)) if elements.is_sorted() => elements,
            (Self::Set, State::List(members)) if members.is_sorted_by(|a, b| a < b) => members,
            (Self::Board, State::Board(_)) | (Self::Graph, _) => state.figure_words()?,
            _ => return None,
        };
        words.extend((!self.is_integer()).then_some(field.len() as i64));
        words.extend(field);
        Some(())
    }
}

fn write_ints(list: &List, place: &Span, sum: &mut Sum, budget: &Budget) -> Result<()> {
    budget.tick(list.len() as u64 / 4)?;
    budget.lease(list.len().saturating_mul(size_of::<i64>()))?;
    sum.push_word(list.len() as i64, budget)?;
    let mut ints = list.ints(place).map_err(|error| error.help(ONLY_INTEGERS))?;
    ints.try_for_each(|element| sum.push_word(element, budget))
}
