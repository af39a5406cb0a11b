//! Counts the sums of K states whose values xor to zero.
//!
//! That is the mean of the K-th powers of the Walsh-Hadamard transform of the histogram. So all that
//! matters is which numbers the transform holds, and what share of it each takes.

use std::collections::BTreeMap;

use super::count_overflows;
use super::histogram::Histogram;
use crate::base::answer::Outcome;
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::base::number::is_prime;

/// Shares are of a transform of length 2 to this power, which covers every value.
const BITS: u32 = 64;

pub(super) struct Spectrum {
    /// Each number of the transform, and how often it comes.
    shares: foldhash::HashMap<i64, u128>,
    states: i64,
}

/// A function as its differences: from each key on, every `stride`-th value has so much more weight.
struct Steps {
    stride: u64,
    rises: BTreeMap<u128, i128>,
}

impl Spectrum {
    pub fn of(mut histogram: Histogram, budget: &Budget) -> Result<Self> {
        let mut spectrum = Self { shares: Default::default(), states: histogram.total };
        let stride = histogram.long.first().map(|run| run.step).filter(|&step| {
            step.is_power_of_two()
                && step <= 1 << 10
                && histogram.long.iter().all(|run| run.step == step)
        });
        if stride.is_none() {
            histogram.spread_long_runs(budget)?;
        }
        let small = (0..).zip(histogram.small.iter().copied()).filter(|&(_, count)| count != 0);
        let points = small.chain(histogram.large.iter().copied());
        match stride {
            None => spectrum.add_points(&points, 0, budget)?,
            Some(stride) => {
                let points = points.map(|(value, count)| (value, 1, count));
                let runs = histogram.long.iter().map(|run| (run.first, run.len, run.times as i64));
                let mut steps = Steps { stride, rises: BTreeMap::new() };
                let _lease = budget.lease(256 * (points.clone().count() + runs.len()))?;
                for (first, len, count) in points.chain(runs) {
                    steps.add(first.into(), count.into());
                    steps.add(
                        u128::from(first) + u128::from(len) * u128::from(stride),
                        (-count).into(),
                    );
                }
                spectrum.add_steps(&steps, 0, budget)?;
            }
        }
        Ok(spectrum)
    }

    /// Adds the transform of some weighted values, as one of `2 ** depth` equal parts of the whole.
    /// It repeats itself outside the space that they span, so only that is transformed.
    fn add_points(
        &mut self,
        points: &(impl Iterator<Item = (u64, i64)> + Clone),
        depth: u32,
        budget: &Budget,
    ) -> Result<()> {
        let mut basis = [0u64; BITS as usize];
        for (mut value, _) in points.clone() {
            budget.tick(1)?;
            while let Some(top) = value.checked_ilog2() {
                let known = &mut basis[top as usize];
                *known = if *known == 0 { value } else { *known };
                value ^= *known;
            }
        }
        let pivots: Vec<u32> = (0..BITS).filter(|&bit| basis[bit as usize] != 0).collect();
        let len = 1usize.checked_shl(pivots.len() as u32).unwrap_or(usize::MAX);
        let mut weights = MeteredVec::filled(len, 0i64, budget).map_err(|error| {
            error.note(format!("the values xor to 2 ** {} different values", pivots.len()))
        })?;
        for (value, weight) in points.clone() {
            let index = pivots.iter().fold(0, |index, bit| 2 * index + (value >> bit & 1));
            weights[index as usize] += weight;
        }
        for half in (0..pivots.len()).map(|level| 1 << level) {
            budget.tick(len as u64 / 8)?;
            for block in weights.chunks_mut(2 * half) {
                let (low, high) = block.split_at_mut(half);
                low.iter_mut().zip(high).for_each(|(a, b)| (*a, *b) = (*a + *b, *a - *b));
            }
        }
        let share = 1 << (BITS - depth - pivots.len() as u32);
        weights.iter().for_each(|&number| *self.shares.entry(number).or_default() += share);
        Ok(())
    }

    /// Halves the transform by the lowest bit: one half is that of the sum of the weights of `2v` and
    /// `2v + 1`, and the other that of their difference, in which long runs cancel.
    fn add_steps(&mut self, steps: &Steps, depth: u32, budget: &Budget) -> Result<()> {
        budget.tick(steps.rises.len() as u64)?;
        if steps.rises.keys().all(|&key| key <= 1) && steps.stride == 1 {
            let weight = steps.rises.get(&0).map_or(0, |&weight| weight as i64);
            return self.add_points(&[(0, weight)].iter().copied(), depth, budget);
        }
        let halved = || Steps { stride: steps.stride.div_ceil(2), rises: BTreeMap::new() };
        let (mut sum, mut difference, mut points) = (halved(), halved(), Vec::new());
        for (&key, &rise) in &steps.rises {
            let is_odd = key % 2 == 1;
            sum.add(key / 2, rise);
            if steps.stride > 1 {
                difference.add(key / 2, if is_odd { -rise } else { rise });
            } else {
                sum.add(key.div_ceil(2), rise);
                points.extend(is_odd.then_some(((key / 2) as u64, -rise as i64)));
            }
        }
        match steps.stride {
            1 => self.add_points(&points.iter().copied(), depth + 1, budget)?,
            _ => self.add_steps(&difference, depth + 1, budget)?,
        }
        self.add_steps(&sum, depth + 1, budget)
    }

    /// How many sums of `size` states have the `wanted` outcome.
    pub fn count(
        &self,
        wanted: Outcome,
        size: u64,
        modulus: Option<i64>,
        budget: &Budget,
    ) -> Result<i64> {
        if let Some(modulus) = modulus {
            return Ok(self.count_modulo(wanted, size, modulus.unsigned_abs(), budget)? as i64);
        }
        // Any equal pair can join a sum, so well before this size a count overflows or stays put.
        let size = size.min(200 + size % 2);
        let count = self.count_modulo(wanted, size, 1 << 63, budget)?;
        // It is right if it is also right modulo enough primes to pass the number of all sums.
        let bits = u64::from(i64::BITS - self.states.leading_zeros()) * size;
        for prime in (1 << 62..).filter(|&it| is_prime(it)).take((bits / 62) as usize) {
            if self.count_modulo(wanted, size, prime, budget)? != count % prime {
                return Err(count_overflows());
            }
        }
        Ok(count as i64)
    }

    /// The mean divides by a power of two, so the sum is taken modulo `modulus` times that.
    fn count_modulo(
        &self,
        wanted: Outcome,
        size: u64,
        modulus: u64,
        budget: &Budget,
    ) -> Result<u64> {
        let common =
            self.shares.values().fold(1 << BITS, |all, share| all | share).trailing_zeros();
        let wide = Modulus(u128::from(modulus) << (BITS - common));
        let mut total = 0;
        for (&number, share) in &self.shares {
            budget.tick(64)?;
            total = (total + wide.times(wide.power(number, size), share >> common)) % wide.0;
        }
        let (lost, modulus) = (total >> (BITS - common), Modulus(modulus.into()));
        let won = (modulus.power(self.states, size) + modulus.0 - lost) % modulus.0;
        Ok(if wanted == Outcome::Loss { lost } else { won } as u64)
    }
}

impl Steps {
    fn add(&mut self, key: u128, rise: i128) {
        *self.rises.entry(key).or_default() += rise;
        if self.rises[&key] == 0 {
            self.rises.remove(&key);
        }
    }
}

/// At most `2 ** 127`.
#[derive(Clone, Copy)]
struct Modulus(u128);

impl Modulus {
    /// `a` is reduced.
    fn times(self, a: u128, b: u128) -> u128 {
        let add = |a: u128, b: u128| if a + b >= self.0 { a + b - self.0 } else { a + b };
        let by_doubling = || {
            let bits = (0..u128::BITS - b.leading_zeros()).rev();
            bits.fold(0, |sum, bit| add(add(sum, sum), a * (b >> bit & 1)))
        };
        a.checked_mul(b).map_or_else(by_doubling, |product| product % self.0)
    }

    fn power(self, base: i64, exponent: u64) -> u128 {
        let size = u128::from(base.unsigned_abs()) % self.0;
        let base = if base < 0 { (self.0 - size) % self.0 } else { size };
        (0..u64::BITS - exponent.leading_zeros()).rev().fold(1 % self.0, |power, bit| {
            let square = self.times(power, power);
            if exponent >> bit & 1 == 1 { self.times(square, base) } else { square }
        })
    }
}
