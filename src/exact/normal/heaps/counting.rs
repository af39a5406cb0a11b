//! Counts the splits of a huge heap that have a given value.
//!
//! Each part is a base, which is a heap up to the end of the first period, plus some rounds of the
//! period if the base lies in it. The value depends on the bases alone. So go through the multisets
//! of bases, and for each count the ways to share out the rounds that are left over.

use foldhash::HashMap;

use super::splits::{Splits, Target};
use crate::base::error::Result;
use crate::base::limits::Budget;

/// Saturates.
pub(super) fn count(splits: Splits, target: Target, budget: &Budget) -> Result<u128> {
    let periodic_from = splits.least.max(target.cycle.start as i64);
    let period = target.cycle.period as i64;
    let mut counter = Counter {
        periodic_from,
        period,
        bases: Vec::new(),
        ranks: Vec::new(),
        known_ways: HashMap::default(),
        budget,
    };
    counter.complete(splits, target)
}

struct Counter<'a> {
    periodic_from: i64,
    period: i64,
    /// Those chosen so far, ascending.
    bases: Vec<i64>,
    /// For each periodic base, how many equal ones there are up to and including it. The last entry
    /// is the number of rounds, when it is used as a key.
    ranks: Vec<u64>,
    known_ways: HashMap<Vec<u64>, u128>,
    budget: &'a Budget,
}

impl Counter<'_> {
    fn complete(&mut self, splits: Splits, target: Target) -> Result<u128> {
        let Splits { total, parts, least } = splits;
        if parts == 1 {
            return Ok(self.finish(total, least, target));
        }
        let mut count = 0u128;
        for base in least..=(total / parts).min(self.periodic_from.saturating_add(self.period - 1))
        {
            self.budget.tick(1)?;
            self.bases.push(base);
            let rest = Splits { total: total - base, parts: parts - 1, least: base };
            count = count.saturating_add(self.complete(rest, target.without(base))?);
            self.bases.pop();
        }
        Ok(count)
    }

    /// The last base is settled by what is left, and so is the number of rounds.
    fn finish(&mut self, left: i64, least: i64, target: Target) -> u128 {
        let rounds = (left - self.periodic_from).max(0) / self.period;
        let last = left - rounds * self.period;
        if last < least || !target.is_met_by(last) {
            return 0;
        }
        self.ranks.clear();
        let mut previous = None;
        for &base in self.bases.iter().chain([&last]).filter(|&&base| base >= self.periodic_from) {
            let equal_before = self.ranks.last().filter(|_| previous == Some(base));
            self.ranks.push(1 + equal_before.unwrap_or(&0));
            previous = Some(base);
        }
        self.ranks.push(rounds as u64);
        if let Some(&ways) = self.known_ways.get(&self.ranks) {
            return ways;
        }
        let ways = ways_to_pay(rounds as u64, &self.ranks[..self.ranks.len() - 1]);
        self.known_ways.insert(self.ranks.clone(), ways);
        ways
    }
}

/// The ways to make `amount` from any number of each of `coins`. Sharing rounds among `c` equal
/// parts is a partition into at most `c` pieces, which is to pay in coins of 1 to `c`.
///
/// It is a coefficient of the product of `1 / (1 - z^coin)`. Each step writes that factor as
/// `(1 + z^coin) / (1 - z^(2 coin))` and halves the amount, as in Bostan and Mori's method.
fn ways_to_pay(mut amount: u64, coins: &[u64]) -> u128 {
    let mut numerator = vec![1u128];
    while amount > 0 {
        for &coin in coins {
            numerator.resize(numerator.len() + coin as usize, 0);
            for power in (coin as usize..numerator.len()).rev() {
                numerator[power] =
                    numerator[power].saturating_add(numerator[power - coin as usize]);
            }
        }
        numerator = numerator.into_iter().skip(amount as usize % 2).step_by(2).collect();
        amount /= 2;
    }
    numerator.first().copied().unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn partitions_into_three_follow_their_formula() {
        for amount in [0, 1, 2, 7, 100, 1_000_000_000_000_000_000] {
            let nearest_twelfth = ((u128::from(amount) + 3).pow(2) + 6) / 12;
            assert_eq!(ways_to_pay(amount, &[1, 2, 3]), nearest_twelfth);
        }
        assert_eq!(ways_to_pay(1 << 62, &[1; 5]), u128::MAX);
    }
}
