//! The operations that formulas are made of.
//!
//! Each is undefined wherever the languages that we write would disagree, as they do on the
//! quotient of a negative number. No formula that meets such a case in the sample is accepted.

use smallvec::SmallVec;

use super::sieve::Sieve;
use crate::base::number;
use crate::language::builtin::integers;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftRight,
    And,
    Or,
    Xor,
    Min,
    Max,
    /// `abs(a - b)`
    Distance,
    Gcd,
    NimProduct,
    /// Term `a` of the lower of two Beatty sequences that share out the positive integers, and
    /// whose terms differ by `a * b`.
    Beatty,
}

impl Op {
    pub fn apply(self, a: i128, b: i128) -> Option<i128> {
        if let (Ok(a), Ok(b)) = (a.try_into(), b.try_into())
            && let Some(result) = self.small(a, b)
        {
            return Some(result.into());
        }
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Distance => a.checked_sub(b)?.checked_abs(),
            _ if a < 0 || b < 0 => None,
            Self::Divide => a.checked_div(b),
            Self::Remainder => a.checked_rem(b),
            Self::And => Some(a & b),
            Self::Or => Some(a | b),
            Self::Xor => Some(a ^ b),
            Self::NimProduct => {
                Some(number::nim_product(a.try_into().ok()?, b.try_into().ok()?).into())
            }
            Self::Beatty => {
                let square = b.checked_mul(b)?.checked_add(4)?.checked_mul(a.checked_mul(a)?)?;
                Some(((2 - b) * a + square.isqrt()) / 2)
            }
            Self::ShiftRight | Self::Gcd => None,
        }
    }

    /// The result, if it is defined and 64 bits are enough to find it.
    #[inline]
    pub fn small(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Distance => a.checked_sub(b)?.checked_abs(),
            _ if a < 0 || b < 0 => None,
            Self::Divide => a.checked_div(b),
            Self::Remainder => a.checked_rem(b),
            Self::ShiftRight => a.checked_shr(b.try_into().ok()?),
            Self::And => Some(a & b),
            Self::Or => Some(a | b),
            Self::Xor => Some(a ^ b),
            Self::Gcd => integers::gcd(a, b),
            Self::NimProduct => integers::nim_mul(a, b),
            Self::Beatty => None,
        }
    }

    pub fn is_commutative(self) -> bool {
        use Op::*;
        !matches!(self, Subtract | Divide | Remainder | ShiftRight | Beatty)
    }

    pub fn cost(self) -> usize {
        match self {
            Self::Gcd | Self::NimProduct | Self::Beatty => 2,
            _ => 1,
        }
    }
}

/// Of a number that is not negative.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Function {
    /// Undefined for 0.
    TrailingZeros,
    LowestBit,
    HighestBit,
    BitLength,
    Popcount,
    Isqrt,
    /// The product with the golden ratio, rounded down.
    Golden,
    /// The least term when it is written greedily as a sum of Fibonacci numbers. Undefined for 0.
    FibonacciPart,
    /// With repeats.
    FactorCount,
    DistinctFactorCount,
    DivisorCount,
    /// Undefined for 0 and 1.
    LeastFactor,
    /// The xor of the exponents in the factorisation.
    ExponentXor,
    /// The number of primes up to it.
    PrimeCount,
}

impl Function {
    pub fn apply(self, x: i128) -> Option<i128> {
        self.apply_with(x, Sieve::small())
    }

    pub(super) fn apply_with(self, x: i128, sieve: &Sieve) -> Option<i128> {
        if self == Self::Isqrt {
            return x.checked_isqrt();
        }
        let n = u64::try_from(i64::try_from(x).ok()?).ok()?;
        let exponents = || -> SmallVec<[u64; 16]> {
            let factors = sieve.factors(n);
            factors.chunk_by(|a, b| a == b).map(|run| run.len() as u64).collect()
        };
        let built_in = |apply: fn(i64) -> Option<i64>| apply(n as i64).map(i64::unsigned_abs);
        let result = match self {
            Self::TrailingZeros | Self::FibonacciPart if n == 0 => return None,
            Self::TrailingZeros => n.trailing_zeros().into(),
            Self::LowestBit => n & n.wrapping_neg(),
            Self::HighestBit => n.checked_ilog2().map_or(0, |place| 1 << place),
            Self::BitLength => built_in(integers::bit_length)?,
            Self::Popcount => built_in(integers::popcount)?,
            Self::Isqrt => built_in(integers::isqrt)?,
            Self::Golden => return Op::Beatty.apply(x, 1),
            Self::FibonacciPart => fibonacci_part(n),
            Self::FactorCount => exponents().iter().sum(),
            Self::DistinctFactorCount => exponents().len() as u64,
            Self::DivisorCount if n == 0 => 0,
            Self::DivisorCount => exponents().iter().map(|exponent| exponent + 1).product(),
            Self::LeastFactor => *sieve.factors(n).first()?,
            Self::ExponentXor => exponents().iter().fold(0, |all, exponent| all ^ exponent),
            Self::PrimeCount => sieve.prime_count(n)?,
        };
        Some(result.into())
    }

    pub fn factorises(self) -> bool {
        use Function::*;
        matches!(self, FactorCount | DistinctFactorCount | DivisorCount | LeastFactor | ExponentXor)
    }

    /// Whether it grows so slowly that a sample shows only a few of its values.
    pub fn is_logarithmic(self) -> bool {
        use Function::*;
        matches!(
            self,
            TrailingZeros | BitLength | Popcount | FactorCount | DistinctFactorCount | ExponentXor
        )
    }

    pub fn cost(self) -> usize {
        use Function::*;
        match self {
            TrailingZeros | LowestBit | BitLength | Popcount | Isqrt => 1,
            _ => 2,
        }
    }
}

fn fibonacci_part(mut n: u64) -> u64 {
    let (mut term, mut next) = (1, 2);
    while next <= n {
        (term, next) = (next, term + next);
    }
    while term != n {
        n -= if term < n { term } else { 0 };
        (term, next) = (next - term, term);
    }
    n
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_golden_ratio_is_exact_where_doubles_fail() {
        // By Cassini's identity, F(k) times the ratio falls just short of F(k + 1) for even k alone.
        let (mut term, mut next) = (1, 1);
        for k in 1..88 {
            let expected = if k % 2 == 1 { next } else { next - 1 };
            assert_eq!(Function::Golden.apply(term), Some(expected), "{k}");
            (term, next) = (next, term + next);
        }
    }
}
