//! Least prime factors, for formulas that factorise many numbers.

use std::sync::LazyLock;

use smallvec::SmallVec;

use crate::base::error::Result;
use crate::base::limits::{Budget, Lease};
use crate::base::number;

/// Larger numbers are always factorised one by one.
const LARGEST: u64 = 1 << 26;
/// Counting the primes up to this takes a fraction of a second.
const MOST_PRIMES_COUNTED: u64 = 10_000_000_000;

/// It covers the numbers of a sample.
static SMALL: LazyLock<Sieve> = LazyLock::new(|| Sieve::below(1 << 17));

#[derive(Default)]
pub(crate) struct Sieve {
    /// For each odd number, its least prime factor, or 0 if that is itself.
    least: Vec<u16>,
    primes: Vec<u32>,
    /// The work that has gone into numbers beyond it.
    missed: u64,
    _lease: Lease,
}

impl Sieve {
    pub fn small() -> &'static Self {
        &SMALL
    }

    fn below(end: usize) -> Self {
        let (mut least, mut primes) = (vec![0u16; end / 2], vec![2]);
        for p in (3..2 * least.len()).step_by(2) {
            if least[p / 2] != 0 {
                continue;
            }
            primes.push(p as u32);
            for slot in least.iter_mut().skip(p.saturating_mul(p) / 2).step_by(p) {
                *slot = if *slot == 0 { p as u16 } else { *slot };
            }
        }
        Self { least, primes, ..Self::default() }
    }

    fn end(&self) -> u64 {
        2 * self.least.len() as u64
    }

    /// Hears that `n` is to be factorised. It grows to cover that once it would have paid to.
    #[inline]
    pub fn expect(&mut self, n: u64, budget: &Budget) -> Result<()> {
        if n < self.end() {
            return Ok(());
        }
        budget.tick(number::factorising_steps(n))?;
        self.missed += if n < LARGEST { n.isqrt() } else { 0 };
        let end = n.saturating_mul(2).clamp(1 << 10, LARGEST) as usize;
        if self.missed > n
            && n < LARGEST
            && let Ok(lease) = budget.lease(end + end / 2)
        {
            *self = Self::default();
            *self = Self { _lease: lease, ..Self::below(end) };
        }
        Ok(())
    }

    /// Ascending, with repeats. Empty for 0 and 1.
    pub(super) fn factors(&self, n: u64) -> SmallVec<[u64; 16]> {
        if n == 0 || n >= self.end() {
            return number::prime_factors(n).into();
        }
        let mut factors = SmallVec::from_elem(2, n.trailing_zeros() as usize);
        let mut rest = n as u32 >> n.trailing_zeros();
        while rest > 1 {
            let least = u32::from(self.least[rest as usize / 2]);
            let factor = if least == 0 { rest } else { least };
            factors.push(factor.into());
            rest /= factor;
        }
        factors
    }

    /// The number of primes up to `n`, unless that would take long.
    pub(super) fn prime_count(&self, n: u64) -> Option<u64> {
        match n < self.end() {
            true => Some(self.primes.partition_point(|&prime| u64::from(prime) <= n) as u64),
            false => (n <= MOST_PRIMES_COUNTED).then(|| prime_count(n)),
        }
    }
}

/// Legendre's sieve, kept only at the quotients of `n`.
fn prime_count(n: u64) -> u64 {
    let root = n.isqrt();
    // The numbers from 2 that are not yet struck out, up to `i` and up to `n / i`.
    let mut low: Vec<u64> = (0..=root).map(|i| i.saturating_sub(1)).collect();
    let mut high: Vec<u64> = (0..=root.max(1)).map(|i| (n / i.max(1)).saturating_sub(1)).collect();
    for p in 2..=root {
        let before = low[p as usize - 1];
        if low[p as usize] == before {
            continue;
        }
        for i in 1..=root.min(n / (p * p)) {
            let left =
                if i * p <= root { high[(i * p) as usize] } else { low[(n / (i * p)) as usize] };
            high[i as usize] -= left - before;
        }
        for i in (p * p..=root).rev() {
            low[i as usize] -= low[(i / p) as usize] - before;
        }
    }
    high[1]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_definitions_on_both_sides_of_its_end() {
        let (mut sieve, budget, mut count) = (Sieve::default(), Budget::default(), 0);
        for n in 0..5000 {
            sieve.expect(n, &budget).unwrap();
            count += u64::from(number::is_prime(n));
            assert_eq!(sieve.factors(n)[..], number::prime_factors(n), "{n}");
            assert_eq!((sieve.prime_count(n), prime_count(n)), (Some(count), count), "{n}");
        }
        assert!(sieve.end() > 2500);
    }
}
