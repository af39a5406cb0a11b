//! The built-in names that are not functions of values: endless sets, and questions about positions.

use crate::language::program::Type::{self, Bool, Int, List, Text};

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

/// A question about a position, which rules may not ask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Query {
    Sg,
    Genus,
    Wins,
    Loses,
    Draws,
    CountWinningMoves,
    WinningMoves,
    ValueCounts,
    CountLosing,
    CountWinning,
}

impl Query {
    pub const NAMES: &[(&str, Self)] = &[
        ("sg", Self::Sg),
        ("genus", Self::Genus),
        ("wins", Self::Wins),
        ("loses", Self::Loses),
        ("draws", Self::Draws),
        ("count_winning_moves", Self::CountWinningMoves),
        ("winning_moves", Self::WinningMoves),
        ("value_counts", Self::ValueCounts),
        ("count_losing", Self::CountLosing),
        ("count_winning", Self::CountWinning),
    ];
    /// For a count: of how many states make a sum, and of the modulus.
    pub const LEAST_ARGUMENTS: [i64; 2] = [0, 1];

    pub fn named(name: &str) -> Option<Self> {
        find(Self::NAMES, name)
    }

    pub fn result(self) -> Type {
        match self {
            Self::Sg | Self::CountWinningMoves | Self::CountLosing | Self::CountWinning => Int,
            Self::Wins | Self::Loses | Self::Draws => Bool,
            Self::WinningMoves | Self::ValueCounts => List,
            Self::Genus => Text,
        }
    }

    /// Whether it is about a list of states, and not about their sum.
    pub fn is_a_count(self) -> bool {
        matches!(self, Self::ValueCounts | Self::CountLosing | Self::CountWinning)
    }

    pub fn is_about_moves(self) -> bool {
        matches!(self, Self::CountWinningMoves | Self::WinningMoves)
    }
}
