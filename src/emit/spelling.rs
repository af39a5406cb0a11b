//! How each language spells each function.
//!
//! In a template `@` stands for the operand, and `$` for it in brackets if it needs them; `@2` and
//! `$2` are the second. In the rule language, `?word` is a name that the user's own
//! must not hide.

use super::Dialect;
use super::expression::Level;
use crate::formula::function::{Function, Op};

/// A template, with how tightly it binds.
pub(super) type Spelling = (&'static str, Level);

pub(super) fn function(function: Function, dialect: Dialect) -> Spelling {
    use Function::*;
    use Level::{Atom, Bits, Product, Sum};
    match (function, dialect) {
        (LowestBit, _) => ("$ & -$", Bits),
        (TrailingZeros, Dialect::Rules) => ("?bit_length($ & -$) - 1", Sum),
        (HighestBit, Dialect::Rules) => ("2 ** ?bit_length(@) / 2", Product),
        (BitLength, Dialect::Rules) => ("?bit_length(@)", Atom),
        (Popcount, Dialect::Rules) => ("?popcount(@)", Atom),
        (Isqrt, Dialect::Rules) => ("?isqrt(@)", Atom),
        (Golden, Dialect::Rules) => ("($ + ?isqrt(5 * $ ** 2)) / 2", Product),
        (FibonacciPart, Dialect::Rules) => ("?fibonacci_part(@, 1, 2)", Atom),
        (FactorCount, Dialect::Rules) => ("?len(?prime_factors(@))", Atom),
        (DistinctFactorCount, Dialect::Rules) => ("?len({?p for ?p in ?prime_factors(@)})", Atom),
        (DivisorCount, Dialect::Rules) => ("?len(?divisors(@))", Atom),
        (LeastFactor, Dialect::Rules) => ("?prime_factors(@)[0]", Atom),
        (ExponentXor, Dialect::Rules) => ("?exponent_xor(?prime_factors(@))", Atom),
        (PrimeCount, Dialect::Rules) => ("?len(?upto(?primes, @))", Atom),
        (TrailingZeros, Dialect::Cpp) => ("__builtin_ctzll(@)", Atom),
        (Popcount, Dialect::Cpp) => ("__builtin_popcountll(@)", Atom),
        (BitLength, Dialect::Cpp) => ("bit_length(@)", Atom),
        (FactorCount, Dialect::Cpp) => ("(long long)prime_factors(@).size()", Level::Cast),
        (TrailingZeros, Dialect::Python) => ("trailing_zeros(@)", Atom),
        (Popcount, Dialect::Python) => ("bin(@).count(\"1\")", Atom),
        (BitLength, Dialect::Python) => ("$.bit_length()", Atom),
        (FactorCount, Dialect::Python) => ("len(prime_factors(@))", Atom),
        (HighestBit, _) => ("highest_bit(@)", Atom),
        (Isqrt, _) => ("isqrt(@)", Atom),
        (Golden, _) => ("golden(@)", Atom),
        (FibonacciPart, _) => ("fibonacci_part(@)", Atom),
        (DistinctFactorCount, _) => ("distinct_factors(@)", Atom),
        (DivisorCount, _) => ("divisor_count(@)", Atom),
        (LeastFactor, _) => ("prime_factors(@)[0]", Atom),
        (ExponentXor, _) => ("exponent_xor(@)", Atom),
        (PrimeCount, _) => ("prime_count(@)", Atom),
    }
}

/// An operation that is written as a call. The distance of narrow numbers takes their difference.
pub(super) fn call(op: Op, dialect: Dialect, is_wide: bool) -> Option<Spelling> {
    let template = match (op, dialect) {
        (Op::Beatty, Dialect::Rules) => {
            return Some(("((2 - $2) * $ + ?isqrt(($2 ** 2 + 4) * $ ** 2)) / 2", Level::Product));
        }
        (Op::Min, Dialect::Rules) => "?min(@, @2)",
        (Op::Max, Dialect::Rules) => "?max(@, @2)",
        (Op::Distance, Dialect::Rules) => "?abs(@)",
        (Op::Gcd, Dialect::Rules) => "?gcd(@, @2)",
        (Op::NimProduct, Dialect::Rules) => "?nim_mul(@, @2)",
        (Op::Min, Dialect::Python) => "min(@, @2)",
        (Op::Max, Dialect::Python) => "max(@, @2)",
        (Op::Distance, Dialect::Python) => "abs(@)",
        (Op::Gcd, Dialect::Python) => "gcd(@, @2)",
        (Op::Min, Dialect::Cpp) if is_wide => "std::min<__int128>(@, @2)",
        (Op::Max, Dialect::Cpp) if is_wide => "std::max<__int128>(@, @2)",
        (Op::Distance, Dialect::Cpp) if is_wide => "wide_distance(@, @2)",
        (Op::Min, Dialect::Cpp) => "std::min<long long>(@, @2)",
        (Op::Max, Dialect::Cpp) => "std::max<long long>(@, @2)",
        (Op::Distance, Dialect::Cpp) => "std::llabs(@)",
        (Op::Gcd, Dialect::Cpp) => "std::gcd<long long, long long>(@, @2)",
        (Op::NimProduct, _) => "nim_mul(@, @2)",
        (Op::Beatty, _) => "beatty(@, @2)",
        _ => return None,
    };
    Some((template, Level::Atom))
}

/// The functions that a language lacks. Each comes after those that it uses, and is followed by an
/// empty line.
fn library(dialect: Dialect) -> &'static str {
    match dialect {
        Dialect::Rules => include_str!("library/functions.txt"),
        Dialect::Python => include_str!("library/functions.py"),
        Dialect::Cpp => include_str!("library/functions.cpp"),
    }
}

/// Each function of the library: its name and its definition.
fn definitions(dialect: Dialect) -> impl DoubleEndedIterator<Item = (&'static str, &'static str)> {
    let blocks: Vec<&str> = library(dialect).split("\n\n").map(str::trim).collect();
    blocks.into_iter().filter_map(|block| {
        let head = block.lines().find(|line| !line.starts_with(['/', '#']))?;
        Some((head.split_once('(')?.0.rsplit([' ', '?']).next()?, block))
    })
}

pub(super) fn defines(name: &str) -> bool {
    definitions(Dialect::Cpp).chain(definitions(Dialect::Python)).any(|(it, _)| it == name)
}

/// Whether `code` has `name` as a word before a bracket, and not as a method.
pub(super) fn calls(code: &str, name: &str) -> bool {
    code.match_indices(&format!("{name}("))
        .any(|(at, _)| !code[..at].ends_with(|c: char| c.is_alphanumeric() || "_.".contains(c)))
}

/// The definitions that `code` needs, directly or not, in an order that compiles.
pub(super) fn needed_by(code: &str, dialect: Dialect) -> Vec<&'static str> {
    let mut needed: Vec<&str> = Vec::new();
    for (name, definition) in definitions(dialect).rev() {
        if needed.iter().chain([&code]).any(|user| calls(user, name)) {
            needed.insert(0, definition);
        }
    }
    needed
}
