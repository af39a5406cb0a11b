//! The words for answers, so that every report uses the same ones.

use crate::base::answer::{Basis, Outcome, Verdict};
use crate::base::table::{Entry, Measure};
use crate::exact::table::{Axis, Table};
use crate::language::position::{Move, Position};
use crate::language::state::State;

pub fn letter(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win => "N",
        Outcome::Loss => "P",
        Outcome::Draw => "D",
    }
}

pub fn winner(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win => "first",
        Outcome::Loss => "second",
        Outcome::Draw => "draw",
    }
}

pub fn basis(basis: Basis) -> &'static str {
    match basis {
        Basis::Computed => "computed",
        Basis::Proved => "proved",
        Basis::Conjectured => "conjectured",
    }
}

/// What JSON, CSV and formulas call it.
pub fn measure(measure: Measure) -> &'static str {
    match measure {
        Measure::Value => "sg",
        Measure::Outcome => "outcome",
        Measure::Remoteness => "remoteness",
        Measure::Genus => "genus",
    }
}

/// "2" or "∞{0,2}", unless only the outcome is known.
pub fn value(verdict: &Verdict) -> Option<String> {
    let infinite = || verdict.infinite.as_ref().map(ToString::to_string);
    verdict.value.map(|value| value.to_string()).or_else(infinite)
}

/// "the first player wins (value 2)"
pub fn verdict(verdict: &Verdict) -> String {
    let result = match verdict.outcome {
        Outcome::Draw => "a draw".to_owned(),
        decided => format!("the {} player wins", winner(decided)),
    };
    let value = value(verdict).map(|value| format!("value {value}"));
    let grounds = match verdict.basis {
        Basis::Computed => None,
        Basis::Proved => Some("by a theorem".to_owned()),
        _ => Some("conjectured, not proved".to_owned()),
    };
    let details: Vec<String> = value.into_iter().chain(grounds).collect();
    if details.is_empty() { result } else { format!("{result} ({})", details.join(", ")) }
}

/// An entry as it stands in a cell.
pub fn entry(entry: &Entry) -> String {
    match entry {
        Entry::Value(value) => value.to_string(),
        Entry::Outcome(outcome) => letter(*outcome).to_owned(),
        Entry::Infinite(infinite) => infinite.to_string(),
        Entry::Remoteness { moves: Some(moves), .. } => moves.to_string(),
        Entry::Remoteness { outcome, .. } => letter(*outcome).to_owned(),
        Entry::Genus(genus) => genus.to_string(),
        Entry::OutOfRange => String::new(),
    }
}

/// What a coordinate stands for on its axis: itself, or a vertex.
pub fn state_on(axis: &Axis, coordinate: i64) -> State {
    let vertex = usize::try_from(coordinate).ok().and_then(|index| axis.vertices.get(index));
    vertex.cloned().unwrap_or(State::Int(coordinate))
}

/// The state that a table's entry is for.
pub fn state_at(table: &Table, index: usize) -> State {
    if let (true, &[height, width]) = (table.axes()[0].is_side, &table.coordinates(index)[..]) {
        return State::rectangle(height, width).expect("the table has an entry for it");
    }
    let mut fields: Vec<State> = table
        .axes()
        .iter()
        .zip(table.coordinates(index))
        .map(|(axis, at)| state_on(axis, at))
        .collect();
    if fields.len() == 1 { fields.remove(0) } else { State::Tuple(fields) }
}

/// A position, with the middle of a long one left out.
pub fn position(position: &Position) -> String {
    const MOST_SHOWN: usize = 12;
    let components = position.components();
    if components.len() <= MOST_SHOWN {
        return position.to_string();
    }
    let first: Position = components[..MOST_SHOWN - 2].iter().cloned().collect();
    format!("{first} and {} more", components.len() - (MOST_SHOWN - 2))
}

/// "3 -> 1, leaving 1 and 4 and 5"
pub fn move_in(from: &Position, played: &Move) -> String {
    let is_sum =
        from.components().len() > 1 || from.components().iter().any(|only| only.copies() > 1);
    match from.after(played).filter(|_| is_sum) {
        Some(after) if after.components().len() <= 12 => format!("{played}, leaving {after}"),
        Some(_) => format!("{played}, in component {}", played.index + 1),
        None => played.to_string(),
    }
}

/// The comment on the first line of a rule file.
pub fn headline(rules: &str) -> Option<&str> {
    let first = rules.lines().next()?.trim_start();
    let comment = first.strip_prefix('#').or_else(|| first.strip_prefix("//"))?;
    Some(comment.trim()).filter(|comment| !comment.is_empty())
}
