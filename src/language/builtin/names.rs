//! The built-in names that are not functions of values: endless sets, and questions about positions.

use crate::language::program::Type::{self, Bool, Int, List};

fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|&(_, found)| found)
}

/// An endless set with a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sequence {
    Squares,
    Cubes,
    Triangulars,
    Fibonacci,
    Evens,
    Odds,
    Primes,
}

impl Sequence {
    pub const NAMES: &[(&str, Self)] = &[
        ("squares", Self::Squares),
        ("cubes", Self::Cubes),
        ("triangulars", Self::Triangulars),
        ("fibonacci", Self::Fibonacci),
        ("evens", Self::Evens),
        ("odds", Self::Odds),
        ("primes", Self::Primes),
    ];

    pub fn named(name: &str) -> Option<Self> {
        find(Self::NAMES, name)
    }
}

/// A question about a position, which only `expect` and `judge` may ask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Query {
    Sg,
    Wins,
    Loses,
    Draws,
    CountWinningMoves,
    WinningMoves,
}

impl Query {
    pub const NAMES: &[(&str, Self)] = &[
        ("sg", Self::Sg),
        ("wins", Self::Wins),
        ("loses", Self::Loses),
        ("draws", Self::Draws),
        ("count_winning_moves", Self::CountWinningMoves),
        ("winning_moves", Self::WinningMoves),
    ];

    pub fn named(name: &str) -> Option<Self> {
        find(Self::NAMES, name)
    }

    pub fn result(self) -> Type {
        match self {
            Self::Sg | Self::CountWinningMoves => Int,
            Self::Wins | Self::Loses | Self::Draws => Bool,
            Self::WinningMoves => List,
        }
    }
}
