//! How long play lasts when the winner hurries and the loser delays.

use crate::base::answer::Outcome;
use crate::base::table::Entry;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Remoteness {
    /// `None` for a draw.
    pub moves: Option<u32>,
    pub misere: bool,
}

impl Remoteness {
    /// Whether the player to move loses a game that ends after so many moves.
    pub fn is_lost(moves: u32, misere: bool) -> bool {
        moves.is_multiple_of(2) != misere
    }

    pub fn outcome(self) -> Outcome {
        match self.moves {
            None => Outcome::Draw,
            Some(moves) if Self::is_lost(moves, self.misere) => Outcome::Loss,
            Some(_) => Outcome::Win,
        }
    }

    /// What a perfect move leaves.
    pub fn one_move_later(self) -> Self {
        Self { moves: self.moves.map(|moves| moves.saturating_sub(1)), ..self }
    }
}

impl From<Remoteness> for Entry {
    fn from(remoteness: Remoteness) -> Self {
        Self::Remoteness { moves: remoteness.moves.map(u64::from), outcome: remoteness.outcome() }
    }
}
