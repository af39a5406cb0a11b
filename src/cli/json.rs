//! The JSON forms of states, moves and entries. Their fields are a contract.

use std::io::Write;

use grundy::{Component, Entry, Infinite, Move, Position, State, Verdict};
use serde::ser::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::failure::Result;
use crate::words;

pub fn print(out: &mut impl Write, value: &impl Serialize) -> Result {
    serde_json::to_writer(&mut *out, value)?;
    Ok(writeln!(out)?)
}

/// A list that is written as it is made, so a long one takes no memory.
pub struct Stream<I>(pub I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Stream<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

pub fn state(state: &State) -> Value {
    match state {
        State::Int(value) => json!(value),
        State::List(elements) => json!(elements),
        State::Tuple(fields) => fields.iter().map(self::state).collect(),
        State::Vertex(name) => json!(name),
        other => json!(other.to_string()),
    }
}

fn component(component: &Component) -> Value {
    json!({"game": component.game(), "state": state(component.state())})
}

/// One object per component. Copies are written out, unless they are too many.
pub fn position(position: &Position) -> Value {
    const MOST_WRITTEN_OUT: u64 = 10_000;
    let objects = position.components().iter().flat_map(|one| {
        let mut object = component(one);
        if one.copies() <= MOST_WRITTEN_OUT {
            return vec![object; one.copies() as usize];
        }
        object["copies"] = one.copies().into();
        vec![object]
    });
    objects.collect()
}

pub fn played(played: &Move) -> Value {
    json!({"index": played.index, "from": component(&played.from), "to": position(&played.to), "line": played.line})
}

pub fn value(verdict: &Verdict) -> Value {
    json!(verdict.value.map(u64::from))
}

/// The set of an infinite value.
pub fn infinite(infinite: &Infinite) -> Value {
    infinite.set().iter().map(|&value| u64::from(value)).collect()
}

pub fn entry(entry: &Entry) -> Value {
    const EXPONENTS: usize = 8;
    match entry {
        Entry::Value(value) => json!(u64::from(*value)),
        Entry::Outcome(outcome) => json!(words::letter(*outcome)),
        Entry::Remoteness { moves, .. } => json!(moves),
        Entry::Genus(genus) => {
            let exponents = (0..EXPONENTS).map(|twos| u64::from(genus.exponent(twos)));
            json!({"sg": u64::from(genus.value()), "exponents": exponents.collect::<Value>()})
        }
        _ => Value::Null,
    }
}
