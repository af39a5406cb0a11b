//! Taking one of a fixed set of amounts.
//!
//! While values are small, the large amounts go through [`Planes`] and the small ones set a bit
//! each. Otherwise each option is marked.

use fearless_simd::Level;

use super::OptionValues;
use super::marks::Marks;
use super::planes::{MOST_VALUES, NEAR, Planes, WORDS};
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::base::ranges;
use crate::base::values::{Values, with_row};
use crate::engine::shape::Amounts;
use crate::language::eval::World;

/// Planes take some setting up, which a short table does not repay.
const FIRST_HEAP_FOR_PLANES: usize = 256;

pub(super) struct FixedSet {
    level: Level,
    set: Amounts,
    least: usize,
    /// The amounts up to `horizon`, ascending. The first `near` are below `NEAR`.
    amounts: MeteredVec<usize>,
    near: usize,
    horizon: usize,
    largest: usize,
    method: Method,
    marks: Marks,
}

enum Method {
    Marks { until: usize },
    Bits(Box<Bits>),
}

struct Bits {
    planes: Planes,
    /// By heap, modulo `NEAR`: its value, or `MOST_VALUES` if it is no option.
    recent: [u16; NEAR],
    /// The same as one bit each, for the values below 64.
    recent_bits: [u64; NEAR],
    has_wide_values: bool,
    reached: [u64; WORDS + 1],
}

impl FixedSet {
    pub fn new(level: Level, set: Amounts, least: i64) -> Self {
        let largest = match &set {
            Amounts::Runs(runs) => runs.greatest().unwrap_or(0) as usize,
            Amounts::Scattered(_) => usize::MAX,
        };
        let (amounts, marks) = Default::default();
        let method = Method::Marks { until: FIRST_HEAP_FOR_PLANES.max(ranges::index(least)) };
        Self {
            level,
            set,
            least: ranges::index(least),
            amounts,
            near: 0,
            horizon: 0,
            largest,
            method,
            marks,
        }
    }

    #[cold]
    fn learn_amounts(&mut self, needed: usize, world: &World) -> Result<()> {
        let horizon = needed + needed / 2 + NEAR;
        self.amounts = self.set.up_to(horizon as i64, world)?;
        self.near = self.amounts.partition_point(|&amount| amount < NEAR);
        self.horizon = if horizon >= self.largest { usize::MAX } else { horizon };
        Ok(())
    }

    fn mark_options(&mut self, values: &Values, budget: &Budget) -> Result<()> {
        let heap = values.len();
        let usable =
            &self.amounts[..self.amounts.partition_point(|&amount| amount + self.least <= heap)];
        budget.tick(usable.len() as u64 / 4)?;
        self.marks.clear();
        with_row!(values, row => usable.iter().try_for_each(|amount| self.marks.insert(row[heap - amount], budget)))
    }
}

impl Bits {
    fn new(level: Level, first_heap: usize) -> Box<Self> {
        let planes = Planes::new(level, first_heap);
        Box::new(Self {
            planes,
            recent: [MOST_VALUES as u16; NEAR],
            recent_bits: [0; NEAR],
            has_wide_values: false,
            reached: [0; WORDS + 1],
        })
    }

    /// Records the values that are new, unless one is too large.
    #[inline]
    fn catch_up(&mut self, values: &Values, budget: &Budget) -> Result<bool> {
        for heap in self.planes.next_heap()..values.len() {
            let value = values.at(heap) as usize;
            if value >= MOST_VALUES {
                return Ok(false);
            }
            self.planes.push(value, budget)?;
            self.recent[heap % NEAR] = value as u16;
            self.recent_bits[heap % NEAR] = if value < 64 { 1 << value } else { 0 };
            self.has_wide_values |= value >= 64;
        }
        Ok(true)
    }

    /// Values the rest of the block, up to `most` heaps, for as long as one word holds the values.
    fn finish_block(
        &mut self,
        amounts: &[usize],
        most: usize,
        values: &mut Values,
        budget: &Budget,
    ) -> Result<()> {
        if !self.catch_up(values, budget)? || self.has_wide_values {
            return Ok(());
        }
        let (mut found, mut count) = ([0; NEAR], 0);
        // The heap just before is kept in a register: reading it back would set the pace.
        let (amounts, takes_one) =
            amounts.strip_prefix(&[1]).map_or((amounts, 0), |rest| (rest, u64::MAX));
        let mut latest = self.recent_bits[values.len().wrapping_sub(1) % NEAR];
        for (heap, &far) in (values.len()..).zip(self.planes.rest_of_block()).take(most) {
            let near =
                amounts.iter().map(|amount| self.recent_bits[heap.wrapping_sub(*amount) % NEAR]);
            let reached = near.fold(far, |bits, bit| bits | bit) | latest & takes_one;
            if reached == u64::MAX {
                break;
            }
            latest = !reached & (reached + 1);
            self.recent_bits[heap % NEAR] = latest;
            found[count] = reached.trailing_ones() as u8;
            self.recent[heap % NEAR] = found[count].into();
            count += 1;
        }
        values.extend_from_bytes(&found[..count], budget)?;
        self.planes.extend(&found[..count], budget)
    }

    #[inline]
    fn add_near(&mut self, heap: usize, amounts: &[usize]) {
        let slots = amounts.iter().map(|amount| heap.wrapping_sub(*amount) % NEAR);
        if self.has_wide_values {
            slots
                .map(|slot| usize::from(self.recent[slot]))
                .for_each(|value| self.reached[value / 64] |= 1 << (value % 64));
            self.reached[WORDS] = 0;
        } else {
            self.reached[0] =
                slots.fold(self.reached[0], |bits, slot| bits | self.recent_bits[slot]);
        }
    }
}

impl OptionValues for FixedSet {
    #[inline]
    fn advance(&mut self, values: &Values, world: &World) -> Result<()> {
        let (heap, budget) = (values.len(), world.budget());
        if matches!(self.method, Method::Marks { until } if heap >= until) {
            self.method = Method::Bits(Bits::new(
                self.level,
                self.least.max(heap.saturating_sub(self.largest)),
            ));
        }
        let needed =
            if matches!(self.method, Method::Bits(_)) { Planes::horizon(heap) } else { heap };
        if needed > self.horizon {
            self.learn_amounts(needed, world)?;
        }
        let Method::Bits(bits) = &mut self.method else { return self.mark_options(values, budget) };
        if !bits.catch_up(values, budget)? {
            self.method = Method::Marks { until: usize::MAX };
            return self.mark_options(values, budget);
        }
        let far = bits.planes.reached(&self.amounts, self.largest, budget)?;
        bits.reached[..WORDS].copy_from_slice(&far);
        bits.add_near(heap, &self.amounts[..self.near]);
        Ok(())
    }

    #[inline]
    fn least_absent(&mut self, from: u64, _: &Values) -> u64 {
        let Method::Bits(bits) = &self.method else { return self.marks.least_absent(from) };
        let mut candidate = from;
        while let Some(word) = bits.reached.get(candidate as usize / 64) {
            match !word >> (candidate % 64) {
                0 => candidate = (candidate / 64 + 1) * 64,
                gaps => return candidate + u64::from(gaps.trailing_zeros()),
            }
        }
        candidate
    }

    fn run_ahead(&mut self, values: &mut Values, len: usize, world: &World) -> Result<()> {
        let Method::Bits(bits) = &mut self.method else { return Ok(()) };
        bits.finish_block(&self.amounts[..self.near], len - values.len(), values, world.budget())
    }

    fn describe(&self) -> String {
        "shifted bit planes, as the amounts are a fixed set".to_owned()
    }
}
