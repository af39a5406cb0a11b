//! The states in which some coordinates are held fixed, or follow another, as in `pile(n, 0)` and
//! `(n, n - 1)`. They can have a formula where the whole game has none.

use super::function::Op;
use super::term::Term;

/// An integer coordinate that is a constant, or an earlier free one plus a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pin {
    /// Both count among the integer coordinates.
    pub at: usize,
    pub beside: Option<usize>,
    pub offset: i64,
}

/// In the order of the coordinates.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Pins(pub Vec<Pin>);

impl Pin {
    pub fn value(self) -> Term {
        self.beside.map_or(Term::Int(0), Term::Argument).with(Op::Add, self.offset)
    }
}

impl Pins {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn of(&self, coordinate: usize) -> Option<Pin> {
        self.0.iter().copied().find(|pin| pin.at == coordinate)
    }

    /// Where an argument stands among all of them, by its place among the free ones.
    pub fn place(&self, free: usize) -> usize {
        self.0.iter().fold(free, |place, pin| place + usize::from(pin.at <= place))
    }

    /// All the integer coordinates, from the free ones.
    pub fn filled(&self, free: &[i64]) -> Vec<i64> {
        let mut ints = free.to_vec();
        for pin in &self.0 {
            ints.insert(pin.at, pin.beside.map_or(0, |at| ints[at]).saturating_add(pin.offset));
        }
        ints
    }

    pub fn hold(&self) -> Term {
        let each = self.0.iter().map(|pin| Term::Argument(pin.at).equals(pin.value()));
        each.fold(Term::Bool(true), Term::and)
    }
}
