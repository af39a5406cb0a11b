//! Values that rise by the same amount in each period, where both depend on a param.

use super::Fitter;
use crate::base::error::Result;
use crate::formula::function::Op;
use crate::formula::sample::Point;
use crate::formula::term::Term;

pub(super) fn search(fitter: &mut Fitter) -> Result<()> {
    let (sample, budget) = (fitter.sample, fitter.budget);
    let space = &sample.space;
    if space.coordinates.len() != 1 || space.params == 0 || space.has_list || space.is_outcome {
        return Ok(());
    }
    let lengths = lengths(space.params);
    for (period, saltus) in lengths.iter().flat_map(|a| lengths.iter().map(move |b| (a, b))) {
        // `None` where the sample ends before the next period.
        let repeats = |(point, value): (Point, i64)| {
            let later = point.ints[0].checked_add(period.at(point)?.try_into().ok()?)?;
            let next = fitter.value_at(point, 0, later)?;
            Some(saltus.at(point) == Some((next - value).into()))
        };
        let mut checks = sample.fitting.iter().rev().filter_map(repeats).peekable();
        budget.tick(64)?;
        if checks.peek().is_none() || !checks.all(|holds| holds) {
            continue;
        }
        let rounds = Term::Argument(0).with(Op::Divide, period.clone());
        let rise = rounds.with(Op::Multiply, saltus.clone());
        let rest = sample.derived(space.clone(), budget, |point, value| {
            Some((point.ints.to_vec(), value - i64::try_from(rise.at(point)?).ok()?))
        })?;
        if let Some(term) = fitter.formula_for(&rest, false)? {
            fitter.offer(rise.with(Op::Add, term))?;
        }
        // Any other is a multiple of this one.
        break;
    }
    Ok(())
}

/// What a period or a saltus may be, roughly from the least up.
fn lengths(params: usize) -> Vec<Term> {
    let each = || (1..=params).map(Term::Argument);
    let sums = (1..=params)
        .flat_map(|b| (1..b).map(move |a| Term::Argument(a).with(Op::Add, Term::Argument(b))));
    let shapes = (1..=3).flat_map(|times| [-1, 0, 1, 2].map(|more| (times, more)));
    let lines = shapes.flat_map(|(times, more)| each().map(move |it| it.affine(times, more)));
    (1..=3).map(Term::Int).chain(lines).chain(sums).collect()
}
