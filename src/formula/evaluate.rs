//! The value of a term at a position.

use super::function::Op;
use super::sample::Point;
use super::term::{BITS, Fold, Over, Term};

/// Calls that are not the last thing done nest at most this deep, as in the language.
const MOST_DEPTH: usize = crate::base::limits::MAX_CALL_DEPTH;
/// A recurrence whose steps shrink with a param is given up after this many.
const MOST_TAIL_CALLS: usize = 1 << 22;

/// What a call of the formula gives, by its first argument.
pub(super) type Earlier<'a> = &'a dyn Fn(i64) -> Option<i64>;

#[derive(Clone, Copy)]
struct Scope<'a> {
    formula: &'a Term,
    point: Point<'a>,
    /// Stands for the first argument, which calls change.
    first: i64,
    earlier: Option<Earlier<'a>>,
    depth: usize,
    /// By [`Over`].
    counters: [i64; 2],
}

impl Term {
    /// `None` where it is undefined.
    pub fn at(&self, point: Point) -> Option<i128> {
        self.part_at(self, point)
    }

    /// The value of one of its parts.
    pub fn part_at(&self, part: &Term, point: Point) -> Option<i128> {
        Scope::new(self, point, None).result(part)
    }

    /// One step of a recurrence, taking the values that it calls for from `earlier`.
    pub(super) fn step_at(&self, point: Point, earlier: Earlier) -> Option<i128> {
        Scope::new(self, point, Some(earlier)).value(self)
    }
}

impl<'a> Scope<'a> {
    fn new(formula: &'a Term, point: Point<'a>, earlier: Option<Earlier<'a>>) -> Self {
        let first = point.ints.first().copied().unwrap_or(0);
        Self { formula, point, first, earlier, depth: 0, counters: [0; 2] }
    }

    /// Like `value`, but a call in last place takes no stack.
    fn result(mut self, mut term: &'a Term) -> Option<i128> {
        for _ in 0..MOST_TAIL_CALLS {
            match term {
                Term::If(test, then, otherwise) => {
                    term = if self.holds(test)? { then } else { otherwise }
                }
                Term::Recur(index) => (self.first, term) = (self.smaller(index)?, self.formula),
                _ => return self.value(term),
            }
        }
        None
    }

    fn smaller(&self, index: &Term) -> Option<i64> {
        i64::try_from(self.value(index)?).ok().filter(|index| (0..self.first).contains(index))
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
            Term::Argument(0) => self.first.into(),
            Term::Argument(index) => self.point.ints[*index].into(),
            Term::Unary(function, x) => function.apply(self.value(x)?)?,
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
            Term::Recur(index) => match (self.smaller(index)?, self.earlier) {
                (first, Some(earlier)) => earlier(first)?.into(),
                _ if self.depth == MOST_DEPTH => return None,
                (first, None) => {
                    Self { first, depth: self.depth + 1, ..*self }.result(self.formula)?
                }
            },
            Term::Leap(_, far) => self.value(far)?,
            Term::Len => self.point.list.len() as i128,
            Term::At(index) => self.entry(self.point.list, index)?,
            Term::Counter(over) => self.counters[*over as usize].into(),
            Term::Fold(fold, over, filter, body) => self.fold(*fold, *over, filter, body)?,
        })
    }

    fn fold(&self, fold: Fold, over: Over, filter: &Term, body: &Term) -> Option<i128> {
        let (op, mut total) = match fold {
            Fold::Xor => (Op::Xor, Some(0)),
            Fold::Sum => (Op::Add, Some(0)),
            Fold::Min => (Op::Min, None),
            Fold::Max => (Op::Max, Some(0)),
        };
        let mut inner = *self;
        for counter in 0..if over == Over::Bits { BITS } else { self.point.list.len() as i64 } {
            inner.counters[over as usize] = counter;
            if inner.holds(filter)? {
                let value = inner.value(body)?;
                total = Some(total.map_or(Some(value), |total| op.apply(total, value))?);
            }
        }
        total
    }
}
