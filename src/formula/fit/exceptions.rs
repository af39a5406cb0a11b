//! Mends a term that is wrong only at a few small positions.

use super::{Fate, Fitter};
use crate::base::error::Result;
use crate::base::operator::Relation;
use crate::formula::function::Op;
use crate::formula::sample::{Point, Sample, Series};
use crate::formula::term::Term;

/// In one coordinate. A longer start is the business of the periodic family, which writes its own.
const MOST_IN_A_ROW: usize = 64;
const MOST_ELSEWHERE: usize = 8;
/// With several arguments, exceptions are at most this far from the least position.
pub(super) const NEAR_ORIGIN: i64 = 3;
/// Keeps a lone exception after a few tiny ones from looking like the start of a tower of powers.
const STEEPEST_POWER: f64 = 4.0;

pub(super) fn mend(fitter: &Fitter, term: Term) -> Result<Result<Term, Fate>> {
    let (sample, space, row) = (fitter.sample, &fitter.sample.space, &fitter.series);
    let mut wrong: Vec<(Point, i64)> = Vec::new();
    for (index, (point, value)) in sample.fitting.iter().enumerate() {
        fitter.budget.tick(8)?;
        if term.step_at(point, &|axis, x| fitter.value_at(point, axis, x)) == Some(value.into()) {
            continue;
        }
        let same_state = |(other, _): &(Point, i64)| {
            state(*other, sample) == state(point, sample) && other.list == point.list
        };
        if wrong.iter().any(same_state) {
            continue;
        }
        let is_excused = match row {
            Some(row) => wrong.len() < MOST_IN_A_ROW && index < row.values.len() * 3 / 4,
            None if space.has_list => point.list.is_empty(),
            None => wrong.len() < MOST_ELSEWHERE && space.size(point) <= NEAR_ORIGIN,
        };
        if !is_excused {
            return Ok(Err(Fate::Refuted(index)));
        }
        wrong.push((point, value));
    }
    let Some(row) = row else {
        let groups = by_value(wrong.into_iter());
        return Ok(Ok(groups.into_iter().fold(term, |rest, (value, points)| {
            let tests = points.into_iter().map(|point| is_at(point, sample));
            tests.fold(Term::Bool(false), Term::or).choose(constant(value, space.is_outcome), rest)
        })));
    };
    let places: Vec<i64> = wrong.iter().map(|(point, _)| point.ints[0]).collect();
    Ok(match may_go_on(row, &places, row.first + sample.len() as i64) {
        true => Err(Fate::Dropped),
        false => Ok(patched(term, &Term::Argument(0), row, &places, space.is_outcome)),
    })
}

/// The coordinates without the params.
fn state<'a>(point: Point<'a>, sample: &Sample) -> &'a [i64] {
    if sample.space.has_list { &[] } else { &point.ints[..sample.space.coordinates.len()] }
}

fn is_at(point: Point, sample: &Sample) -> Term {
    let start = if sample.space.has_list { Term::Len.equals(0) } else { Term::Bool(true) };
    let coordinates = state(point, sample).iter().enumerate();
    coordinates.map(|(index, &x)| Term::Argument(index).equals(x)).fold(start, Term::and)
}

fn constant(value: i64, is_outcome: bool) -> Term {
    if is_outcome { Term::Bool(value != 0) } else { Term::Int(value) }
}

fn by_value<T>(items: impl Iterator<Item = (T, i64)>) -> Vec<(i64, Vec<T>)> {
    let mut groups = std::collections::BTreeMap::<i64, Vec<T>>::new();
    items.for_each(|(item, value)| groups.entry(value).or_default().push(item));
    groups.into_iter().rev().collect()
}

/// Whether exceptions at these places are thinning out so fast that the next could lie beyond
/// `end`, as it does for 2, 4, 16, 256. A run of them with one value counts by its ends.
pub(super) fn may_go_on(row: &Series, places: &[i64], end: i64) -> bool {
    let runs_by = |is_level: &dyn Fn(i64, i64) -> bool| {
        let runs = places.chunk_by(|&a, &b| a + 1 == b && is_level(a, b));
        thins_out(runs.flat_map(|run| [run[0], run[run.len() - 1] + 1]).collect(), end)
    };
    runs_by(&|_, _| true) || runs_by(&|a, b| row.at(a) == row.at(b))
}

fn thins_out(mut edges: Vec<i64>, end: i64) -> bool {
    edges.dedup();
    // The two ends of a single exception are one event.
    edges.dedup_by(|next, kept| *next <= *kept + 1);
    let [.., third, before, last] = edges[..] else { return false };
    let [third, before, last] = [third, before, last].map(|edge| edge.max(2) as f64);
    // The next may come from a growing ratio, as factorials do, or from a recent power again.
    let by_ratio = last * (last / before).powi(2);
    let by_power = last.powf(last.log(before).max(before.log(third)).min(STEEPEST_POWER));
    1.5 * by_ratio.max(by_power) >= end as f64
}

/// `term`, but with the values of `row` where `x` is one of `places`, which are ascending.
pub(super) fn patched(
    term: Term,
    x: &Term,
    row: &Series,
    places: &[i64],
    is_outcome: bool,
) -> Term {
    let Some(&last) = places.last() else { return term };
    let groups = by_value(places.iter().filter_map(|&place| Some((place, row.at(place)?))));
    let one_by_one = groups.into_iter().fold(term.clone(), |rest, (value, places)| {
        x.clone().among(places).choose(constant(value, is_outcome), rest)
    });
    let start = &row.values[..=(last - row.first) as usize];
    let early = super::residues::table(start, x.clone().with(Op::Subtract, row.first));
    let early = if is_outcome { early.truth() } else { early };
    let at_once = x.clone().is(Relation::Less, last + 1).choose(early, term);
    // A chain of many cases reads worse than its length says.
    let is_short = one_by_one.parts().len() <= at_once.parts().len() + 10;
    if is_short && one_by_one.cost() <= at_once.cost() { one_by_one } else { at_once }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exceptions_that_thin_out_are_not_taken_to_have_ended() {
        let may_go_on = |places, end| may_go_on(&Series { first: 0, values: vec![] }, places, end);
        assert!(may_go_on(&[2, 4, 16, 256], 60_000));
        assert!(may_go_on(&[0, 2, 8, 512], 10_000_000));
        assert!(may_go_on(&[1, 2, 6, 24, 120, 720], 4_000));
        assert!(!may_go_on(&[0, 1, 2, 4, 7, 10, 20, 23, 26, 50], 500));
        assert!(!may_go_on(&[100], 1_000));
    }

    #[test]
    fn nor_are_runs_whose_ends_thin_out() {
        let step = |x| [1, 2, 4, 16, 256].partition_point(|&start| start <= x) as i64;
        let places: Vec<i64> = (0..256).collect();
        assert!(may_go_on(
            &Series { first: 0, values: (0..999).map(step).collect() },
            &places,
            60_000
        ));
        assert!(!may_go_on(&Series { first: 0, values: (0..999).collect() }, &places, 60_000));
    }
}
