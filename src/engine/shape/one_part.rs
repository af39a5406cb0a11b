//! The family of a case that leaves one heap.

use std::ops::RangeInclusive;

use super::affine::Affine;
use super::linear::Members;
use super::region::{Piece, Region, heap, narrow, whole_amounts};
use super::{Kind, Line, Runs};

fn left() -> Affine {
    Affine::variable(1)
}

/// `None` unless every move is to a smaller heap, and they make up a family.
pub(super) fn classify(mut region: Region, lowest: i64) -> Option<Piece> {
    if let [(divisor, Members::Divisors)] = region.memberships[..] {
        return divisors(region, divisor, lowest);
    }
    let (least, most) = region.take_range(left()).into_inner();
    let least = least.max(lowest);
    let (amounts, scattered) = region.take_amounts(heap() - left());
    let (Some(least_amount), true) =
        (amounts.least(), least <= most && region.heaps.least().is_some())
    else {
        return Some(Piece::none_from(0));
    };
    if !region.memberships.is_empty() {
        return None;
    }
    if least_amount >= 1 {
        region.ignore_heaps_below(least_amount.saturating_add(least));
    }
    match (region.constraints.is_empty() && least_amount >= 1, most, &scattered) {
        (true, i64::MAX, _) => {
            Some(region.piece(
                vec![Kind::Take { amounts: whole_amounts((amounts, scattered))?, least }],
                0,
            ))
        }
        (true, _, None) if region.heaps == (0..=i64::MAX).into() => {
            Some(Piece::Ending { amounts, left: least..=most })
        }
        (.., None) => window(&region, &amounts, least..=most, lowest),
        _ => None,
    }
}

fn window(
    region: &Region,
    amounts: &Runs,
    left: RangeInclusive<i64>,
    lowest: i64,
) -> Option<Piece> {
    let (least, most) = left.into_inner();
    let [amounts] = amounts.runs() else { return None };
    let level = |height| Line { slope: 0, offset: height, divisor: 1 };
    let behind = |amount: i64| Line { slope: 1, offset: -amount, divisor: 1 };
    let mut below: Vec<Line> = [level(least)]
        .into_iter()
        .chain((*amounts.end() < i64::MAX).then(|| behind(*amounts.end())))
        .collect();
    let mut above: Vec<Line> = [
        (most < i64::MAX).then(|| level(most)),
        (*amounts.start() > i64::MIN).then(|| behind(*amounts.start())),
    ]
    .into_iter()
    .flatten()
    .collect();
    for constraint in &region.constraints {
        let [slope, factor, offset] =
            [constraint.coefficients[0], constraint.coefficients[1], constraint.constant]
                .map(narrow);
        match factor > 0 {
            true => {
                below.push(Line { slope: -slope, offset: factor - 1 - offset, divisor: factor })
            }
            false => above.push(Line { slope, offset, divisor: -factor }),
        }
    }
    let start = region.heaps.least()?.max(lowest);
    let keeps_below_heap = |line: &Line| line.slope <= line.divisor && line.at(start) < start;
    above.iter().any(keeps_below_heap).then_some(())?;
    let first = *below.iter().max_by(|a, b| eventual_order(a, b))?;
    let last = *above.iter().min_by(|a, b| eventual_order(a, b))?;
    if [first, last].iter().any(|line| !(0..=line.divisor).contains(&line.slope)) {
        return None;
    }
    // The level at `least` is part of the family, so it need not be overtaken.
    let overtaken = below[1..].iter().map(|line| from_where_at_most(line, &first));
    let from = overtaken.chain(above.iter().map(|line| from_where_at_most(&last, line))).max()?;
    Some(region.piece(vec![Kind::Window { first, last, least }], from))
}

/// The slope and the offset of `a - b`, times a positive number.
fn difference(a: &Line, b: &Line) -> (i128, i128) {
    let cross = |x: i64, y: i64| {
        i128::from(x) * i128::from(b.divisor) - i128::from(y) * i128::from(a.divisor)
    };
    (cross(a.slope, b.slope), cross(a.offset, b.offset))
}

fn eventual_order(a: &Line, b: &Line) -> std::cmp::Ordering {
    difference(a, b).cmp(&(0, 0))
}

/// A heap from which `a` is never above `b`, given that it ends up so.
fn from_where_at_most(a: &Line, b: &Line) -> i64 {
    match difference(b, a) {
        (0, _) => 0,
        (slope, offset) => narrow(-offset.div_euclid(slope)),
    }
}

fn divisors(mut region: Region, divisor: Affine, lowest: i64) -> Option<Piece> {
    let takes = divisor == heap() - left();
    (takes || divisor == left()).then_some(())?;
    // A divisor is at most half of the heap exactly when it is not the heap.
    let halved = (heap() - divisor * 2).reduced();
    region
        .constraints
        .iter_mut()
        .filter(|constraint| **constraint == halved)
        .for_each(|constraint| *constraint = heap() - divisor - 1.into());
    let (least_divisor, most_divisor) = region.take_range(divisor).into_inner();
    let (least_rest, most_rest) = region.take_range(heap() - divisor).into_inner();
    if most_rest < 0 || most_divisor < 1 || most_rest < least_rest {
        return Some(Piece::none_from(0));
    }
    let is_family = region.constraints.is_empty()
        && (most_divisor, most_rest) == (i64::MAX, i64::MAX)
        && (takes || least_rest == 1);
    let least = if takes { least_rest.max(lowest) } else { lowest };
    is_family.then(|| {
        region.piece(vec![Kind::Divisors { takes, least_divisor: least_divisor.max(1), least }], 0)
    })
}
