//! Heaps to which a formula gives some value. They can be very sparse, so they are solved for.

use std::collections::BTreeSet;

use crate::base::error::Result;
use crate::base::limits::Budget;
use crate::formula::{Point, Term};

/// How far from where a rising quantity crosses its mark the answer is looked for.
pub(super) const NEARBY: i64 = 16;
const MOST: usize = 1000;

/// Some heaps below that of `from` with the value `wanted`, largest first. The formula has one
/// coordinate.
pub(super) fn heaps(formula: &Term, from: Point, wanted: u64) -> Vec<i64> {
    let (heap, wanted) = (from.ints[0], i128::from(wanted));
    let at = |part: &Term, n: i64| {
        formula.part_at(part, Point { ints: &[&[n], &from.ints[1..]].concat(), list: &[] })
    };
    let around = |part: &Term, mark: i128| {
        let crossing = first_where(0, heap, |n| at(part, n).is_some_and(|value| value >= mark));
        crossing.saturating_sub(NEARBY)..crossing.saturating_add(NEARBY)
    };
    let parts = formula.parts();
    let direct = branches(formula).chain([formula]).filter(|branch| !branch.recurs());
    // Formulas on bits tend to hold the value in the leading ones.
    let shifted = [1, wanted, 2 * wanted + 1].into_iter().flat_map(|lead| {
        (0..62).flat_map(move |shift| [-1, 0, 1].map(|more| (lead << shift) + more))
    });
    let mut waiting: Vec<i64> = direct
        .flat_map(|branch| around(branch, wanted))
        .chain(shifted.flat_map(i64::try_from))
        .collect();
    let mut found = BTreeSet::new();
    while let Some(n) = waiting.pop().filter(|_| found.len() < MOST) {
        if (0..heap).contains(&n) && !found.contains(&n) && at(formula, n) == Some(wanted) {
            found.insert(n);
            let calls = parts.iter().filter_map(|part| {
                if let Term::Recur(_, index) = part { Some(index) } else { None }
            });
            waiting.extend(calls.flat_map(|index| around(index, n.into())));
        }
    }
    found.into_iter().rev().collect()
}

/// For a recurrence with short steps, its axis, and the largest heap below that of `from` with the value `wanted`. It
/// runs the recurrence backwards from where that value arises, which is far quicker than to try heaps.
pub(super) fn climb(
    formula: &Term,
    from: Point,
    wanted: u64,
    budget: &Budget,
) -> Result<Option<(usize, i64)>> {
    let Some((axis, step)) = formula.short_step() else { return Ok(None) };
    let (heap, wanted, mut ints) = (from.ints[axis], i128::from(wanted), from.ints.to_vec());
    let mut at = |part: &Term, n: i64| {
        ints[axis] = n;
        formula.part_at(part, Point { ints: &ints, list: &[] })
    };
    let mut sources = branches(formula).filter(|branch| !branch.recurs()).map(|branch| {
        let n = first_where(0, heap, |n| at(branch, n).is_some_and(|value| value >= wanted));
        (n < heap && at(formula, n) == Some(wanted)).then_some(n)
    });
    let Some(Some(mut reached)) = sources.find(Option::is_some) else { return Ok(None) };
    let mut next = reached;
    while next < heap {
        budget.tick(1)?;
        match at(step, next).and_then(|below| i64::try_from(i128::from(reached) - below).ok()) {
            Some(shortfall @ 1..) => next = next.saturating_add(shortfall),
            Some(0) if next > reached => reached = next,
            _ => return Ok(None),
        }
    }
    Ok((at(formula, reached) == Some(wanted)).then_some((axis, reached)))
}

/// The results of each of its choices.
fn branches(formula: &Term) -> impl Iterator<Item = &Term> {
    formula.parts().into_iter().flat_map(|part| match part {
        Term::If(_, then, otherwise) => vec![&**then, &**otherwise],
        _ => Vec::new(),
    })
}

/// The first of `low..high` where `test` holds, if it holds from some point on; else `high`.
fn first_where(mut low: i64, mut high: i64, mut test: impl FnMut(i64) -> bool) -> i64 {
    while low < high {
        let middle = low.midpoint(high);
        if test(middle) { high = middle } else { low = middle + 1 }
    }
    low
}
