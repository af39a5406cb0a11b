//! How large each part of a formula can get, which says where C++ needs 128 bits.

use super::function::{Function, Op};
use super::term::{BITS, Fold, Over, Term};

/// Emitted code promises 10^18. Some judges go to twice that.
const LARGEST_ARGUMENT: f64 = 2e18;
const LONGEST_LIST: f64 = 1e8;

impl Term {
    /// At least its absolute value.
    fn bound(&self) -> f64 {
        match self {
            Self::Int(value) => value.unsigned_abs() as f64,
            Self::Argument(_) | Self::At(_) | Self::Recur(..) => LARGEST_ARGUMENT,
            Self::Len | Self::Counter(Over::Indices) => LONGEST_LIST,
            Self::Counter(Over::Bits) => BITS as f64,
            Self::Unary(Function::Isqrt, x) => x.bound().sqrt(),
            Self::Unary(Function::Golden, x) => 1.7 * x.bound(),
            Self::Unary(function, _) if function.is_logarithmic() => 64.0,
            Self::Unary(_, x) => x.bound(),
            Self::Binary(op, a, b) => match (op, a.bound(), b.bound()) {
                (Op::Add | Op::Subtract | Op::Distance | Op::Or | Op::Xor, a, b) => a + b,
                (Op::Multiply, a, b) => a * b,
                (Op::Divide, a, divisor) if matches!(**b, Self::Int(_)) => a / divisor,
                (Op::Divide | Op::ShiftRight, a, _) => a,
                (Op::Remainder | Op::And, a, b) => a.min(b),
                (Op::Min | Op::Max | Op::Gcd, a, b) => a.max(b),
                (Op::Beatty, a, _) => 1.7 * a,
                (Op::NimProduct, ..) => u64::MAX as f64,
            },
            Self::Leap(_, far) => far.bound(),
            Self::If(_, then, otherwise) => then.bound().max(otherwise.bound()),
            Self::Table(entries, _) => {
                entries.iter().map(|entry| entry.unsigned_abs()).max().unwrap_or(0) as f64
            }
            Self::Rank(..) => 1e3,
            Self::Fold(Fold::Sum, _, _, body) => LONGEST_LIST * body.bound(),
            Self::Fold(Fold::Xor, _, _, body) => 2.0 * body.bound(),
            Self::Fold(Fold::Min | Fold::Max | Fold::First, _, _, body) => body.bound(),
            Self::Bool(_)
            | Self::Compare(..)
            | Self::Not(_)
            | Self::Both(..)
            | Self::Either(..)
            | Self::Among(..)
            | Self::Within(..) => 1.0,
        }
    }

    /// Whether it may not fit in 64 bits.
    pub(crate) fn is_wide(&self) -> bool {
        self.bound() >= i64::MAX as f64
    }

    /// Whether every step fits in 128 bits, and in 64 where a function takes no more.
    pub(crate) fn is_safe(&self) -> bool {
        let takes_wide = match self {
            Self::Unary(function, _) => *function == Function::Isqrt,
            Self::Binary(op, ..) => !matches!(op, Op::Gcd | Op::NimProduct | Op::Beatty),
            Self::Among(..) | Self::Within(..) | Self::Rank(..) => false,
            _ => true,
        };
        self.bound() < i128::MAX as f64
            && self.children().all(|child| child.is_safe() && (takes_wide || !child.is_wide()))
    }
}
