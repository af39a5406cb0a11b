//! What values an integer expression can have, over all the states of the box.

use crate::base::operator::{Arith, Relation};
use crate::engine::grid::machine::Function;
use crate::language::program::Builtin::{BitLength, Gcd, IsPrime, Isqrt, Lcm, NimMul, Popcount};

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Interval {
    pub least: i64,
    pub most: i64,
}

impl Interval {
    pub const ALL: Self = Self::new(i64::MIN, i64::MAX);
    pub const TRUTH: Self = Self::new(0, 1);

    pub const fn new(least: i64, most: i64) -> Self {
        Self { least, most }
    }

    pub fn only(self) -> Option<i64> {
        (self.least == self.most).then_some(self.least)
    }

    pub fn hull(self, other: Self) -> Self {
        Self::new(self.least.min(other.least), self.most.max(other.most))
    }

    /// The part from `least` to `most`, or the nearer of those if there is none.
    pub fn clamped(self, least: i64, most: i64) -> Self {
        Self::new(self.least.max(least).min(most), self.most.max(least).min(most))
    }

    pub fn size(self) -> u64 {
        self.least.unsigned_abs().max(self.most.unsigned_abs())
    }

    /// Whether its members are below 2^bits in size.
    pub fn fits(self, bits: u32) -> bool {
        self.size() < 1 << bits
    }

    /// The results of `function`, or `None` if it may have none. A divisor is taken not to be 0.
    pub fn of(function: Function, a: Self, b: Self) -> Option<Self> {
        use Arith::*;
        // For functions that, in each argument, only rise or only fall.
        let by_corners = || {
            let corners =
                [(a.least, b.least), (a.least, b.most), (a.most, b.least), (a.most, b.most)];
            let [first, rest @ ..] =
                corners.map(|(a, b)| function.apply(a, b).map(|x| Self::new(x, x)));
            rest.into_iter().try_fold(first?, |all, corner| Some(all.hull(corner?)))
        };
        let size = |x: Self| i64::try_from(x.size()).ok();
        let ones = |x: u64| {
            i64::try_from((1u128 << (u64::BITS - x.leading_zeros())) - 1).unwrap_or(i64::MAX)
        };
        let both_natural = a.least >= 0 && b.least >= 0;
        match function {
            Function::Arith(Add | Subtract | Multiply | ShiftLeft | ShiftRight)
            | Function::Min
            | Function::Max
            | Function::Builtin(Isqrt | BitLength) => by_corners(),
            Function::Arith(Divide) if b.least > 0 => by_corners(),
            Function::Arith(Divide) => size(a).map(|size| Self::new(-size, size)),
            Function::Arith(Remainder) if both_natural => {
                Some(Self::new(0, a.most.min(b.most.max(1) - 1)))
            }
            Function::Arith(Remainder) => Some(Self::new(b.least.min(-1) + 1, b.most.max(1) - 1)),
            Function::Arith(Power) if both_natural => {
                Some(Self::new(0, function.apply(a.most, b.most)?.max(1)))
            }
            Function::Arith(BitAnd) if a.least >= 0 || b.least >= 0 => {
                let natural = [a, b].into_iter().filter(|x| x.least >= 0);
                natural.map(|x| x.most).min().map(|most| Self::new(0, most))
            }
            Function::Arith(BitAnd | BitOr | Xor) => {
                let most = ones(a.size() | b.size());
                Some(Self::new(if both_natural { 0 } else { !most }, most))
            }
            Function::Order(relation) => Some(Self::of_relation(relation, a, b)),
            Function::Builtin(Gcd) => Some(Self::new(0, size(a)?.max(size(b)?))),
            Function::Builtin(Lcm) => Some(Self::new(0, size(a)?.checked_mul(size(b)?)?)),
            Function::Builtin(Popcount) if a.least >= 0 => {
                Some(Self::new(0, ones(a.size()).count_ones().into()))
            }
            Function::Builtin(IsPrime) => Some(Self::TRUTH),
            // The nimbers below 2^(2^k) form a field.
            Function::Builtin(NimMul) if both_natural => {
                let bits = ones(a.size() | b.size()).count_ones().next_power_of_two();
                (bits < 64).then(|| Self::new(0, (1 << bits) - 1))
            }
            Function::Arith(Power) | Function::Builtin(_) => None,
        }
    }

    fn of_relation(relation: Relation, a: Self, b: Self) -> Self {
        let (lowest, highest) = (a.least.cmp(&b.most), a.most.cmp(&b.least));
        let orders = [lowest, std::cmp::Ordering::Equal.clamp(lowest, highest), highest];
        let holds = orders.map(|order| relation.holds(order));
        Self::new((!holds.contains(&false)).into(), holds.contains(&true).into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::operator::Arith::*;
    use Function::*;
    use Relation::*;

    #[test]
    fn an_interval_holds_every_result() {
        let operators = [
            Add, Subtract, Multiply, Divide, Remainder, Power, ShiftLeft, ShiftRight, BitAnd,
            BitOr, Xor,
        ];
        let functions = (operators.map(Function::Arith).into_iter())
            .chain([Equal, Unequal, Less, AtMost, Greater, AtLeast].map(Order))
            .chain([Min, Max])
            .chain([Gcd, Lcm, NimMul, Isqrt, Popcount, BitLength, IsPrime].map(Builtin));
        let ends = [i64::MIN, -9, -4, -1, 0, 1, 2, 5, 16, 70, i64::MAX];
        let spans = || (0..ends.len()).flat_map(|from| (from..ends.len()).map(move |to| from..=to));
        for (function, (a, b)) in functions
            .flat_map(|f| spans().flat_map(move |a| spans().map(move |b| (f, (a.clone(), b)))))
        {
            let [a, b] = [&ends[a], &ends[b]];
            let [of_a, of_b] = [a, b].map(|x| Interval::new(x[0], x[x.len() - 1]));
            let Some(Interval { least, most }) = Interval::of(function, of_a, of_b) else {
                continue;
            };
            let divides = matches!(function, Function::Arith(Divide | Remainder));
            for (&x, &y) in a
                .iter()
                .flat_map(|x| b.iter().map(move |y| (x, y)))
                .filter(|&(_, &y)| !divides || y != 0)
            {
                let result = function.apply(x, y);
                assert!(
                    result.is_some_and(|result| (least..=most).contains(&result)),
                    "{function:?} {x} {y}"
                );
            }
        }
    }
}
