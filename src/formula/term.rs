//! The one representation of a formula, which is evaluated and written in every language.

use std::cmp::Ordering;

use super::function::{Function, Op};
use super::progression::Progression;
use crate::base::operator::Relation;

/// An integer or a truth. Truths evaluate to 0 and 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Term {
    Int(i64),
    Bool(bool),
    /// The integer coordinates come first, then the varied params.
    Argument(usize),
    Unary(Function, Box<Term>),
    Binary(Op, Box<Term>, Box<Term>),
    Compare(Relation, Box<Term>, Box<Term>),
    Not(Box<Term>),
    Both(Box<Term>, Box<Term>),
    Either(Box<Term>, Box<Term>),
    /// Condition, then, otherwise.
    If(Box<Term>, Box<Term>, Box<Term>),
    Table(Vec<i64>, Box<Term>),
    /// Whether it is one of these, which are ascending.
    Among(Vec<i64>, Box<Term>),
    /// Whether it is a member.
    Within(Progression, Box<Term>),
    /// How many members are at most this.
    Rank(Progression, Box<Term>),
    /// The whole formula, with this argument made smaller.
    Recur(usize, Box<Term>),
    /// Where a call goes: the first as people read it, and the second, several such calls on, as it
    /// is computed.
    Leap(Box<Term>, Box<Term>),
    /// The length of the list coordinate.
    Len,
    /// An element of the list coordinate.
    At(Box<Term>),
    /// The variable of the enclosing fold of this kind.
    Counter(Over),
    /// The fold of the second term, over the cases that meet the first.
    Fold(Fold, Over, Box<Term>, Box<Term>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fold {
    Xor,
    Sum,
    /// Undefined over nothing.
    Min,
    /// Of 0 and the terms.
    Max,
    /// The first case itself, or the number of cases if none meets the condition.
    First,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Over {
    /// The indices of the list coordinate.
    Indices,
    /// The places of the binary digits of an integer.
    Bits,
}

/// The number of places in [`Over::Bits`].
pub(crate) const BITS: i64 = 63;

impl From<i64> for Term {
    fn from(value: i64) -> Self {
        Self::Int(value)
    }
}

/// The constructors simplify as they go, so that fitters need not.
impl Term {
    pub fn apply(self, function: Function) -> Self {
        Self::Unary(function, self.into())
    }

    pub fn with(self, op: Op, other: impl Into<Self>) -> Self {
        use Term::{Binary, Int};
        match (op, self, other.into()) {
            (_, Int(a), Int(b)) if op.small(a, b).is_some() => Int(op.small(a, b).unwrap_or(0)),
            (Op::Add | Op::Subtract | Op::Xor, a, Int(0))
            | (Op::Multiply | Op::Divide, a, Int(1))
            | (Op::Add | Op::Xor, Int(0), a)
            | (Op::Multiply, Int(1), a) => a,
            (Op::Multiply, Int(0), _) | (Op::Multiply, _, Int(0)) | (Op::Remainder, _, Int(1)) => {
                Int(0)
            }
            (Op::Add, a, Int(b @ ..0)) => a.with(Op::Subtract, -b),
            (Op::Subtract, a, Int(b @ ..0)) => a.with(Op::Add, -b),
            (Op::Add | Op::Subtract, Binary(inner @ (Op::Add | Op::Subtract), a, c), Int(b))
                if matches!(*c, Int(_)) =>
            {
                a.with(Op::Add, Int(0).with(inner, *c).with(op, b))
            }
            (Op::Add, a, Binary(inner @ (Op::Add | Op::Subtract), b, c)) => {
                a.with(Op::Add, *b).with(inner, *c)
            }
            (Op::Multiply, a, b @ Int(_)) => Binary(op, b.into(), a.into()),
            (Op::Add | Op::Xor | Op::And | Op::Or | Op::Min | Op::Max, a @ Int(_), b) => {
                Binary(op, b.into(), a.into())
            }
            (_, a, b) => Binary(op, a.into(), b.into()),
        }
    }

    /// `slope * self + offset`
    pub fn affine(self, slope: i64, offset: i64) -> Self {
        match slope {
            ..0 => Self::Int(offset).with(Op::Subtract, self.with(Op::Multiply, -slope)),
            _ => self.with(Op::Multiply, slope).with(Op::Add, offset),
        }
    }

    pub fn is(self, relation: Relation, other: impl Into<Self>) -> Self {
        use Relation::{Equal, Unequal};
        match (relation, self, other.into()) {
            (
                Equal | Unequal,
                Self::Binary(Op::Subtract | Op::Distance | Op::Xor, a, b),
                Self::Int(0),
            ) => Self::Compare(relation, a, b),
            (Equal | Unequal, Self::Unary(Function::LowestBit, x), Self::Int(1))
            | (Equal | Unequal, Self::Unary(Function::TrailingZeros, x), Self::Int(0)) => {
                x.with(Op::Remainder, 2).is(relation.opposite(), 0)
            }
            (_, a, b) => Self::Compare(relation, a.into(), b.into()),
        }
    }

    pub fn equals(self, other: impl Into<Self>) -> Self {
        self.is(Relation::Equal, other)
    }

    /// `members` are ascending.
    pub fn among(self, members: Vec<i64>) -> Self {
        match *members {
            [] => Self::Bool(false),
            [only] => self.equals(only),
            _ => Self::Among(members, self.into()),
        }
    }

    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Bool(true), only) | (only, Self::Bool(true)) => only,
            (Self::Bool(false), _) | (_, Self::Bool(false)) => Self::Bool(false),
            (a, b) => merged(&a, &b, bool::min).unwrap_or_else(|| Self::Both(a.into(), b.into())),
        }
    }

    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::Bool(false), only) | (only, Self::Bool(false)) => only,
            (Self::Bool(true), _) | (_, Self::Bool(true)) => Self::Bool(true),
            (a, b) => merged(&a, &b, bool::max).unwrap_or_else(|| Self::Either(a.into(), b.into())),
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Bool(truth) => Self::Bool(!truth),
            Self::Not(inner) => *inner,
            Self::Both(a, b) => a.negated().or(b.negated()),
            Self::Either(a, b) => a.negated().and(b.negated()),
            Self::Compare(relation, a, b) => Self::Compare(relation.opposite(), a, b),
            other => Self::Not(other.into()),
        }
    }

    /// `then` if this holds, and else `otherwise`.
    pub fn choose(self, then: Self, otherwise: Self) -> Self {
        match (self, then, otherwise) {
            (_, then, otherwise) if then == otherwise => then,
            (Self::Bool(true), chosen, _) | (Self::Bool(false), _, chosen) => chosen,
            (test, Self::Bool(true), otherwise) => test.or(otherwise),
            (test, Self::Bool(false), otherwise) => test.negated().and(otherwise),
            (test, then, Self::Bool(true)) => test.negated().or(then),
            (test, then, Self::Bool(false)) => test.and(then),
            (test, then, otherwise) => Self::If(test.into(), then.into(), otherwise.into()),
        }
    }

    /// Whether this is not 0, for a term that is 0 or 1. A call of the formula counts as a truth.
    pub fn truth(self) -> Self {
        match self {
            Self::Int(value) => Self::Bool(value != 0),
            Self::If(test, then, otherwise) => test.choose(then.truth(), otherwise.truth()),
            Self::Table(entries, index) => {
                let places =
                    |wanted| (0..).zip(&entries).filter(move |(_, e)| (**e != 0) == wanted);
                let rarer = places(true).count() < places(false).count();
                let test = index.among(places(rarer).map(|(place, _)| place).collect());
                if rarer { test } else { test.negated() }
            }
            Self::Binary(Op::Subtract, one, other) if *one == Self::Int(1) => {
                other.truth().negated()
            }
            Self::Binary(Op::Subtract, a, b) => a.is(Relation::Unequal, *b),
            Self::Binary(Op::Divide, a, b) => a.is(Relation::AtLeast, *b),
            Self::Binary(Op::Min, a, one) if *one == Self::Int(1) => a.truth(),
            Self::Bool(_)
            | Self::Compare(..)
            | Self::Not(_)
            | Self::Both(..)
            | Self::Either(..)
            | Self::Among(..)
            | Self::Within(..)
            | Self::Recur(..) => self,
            number => number.is(Relation::Unequal, 0),
        }
    }
}

/// One comparison that says what `join` makes of two, if they have the same sides.
fn merged(first: &Term, second: &Term, join: fn(bool, bool) -> bool) -> Option<Term> {
    use Relation::*;
    let (Term::Compare(one, a, b), Term::Compare(other, c, d)) = (first, second) else {
        return None;
    };
    let is_turned = (a, b) == (d, c);
    let joined = |order: Ordering| {
        join(one.holds(order), other.holds(if is_turned { order.reverse() } else { order }))
    };
    let orders = [Ordering::Less, Ordering::Equal, Ordering::Greater];
    let relation = [Equal, Unequal, Less, AtMost, Greater, AtLeast]
        .into_iter()
        .find(|relation| orders.iter().all(|&order| relation.holds(order) == joined(order)))?;
    (is_turned || (a, b) == (c, d)).then(|| Term::Compare(relation, a.clone(), b.clone()))
}

/// The same arms serve shared and exclusive references.
macro_rules! children {
    ($term:expr) => {{
        use Term::*;
        match $term {
            Int(_) | Bool(_) | Argument(_) | Len | Counter(_) => vec![],
            Unary(_, a) | Not(a) | Table(_, a) | Among(_, a) | Within(_, a) | Rank(_, a) => vec![a],
            Recur(_, a) | At(a) => vec![a],
            Binary(_, a, b) | Compare(_, a, b) | Both(a, b) | Either(a, b) | Fold(_, _, a, b) => {
                vec![a, b]
            }
            Leap(a, b) => vec![a, b],
            If(a, b, c) => vec![a, b, c],
        }
    }};
}

impl Term {
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        children!(self).into_iter().map(|child| &**child)
    }

    /// Itself and all that is inside it.
    pub fn parts(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.children().flat_map(Self::parts)).collect()
    }

    pub fn recurs(&self) -> bool {
        self.parts().iter().any(|part| matches!(part, Self::Recur(..)))
    }

    pub fn uses(&self, is_meant: impl Fn(Function) -> bool) -> bool {
        self.parts().iter().any(|part| matches!(part, Self::Unary(it, _) if is_meant(*it)))
    }

    pub fn factorises(&self) -> bool {
        self.uses(|function| function.factorises() || function == Function::PrimeCount)
    }

    /// Whether it calls itself at a place that takes a square root to find.
    pub fn recurs_through_a_root(&self) -> bool {
        let has_root = |index: &Self| index.uses(|function| function == Function::Isqrt);
        self.parts().iter().any(|part| matches!(part, Self::Recur(_, index) if has_root(index)))
    }

    /// Whether it looks at where the elements of the list stand.
    pub fn heeds_order(&self) -> bool {
        match self {
            Self::At(index) => **index != Self::Counter(Over::Indices),
            Self::Counter(over) => *over == Over::Indices,
            _ => self.children().any(Self::heeds_order),
        }
    }

    /// Whether it needs no function, loop or recurrence.
    pub fn is_plain(&self) -> bool {
        use Term::{Fold, Rank, Recur, Unary, Within};
        let is_fancy = matches!(self, Unary(..) | Within(..) | Rank(..) | Fold(..) | Recur(..));
        !is_fancy && self.children().all(Self::is_plain)
    }

    /// With each argument replaced.
    pub fn substituted(mut self, replacement: &dyn Fn(usize) -> Self) -> Self {
        if let Self::Argument(index) = self {
            return replacement(index);
        }
        if let Self::Recur(axis, _) = &mut self
            && let Self::Argument(renamed) = replacement(*axis)
        {
            *axis = renamed;
        }
        for child in children!(&mut self) {
            **child = std::mem::replace(&mut **child, Self::Len).substituted(replacement);
        }
        self
    }

    /// Its length, as a reader would feel it. The shortest formula wins.
    pub fn cost(&self) -> usize {
        let own = match self {
            Self::Unary(function, _) => function.cost(),
            Self::Binary(op, ..) => op.cost(),
            Self::Table(entries, _) | Self::Among(entries, _) => 1 + entries.len(),
            Self::Within(members, _) | Self::Rank(members, _) => 1 + members.cost(),
            Self::Not(_) | Self::Counter(_) | Self::Bool(_) => 0,
            _ => 1,
        };
        own + self.children().map(Self::cost).sum::<usize>()
    }
}
