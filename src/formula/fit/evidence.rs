//! How much a sample can say for a formula that was picked from very many.

use super::exceptions::NEAR_ORIGIN;
use crate::formula::function::Function;
use crate::formula::sample::Sample;

/// Each takes only a dozen or two values on any sample.
const SLOW_FEATURES: [Function; 6] = {
    use Function::*;
    [TrailingZeros, BitLength, Popcount, FactorCount, DistinctFactorCount, ExponentXor]
};
/// So short a formula has no room for a lookup.
const ALWAYS_ALLOWED: usize = 8;
/// With this many of the first positions left out, as they may be exceptions.
const SKIPPED: usize = 3 * NEAR_ORIGIN as usize;

pub(super) struct Evidence {
    /// How often the fitting points, and the others, give a formula the chance to be wrong: by a
    /// change of value along one coordinate, and otherwise by any value but the commonest.
    pub surprises: [usize; 2],
    /// The longest guess that could not just be a lookup. If the values follow a slow feature of
    /// the coordinate, the sample holds only one fact for each value of that feature.
    pub longest_guess: usize,
}

impl Evidence {
    pub fn of(sample: &Sample) -> Self {
        if sample.row().is_none() {
            return Self { surprises: uncommon_values(sample), longest_guess: usize::MAX };
        }
        let surprises = [&sample.fitting, &sample.held_out].map(|points| {
            points.iter().zip(points.iter().skip(1)).filter(|(a, b)| a.1 != b.1).count()
        });
        let facts = SLOW_FEATURES.into_iter().filter_map(|feature| facts(sample, feature)).min();
        Self { surprises, longest_guess: facts.unwrap_or(usize::MAX).max(ALWAYS_ALLOWED) }
    }
}

fn uncommon_values(sample: &Sample) -> [usize; 2] {
    let mut counts = foldhash::HashMap::<i64, usize>::default();
    sample.iter().for_each(|(_, value)| *counts.entry(value).or_default() += 1);
    let commonest = counts.into_iter().max_by_key(|&(value, count)| (count, value));
    [&sample.fitting, &sample.held_out].map(|points| {
        points.iter().filter(|&(_, value)| Some(value) != commonest.map(|(it, _)| it)).count()
    })
}

/// How many values the feature takes, if it settles the value of a position.
fn facts(sample: &Sample, feature: Function) -> Option<usize> {
    let mut seen = foldhash::HashMap::default();
    let mut points = sample.iter().skip(SKIPPED);
    let settles = points.all(|(point, value)| {
        *seen.entry(feature.apply(point.ints[0].into())).or_insert(value) == value
    });
    settles.then_some(seen.len())
}
