//! The values that large fixed amounts reach, for many heaps at once.
//!
//! Plane p has a byte per heap, whose bit b says that the heap's value is 8p + b. Taking k from
//! every heap of a block then reaches just the plane shifted by k, so the values that all the
//! amounts reach are an OR of shifted slices. An amount can serve a block no longer than itself,
//! so there are tiers: the larger the amounts, the longer their blocks.

use std::sync::{Mutex, PoisonError};
use std::thread;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};

use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};

/// The block length of each tier, which is also its least amount.
const TIERS: [usize; 4] = [1 << 15, 1 << 12, 1 << 9, NEAR];
/// Amounts below this are left to the caller.
pub(super) const NEAR: usize = 64;
/// With larger values, planes cost more than marking each option.
pub(super) const MOST_VALUES: usize = 64 * WORDS;
pub(super) const WORDS: usize = 6;
/// Zeros before the first heap, for blocks that an amount only partly fits.
const PADDING: usize = TIERS[0];

/// Less work than this does not repay starting a thread.
const STEPS_PER_THREAD: usize = 1 << 17;

pub(super) struct Planes {
    level: Level,
    /// The heap that stands at index `PADDING`.
    first_heap: usize,
    /// The heap that the next value is for.
    next_heap: usize,
    planes: Vec<Plane>,
    /// For each heap of the current shortest block, a bit per value reached.
    reached: [[u64; NEAR]; WORDS],
    /// The first tier in use. One is taken up when play has come as far as its least amount.
    top_tier: usize,
    /// Where each tier's current block ends.
    block_ends: [usize; TIERS.len()],
    /// How many of the first `amounts_seen` amounts are too small for each tier.
    below_tier: [usize; TIERS.len()],
    amounts_seen: usize,
}

struct Plane {
    heaps: MeteredVec<u8>,
    /// For each tier, what it and those before it reach from its current block.
    blocks: [Box<[u8]>; TIERS.len()],
}

impl Plane {
    /// Starts from the outer tier's block at this offset, if there is one, and adds what `amounts`
    /// reach from the heaps at `here` and after.
    #[inline]
    fn fill_block(
        &mut self,
        level: Level,
        tier: usize,
        within_outer: Option<usize>,
        here: usize,
        amounts: &[usize],
    ) {
        let (outer, inner) = self.blocks.split_at_mut(tier);
        let block = &mut inner[0];
        match (outer.last(), within_outer) {
            (Some(outer), Some(offset)) => block.copy_from_slice(&outer[offset..][..TIERS[tier]]),
            _ => block.fill(0),
        }
        dispatch!(level, simd => or_shifted(simd, block, &self.heaps[..here], amounts));
    }
}

/// Runs `work` on each of `planes`, on up to so many threads.
fn share_out(planes: &mut [Plane], threads: usize, work: impl Fn(&mut [Plane]) + Sync) {
    let queue = Mutex::new(planes.chunks_mut(1));
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = || std::iter::from_fn(next).for_each(&work);
    thread::scope(|scope| {
        // A thread that cannot start only leaves more to the others.
        (1..threads).for_each(|_| _ = thread::Builder::new().spawn_scoped(scope, drain));
        drain();
    });
}

impl Planes {
    /// Ready for the value of `first_heap`. No amount reaches an earlier heap.
    pub fn new(level: Level, first_heap: usize) -> Self {
        Self {
            level,
            first_heap,
            next_heap: first_heap,
            planes: Vec::new(),
            reached: [[0; NEAR]; WORDS],
            top_tier: TIERS.len() - 1,
            block_ends: [0; TIERS.len()],
            below_tier: [0; TIERS.len()],
            amounts_seen: 0,
        }
    }

    /// How far the amounts must be known for the block of `heap`.
    pub fn horizon(heap: usize) -> usize {
        heap + heap.clamp(NEAR, TIERS[0])
    }

    pub fn next_heap(&self) -> usize {
        self.next_heap
    }

    /// Records the next heap's value, which is below `MOST_VALUES`.
    #[inline]
    pub fn push(&mut self, value: usize, budget: &Budget) -> Result<()> {
        let index = PADDING + self.next_heap - self.first_heap;
        if self.planes.get(value / 8).is_none_or(|plane| index >= plane.heaps.len()) {
            self.make_room(value / 8 + 1, index, budget)?;
        }
        self.planes[value / 8].heaps[index] = 1 << (value % 8);
        self.next_heap += 1;
        Ok(())
    }

    /// Records several values, which are below 64.
    #[inline]
    pub fn extend(&mut self, values: &[u8], budget: &Budget) -> Result<()> {
        let Some(largest) = values.iter().copied().max() else { return Ok(()) };
        let start = PADDING + self.next_heap - self.first_heap;
        let (planes, end) = (usize::from(largest) / 8 + 1, start + NEAR);
        if self.planes.get(planes - 1).is_none_or(|plane| end > plane.heaps.len()) {
            self.make_room(planes, end, budget)?;
        }
        // The padding is in no plane, so it leaves later heaps blank.
        let mut padded = [u8::MAX; NEAR];
        padded[..values.len()].copy_from_slice(values);
        dispatch!(self.level, simd => {
            let values = u8x64::from_slice(simd, &padded);
            let (bits, blank) = (u8x64::splat(simd, 1) << (values & 7), u8x64::splat(simd, 0));
            for (index, plane) in (0..).zip(&mut self.planes[..planes]) {
                let own = (values >> 3).simd_eq(index as u8).select(bits, blank);
                own.store_slice(&mut plane.heaps[start..end]);
            }
        });
        self.next_heap += values.len();
        Ok(())
    }

    #[cold]
    fn make_room(&mut self, planes: usize, index: usize, budget: &Budget) -> Result<()> {
        let new =
            || Plane { heaps: MeteredVec::default(), blocks: TIERS.map(|len| vec![0; len].into()) };
        self.planes.resize_with(planes.max(self.planes.len()), new);
        self.planes.iter_mut().try_for_each(|plane| {
            plane.heaps.resize(plane.heaps.len().max(index + PADDING), 0, budget)
        })
    }

    /// The values that the amounts from `NEAR` up reach from the next heap, 64 to a word.
    /// `amounts` ascend, and go on to [`Planes::horizon`]. `largest` is the last of all.
    #[inline]
    pub fn reached(
        &mut self,
        amounts: &[usize],
        largest: usize,
        budget: &Budget,
    ) -> Result<[u64; WORDS]> {
        if self.next_heap >= self.block_ends[TIERS.len() - 1] {
            self.start_block(amounts, largest, budget)?;
        }
        let offset = self.next_heap + NEAR - self.block_ends[TIERS.len() - 1];
        Ok(std::array::from_fn(|word| self.reached[word][offset % NEAR]))
    }

    /// The first word of [`Planes::reached`] for each heap from the next to the end of its block.
    pub fn rest_of_block(&self) -> &[u64] {
        &self.reached[0][self.next_heap + NEAR - self.block_ends[TIERS.len() - 1]..]
    }

    fn start_block(&mut self, amounts: &[usize], largest: usize, budget: &Budget) -> Result<()> {
        self.discard_before(self.next_heap.saturating_sub(largest));
        let held = self.next_heap - self.first_heap;
        if let Some(outer) = self.top_tier.checked_sub(1)
            && TIERS[outer] <= held.min(largest)
            && self.next_heap >= self.block_ends[self.top_tier]
        {
            self.top_tier = outer;
        }
        let here = PADDING + held;
        let usable_below = held + TIERS[self.top_tier];
        let mut remaining = match amounts.last() {
            Some(&last) if last < usable_below => amounts,
            _ => &amounts[..amounts.partition_point(|&amount| amount < usable_below)],
        };
        if self.amounts_seen != amounts.len() {
            self.amounts_seen = amounts.len();
            self.below_tier = TIERS.map(|least| amounts.partition_point(|&amount| amount < least));
        }
        for (tier, len) in TIERS.into_iter().enumerate().skip(self.top_tier) {
            let (smaller, own) = remaining.split_at(self.below_tier[tier].min(remaining.len()));
            remaining = smaller;
            if self.next_heap < self.block_ends[tier] {
                continue;
            }
            self.block_ends[tier] = self.next_heap + len;
            let within_outer = tier
                .checked_sub(1)
                .filter(|&outer| outer >= self.top_tier)
                .map(|outer| self.next_heap + TIERS[outer] - self.block_ends[outer]);
            let (level, steps) = (self.level, own.len() * len / 256 * self.planes.len());
            let fill = |planes: &mut [Plane]| {
                planes
                    .iter_mut()
                    .for_each(|plane| plane.fill_block(level, tier, within_outer, here, own))
            };
            budget.tick(steps as u64)?;
            match steps / STEPS_PER_THREAD {
                0 | 1 => fill(&mut self.planes),
                worthwhile => share_out(&mut self.planes, worthwhile.min(budget.threads()), fill),
            }
        }
        dispatch!(self.level, _ => transpose(&self.planes, &mut self.reached));
        Ok(())
    }

    /// Frees the heaps that no amount can reach any more, once they are most of what is held.
    fn discard_before(&mut self, heap: usize) {
        let unreachable = heap.saturating_sub(self.first_heap);
        if unreachable > (self.next_heap - heap).max(8 * PADDING) {
            for plane in &mut self.planes {
                let kept = plane.heaps.len() - unreachable;
                plane.heaps.copy_within(unreachable.., 0);
                plane.heaps[kept..].fill(0);
            }
            self.first_heap = heap;
        }
    }
}

/// ORs into `block` the slice that starts each amount before the end of `earlier`.
#[inline(always)]
fn or_shifted<S: Simd>(simd: S, block: &mut [u8], earlier: &[u8], amounts: &[usize]) {
    match block.len() / NEAR {
        1 => or_strips::<S, 1>(simd, block, earlier, amounts),
        // Neighbouring amounts read much the same bytes, so a few at a time stay in the cache.
        _ => {
            for few in amounts.chunks(16) {
                or_strips::<S, 4>(simd, block, earlier, few);
            }
        }
    }
}

/// Works along the block in strips of `VECTORS` vectors, each held in registers for all amounts.
#[inline(always)]
fn or_strips<S: Simd, const VECTORS: usize>(
    simd: S,
    block: &mut [u8],
    earlier: &[u8],
    amounts: &[usize],
) {
    let width = VECTORS * NEAR;
    for (index, strip) in block.chunks_exact_mut(width).enumerate() {
        let mut sums = [u8x64::splat(simd, 0); VECTORS];
        for amount in amounts {
            let source = &earlier[earlier.len() - amount + index * width..][..width];
            for (sum, bytes) in sums.iter_mut().zip(source.chunks_exact(NEAR)) {
                *sum |= u8x64::from_slice(simd, bytes);
            }
        }
        for (sum, bytes) in sums.into_iter().zip(strip.chunks_exact_mut(NEAR)) {
            (sum | u8x64::from_slice(simd, bytes)).store_slice(bytes);
        }
    }
}

/// Gathers each heap's bytes from the planes into words.
#[inline(always)]
fn transpose(planes: &[Plane], reached: &mut [[u64; NEAR]; WORDS]) {
    for (words, planes) in reached.iter_mut().zip(planes.chunks(8)) {
        *words = [0; NEAR];
        for (index, plane) in planes.iter().enumerate() {
            for (word, &byte) in words.iter_mut().zip(&plane.blocks[TIERS.len() - 1][..NEAR]) {
                *word |= u64::from(byte) << (8 * index);
            }
        }
    }
}
