//! Operators on whole columns. Some have a quick way only for the usual operands.

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, i64x8, mask64x8, u64x8};

use super::machine::{BLOCK, Cells, blocks};
use super::op::Column;
use crate::base::operator::Arith;

#[derive(Clone, Copy)]
#[repr(u8)]
pub(super) enum Kernel {
    Add,
    Subtract,
    Multiply,
    ShiftLeft,
    ShiftRight,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    AndNot,
    Min,
    Max,
    Popcount,
    /// The rest give a truth, which is false in rows that are not active.
    Equal,
    Unequal,
    Less,
    AtMost,
    /// Whether the bit of the first operand that the second numbers is this.
    BitIs(bool),
}

impl Kernel {
    /// The result in an active row, whatever the operands, for a kernel whose quick way can fail.
    pub fn exactly(self, a: i64, b: i64) -> Option<i64> {
        let operator = match self {
            Self::Multiply => Arith::Multiply,
            Self::ShiftLeft => Arith::ShiftLeft,
            Self::ShiftRight => Arith::ShiftRight,
            Self::Divide => Arith::Divide,
            Self::Remainder => Arith::Remainder,
            Self::BitIs(wanted) => {
                let bit = Arith::ShiftRight.apply(a, b).ok()? & 1;
                return Some(-i64::from(bit == i64::from(wanted)));
            }
            _ => return None,
        };
        operator.apply(a, b).ok()
    }

    /// Tells whether the quick way was right in every active row.
    #[inline(always)]
    pub fn run<S: Simd>(
        self,
        simd: S,
        columns: &mut [Cells],
        [to, a, b, active]: [Column; 4],
        rows: usize,
    ) -> bool {
        let zero = i64x8::splat(simd, 0);
        let mut wrong = zero;
        // The kernel is matched once, outside the loop. It is wrong where `$wrong` is not zero.
        macro_rules! each {
            (|$a:ident, $b:pat_param, $active:pat_param| $result:expr $(, |$made:pat_param| $wrong:expr)?) => {
                for at in blocks(rows) {
                    let ($a, $b) = (columns[a].load(simd, at), columns[b].load(simd, at));
                    let in_use = columns[active].load(simd, at);
                    let $active = in_use;
                    let result: i64x8<S> = $result;
                    $(let $made = result; wrong |= $wrong & in_use;)?
                    result.store_slice(&mut columns[to].0[at..at + BLOCK]);
                }
            };
        }
        const SIGN: i64 = i64::MIN;
        const PAST_31_BITS: i64 = -1 << 31;
        // Below this, rounding never carries a quotient of floats up to an integer.
        const PAST_51_BITS: i64 = -1 << 51;
        match self {
            Self::Add => each!(|a, b, _| a + b, |sum| (sum ^ a) & (sum ^ b) & SIGN),
            Self::Subtract => each!(|a, b, _| a - b, |rest| (a ^ b) & (a ^ rest) & SIGN),
            Self::Multiply => each!(|a, b, _| low_product(a, b), |_| (a | b) & PAST_31_BITS),
            Self::ShiftLeft => each!(
                |a, b, _| signed(unsigned(a) << unsigned(b & 63)),
                |shifted| (shifted_right(shifted, b) ^ a) | (shifted & SIGN) | (b & !63)
            ),
            Self::ShiftRight => each!(|a, b, _| shifted_right(a, b), |_| (a & SIGN) | (b & !63)),
            Self::Divide => each!(|a, b, _| as_int((as_float(a) / as_float(b)).floor()), |_| (a
                | (b - 1))
                & PAST_51_BITS),
            Self::Remainder => each!(
                |a, b, _| as_int(as_float(a) - (as_float(a) / as_float(b)).floor() * as_float(b)),
                |_| (a | (b - 1)) & PAST_51_BITS
            ),
            Self::And => each!(|a, b, _| a & b),
            Self::Or => each!(|a, b, _| a | b),
            Self::Xor => each!(|a, b, _| a ^ b),
            Self::AndNot => each!(|a, b, _| a & !b),
            Self::Min => each!(|a, b, _| a.min(b)),
            Self::Max => each!(|a, b, _| a.max(b)),
            Self::Popcount => each!(|a, _, _| a.count_ones(), |_| a & SIGN),
            Self::Equal => each!(|a, b, active| active & truth(a.simd_eq(b))),
            Self::Unequal => each!(|a, b, active| active & !truth(a.simd_eq(b))),
            Self::Less => each!(|a, b, active| active & truth(a.simd_lt(b))),
            Self::AtMost => each!(|a, b, active| active & !truth(b.simd_lt(a))),
            Self::BitIs(wanted) => each!(
                |a, b, active| active & (((shifted_right(a, b) & 1) ^ i64::from(wanted)) - 1),
                |_| b & !63
            ),
        }
        wrong.simd_eq(zero).all_true()
    }
}

#[inline(always)]
fn truth<S: Simd>(mask: mask64x8<S>) -> i64x8<S> {
    mask.to_vector()
}

#[inline(always)]
fn unsigned<S: Simd>(x: i64x8<S>) -> u64x8<S> {
    x.bitcast()
}

#[inline(always)]
fn signed<S: Simd>(x: u64x8<S>) -> i64x8<S> {
    x.bitcast()
}

#[inline(always)]
fn shifted_right<S: Simd>(a: i64x8<S>, b: i64x8<S>) -> i64x8<S> {
    signed(unsigned(a) >> unsigned(b & 63))
}

/// The product of the lower halves, which is one instruction.
#[inline(always)]
fn low_product<S: Simd>(a: i64x8<S>, b: i64x8<S>) -> i64x8<S> {
    const LOW: u64 = u32::MAX as u64;
    signed((unsigned(a) & LOW) * (unsigned(b) & LOW))
}

/// The floats from this to twice this are the integers, and their bits count up.
const INTEGERS: f64 = (1u64 << 52) as f64;

/// These two are for numbers from 0 to below [`INTEGERS`].
#[inline(always)]
fn as_float<S: Simd>(x: i64x8<S>) -> f64x8<S> {
    (x | INTEGERS.to_bits() as i64).bitcast::<f64x8<S>>() - INTEGERS
}

#[inline(always)]
fn as_int<S: Simd>(x: f64x8<S>) -> i64x8<S> {
    (x + INTEGERS).bitcast::<i64x8<S>>() ^ INTEGERS.to_bits() as i64
}
