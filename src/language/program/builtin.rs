//! The names that the language provides: functions, endless sets and questions about positions.

use super::Type::{self, Bool, Int, List, Unknown};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Builtin {
    Min,
    Max,
    Abs,
    Gcd,
    Lcm,
    Isqrt,
    Popcount,
    BitLength,
    IsPrime,
    Divisors,
    PrimeFactors,
    Digits,
    Len,
    Sum,
    Any,
    All,
    XorAll,
    Sorted,
    Reversed,
    Enumerate,
    Zip,
    Repeat,
    With,
    Without,
    Upto,
    Subsets,
    NimMul,
    Powers,
    /// `(set, most)`: the members from 1 to `most`; a negative one is an error. It has no name:
    /// `take-from-set` lowers to it.
    Amounts,
    /// Like `Amounts`, but the set may be one integer. `split-into` lowers to it.
    PartCounts,
}

/// One way to call a built-in function.
pub(crate) struct Signature {
    pub name: &'static str,
    pub function: Builtin,
    pub arguments: &'static [Type],
    /// Whether the last argument may be repeated.
    pub variadic: bool,
    pub result: Type,
    pub usage: &'static str,
}

const fn fixed(
    usage: &'static str,
    function: Builtin,
    arguments: &'static [Type],
    result: Type,
) -> Signature {
    let mut end = 0;
    while usage.as_bytes()[end] != b'(' {
        end += 1;
    }
    Signature { name: usage.split_at(end).0, function, arguments, variadic: false, result, usage }
}

const fn variadic(
    usage: &'static str,
    function: Builtin,
    each: &'static [Type],
    result: Type,
) -> Signature {
    Signature { variadic: true, ..fixed(usage, function, each, result) }
}

impl Builtin {
    pub const SIGNATURES: &[Signature] = &[
        fixed("min(xs)", Self::Min, &[List], Unknown),
        variadic("min(a, b, ...)", Self::Min, &[Int, Int], Int),
        fixed("max(xs)", Self::Max, &[List], Unknown),
        variadic("max(a, b, ...)", Self::Max, &[Int, Int], Int),
        fixed("abs(x)", Self::Abs, &[Int], Int),
        fixed("gcd(xs)", Self::Gcd, &[List], Int),
        variadic("gcd(a, b, ...)", Self::Gcd, &[Int, Int], Int),
        fixed("lcm(xs)", Self::Lcm, &[List], Int),
        variadic("lcm(a, b, ...)", Self::Lcm, &[Int, Int], Int),
        fixed("isqrt(x)", Self::Isqrt, &[Int], Int),
        fixed("popcount(x)", Self::Popcount, &[Int], Int),
        fixed("bit_length(x)", Self::BitLength, &[Int], Int),
        fixed("is_prime(x)", Self::IsPrime, &[Int], Bool),
        fixed("divisors(x)", Self::Divisors, &[Int], List),
        fixed("prime_factors(x)", Self::PrimeFactors, &[Int], List),
        fixed("digits(x)", Self::Digits, &[Int], List),
        fixed("digits(x, base)", Self::Digits, &[Int, Int], List),
        fixed("len(xs)", Self::Len, &[List], Int),
        fixed("sum(xs)", Self::Sum, &[List], Int),
        fixed("any(xs)", Self::Any, &[List], Bool),
        fixed("all(xs)", Self::All, &[List], Bool),
        fixed("xor_all(xs)", Self::XorAll, &[List], Int),
        fixed("sorted(xs)", Self::Sorted, &[List], List),
        fixed("reversed(xs)", Self::Reversed, &[List], List),
        fixed("enumerate(xs)", Self::Enumerate, &[List], List),
        variadic("zip(xs, ys, ...)", Self::Zip, &[List, List], List),
        fixed("repeat(x, count)", Self::Repeat, &[Unknown, Int], List),
        fixed("with(xs, i, value)", Self::With, &[List, Int, Unknown], List),
        fixed("without(xs, i)", Self::Without, &[List, Int], List),
        fixed("upto(set, max)", Self::Upto, &[List, Int], List),
        fixed("subsets(xs)", Self::Subsets, &[List], List),
        fixed("subsets(xs, size)", Self::Subsets, &[List, Int], List),
        fixed("nim_mul(a, b)", Self::NimMul, &[Int, Int], Int),
        fixed("powers(base)", Self::Powers, &[Int], List),
    ];

    /// The ways to call the function with this name, in any letter case.
    pub fn signatures_of(name: &str) -> impl Iterator<Item = &'static Signature> + Clone {
        Self::SIGNATURES.iter().filter(move |known| known.name.eq_ignore_ascii_case(name))
    }
}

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
