//! Values that a feature of the heap settles, such as the number of its prime factors.
//!
//! A sample shows only the first dozen or two values of such a feature. Each further entry of the
//! table is worked out from the rules, at one heap that has that feature, until all heaps have one.

use std::time::Duration;

use super::far;
use crate::base::error::Result;
use crate::base::number::is_prime;
use crate::exact::analysis::Analysis;
use crate::formula::{Formula, Function, Sample, Series, Setting, Term, tabled};

/// Most of them are what factorising might have cost, so time has a cap too.
const STEPS: u64 = 1 << 28;
const TIME: Duration = Duration::from_secs(if cfg!(test) { 600 } else { 1 });
/// Heaps below this may be exceptions.
const SETTLED_FROM: i64 = 4;

/// The least heap that has a given value of a feature.
type Witness = fn(u32) -> Option<i64>;

const FEATURES: [(Function, Witness); 5] = [
    (Function::FactorCount, |count| 2i64.checked_pow(count)),
    (Function::TrailingZeros, |count| 2i64.checked_pow(count)),
    (Function::Popcount, |count| (2i128.pow(count) - 1).try_into().ok()),
    (Function::BitLength, |count| (2i128.pow(count) / 2).try_into().ok()),
    (Function::DistinctFactorCount, |count| {
        (2..).filter(|&n| is_prime(n as u64)).take(count as usize).try_fold(1, i64::checked_mul)
    }),
];

/// It may be wrong at the smallest heaps.
pub(super) fn table(
    analysis: &mut Analysis,
    sample: &Sample,
    setting: &Setting,
) -> Result<Option<Term>> {
    let is_for_all_heaps = setting.signature().is_heap() && sample.space.params == 0;
    let Some(series) = sample.series().filter(|_| is_for_all_heaps) else { return Ok(None) };
    let (heap, is_outcome) = (Term::Argument(0), sample.space.is_outcome);
    let Some((feature, witness, mut entries)) = FEATURES
        .into_iter()
        .find_map(|(feature, witness)| Some((feature, witness, seen_entries(sample, feature)?)))
    else {
        return Ok(None);
    };
    let (index, setting) = (heap.apply(feature), setting.clone());
    let mut formula = Formula { term: Term::Int(0), is_outcome, theorem: None, setting };
    let is_whole = analysis.within(STEPS, TIME, |analysis| {
        while let Some(heap) = witness(entries.len() as u32) {
            let so_far = Term::Table(entries.clone(), index.clone().into());
            formula.term = with_smallest(so_far, &series);
            let Some(value) = far::due(analysis, &formula, &[heap])? else { return Ok(false) };
            entries.push(value as i64);
        }
        Ok(true)
    });
    // Rules need not make sense at a heap that nobody asked about.
    let budget = analysis.world.budget();
    match is_whole.or_else(|_| budget.check().map(|()| None))? {
        Some(true) => tabled(entries, &index, is_outcome, budget).map(Some),
        _ => Ok(None),
    }
}

/// The value that goes with each value of the feature, if there is just one.
fn seen_entries(sample: &Sample, feature: Function) -> Option<Vec<i64>> {
    let mut entries = [None; 64];
    let points = || sample.iter().map(|(point, value)| (point.ints[0], value));
    let slot = |heap: i64| feature.apply(heap.into()).map(|it| it as usize);
    for (heap, value) in points().filter(|&(heap, _)| heap >= SETTLED_FROM) {
        if *entries[slot(heap)?].get_or_insert(value) != value {
            return None;
        }
    }
    let smallest = points().take(SETTLED_FROM as usize).collect::<Vec<_>>();
    for (slot, value) in smallest.iter().rev().filter_map(|&(heap, it)| Some((slot(heap)?, it))) {
        entries[slot].get_or_insert(value);
    }
    let seen = entries.iter().rposition(Option::is_some)? + 1;
    Some(entries[..seen].iter().map(|entry| entry.unwrap_or(0)).collect())
}

fn with_smallest(term: Term, series: &Series) -> Term {
    let smallest = series.iter().take_while(|&(heap, _)| heap < SETTLED_FROM);
    smallest.fold(term, |rest, (heap, it)| Term::Argument(0).equals(heap).choose(it.into(), rest))
}
