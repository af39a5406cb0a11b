//! The JSON forms of states, moves and entries. Their fields are a contract.

use serde::ser::{Serialize, Serializer};
use serde_json::json;

use crate::base::answer::{Basis, Infinite, Nimber, Outcome};
use crate::base::table::Entry;
use crate::exact::legal::Taking;
use crate::language::position::{Component, Move, Position};
use crate::language::state::State;
use crate::report::words;

/// A list that is written as it is made, so a long one takes no memory.
pub struct Stream<I>(pub I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Stream<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

/// Serialises a type as another value.
macro_rules! serialize_as {
    ($($type:ty: |$value:ident| $form:expr;)*) => {$(
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let $value = self;
                serde::Serialize::serialize(&$form, serializer)
            }
        }
    )*};
}
pub(super) use serialize_as;

serialize_as! {
    Nimber: |nimber| u64::from(*nimber);
    Infinite: |infinite| infinite.set();
    Outcome: |outcome| words::letter(*outcome);
    Basis: |basis| words::basis(*basis);
    Position: |position| Stream(position.components().iter().flat_map(written_out));
    Move: |played| json!({
        "index": played.index, "from": played.from.single(), "to": played.to, "line": played.line
    });
    Taking: |way| {
        let item = |item: &Vec<i64>| if let [number] = item[..] { json!(number) } else { json!(item) };
        let mut object = json!(way.played);
        if !way.taken.is_empty() {
            object["take"] = way.taken.iter().map(item).collect();
        }
        object
    };
    Component: |one| match one.copies() {
        1 => json!({"game": one.game(), "state": one.state()}),
        copies => json!({"game": one.game(), "state": one.state(), "copies": copies}),
    };
}

/// Each copy by itself, unless they are too many.
fn written_out(component: &Component) -> std::iter::RepeatN<Component> {
    match usize::try_from(component.copies()) {
        Ok(copies @ ..=10_000) => std::iter::repeat_n(component.single(), copies),
        _ => std::iter::repeat_n(component.clone(), 1),
    }
}

impl Serialize for State {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Int(value) => value.serialize(serializer),
            Self::List(elements) => elements.serialize(serializer),
            Self::Tuple(fields) if !self.has_figure() => fields.serialize(serializer),
            Self::Vertex(name) => name.serialize(serializer),
            _ => serializer.collect_str(self),
        }
    }
}

impl Serialize for Entry {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Value(value) => value.serialize(serializer),
            Self::Outcome(outcome) => outcome.serialize(serializer),
            Self::Remoteness { moves, .. } => moves.serialize(serializer),
            Self::Genus(genus) => {
                let exponents: [Nimber; 8] = std::array::from_fn(|twos| genus.exponent(twos));
                json!({"sg": genus.value(), "exponents": exponents}).serialize(serializer)
            }
            Self::Infinite(_) | Self::OutOfRange => serializer.serialize_none(),
        }
    }
}
