//! Lets a recurrence take many equal steps at once.
//!
//! In `sg(n - n / K - 1) if n % K != 0 else ...` the step stays the same for as long as `n / K`
//! does, and nothing but the step happens while `n % K` is positive. So all the whole steps that fit
//! in `n % K` can be taken together, and about `2 * sqrt(n)` calls do for `K * ln(n / K)`.

use super::function::Op;
use super::term::Term;
use crate::base::operator::Relation;

impl Term {
    /// The same function, in fewer calls where its recurrence is of that kind.
    pub fn with_leaps(self) -> Self {
        leaping(self, &mut Vec::new())
    }

    pub fn leaps(&self) -> bool {
        self.parts().iter().any(|part| matches!(part, Self::Leap(..)))
    }

    /// If it is a recurrence that takes square-root time, the argument that it runs along and where
    /// one step goes.
    pub fn short_step(&self) -> Option<(usize, &Self)> {
        let Self::Recur(axis, index) = self else {
            return self.children().find_map(Self::short_step);
        };
        let mut first = &**index;
        while let Self::Binary(Op::Add | Op::Subtract, left, _) = first {
            first = left;
        }
        match first {
            Self::Leap(step, _) => Some((*axis, step)),
            _ => (*first == Self::Argument(*axis) && self.recurs_through_a_root())
                .then_some((*axis, index)),
        }
    }
}

/// `path` has the conditions under which `term` is the result.
fn leaping(term: Term, path: &mut Vec<Term>) -> Term {
    match term {
        Term::If(test, then, otherwise) => {
            let mut branch = |condition: Term, term: Term| {
                path.push(condition);
                let term = leaping(term, path);
                path.pop();
                term.into()
            };
            let then = branch((*test).clone(), *then);
            let otherwise = branch(test.clone().negated(), *otherwise);
            Term::If(test, then, otherwise)
        }
        Term::Recur(axis, index) => {
            match Block::of(axis, &index).and_then(|block| block.leap(&index, path)) {
                Some(leap) => Term::Recur(axis, Term::Leap(index, leap.into()).into()),
                None => Term::Recur(axis, index),
            }
        }
        other => other,
    }
}

/// The heaps on which `x / width` is the same, where `x` is the heap plus a constant.
struct Block<'a> {
    heap: Term,
    x: &'a Term,
    width: &'a Term,
}

impl<'a> Block<'a> {
    fn of(axis: usize, index: &'a Term) -> Option<Self> {
        let heap = Term::Argument(axis);
        index.parts().into_iter().find_map(|part| {
            let Term::Binary(Op::Divide, x, width) = part else { return None };
            let is_shifted_heap = match &**x {
                Term::Binary(Op::Add | Op::Subtract, first, by) => {
                    **first == heap && matches!(**by, Term::Int(_))
                }
                other => *other == heap,
            };
            // With a constant width the steps are few anyway.
            let is_param = !matches!(**width, Term::Int(_)) && !width.parts().contains(&&heap);
            (is_shifted_heap && is_param).then(|| Self { heap: heap.clone(), x, width })
        })
    }

    fn offset(&self) -> Term {
        self.x.clone().with(Op::Remainder, self.width.clone())
    }

    /// As many steps as keep to the conditions of `path` and to the block, and at least one.
    fn leap(&self, index: &Term, path: &[Term]) -> Option<Term> {
        let step = self.step(index)?;
        let floor = path.iter().try_fold(0, |floor, test| Some(self.floor(test)?.max(floor)))?;
        let room = self.offset().with(Op::Subtract, floor);
        let whole_steps = room.clone().with(Op::Subtract, room.with(Op::Remainder, step.clone()));
        Some(self.heap.clone().with(Op::Subtract, step.with(Op::Max, whole_steps)))
    }

    /// How far below the heap `index` is, if that is the same all through a block.
    fn step(&self, index: &Term) -> Option<Term> {
        match index {
            _ if *index == self.heap => Some(Term::Int(0)),
            Term::Binary(op @ (Op::Add | Op::Subtract), a, b) if self.is_level(b) => {
                let inverse = if *op == Op::Add { Op::Subtract } else { Op::Add };
                Some(self.step(a)?.with(inverse, (**b).clone()))
            }
            _ => None,
        }
    }

    /// Whether a term is the same all through a block.
    fn is_level(&self, term: &Term) -> bool {
        match term {
            Term::Binary(Op::Divide, a, b)
            | Term::Compare(Relation::Less | Relation::AtLeast, a, b)
                if (&**a, &**b) == (self.x, self.width) =>
            {
                true
            }
            Term::Recur(..) => false,
            _ => *term != self.heap && term.children().all(|child| self.is_level(child)),
        }
    }

    /// An offset above which a condition holds all through a block, if it holds there at all.
    fn floor(&self, test: &Term) -> Option<i64> {
        use Relation::{AtLeast, Greater, Unequal};
        match test {
            _ if self.is_level(test) => Some(0),
            Term::Both(a, b) => Some(self.floor(a)?.max(self.floor(b)?)),
            Term::Compare(relation, a, b) => match (relation, &**b) {
                (Unequal | Greater, Term::Int(0)) if **a == *self.x => Some(0),
                _ if **a != self.offset() => None,
                (Unequal, Term::Int(0)) => Some(0),
                (Greater, &Term::Int(floor)) => Some(floor),
                (AtLeast, &Term::Int(least)) => least.checked_sub(1),
                _ => None,
            },
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formula::Point;

    const HEAP: Term = Term::Argument(0);

    #[test]
    fn leaps_change_no_value() {
        use Relation::{AtLeast, Greater, Unequal};
        let k = || Term::Argument(1);
        let cases = [
            (0, 1, Unequal, 0, true),
            (1, 1, Unequal, 0, true),
            (0, 2, Greater, 1, true),
            (0, 1, AtLeast, 3, true),
            (0, 1, Unequal, 1, false),
        ];
        for (shift, less, relation, mark, leaps) in cases {
            let x = || HEAP.with(Op::Add, shift);
            let share = || x().with(Op::Divide, k());
            let call =
                Term::Recur(0, HEAP.with(Op::Subtract, share()).with(Op::Subtract, less).into());
            let plain = x().with(Op::Remainder, k()).is(relation, mark).choose(call, share());
            let quick = plain.clone().with_leaps();
            assert_eq!(quick != plain, leaps, "{plain:?}");
            for (n, k) in (0..900).flat_map(|n| [1, 2, 7, 30, 100].map(|k| (n, k))) {
                let point = Point { ints: &[n, k], list: &[] };
                assert_eq!(quick.at(point), plain.at(point), "{plain:?} at {n}, {k}");
            }
        }
    }
}
