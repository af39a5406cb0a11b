//! What is known about a position, and how surely.

use std::fmt;
use std::ops::BitXor;
use std::sync::Arc;

/// A Sprague-Grundy value: the size of the Nim heap that a position is equivalent to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Nimber(u64);

impl From<u64> for Nimber {
    #[inline]
    fn from(value: u64) -> Self {
        Self(value)
    }
}

impl From<Nimber> for u64 {
    #[inline]
    fn from(nimber: Nimber) -> Self {
        nimber.0
    }
}

impl BitXor for Nimber {
    type Output = Self;

    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}

impl fmt::Display for Nimber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The value of a loopy position that equals no Nim heap. It displays with its set, as `∞{0,2}`.
///
/// Beside a Nim heap whose size is in the set, the player to move wins. Beside any other, and
/// beside another infinite value, play is drawn.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Infinite(Arc<[Nimber]>);

impl Infinite {
    pub(crate) fn new(values: impl IntoIterator<Item = u64>) -> Self {
        let mut set: Vec<Nimber> = values.into_iter().map(Nimber).collect();
        set.sort_unstable();
        set.dedup();
        Self(set.into())
    }

    /// The finite values that one move reaches, ascending.
    pub fn set(&self) -> &[Nimber] {
        &self.0
    }

    pub(crate) fn outcome(&self) -> Outcome {
        if self.0.first() == Some(&Nimber(0)) { Outcome::Win } else { Outcome::Draw }
    }
}

impl fmt::Display for Infinite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let set: Vec<String> = self.0.iter().map(Nimber::to_string).collect();
        write!(f, "∞{{{}}}", set.join(","))
    }
}

/// What perfect play gives the player to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// An N-position.
    Win,
    /// A P-position.
    Loss,
    /// Play goes on for ever.
    Draw,
}

impl Outcome {
    /// The outcome of a position with this value, under normal or misère play alike.
    pub(crate) fn of_value(value: u64) -> Self {
        if value == 0 { Self::Loss } else { Self::Win }
    }
}

/// Why an answer can be believed. The order is from the most direct to the least sure, and any
/// new variant will take its place in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Basis {
    /// By the definition.
    #[default]
    Computed,
    /// By a theorem whose conditions were checked.
    Proved,
    /// From a formula that fits the computed values, and is not proved.
    Conjectured,
}

/// The answer for a position.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// For the player to move.
    pub outcome: Outcome,
    /// `None` if the position has no finite value, or only its outcome is known.
    pub value: Option<Nimber>,
    /// The value of a loopy position that has no finite one.
    pub infinite: Option<Infinite>,
    /// The least sure of the grounds that the answer rests on.
    pub basis: Basis,
}

/// A value with its grounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Valued {
    pub value: u64,
    pub basis: Basis,
}

impl Valued {
    pub fn computed(value: u64) -> Self {
        Self { value, basis: Basis::Computed }
    }
}

impl From<Valued> for Verdict {
    fn from(Valued { value, basis }: Valued) -> Self {
        Self { outcome: Outcome::of_value(value), value: Some(value.into()), infinite: None, basis }
    }
}
