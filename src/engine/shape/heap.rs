//! The shapes of a game on one heap.

use std::sync::Arc;

use super::Runs;
use crate::base::error::Result;
use crate::base::limits::MeteredVec;
use crate::base::operator::SetOp;
use crate::base::ranges::index;
use crate::language::eval::{Endless, Recipe, Value, World};

/// A game on one heap whose moves all lead to smaller heaps of the same game, and raise no error.
///
/// From `settled_from` on, the moves of a heap are exactly those of `families`. A heap below that
/// may have others, or lack some, and only the rules can tell.
#[derive(Clone, Debug)]
pub(crate) struct HeapShape {
    /// The least heap. Not negative.
    pub lowest: i64,
    /// The greatest heap: `i64::MAX`, unless the game says otherwise.
    pub highest: i64,
    /// At least `lowest`.
    pub settled_from: i64,
    /// In the order of the rules. They may overlap.
    pub families: Vec<Family>,
}

/// The moves of one rule, or some of them.
#[derive(Clone, Debug)]
pub(crate) struct Family {
    pub kind: Kind,
    pub line: usize,
}

/// Moves from the heap `n`. Every `least` and `least_part` is at least the game's lowest heap.
#[derive(Clone, Debug)]
pub(crate) enum Kind {
    /// To `n - k`, for each amount `k` that leaves at least `least`. Amounts are positive.
    Take { amounts: Amounts, least: i64 },
    /// To every heap from `first(n)`, but at least `least`, up to `last(n)`, which is below `n`.
    /// Those with the same amounts for every `n` are always `Take`.
    Window { first: Line, last: Line, least: i64 },
    /// To heaps of at least `least_part` that add up to `n - k`, for each amount `k` and each
    /// number of `parts`, which is 2 or more. `least_part` is 0 only with two parts and positive
    /// amounts; otherwise an amount may be 0.
    Split { amounts: Amounts, parts: Runs, least_part: i64, unequal: bool },
    /// To any two heaps from `least` to `n - gap`, where `gap` is positive.
    TwoSmaller { least: i64, gap: i64, unequal: bool },
    /// For each divisor `d` of `n` from `least_divisor` on, to `n - d` if `takes` and otherwise to
    /// `d`, if that is at least `least` and below `n`.
    Divisors { takes: bool, least_divisor: i64, least: i64 },
}

/// A set of amounts that does not depend on the heap.
#[derive(Clone, Debug)]
pub(crate) enum Amounts {
    /// Finite, or with every amount from some point on.
    Runs(Runs),
    /// The positive members of an endless set with no such form, like the squares.
    Scattered(Arc<Endless>),
}

impl Amounts {
    /// The set that a value is, if it is one of integers.
    pub(super) fn of(value: &Value, world: &World) -> Result<Option<Self>> {
        Ok(match (runs_of(value, world)?, value) {
            (Some(runs), _) => Some(Self::Runs(runs)),
            (None, Value::Endless(set)) => Some(Self::Scattered(Arc::clone(set))),
            _ => None,
        })
    }

    /// The amounts up to `most`, ascending.
    pub fn up_to(&self, most: i64, world: &World) -> Result<MeteredVec<usize>> {
        let mut amounts = MeteredVec::default();
        let mut add = |amount: i64| amounts.push(index(amount), world.budget());
        match self {
            Self::Runs(runs) => {
                runs.members().take_while(|&amount| amount <= most).try_for_each(add)?
            }
            Self::Scattered(set) => set
                .between(1, most, world)?
                .as_ints()
                .into_iter()
                .flatten()
                .try_for_each(|&amount| add(amount))?,
        }
        Ok(amounts)
    }
}

fn runs_of(set: &Value, world: &World) -> Result<Option<Runs>> {
    Ok(match set {
        Value::List(list) => match (list.as_run(), list.as_ints()) {
            (Some(run), _) => Some(run.into()),
            (_, Some(ints)) => {
                world.budget().lease(4 * size_of_val(ints))?;
                Some(ints.iter().map(|&member| member..=member).collect())
            }
            _ => (list.len() == 0).then(Runs::default),
        },
        Value::Endless(set) => match &set.recipe {
            Recipe::From(first) => Some((*first..=i64::MAX).into()),
            Recipe::Combined(operator, left, right) => {
                let sides = runs_of(left, world)?.zip(runs_of(right, world)?);
                sides.map(|(left, right)| {
                    if *operator == SetOp::Union { left.union(&right) } else { left.except(&right) }
                })
            }
            _ => None,
        },
        _ => None,
    })
}

/// `(slope * n + offset) / divisor`, rounded down. It never falls, and never rises faster than `n`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Line {
    pub slope: i64,
    pub offset: i64,
    pub divisor: i64,
}

impl Line {
    #[inline]
    pub fn at(self, n: i64) -> i64 {
        match self.slope.checked_mul(n).and_then(|scaled| scaled.checked_add(self.offset)) {
            Some(exact) => exact.div_euclid(self.divisor),
            None => {
                let exact = i128::from(self.slope) * i128::from(n) + i128::from(self.offset);
                exact.div_euclid(self.divisor.into()).min(i64::MAX.into()) as i64
            }
        }
    }
}
