//! The values of splits into three or more heaps.
//!
//! There are far too many such splits to list, but few values. So keep the *set* of values of the
//! splits of each total into each number of parts, and build the next from it: one more part of
//! value `v` turns each member `x` into `x xor v`. If parts may be equal, the new part is the
//! smallest ([`layers`]). If they may not, heaps are offered one by one, as in a knapsack
//! ([`distinct`]).

mod distinct;
mod layers;
#[cfg(test)]
mod tests;

use super::OptionValues;
use super::splits::AcrossAmounts;
use crate::base::number::saturating_usize;
use crate::engine::shape::{Amounts, Runs};

/// For the splits into any number in `parts` of heaps of at least `least_part`, which is positive,
/// after any of `amounts`.
pub(super) fn option_values(
    amounts: &Amounts,
    parts: &Runs,
    least_part: usize,
    unequal: bool,
) -> Box<dyn OptionValues> {
    if unequal {
        Box::new(AcrossAmounts::new(amounts, distinct::Distinct::new(parts.clone(), least_part)))
    } else {
        Box::new(AcrossAmounts::new(amounts, layers::Layers::new(parts.clone(), least_part)))
    }
}

/// The greatest number of parts that is kept track of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Top {
    parts: usize,
    /// Whether it stands for all greater numbers too.
    or_more: bool,
}

impl Top {
    /// For totals that cannot have more than `possible` parts.
    fn of(parts: &Runs, possible: usize) -> Self {
        let size = |count: i64| saturating_usize(count);
        match parts.runs().last() {
            Some(last) if size(*last.end()) >= possible => {
                Self { parts: size(*last.start()), or_more: true }
            }
            last => Self { parts: last.map_or(0, |last| size(*last.end())), or_more: false },
        }
    }
}

/// Moves each bit of each word from the place `x` to `x xor value`, for a `value` below 64.
#[inline]
fn xor_places(words: &mut [u64], value: u64) {
    const LOWER_HALVES: [u64; 6] = [
        0x5555_5555_5555_5555,
        0x3333_3333_3333_3333,
        0x0f0f_0f0f_0f0f_0f0f,
        0x00ff_00ff_00ff_00ff,
        0x0000_ffff_0000_ffff,
        0x0000_0000_ffff_ffff,
    ];
    for (bit, lower) in LOWER_HALVES.into_iter().enumerate() {
        let distance = 1 << bit;
        if value & distance != 0 {
            for word in words.iter_mut() {
                *word = (*word & lower) << distance | (*word >> distance) & lower;
            }
        }
    }
}

/// How many words a set needs for every xor of values that have only these `bits`.
fn words_for(bits: u64) -> usize {
    saturating_usize((bits / 64 + 1).next_power_of_two())
}

fn unite(set: &mut [u64], other: &[u64]) {
    set.iter_mut().zip(other).for_each(|(word, other)| *word |= other);
}
