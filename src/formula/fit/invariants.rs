//! The numbers that a formula may read off a list.

use crate::base::operator::Relation::{AtLeast, Greater, Less, Unequal};
use crate::formula::function::Op;
use crate::formula::sample::Space;
use crate::formula::term::{Fold, Over, Term};

const I: Term = Term::Counter(Over::Indices);
const ALL: Term = Term::Bool(true);

/// Takes a term, after the size that it counts for.
pub(super) type Add<'a> = &'a mut dyn FnMut(usize, Term);

/// `worths` are functions of argument 0 that may say what one element is worth.
pub(super) fn offer(space: &Space, worths: &[Term], add: Add) {
    let params = (0..space.arity()).map(|index| Term::Argument(index).with(Op::Add, 1));
    let moduli: Vec<Term> = (2..=6).map(Term::Int).chain(params).collect();
    totals(&moduli, worths, add);
    // Who wins often rests on a parity, and there is little room left to build those.
    let with_parity = &mut |size: usize, term: Term| {
        add(size, term.clone());
        add(size + 1, term.with(Op::Remainder, 2));
    };
    with_parity(1, fold(Fold::Sum, ALL, element()));
    extremes(with_parity);
    counts(&moduli[1..], with_parity);
    firsts(with_parity);
}

fn at(index: Term) -> Term {
    Term::At(index.into())
}

fn element() -> Term {
    at(I)
}

/// The element before an index, or `edge` before the first.
fn before(index: Term, edge: i64) -> Term {
    index.clone().is(Greater, 0).choose(at(index.with(Op::Subtract, 1)), edge.into())
}

/// The element at an index, or 0 past the last.
fn at_or_zero(index: Term) -> Term {
    index.clone().is(Less, Term::Len).choose(at(index), 0.into())
}

fn gap(edge: i64) -> Term {
    element().with(Op::Subtract, before(I, edge))
}

fn parity(of: Term, wanted: i64) -> Term {
    of.with(Op::Remainder, 2).equals(wanted)
}

fn fold(kind: Fold, filter: Term, body: Term) -> Term {
    Term::Fold(kind, Over::Indices, filter.into(), body.into())
}

fn count(test: Term) -> Term {
    fold(Fold::Sum, test, 1.into())
}

/// Over all the elements or alternate ones, of themselves or of their gaps.
fn totals(moduli: &[Term], worths: &[Term], add: Add) {
    let from_end = || Term::Len.with(Op::Subtract, I);
    let views = [
        (0, ALL),
        (1, parity(I, 0)),
        (1, parity(I, 1)),
        (1, parity(from_end(), 0)),
        (1, parity(from_end(), 1)),
        (2, I.is(Greater, 0)),
    ];
    let sources = [
        (0, element()),
        (1, gap(0)),
        (2, gap(0).with(Op::Subtract, 1)),
        (2, gap(-1).with(Op::Subtract, 1)),
        (2, element().with(Op::Subtract, at_or_zero(I.with(Op::Add, 1)))),
    ];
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
    add(3, fold(Fold::Sum, ALL, I.with(Op::Multiply, element())));
    add(3, fold(Fold::Sum, ALL, element().with(Op::Divide, 2)));
}

/// In a sorted list, the last few elements are the largest few.
fn extremes(add: Add) {
    let from_end = |place: i64| at(Term::Len.with(Op::Subtract, place));
    let or_else =
        |place, edge: i64| Term::Len.is(AtLeast, place).choose(from_end(place), edge.into());
    add(1, Term::Len);
    for kind in [Fold::Min, Fold::Max] {
        add(1, fold(kind, ALL, element()));
        add(3, count(element().equals(fold(kind, ALL, element()))));
    }
    add(2, at(0.into()));
    add(3, at_or_zero(1.into()));
    add(2, from_end(1));
    add(2, or_else(2, 0));
    add(3, or_else(3, 0));
    for edge in [0, -1] {
        add(2, from_end(1).with(Op::Subtract, or_else(2, edge)));
    }
    add(2, from_end(1).with(Op::Add, 1).with(Op::Subtract, Term::Len));
    add(3, fold(Fold::Sum, I.with(Op::Add, 1).is(Less, Term::Len), element()));
}

fn counts(moduli: &[Term], add: Add) {
    let tests = [
        element().is(Greater, 0),
        element().equals(1),
        element().is(AtLeast, 2),
        parity(element(), 1),
    ];
    tests.into_iter().for_each(|test| add(2, count(test)));
    add(3, count(gap(0).is(Unequal, 0)));
    add(3, count(parity(gap(0), 1)));
    let digit = element().with(Op::ShiftRight, Term::Counter(Over::Bits)).with(Op::Remainder, 2);
    for modulus in moduli {
        let column = fold(Fold::Sum, ALL, digit.clone()).with(Op::Remainder, modulus.clone());
        add(4, Term::Fold(Fold::Max, Over::Bits, ALL.into(), column.into()));
    }
}

/// The first index where a condition holds, the elements on either side, the sum before it, and the
/// last such index.
fn firsts(add: Add) {
    let first = |test: Term| fold(Fold::First, test, I);
    let tests = [
        element().is(Unequal, 1),
        element().is(Greater, 1),
        element().is(Greater, 0),
        element().equals(0),
        parity(element(), 1),
        parity(element(), 0),
        gap(0).is(Greater, 1),
        gap(0).is(Unequal, 1),
        gap(-1).is(Greater, 1),
        gap(-1).equals(0),
    ];
    for test in tests {
        add(2, first(test.clone()));
        add(3, before(first(test.clone()), 0));
        add(3, at_or_zero(first(test.clone())));
        add(3, fold(Fold::Sum, I.is(Less, first(test.clone())), element()));
        add(3, fold(Fold::Max, test, I.with(Op::Add, 1)));
    }
    // Drawn as a staircase, a sorted list meets its diagonal here, and runs on in two directions.
    let corner = || first(element().is(AtLeast, Term::Len.with(Op::Subtract, I)));
    let side = || Term::Len.with(Op::Subtract, corner());
    add(2, side());
    add(2, at_or_zero(corner()).with(Op::Subtract, side()));
    add(2, count(element().is(AtLeast, side())).with(Op::Subtract, side()));
}
