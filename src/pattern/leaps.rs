//! Lets a recurrence take many equal steps at once.
//!
//! In `sg(n - n / K - 1) if n % K != 0 else ...` the step stays the same for as long as `n / K`
//! does, and nothing but the step happens while `n % K` is positive. So all the whole steps that fit
//! in `n % K` can be taken together, and about `2 * sqrt(n)` calls do for `K * ln(n / K)`.

use super::function::Op;
use super::term::Term;
use crate::operator::Relation;

const HEAP: Term = Term::Argument(0);

impl Term {
    /// The same function, in fewer calls where its recurrence is of that kind.
    pub fn with_leaps(self) -> Self {
        leaping(self, &mut Vec::new())
    }

    /// Where one call goes, if the recurrence leaps.
    pub fn leaping_step(&self) -> Option<&Self> {
        match self {
            Self::Leap(step, _) => Some(step),
            _ => self.children().find_map(Self::leaping_step),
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
        Term::Recur(index) => match Block::of(&index).and_then(|block| block.leap(&index, path)) {
            Some(leap) => Term::Recur(Term::Leap(index, leap.into()).into()),
            None => Term::Recur(index),
        },
        other => other,
    }
}

/// The heaps on which `x / width` is the same, where `x` is the heap plus a constant.
struct Block<'a> {
    x: &'a Term,
    width: &'a Term,
}

impl<'a> Block<'a> {
    fn of(index: &'a Term) -> Option<Self> {
        index.parts().into_iter().find_map(|part| {
            let Term::Binary(Op::Divide, x, width) = part else { return None };
            let is_shifted_heap = match &**x {
                Term::Binary(Op::Add | Op::Subtract, heap, by) => {
                    **heap == HEAP && matches!(**by, Term::Int(_))
                }
                other => *other == HEAP,
            };
            // With a constant width the steps are few anyway.
            let is_param = !matches!(**width, Term::Int(_)) && !width.parts().contains(&&HEAP);
            (is_shifted_heap && is_param).then_some(Self { x, width })
        })
    }

    fn offset(&self) -> Term {
        self.x.clone().with(Op::Remainder, self.width.clone())
    }

    /// The least heap of the block that the steps come to, or if there is none, one step on.
    fn leap(&self, index: &Term, path: &[Term]) -> Option<Term> {
        let step = self.step(index).filter(|_| path.iter().all(|test| self.keeps(test)))?;
        let whole_steps =
            self.offset().with(Op::Subtract, self.offset().with(Op::Remainder, step.clone()));
        Some(HEAP.with(Op::Subtract, step.with(Op::Max, whole_steps)))
    }

    /// How far below the heap `index` is, if that is the same all through a block.
    fn step(&self, index: &Term) -> Option<Term> {
        match index {
            Term::Argument(0) => Some(Term::Int(0)),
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
            Term::Argument(0) | Term::Recur(_) => false,
            _ => term.children().all(|child| self.is_level(child)),
        }
    }

    /// Whether a condition that holds at a heap also holds at the smaller ones of its block, but
    /// for the first.
    fn keeps(&self, test: &Term) -> bool {
        use Relation::{AtLeast, Greater, Unequal};
        match test {
            Term::Both(a, b) => self.keeps(a) && self.keeps(b),
            Term::Compare(relation, a, b) if **a == *self.x || **a == self.offset() => {
                matches!(
                    (relation, &**b),
                    (Unequal | Greater, Term::Int(0)) | (AtLeast, Term::Int(1))
                ) || self.is_level(test)
            }
            _ => self.is_level(test),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::Point;

    #[test]
    fn leaps_change_no_value() {
        let k = || Term::Argument(1);
        for (shift, less, mark) in [(0, 1, 0), (1, 1, 0), (0, 2, 0), (0, 1, 1)] {
            let x = || HEAP.with(Op::Add, shift);
            let share = || x().with(Op::Divide, k());
            let call =
                Term::Recur(HEAP.with(Op::Subtract, share()).with(Op::Subtract, less).into());
            let plain = x().with(Op::Remainder, k()).equals(mark).choose(share(), call);
            let quick = plain.clone().with_leaps();
            assert_eq!(quick != plain, mark == 0, "{plain:?}");
            for (n, k) in (0..900).flat_map(|n| [1, 2, 7, 30, 100].map(|k| (n, k))) {
                let point = Point { ints: &[n, k], list: &[] };
                assert_eq!(quick.at(point), plain.at(point), "{plain:?} at {n}, {k}");
            }
        }
    }
}
