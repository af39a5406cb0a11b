//! What a table of answers holds.

use crate::base::answer::{Infinite, Nimber, Outcome};
use crate::base::genus::Genus;
use crate::base::limits::MeteredVec;
use crate::base::values::Values;

/// What a table holds for each state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// The Sprague-Grundy value, or its counterpart in misère or loopy play.
    Value,
    /// Who wins.
    Outcome,
    /// The length of play when the winner hurries and the loser delays.
    Remoteness,
    /// The [`Genus`], which is the same under normal and misère play. A loopy game has none.
    Genus,
}

/// The answer for one state.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Entry {
    /// The coordinates are not a state of the game.
    OutOfRange,
    /// See [`Measure::Value`].
    Value(Nimber),
    /// See [`Measure::Outcome`].
    Outcome(Outcome),
    /// The [`Measure::Value`] of a loopy state that has no finite one.
    Infinite(Infinite),
    /// See [`Measure::Remoteness`].
    #[non_exhaustive]
    Remoteness {
        /// `None` for a draw.
        moves: Option<u64>,
        /// For the player to move.
        outcome: Outcome,
    },
    /// See [`Measure::Genus`].
    Genus(Genus),
}

impl Entry {
    /// Who wins from this state. For a genus, it is under misère play.
    pub fn outcome(&self) -> Option<Outcome> {
        match self {
            Self::OutOfRange => None,
            Self::Value(value) => Some(Outcome::of_value((*value).into())),
            Self::Outcome(outcome) | Self::Remoteness { outcome, .. } => Some(*outcome),
            Self::Infinite(infinite) => Some(infinite.outcome()),
            Self::Genus(genus) => Some(Outcome::of_value(genus.exponent(0).into())),
        }
    }
}

#[derive(Debug)]
pub(crate) enum Cells {
    /// Compact, for the usual table where every state has a finite value.
    Values(Values),
    /// The same, where some points are not states.
    Ragged {
        values: Values,
        in_range: MeteredVec<bool>,
    },
    Entries(MeteredVec<Entry>),
}
