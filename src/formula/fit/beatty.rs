//! Losing positions that pair the terms of two complementary Beatty sequences.

use super::Fitter;
use crate::base::error::Result;
use crate::formula::function::{Function, Op};
use crate::formula::term::Term;

const LARGEST_STRIDE: i64 = 16;

/// If pair `k` differs by `stride * k`, and each number is in one pair, the slope of the smaller
/// ones is fixed. So only the stride and the first pair are left to find.
pub(super) fn search(fitter: &mut Fitter) -> Result<()> {
    let space = &fitter.sample.space;
    if !space.is_outcome || space.has_list || space.coordinates.len() != 2 {
        return Ok(());
    }
    let params = (2..space.arity())
        .flat_map(|index| [0, 1, -1].map(|more| Term::Argument(index).with(Op::Add, more)));
    let strides: Vec<Term> = (1..=LARGEST_STRIDE).map(Term::Int).chain(params).collect();
    let (a, b) = (Term::Argument(0), Term::Argument(1));
    let (smaller, gap) = (a.clone().with(Op::Min, b.clone()), a.with(Op::Distance, b));
    for stride in strides {
        let index = gap.clone().with(Op::Divide, stride.clone());
        let (is_whole, term) = match stride {
            Term::Int(1) => (Term::Bool(true), index.apply(Function::Golden)),
            _ => (
                gap.clone().with(Op::Remainder, stride.clone()).equals(0),
                index.with(Op::Beatty, stride),
            ),
        };
        for first in 0..=2 {
            let is_pair = smaller.clone().equals(term.clone().with(Op::Add, first));
            fitter.offer_guess(is_whole.clone().and(is_pair).negated())?;
        }
    }
    Ok(())
}
