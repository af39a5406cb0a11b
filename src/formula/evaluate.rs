//! The value of a term at a position.

use std::cell::Cell;

use super::function::Op;
use super::sample::Point;
use super::sieve::Sieve;
use super::term::{BITS, Fold, Over, Term};

/// Calls that are not the last thing done nest at most this deep, as in the language.
const MOST_DEPTH: usize = crate::base::limits::MAX_CALL_DEPTH;
/// A recurrence with short steps is given up after this many.
const MOST_CALLS: u64 = 1 << 22;
/// A recurrence may run along any of so many first arguments.
pub(super) const AXES: usize = 4;

/// What a call of the formula gives, by the argument that it changes and the new value of that.
pub(super) type Earlier<'a> = &'a dyn Fn(usize, i64) -> Option<i64>;

/// What stays the same all through one evaluation.
struct Evaluation<'a> {
    formula: &'a Term,
    point: Point<'a>,
    sieve: &'a Sieve,
    earlier: Option<Earlier<'a>>,
    calls: Cell<u64>,
    /// The last fold that was met inside a fold over the same list, in which it is a constant.
    inner_fold: Cell<Option<(*const Term, Option<i128>)>>,
}

#[derive(Clone, Copy)]
struct Scope<'a> {
    whole: &'a Evaluation<'a>,
    /// Stand for the first arguments, which calls change.
    leading: [i64; AXES],
    depth: usize,
    /// By [`Over`]. Negative outside such a fold.
    counters: [i64; 2],
}

impl Term {
    /// `None` where it is undefined.
    pub fn at(&self, point: Point) -> Option<i128> {
        self.part_at(self, point)
    }

    /// The value of one of its parts.
    pub fn part_at(&self, part: &Term, point: Point) -> Option<i128> {
        Evaluation::new(self, point, Sieve::small(), None).scope().result(part)
    }

    /// Its value, and how many times it called itself.
    pub(super) fn counted_at(&self, point: Point, sieve: &Sieve) -> (Option<i128>, u64) {
        let evaluation = Evaluation::new(self, point, sieve, None);
        (evaluation.scope().result(self), evaluation.calls.get())
    }

    /// One step of a recurrence, taking the values that it calls for from `earlier`.
    pub(super) fn step_at(&self, point: Point, earlier: Earlier) -> Option<i128> {
        Evaluation::new(self, point, Sieve::small(), Some(earlier)).scope().value(self)
    }
}

impl<'a> Evaluation<'a> {
    fn new(
        formula: &'a Term,
        point: Point<'a>,
        sieve: &'a Sieve,
        earlier: Option<Earlier<'a>>,
    ) -> Self {
        Self { formula, point, sieve, earlier, calls: Cell::new(0), inner_fold: Cell::new(None) }
    }

    fn scope(&'a self) -> Scope<'a> {
        let leading = std::array::from_fn(|axis| self.point.ints.get(axis).copied().unwrap_or(0));
        Scope { whole: self, leading, depth: 0, counters: [-1; 2] }
    }
}

impl<'a> Scope<'a> {
    /// Like `value`, but a call in last place takes no stack.
    fn result(mut self, mut term: &'a Term) -> Option<i128> {
        loop {
            match term {
                Term::If(test, then, otherwise) => {
                    term = if self.holds(test)? { then } else { otherwise }
                }
                Term::Recur(axis, index) => {
                    (self, term) = (self.call(*axis, index)?, self.whole.formula)
                }
                _ => return self.value(term),
            }
        }
    }

    fn call(mut self, axis: usize, index: &Term) -> Option<Self> {
        let calls = self.whole.calls.get() + 1;
        self.whole.calls.set(calls);
        let (smaller, argument) =
            (i64::try_from(self.value(index)?).ok()?, self.leading.get_mut(axis)?);
        let is_allowed = (0..*argument).contains(&smaller) && calls < MOST_CALLS;
        *argument = smaller;
        is_allowed.then_some(self)
    }

    fn holds(&self, test: &Term) -> Option<bool> {
        Some(self.value(test)? != 0)
    }

    fn entry(&self, entries: &[i64], index: &Term) -> Option<i128> {
        entries.get(usize::try_from(self.value(index)?).ok()?).map(|&entry| entry.into())
    }

    fn value(&self, term: &Term) -> Option<i128> {
        Some(match term {
            Term::Int(value) => (*value).into(),
            Term::Bool(truth) => (*truth).into(),
            Term::Argument(index @ ..AXES) => self.leading[*index].into(),
            Term::Argument(index) => self.whole.point.ints[*index].into(),
            Term::Unary(function, x) => function.apply_with(self.value(x)?, self.whole.sieve)?,
            Term::Binary(op, a, b) => op.apply(self.value(a)?, self.value(b)?)?,
            Term::Compare(relation, a, b) => {
                relation.holds(self.value(a)?.cmp(&self.value(b)?)).into()
            }
            Term::Not(test) => (!self.holds(test)?).into(),
            Term::Both(a, b) => (self.holds(a)? && self.holds(b)?).into(),
            Term::Either(a, b) => (self.holds(a)? || self.holds(b)?).into(),
            Term::If(test, then, otherwise) => {
                self.value(if self.holds(test)? { then } else { otherwise })?
            }
            Term::Table(entries, index) => self.entry(entries, index)?,
            Term::Among(members, x) => {
                let x = self.value(x)?;
                members.binary_search_by_key(&x, |&member| member.into()).is_ok().into()
            }
            Term::Within(progression, x) => {
                let x = self.value(x)?;
                (progression.members().find(|&member| member >= x)? == x).into()
            }
            Term::Rank(progression, x) => {
                let x = self.value(x)?;
                progression.members().position(|member| member > x)? as i128
            }
            Term::Recur(axis, index) => match (self.call(*axis, index)?, self.whole.earlier) {
                (called, Some(earlier)) => earlier(*axis, called.leading[*axis])?.into(),
                _ if self.depth == MOST_DEPTH => return None,
                (called, None) => {
                    Self { depth: self.depth + 1, ..called }.result(self.whole.formula)?
                }
            },
            Term::Leap(_, far) => self.value(far)?,
            Term::Len => self.whole.point.list.len() as i128,
            Term::At(index) => self.entry(self.whole.point.list, index)?,
            Term::Counter(over) => self.counters[*over as usize].into(),
            Term::Fold(fold, over, filter, body) if self.counters[*over as usize] < 0 => {
                self.fold(*fold, *over, filter, body)?
            }
            Term::Fold(fold, over, filter, body) => match self.whole.inner_fold.get() {
                Some((known, value)) if std::ptr::eq(known, term) => value?,
                _ => {
                    let value = self.fold(*fold, *over, filter, body);
                    self.whole.inner_fold.set(Some((term, value)));
                    value?
                }
            },
        })
    }

    fn fold(&self, fold: Fold, over: Over, filter: &Term, body: &Term) -> Option<i128> {
        let end = if over == Over::Bits { BITS } else { self.whole.point.list.len() as i64 };
        let (op, mut total) = match fold {
            Fold::Xor => (Op::Xor, Some(0)),
            Fold::Sum => (Op::Add, Some(0)),
            Fold::Min => (Op::Min, None),
            Fold::Max => (Op::Max, Some(0)),
            Fold::First => (Op::Min, Some(end.into())),
        };
        let mut inner = *self;
        self.whole.inner_fold.set(None);
        for counter in 0..end {
            inner.counters[over as usize] = counter;
            if inner.holds(filter)? {
                let value = inner.value(body)?;
                total = Some(total.map_or(Some(value), |total| op.apply(total, value))?);
                if fold == Fold::First {
                    break;
                }
            }
        }
        total
    }
}
