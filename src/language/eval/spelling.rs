//! How a value is written. Equal finite values are written alike, however they are held.
//!
//! Checkpoints and the lines of a sweep hold this text, so it must never change.

use std::fmt::{self, Display, Formatter};

use super::{Endless, List, Recipe, Value};
use crate::base::operator::SetOp;
use crate::language::program::Sequence;
use crate::language::state::write_items;

/// A list of this many consecutive integers is written as a range.
const LONG_RUN: usize = 1000;

impl Display for Value {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(value) => write!(f, "{value}"),
            Self::Bool(value) => write!(f, "{value}"),
            Self::Text(text) => {
                write!(f, "\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
            }
            Self::Endless(set) => set.fmt(f),
            Self::Board(figure) | Self::Graph(figure) => figure.fmt(f),
            Self::List(list) => match long_run(list) {
                Some([first, last]) => write!(f, "{first}..{last}"),
                None => write_items(f, ["[", ", ", "]"], list.iter()),
            },
        }
    }
}

fn long_run(list: &List) -> Option<[i64; 2]> {
    if list.len() < LONG_RUN || !list.is_set() {
        return None;
    }
    let [Value::Int(first), Value::Int(last)] = [list.at(0), list.last()?] else {
        return None;
    };
    (last.abs_diff(first) == list.size() - 1).then_some([first, last])
}

impl Display for Endless {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match &self.recipe {
            Recipe::From(first) => write!(f, "({first}..)"),
            Recipe::Sequence(sequence) => {
                let mut names = Sequence::NAMES.iter();
                f.write_str(names.find(|(_, named)| named == sequence).map_or("", |(name, _)| name))
            }
            Recipe::Powers(base) => write!(f, "powers({base})"),
            Recipe::Combined(SetOp::Union, left, right) => write!(f, "({left} union {right})"),
            Recipe::Combined(SetOp::Except, left, right) => write!(f, "({left} except {right})"),
            Recipe::Mapped { source, comprehension, frame, captured } => {
                write!(f, "{} over {source} with ", comprehension.span.text())?;
                let globals = captured.iter().flat_map(|(_, value)| value);
                write_items(f, ["[", ", ", "]"], frame.iter().flatten().chain(globals))
            }
        }
    }
}
