//! What small expressions start from: arguments, constants, and the invariants of a list.

use super::bank::Leaf;
use super::formula_for;
use crate::base::error::Result;
use crate::base::limits::Budget;
use crate::base::operator::Relation::{AtLeast, Greater, Less, Unequal};
use crate::formula::function::{Function, Op};
use crate::formula::sample::{CONFIRMATION_RATIO, Point, Sample, Space};
use crate::formula::term::{Fold, Over, Term};

pub(super) fn leaves(sample: &Sample, budget: &Budget) -> Result<Vec<Leaf>> {
    let space = &sample.space;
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
        let worths = [along(sample, lone(&[]), budget)?, along(sample, lone(&[0]), budget)?];
        invariants(space, &worths.into_iter().flatten().collect::<Vec<_>>(), &mut add);
    } else if space.has_list {
        invariants(space, &[], &mut add);
    } else if space.params == 0 && space.arity() > 1 && !space.is_outcome {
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
            if let Some(term) = along(sample, on_axis, budget)? {
                add(2, term.substituted(&|_| Term::Argument(axis)));
            }
        }
    }
    Ok(leaves)
}

fn element() -> Term {
    Term::At(Term::Counter(Over::Indices).into())
}

fn fold(kind: Fold, filter: Term, body: Term) -> Term {
    Term::Fold(kind, Over::Indices, filter.into(), body.into())
}

/// `worths` are functions of argument 0 that may say what one element is worth.
fn invariants(space: &Space, worths: &[Term], add: &mut impl FnMut(usize, Term)) {
    let (i, all) = (Term::Counter(Over::Indices), Term::Bool(true));
    let parity = |of: &Term, wanted| of.clone().with(Op::Remainder, 2).equals(wanted);
    let from_end = Term::Len.with(Op::Subtract, i.clone());
    let views = [
        (0, all.clone()),
        (1, parity(&i, 0)),
        (1, parity(&i, 1)),
        (1, parity(&from_end, 0)),
        (1, parity(&from_end, 1)),
        (2, i.clone().is(Greater, 0)),
    ];
    let gap = |edge: i64| {
        let before = Term::At(i.clone().with(Op::Subtract, 1).into());
        element().with(Op::Subtract, i.clone().is(Greater, 0).choose(before, edge.into()))
    };
    let after = Term::At(i.clone().with(Op::Add, 1).into());
    let drop = i.clone().with(Op::Add, 1).is(Less, Term::Len).choose(after, 0.into());
    let sources = [
        (0, element()),
        (1, gap(0)),
        (2, gap(0).with(Op::Subtract, 1)),
        (2, gap(-1).with(Op::Subtract, 1)),
        (2, element().with(Op::Subtract, drop)),
    ];
    let params = (0..space.arity()).map(|index| Term::Argument(index).with(Op::Add, 1));
    let moduli: Vec<Term> = (2..=6).map(Term::Int).chain(params).collect();
    for ((view_size, view), (source_size, x)) in
        views.iter().flat_map(|view| sources.iter().map(move |source| (view, source)))
    {
        let size = 1 + view_size + source_size;
        add(size.min(3), fold(Fold::Xor, view.clone(), x.clone()));
        add(size, fold(Fold::Sum, view.clone(), x.clone()));
        add(size + 1, fold(Fold::Max, view.clone(), x.clone()));
        let residues = moduli.iter().map(|modulus| x.clone().with(Op::Remainder, modulus.clone()));
        let worths = worths.iter().map(|worth| worth.clone().substituted(&|_| x.clone()));
        for worth in residues.chain(worths).chain([x.clone().with(Op::Subtract, 1)]) {
            add((size + 2).min(4), fold(Fold::Xor, view.clone(), worth));
        }
    }
    let least = fold(Fold::Min, all.clone(), element());
    let most = fold(Fold::Max, all.clone(), element());
    let count = |test: Term| fold(Fold::Sum, test, 1.into());
    add(1, Term::Len);
    add(1, least.clone());
    add(1, most.clone());
    add(2, Term::At(Term::Int(0).into()));
    add(2, Term::At(Term::Len.with(Op::Subtract, 1).into()));
    add(2, count(element().is(Greater, 0)));
    add(2, count(element().equals(1)));
    add(2, count(element().is(AtLeast, 2)));
    add(2, count(parity(&element(), 1)));
    add(3, count(element().equals(least)));
    add(3, count(element().equals(most)));
    add(3, fold(Fold::Sum, all.clone(), i.clone().with(Op::Multiply, element())));
    add(3, fold(Fold::Sum, all.clone(), element().with(Op::Divide, 2)));
    add(3, fold(Fold::Min, all.clone(), element().is(Unequal, 1).choose(i, Term::Len)));
    let digit = element().with(Op::ShiftRight, Term::Counter(Over::Bits)).with(Op::Remainder, 2);
    for modulus in moduli.into_iter().skip(1) {
        let column = fold(Fold::Sum, all.clone(), digit.clone()).with(Op::Remainder, modulus);
        add(4, Term::Fold(Fold::Max, Over::Bits, all.clone().into(), column.into()));
    }
}

/// The formula for the points that `place` puts on a line, if it can stand inside another.
fn along(
    sample: &Sample,
    place: impl Fn(Point) -> Option<i64>,
    budget: &Budget,
) -> Result<Option<Term>> {
    let mut line: Vec<(i64, i64)> =
        sample.iter().filter_map(|(point, value)| Some((place(point)?, value))).collect();
    line.sort_unstable();
    let first = line.first().map_or(0, |&(x, _)| x);
    let mut row = Sample::new(Space { coordinates: vec![first..=i64::MAX], ..Space::default() });
    // The line is short. Whatever is built from its formula is confirmed on the whole sample.
    let fitted = (line.len() / CONFIRMATION_RATIO).max(line.len().min(64) / 2);
    for (index, &(x, value)) in line.iter().enumerate() {
        let half = if index < fitted { &mut row.fitting } else { &mut row.held_out };
        half.push(Point { ints: &[x], list: &[] }, value, budget)?;
    }
    Ok(formula_for(&row, budget)?.filter(|term| !term.recurs()))
}
