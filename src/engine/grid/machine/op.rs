//! The instructions of the batch machine.
//!
//! Registers come in four files: scalars, narrow vectors (32 bits a lane), wide vectors (64) and
//! masks. Only the lanes of the mask in force mean anything; no instruction may panic or hang on
//! what the others hold.

use super::Mask;
use crate::base::operator::{Arith, Relation};
use crate::language::builtin::{Body, Builtin};

/// An index into one of the files of registers.
pub(in crate::engine::grid) type Reg = usize;
/// An index into the instructions.
pub(in crate::engine::grid) type Label = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::engine::grid) enum Width {
    Narrow,
    Wide,
}

/// A cell for each lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::engine::grid) enum Index {
    /// A scalar, plus `step` for each lane.
    Ramp {
        first: Reg,
        step: i64,
    },
    Narrow(Reg),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub(in crate::engine::grid) enum Op {
    /// Scalars: `a + scale * b`, which is known to fit.
    Linear {
        to: Reg,
        a: Reg,
        b: Reg,
        scale: i64,
    },
    /// Scalars. If there is no result, the active lanes are in trouble.
    Apply {
        function: Function,
        to: Reg,
        a: Reg,
        b: Reg,
        active: Reg,
    },
    /// Scalars: `then` if `condition` is not 0.
    Pick {
        to: Reg,
        condition: Reg,
        then: Reg,
        otherwise: Reg,
    },
    /// A scalar from a table.
    LookUp {
        to: Reg,
        table: usize,
        index: Reg,
        active: Reg,
    },
    /// A scalar: the greatest active lane of a narrow vector.
    Greatest {
        to: Reg,
        of: Reg,
        active: Reg,
    },

    /// A vector that is read as if each lane held the scalar.
    Splat {
        width: Width,
        to: Reg,
        scalar: Reg,
    },
    Ramp {
        width: Width,
        to: Reg,
        first: Reg,
        step: i64,
    },
    /// A narrow vector: a scalar plus a constant for each lane, from the routine's `offsets`.
    Offset {
        to: Reg,
        base: Reg,
        offsets: usize,
    },
    /// To `width` from the other one.
    Convert {
        width: Width,
        to: Reg,
        from: Reg,
    },
    Kernel {
        width: Width,
        kernel: Kernel,
        to: Reg,
        a: Reg,
        b: Reg,
    },
    /// Euclid's algorithm on narrow lanes below 2^23 in size.
    Gcd {
        to: Reg,
        a: Reg,
        b: Reg,
        active: Reg,
    },
    /// [`Op::Apply`] on wide vectors, one active lane at a time.
    ApplyEach {
        function: Function,
        to: Reg,
        a: Reg,
        b: Reg,
        active: Reg,
    },
    Select {
        width: Width,
        to: Reg,
        mask: Reg,
        then: Reg,
        otherwise: Reg,
    },
    /// A narrow vector from a table.
    Gather {
        to: Reg,
        table: usize,
        index: Index,
        active: Reg,
    },

    Compare {
        width: Width,
        relation: Relation,
        to: Reg,
        a: Reg,
        b: Reg,
    },
    /// The lanes where `a - b + step * lane` is at least `least`, for scalars `a` and `b`.
    Span {
        to: Reg,
        a: Reg,
        b: Reg,
        step: i64,
        least: i64,
    },
    Fix {
        to: Reg,
        lanes: Mask,
    },
    /// All lanes or none.
    Spread {
        to: Reg,
        scalar: Reg,
    },
    Logic {
        logic: Logic,
        to: Reg,
        a: Reg,
        b: Reg,
    },

    /// Keeps the active lanes where `mask` is `wanted`, and skips to `end` if there are none.
    Enter {
        to: Reg,
        active: Reg,
        mask: Reg,
        wanted: bool,
        end: Label,
    },
    /// Skips to `end` unless a scalar is `wanted`.
    Test {
        scalar: Reg,
        wanted: bool,
        end: Label,
    },
    /// Starts a loop, or skips it if it is empty.
    Loop {
        counter: Reg,
        first: Reg,
        last: Reg,
        active: Reg,
        end: Label,
    },
    Repeat {
        counter: Reg,
        last: Reg,
        by: i64,
        body: Label,
    },
    /// If few states of a batch are left in a loop that has far to go, they are set aside.
    Thin {
        counter: Reg,
        last: Reg,
        active: Reg,
    },
    /// Takes as many turns of the loop that follows as it can, a stretch at a time, and skips to
    /// `end` if that is all of them.
    Lines {
        counter: Reg,
        last: Reg,
        end: Label,
    },
    /// Gives a lane to each number from `counter` to `last`, as far as there are lanes.
    Deal {
        to: Reg,
        counter: Reg,
        last: Reg,
    },
    /// Puts to use no more lanes than it takes to cover the active ones.
    Fit {
        active: Reg,
    },
    /// Goes back to one lane.
    Regroup,
    /// The active lanes are in trouble.
    Fail {
        active: Reg,
    },
    /// The same, as an option's coordinate is past the end of the box.
    Escape {
        region: usize,
        axis: usize,
        coordinate: Reg,
        active: Reg,
    },

    /// Starts a move to one state. [`Op::Offer`] comes next.
    Move {
        index: Index,
        active: Reg,
    },
    /// Starts a move to a sum.
    Begin {
        active: Reg,
    },
    /// In the lanes outside `counts` the part must have a value, but adds nothing.
    Part {
        index: Index,
        active: Reg,
        counts: Reg,
    },
    /// In these lanes the sum is no move after all.
    Withdraw {
        active: Reg,
    },
    Offer,
    /// These lanes get through a guard.
    Pass {
        active: Reg,
    },
}

impl Op {
    /// A guess at its time on all lanes, in instructions on scalars.
    pub fn cost(&self) -> f64 {
        match self {
            Self::ApplyEach { .. } | Self::Gcd { .. } => 100.0,
            Self::Gather { .. } => 20.0,
            Self::Move { .. } | Self::Part { .. } if self.gathers() => 30.0,
            Self::Move { .. } | Self::Part { .. } | Self::Kernel { .. } => 6.0,
            Self::Select { .. } | Self::Compare { .. } | Self::Convert { .. } => 6.0,
            Self::Ramp { .. } | Self::Offset { .. } | Self::Greatest { .. } | Self::Offer => 4.0,
            _ => 1.0,
        }
    }

    /// Whether it leaves the tests and cells of a loop linear in its counter.
    pub fn is_linear(&self) -> bool {
        !matches!(self, Self::Compare { .. }) && !self.gathers()
    }

    pub fn gathers(&self) -> bool {
        matches!(
            self,
            Self::Move { index: Index::Narrow(_), .. } | Self::Part { index: Index::Narrow(_), .. }
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::engine::grid) enum Logic {
    And,
    Or,
    AndNot,
}

/// An operation on whole vectors. It checks nothing: the compiler has shown that it is exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::engine::grid) enum Kernel {
    Add,
    Subtract,
    Multiply,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Min,
    Max,
    Popcount,
    /// Through floats. Narrow operands are below 2^24 in size. A wide divisor is positive and below
    /// 2^62, and the quotient below 2^49 in size.
    Divide {
        rest: bool,
    },
    /// Narrow, by a constant above 2 that is no power of two.
    DivideBy {
        divisor: u32,
        rest: bool,
    },
    /// Narrow, below 2^30.
    Isqrt,
    /// Narrow.
    BitLength,
}

/// A function of one or two integers, as the language defines it. A condition gives 0 or 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::engine::grid) enum Function {
    Arith(Arith),
    Order(Relation),
    Min,
    Max,
    /// Any other. It has a form that takes integers, which is its last.
    Builtin(Builtin),
}

impl From<Builtin> for Function {
    fn from(builtin: Builtin) -> Self {
        match builtin {
            Builtin::Min => Self::Min,
            Builtin::Max => Self::Max,
            other => Self::Builtin(other),
        }
    }
}

impl Function {
    /// `None` where the language raises an error.
    #[inline]
    pub fn apply(self, a: i64, b: i64) -> Option<i64> {
        match self {
            Self::Arith(operator) => operator.apply(a, b).ok(),
            Self::Order(relation) => Some(relation.holds(a.cmp(&b)).into()),
            Self::Min => Some(a.min(b)),
            Self::Max => Some(a.max(b)),
            Self::Builtin(builtin) => match builtin.forms().last()?.body {
                Body::Unary(apply) => apply(a),
                Body::Binary(apply) => apply(a, b),
                Body::Fold(..) | Body::General(_) => None,
            },
        }
    }
}
