//! Functions of integers, each by the cheapest instruction that their intervals allow.

use super::emit::{Kind, width_for};
use super::{Compiler, Form, Int, Interval};
use crate::base::operator::Arith::{self, *};
use crate::base::operator::Relation;
use crate::engine::grid::machine::{Function, Kernel, LANES, Op, Width};
use crate::language::builtin::integers;
use crate::language::program::Builtin::{BitLength, Gcd, Isqrt, NimMul, Popcount};

/// Ramps stay this small, so that lanes far from the active ones do not overflow.
pub(super) const RAMP_BITS: u32 = 61;
const STEEPEST_RAMP: u64 = 1 << 31;

/// What `function` divides by when its second argument is `b`, and whether it gives the quotient.
pub(super) fn as_division(function: Function, b: i64) -> Option<(i64, bool)> {
    match (function, b) {
        (Function::Arith(operator @ (Divide | Remainder)), 2..) => Some((b, operator == Divide)),
        (Function::Arith(ShiftRight), 1..32) => Some((1 << b, true)),
        (Function::Arith(BitAnd), 1..=0xffff_ffff) if b & (b + 1) == 0 => Some((b + 1, false)),
        _ => None,
    }
}

impl Compiler<'_> {
    pub(super) fn arith(&mut self, operator: Arith, a: Int, b: Int) -> Int {
        self.apply(Function::Arith(operator), a, b)
    }

    /// A function of one argument is given it twice.
    pub(super) fn apply(&mut self, function: Function, a: Int, b: Int) -> Int {
        if let (Some(a), Some(b)) = (a.range.only(), b.range.only())
            && let Some(result) = function.apply(a, b)
        {
            return self.constant(result);
        }
        if let Some(simpler) =
            self.simplified(function, a, b).or_else(|| self.apply_apart(function, a, b))
        {
            return simpler;
        }
        self.note_divisor(function, a, b);
        let (a, b) = (self.straightened(a), self.straightened(b));
        if let Some(ramp) = self.divided_ramp(function, a, b) {
            return ramp;
        }
        let (a, b) = self.inside_domain(function, a, b);
        let range = Interval::of(function, a.range, b.range);
        if let Some(ramp) = range.and_then(|range| self.ramp(function, a, b, range)) {
            return ramp;
        }
        let active = self.active;
        if let (Some(a), Some(b)) = (a.scalar(), b.scalar()) {
            let op = |to| Op::Apply { function, to, a, b, active };
            return self.computed_scalar(range.unwrap_or(Interval::ALL), op);
        }
        range.and_then(|range| self.by_kernel(function, a, b, range)).unwrap_or_else(|| {
            let (a, b) = (self.vector(a, Width::Wide), self.vector(b, Width::Wide));
            let op = |to| Op::ApplyEach { function, to, a, b, active };
            self.computed_vector(Width::Wide, range.unwrap_or(Interval::ALL), op)
        })
    }

    fn note_divisor(&mut self, function: Function, a: Int, b: Int) {
        let divisor = match function {
            Function::Arith(Divide | Remainder) => (b.range.only())
                .and_then(|by| (2..=by.min(LANES as i64)).rfind(|factor| by % factor == 0)),
            Function::Arith(Power) => a.range.only(),
            Function::Arith(BitAnd | BitOr | Xor | ShiftRight) | Function::Builtin(Popcount) => {
                Some(2)
            }
            _ => None,
        };
        let is_new = |it: &i64| (2..=LANES as i64).contains(it) && !self.divisors.contains(it);
        // A power of a loop's counter is likely to be divided by.
        let varies =
            a.scalar().is_none() || b.scalar().is_none() || function == Function::Arith(Power);
        self.divisors.extend(divisor.filter(|divisor| varies && is_new(divisor)));
    }

    /// A ramp stays one when it is divided by a divisor of its step, and leaves one remainder.
    fn divided_ramp(&mut self, function: Function, a: Int, b: Int) -> Option<Int> {
        let Form::Ramp { first, step } = a.form else { return None };
        let (divisor, is_quotient) = as_division(function, b.range.only().filter(|_| step != 0)?)?;
        if step % divisor != 0 {
            let lacking = divisor / integers::gcd(divisor, step)?;
            self.period = integers::lcm(self.period, lacking).unwrap_or(i64::MAX);
            return None;
        }
        let (range, b, active) =
            (Interval::of(function, a.range, b.range)?, b.scalar()?, self.active);
        let first =
            self.computed(Kind::Scalar, |to| Op::Apply { function, to, a: first, b, active });
        Some(self.int_at(
            Form::Ramp { first, step: if is_quotient { step / divisor } else { 0 } },
            range,
        ))
    }

    fn simplified(&mut self, function: Function, a: Int, b: Int) -> Option<Int> {
        let Function::Arith(operator) = function else {
            let is_below = |a: Int, b: Int| a.range.most <= b.range.least;
            return match function {
                Function::Min | Function::Max if is_below(a, b) || is_below(b, a) => {
                    Some(if is_below(a, b) == (function == Function::Min) { a } else { b })
                }
                _ => None,
            };
        };
        let is_power_of_two = |x: i64| x > 1 && x.count_ones() == 1;
        Some(match (a.range.only(), operator, b.range.only()) {
            (_, Add | Subtract, Some(0)) | (_, Multiply | Divide | Power, Some(1)) => a,
            (Some(0), Add, _) | (Some(1), Multiply, _) => b,
            (_, Divide, Some(by)) if is_power_of_two(by) => {
                self.apply_to(ShiftRight, a, by.ilog2().into())
            }
            (_, Remainder, Some(by)) if is_power_of_two(by) => self.apply_to(BitAnd, a, by - 1),
            (_, Power, Some(exponent @ 2..=8)) => {
                (1..exponent).fold(a, |power, _| self.arith(Multiply, power, a))
            }
            (Some(2), Power, _) => {
                let one = self.constant(1);
                self.arith(ShiftLeft, one, b)
            }
            _ => return None,
        })
    }

    /// Puts in trouble the lanes where an argument is one that the function refuses.
    fn inside_domain(&mut self, function: Function, a: Int, b: Int) -> (Int, Int) {
        match function {
            Function::Arith(Divide | Remainder) if b.range.least >= 0 => (a, self.at_least(b, 1)),
            Function::Arith(Divide | Remainder) => {
                let is_allowed = self.compare_to(b, Relation::Unequal, 0);
                self.require(is_allowed);
                (a, b)
            }
            Function::Arith(ShiftLeft | ShiftRight | Power) => (a, self.at_least(b, 0)),
            Function::Builtin(Isqrt | Popcount | BitLength | NimMul) => {
                (self.at_least(a, 0), self.at_least(b, 0))
            }
            _ => (a, b),
        }
    }

    /// Puts in trouble the lanes where `x` is below `least`.
    pub(super) fn at_least(&mut self, x: Int, least: i64) -> Int {
        let is_allowed = self.compare_to(x, Relation::AtLeast, least);
        self.require(is_allowed);
        self.assume(x, least, i64::MAX)
    }

    fn ramp(&mut self, function: Function, a: Int, b: Int, range: Interval) -> Option<Int> {
        let (a, b, scale) = match (function, a.range.only(), b.range.only()) {
            (Function::Arith(Add), ..) => (a, b, 1),
            (Function::Arith(Subtract), ..) => (a, b, -1),
            (Function::Arith(Multiply), Some(scale), _) => (self.constant(0), b, scale),
            (Function::Arith(Multiply), _, Some(scale)) => (self.constant(0), a, scale),
            _ => return None,
        };
        let (Form::Ramp { first: a, step: step_a }, Form::Ramp { first: b, step: step_b }) =
            (a.form, b.form)
        else {
            return None;
        };
        let step = step_b.checked_mul(scale)?.checked_add(step_a)?;
        if step != 0 && !(range.fits(RAMP_BITS) && step.unsigned_abs() < STEEPEST_RAMP) {
            return None;
        }
        if let Some(value) = range.only() {
            return Some(self.constant(value));
        }
        let first = self.computed(Kind::Scalar, |to| Op::Linear { to, a, b, scale });
        Some(Int { form: Form::Ramp { first, step }, range })
    }

    fn by_kernel(
        &mut self,
        function: Function,
        a: Int,
        mut b: Int,
        range: Interval,
    ) -> Option<Int> {
        if let Some(value) = range.only() {
            return Some(self.constant(value));
        }
        let mut width = width_for(&[a.range, b.range, range]);
        let both_fit = |bits| a.range.fits(bits) && b.range.fits(bits);
        let kernel = match function {
            Function::Arith(Add) => Kernel::Add,
            Function::Arith(Subtract) => Kernel::Subtract,
            Function::Arith(Multiply) => Kernel::Multiply,
            Function::Arith(BitAnd) => Kernel::And,
            Function::Arith(BitOr) => Kernel::Or,
            Function::Arith(Xor) => Kernel::Xor,
            Function::Arith(ShiftLeft) => Kernel::ShiftLeft,
            Function::Arith(ShiftRight) => {
                let farthest = self.constant(if width == Width::Narrow { 31 } else { 63 });
                b = self.apply(Function::Min, b, farthest);
                Kernel::ShiftRight
            }
            Function::Arith(operator @ (Divide | Remainder)) => {
                let rest = operator == Remainder;
                match b.range.only() {
                    _ if both_fit(24) => Kernel::Divide { rest },
                    Some(divisor @ 3..) if width == Width::Narrow => {
                        Kernel::DivideBy { divisor: divisor as u32, rest }
                    }
                    _ if b.range.least > 0
                        && b.range.fits(62)
                        && a.range.size() / (b.range.least as u64) < 1 << 49 =>
                    {
                        width = Width::Wide;
                        Kernel::Divide { rest }
                    }
                    _ => return None,
                }
            }
            Function::Min => Kernel::Min,
            Function::Max => Kernel::Max,
            Function::Builtin(Popcount) => Kernel::Popcount,
            Function::Builtin(Isqrt) if both_fit(30) => Kernel::Isqrt,
            Function::Builtin(BitLength) if both_fit(31) => Kernel::BitLength,
            Function::Builtin(Gcd) if both_fit(23) => {
                let (a, b, active) = (self.vector(a, width), self.vector(b, width), self.active);
                return Some(self.computed_vector(width, range, |to| Op::Gcd { to, a, b, active }));
            }
            _ => return None,
        };
        let (a, b) = (self.vector(a, width), self.vector(b, width));
        Some(self.computed_vector(width, range, |to| Op::Kernel { width, kernel, to, a, b }))
    }

    pub(super) fn absolute(&mut self, x: Int) -> Int {
        let zero = self.constant(0);
        let negated = self.arith(Subtract, zero, x);
        let larger = self.apply(Function::Max, x, negated);
        self.assume(larger, 0, i64::MAX)
    }
}
