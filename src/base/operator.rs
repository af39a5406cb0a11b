//! The operators of the language, and what they do to integers.

use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Arith {
    Add,
    Subtract,
    Multiply,
    /// Rounds down.
    Divide,
    /// Takes the sign of the divisor.
    Remainder,
    Power,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    Xor,
}

/// Why an operation on integers has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Undefined {
    Overflow,
    DivisionByZero,
    NegativePower,
    NegativeShift,
}

impl Undefined {
    pub fn message(self) -> &'static str {
        match self {
            Self::Overflow => "overflow: the result does not fit in 64 bits",
            Self::DivisionByZero => "division by zero",
            Self::NegativePower => "a power cannot be negative",
            Self::NegativeShift => "a shift cannot be negative",
        }
    }
}

impl Arith {
    #[inline]
    pub fn apply(self, a: i64, b: i64) -> Result<i64, Undefined> {
        let fitting = match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide | Self::Remainder if b == 0 => return Err(Undefined::DivisionByZero),
            Self::Divide => {
                a.checked_div(b).map(|q| q - i64::from(a % b != 0 && (a < 0) != (b < 0)))
            }
            Self::Remainder => {
                let rest = a.wrapping_rem(b);
                Some(if rest != 0 && (rest < 0) != (b < 0) { rest + b } else { rest })
            }
            Self::Power if b < 0 => return Err(Undefined::NegativePower),
            // Past 64 only 0, 1 and -1 have powers that fit, and for them parity decides.
            Self::Power => a.checked_pow(b.min(64 + (b & 1)) as u32),
            Self::ShiftLeft | Self::ShiftRight if b < 0 => return Err(Undefined::NegativeShift),
            Self::ShiftLeft => i64::try_from(i128::from(a) << b.min(64)).ok(),
            Self::ShiftRight => Some(a >> b.min(63)),
            Self::BitAnd => Some(a & b),
            Self::BitOr => Some(a | b),
            Self::Xor => Some(a ^ b),
        };
        fitting.ok_or(Undefined::Overflow)
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
            Self::Power => "**",
            Self::ShiftLeft => "<<",
            Self::ShiftRight => ">>",
            Self::BitAnd => "&",
            Self::BitOr => "|",
            Self::Xor => "xor",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Comparison {
    Order(Relation),
    In,
    NotIn,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Relation {
    pub fn opposite(self) -> Self {
        match self {
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtLeast => Self::Less,
            Self::Greater => Self::AtMost,
            Self::AtMost => Self::Greater,
        }
    }

    #[inline]
    pub fn holds(self, order: Ordering) -> bool {
        match self {
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SetOp {
    Union,
    Except,
}

#[cfg(test)]
mod tests {
    use super::Arith::*;
    use super::Undefined::*;

    #[test]
    fn division_rounds_down_and_the_remainder_follows_the_divisor() {
        for (a, b, quotient, rest) in
            [(7, 2, 3, 1), (-7, 2, -4, 1), (7, -2, -4, -1), (-7, -2, 3, -1)]
        {
            assert_eq!((Divide.apply(a, b), Remainder.apply(a, b)), (Ok(quotient), Ok(rest)));
        }
    }

    #[test]
    fn the_ends_of_the_range_never_wrap() {
        assert_eq!(Divide.apply(i64::MIN, -1), Err(Overflow));
        assert_eq!(Remainder.apply(i64::MIN, -1), Ok(0));
        assert_eq!(ShiftLeft.apply(1, 63), Err(Overflow));
        assert_eq!(ShiftLeft.apply(0, 1000), Ok(0));
        assert_eq!(ShiftRight.apply(-5, 1000), Ok(-1));
        assert_eq!(Power.apply(-1, i64::MAX), Ok(-1));
        assert_eq!(Power.apply(2, 1 << 32), Err(Overflow));
    }
}
