//! What small expressions start from: arguments, constants, and the invariants of a list.

use super::bank::Leaf;
use super::{Fitter, invariants};
use crate::base::arrange::Arrange;
use crate::base::error::Result;
use crate::formula::function::{Function, Op};
use crate::formula::sample::{Point, Sample, Space, fitted_count};
use crate::formula::term::Term;

pub(super) fn leaves(fitter: &Fitter) -> Result<Vec<Leaf>> {
    let space = &fitter.sample.space;
    let mut leaves = Vec::new();
    let mut add = |size: usize, term: Term| leaves.push(Leaf { term, size });
    (0..space.arity()).for_each(|index| add(1, Term::Argument(index)));
    (0..=3).for_each(|value| add(1, Term::Int(value)));
    add(2, Term::Int(4));
    (5..=10).for_each(|value| add(3, Term::Int(value)));
    // These are common enough to count for less than their length.
    for (index, x) in (0..space.arity()).map(Term::Argument).enumerate() {
        let starts_at_one = space.coordinates.get(index).is_some_and(|range| *range.start() == 1);
        add(if starts_at_one { 1 } else { 2 }, x.clone().with(Op::Subtract, 1));
        add(2, x.clone().with(Op::Add, 1));
        add(2, x.clone().with(Op::Remainder, 2));
        for y in (0..index).map(Term::Argument) {
            for op in [Op::Add, Op::Min, Op::Max, Op::Distance, Op::Xor] {
                add(2, y.clone().with(op, x.clone()));
            }
        }
        if starts_at_one && index > 0 {
            let from_zero = |index| Term::Argument(index).with(Op::Subtract, 1);
            for op in [Op::Or, Op::And] {
                add(2, from_zero(index - 1).with(op, from_zero(index)));
            }
        }
        if index < space.coordinates.len() {
            for param in (space.coordinates.len()..space.arity()).map(Term::Argument) {
                let (share, next) =
                    (x.clone().with(Op::Divide, param.clone()), param.clone().with(Op::Add, 1));
                add(2, x.clone().with(Op::Remainder, param));
                add(2, x.clone().with(Op::Remainder, next));
                add(2, share.clone());
                // Where a recurrence with the param as its base would look.
                for less in 0..=1 {
                    add(3, x.clone().with(Op::Subtract, share.clone()).with(Op::Subtract, less));
                }
            }
            add(3, x.clone().with(Op::Divide, x.clone().apply(Function::LowestBit)));
            let root = x.clone().apply(Function::Isqrt);
            add(3, root.clone().with(Op::Multiply, root.clone()));
            for less in 0..=1 {
                add(3, x.clone().with(Op::Subtract, root.clone()).with(Op::Subtract, less));
            }
            let root = x.clone().affine(8, 1).apply(Function::Isqrt);
            add(3, root.with(Op::Subtract, 1).with(Op::Divide, 2));
            add(3, x.clone().with(Op::Multiply, 2).apply(Function::Isqrt));
            add(4, x.apply(Function::LeastFactor).apply(Function::PrimeCount));
        }
    }
    if let [_, _] = space.coordinates[..] {
        // How far the ratio of two numbers is from its inverse, which steers Euclid's algorithm.
        let product = |a, b| Term::Argument(a).with(Op::Multiply, Term::Argument(b));
        add(5, product(0, 0).with(Op::Distance, product(1, 1)).with(Op::Divide, product(0, 1)));
    }
    if space.has_list && space.arity() == 0 {
        let lone = |start: &'static [i64]| {
            move |point: Point| {
                point.list.split_last().filter(|(_, rest)| *rest == start).map(|(x, _)| *x)
            }
        };
        let worths = [along(fitter, lone(&[]))?, along(fitter, lone(&[0]))?];
        let worths: Vec<Term> = worths.into_iter().flatten().filter(|it| !it.recurs()).collect();
        invariants::offer(space, &worths, &mut add);
    } else if space.has_list {
        invariants::offer(space, &[], &mut add);
    } else if space.params == 0 && space.arity() > 1 {
        // A game on several coordinates is often a sum of one on each, in disguise.
        for axis in 0..space.arity() {
            let on_axis = |point: Point| {
                let mut others = space
                    .coordinates
                    .iter()
                    .zip(point.ints)
                    .enumerate()
                    .filter(|&(index, _)| index != axis);
                others.all(|(_, (range, x))| range.start() == x).then(|| point.ints[axis])
            };
            let Some(term) = along(fitter, on_axis)? else { continue };
            let term = term.substituted(&|_| Term::Argument(axis));
            // A recurrence cannot stand inside another formula, but where it looks may be of use.
            for part in term.parts() {
                if let Term::Recur(_, index) = part {
                    add(2, (**index).clone());
                }
            }
            if !term.recurs() {
                add(2, term);
            }
        }
    }
    Ok(leaves)
}

/// The formula for the points that `place` puts on a line.
fn along(fitter: &Fitter, place: impl Fn(Point) -> Option<i64>) -> Result<Option<Term>> {
    let (sample, budget) = (fitter.sample, fitter.budget);
    let mut line: Vec<(i64, i64)> =
        sample.iter().filter_map(|(point, value)| Some((place(point)?, value))).collect();
    line.arrange();
    let first = line.first().map_or(0, |&(x, _)| x);
    let mut row = Sample::new(Space { coordinates: vec![first..=i64::MAX], ..Space::default() });
    // The line is short. Whatever is built from its formula is confirmed on the whole sample.
    let fitted = fitted_count(line.len());
    for (index, &(x, value)) in line.iter().enumerate() {
        let half = if index < fitted { &mut row.fitting } else { &mut row.held_out };
        half.push(Point { ints: &[x], list: &[] }, value, budget)?;
    }
    fitter.formula_for(&row, false)
}
