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

    /// What it gives, as an editor says it.
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Squares => "the endless set 0, 1, 4, 9, ..",
            Self::Cubes => "the endless set 0, 1, 8, 27, ..",
            Self::Triangulars => "the endless set 0, 1, 3, 6, 10, ..",
            Self::Fibonacci => "the endless set 0, 1, 2, 3, 5, 8, ..",
            Self::Evens => "the endless set 0, 2, 4, ..",
            Self::Odds => "the endless set 1, 3, 5, ..",
            Self::Primes => "the endless set 2, 3, 5, 7, ..",
        }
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

    /// How it is written and what it gives, as an editor says it.
    pub fn description(self) -> (&'static str, &'static str) {
        match self {
            Self::Sg => ("sg(POSITION)", "the Sprague-Grundy value"),
            Self::Wins => ("wins(POSITION)", "whether the player to move wins"),
            Self::Loses => ("loses(POSITION)", "whether the player to move loses"),
            Self::Draws => ("draws(POSITION)", "whether best play goes on for ever"),
            Self::CountWinningMoves => ("count_winning_moves(POSITION)", "how many moves win"),
            Self::ValueCounts => ("value_counts(STATES)", "how many of the states have each value"),
            Self::CountLosing => (
                "count_losing(STATES, K)\ncount_losing(STATES, K, M)",
                "how many sums of K states are lost, modulo M",
            ),
            Self::CountWinning => (
                "count_winning(STATES, K)\ncount_winning(STATES, K, M)",
                "how many sums of K states are won, modulo M",
            ),
            Self::Genus => ("genus(POSITION)", "the genus, as text"),
            Self::WinningMoves => {
                ("winning_moves(POSITION)", "the pairs `[which component moves, what it becomes]`")
            }
        }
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
