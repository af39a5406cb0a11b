//! Answers as Python holds them.

use grundy::report::{Look, Report};
use grundy::{Component, Entry, Move, Outcome, State, Table};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use serde::Serialize;
use serde_json::json;

use crate::errors::advice;

/// The JSON of a report, and that of its styled text.
pub type Rendered = (String, String);

pub const LOOK: Look = Look { width: 100, advice };

pub fn rendered(report: &(impl Report + Serialize)) -> Rendered {
    (json!(report).to_string(), json!(report.to_text(LOOK)).to_string())
}

pub fn letter(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Win => "N",
        Outcome::Loss => "P",
        Outcome::Draw => "D",
    }
}

/// A state in a form that `Game` takes back.
pub enum PyState {
    Int(i64),
    List(Vec<i64>),
    Tuple(Vec<PyState>),
    Typed(String),
}

impl PyState {
    fn plain(state: &State) -> Option<Self> {
        Some(match state {
            State::Int(value) => Self::Int(*value),
            State::List(elements) => Self::List(elements.clone()),
            State::Tuple(fields) => {
                Self::Tuple(fields.iter().map(Self::plain).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }

    fn of(component: &Component, main: &str) -> Self {
        let plain = Self::plain(component.state());
        let plain = plain.filter(|_| component.game() == main && component.copies() == 1);
        plain.unwrap_or_else(|| Self::Typed(component.to_string()))
    }
}

impl<'py> IntoPyObject<'py> for PyState {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        match self {
            Self::Int(value) => value.into_bound_py_any(py),
            Self::List(elements) => elements.into_bound_py_any(py),
            Self::Tuple(fields) => Ok(PyTuple::new(py, fields)?.into_any()),
            Self::Typed(text) => text.into_bound_py_any(py),
        }
    }
}

/// The fields of `grundy.Move`.
pub type PyMove = (u64, PyState, Vec<PyState>, usize, String);

pub fn py_move(played: &Move, main: &str) -> PyMove {
    const MOST_WRITTEN_OUT: u64 = 1000;
    let after = played.to.components().iter().flat_map(|component| match component.copies() {
        copies @ ..=MOST_WRITTEN_OUT => vec![component.single(); copies as usize],
        _ => vec![component.clone()],
    });
    let after = after.map(|component| PyState::of(&component, main)).collect();
    (played.index, PyState::of(&played.from.single(), main), after, played.line, played.to_string())
}

/// An entry as a number, or -1 if it has none.
#[inline]
fn number(entry: Entry) -> i64 {
    match entry {
        Entry::Value(value) => u64::from(value) as i64,
        Entry::Remoteness { moves: Some(moves), .. } => moves as i64,
        Entry::Outcome(Outcome::Win) => 1,
        Entry::Outcome(Outcome::Loss) => 0,
        _ => -1,
    }
}

/// The bytes that an entry needs as a signed number, and whether some entry has no number.
pub fn survey(table: &Table) -> (usize, bool) {
    let numbers = table.entries().map(number);
    let (bits, signs) = numbers.fold((0, 0), |(bits, signs), it| (bits | it.max(0), signs | it));
    let width = [1, 2, 4].into_iter().find(|width| bits >> (8 * width - 1) == 0);
    (width.unwrap_or(8), signs < 0)
}

/// With the least significant byte first.
pub fn write_cells(table: &Table, width: usize, bytes: &mut [u8]) {
    fn write<const WIDTH: usize>(table: &Table, bytes: &mut [u8]) {
        let cells = bytes.as_chunks_mut::<WIDTH>().0;
        table.entries().map(number).enumerate().for_each(|(index, number)| {
            cells[index].copy_from_slice(&number.to_le_bytes()[..WIDTH]);
        });
    }
    match width {
        1 => write::<1>(table, bytes),
        2 => write::<2>(table, bytes),
        4 => write::<4>(table, bytes),
        _ => write::<8>(table, bytes),
    }
}
