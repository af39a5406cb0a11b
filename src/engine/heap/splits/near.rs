//! The moves that are tried one by one: takes, and splits into a small rare part and a heap of the
//! block, which windows cannot see.
//!
//! Each leaves the heap a fixed lag below, so all but the closest are tried for eight sizes at once.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::census::{Census, Class, Extent};
use super::lists::Lists;
use super::moves::{Leaves, Moves, Single};
use crate::base::arrange::Arrange;
use crate::base::values::Width;

const BATCH: usize = 8;
/// With more splits than this, counted once for each group of values that a heap needs, scanning is cheaper.
const MOST_SPLITS: usize = 400;

/// A value that is rarer than this is not worth any splits of its own.
const LEAST_SHARE: f64 = 0.01;

/// A move whose value is that of the heap `lag` below, xored with `beside`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Lagged {
    lag: usize,
    beside: u64,
}

#[derive(Clone, Copy, Default)]
struct Batch {
    /// The heap after the last that it is for.
    end: usize,
    reached: [u64; BATCH],
}

#[derive(Default)]
pub(super) struct Near {
    /// With a lag below a batch.
    closest: Vec<Lagged>,
    singles: Vec<Lagged>,
    /// By lag.
    splits: Vec<Lagged>,
    /// By group, then by the parity of the heap: the targets for which `splits` and the windows
    /// together miss no split, so long as no heap of the block is in their cover.
    settled: Vec<[u64; 2]>,
    /// Whether even and odd heaps can be halved.
    halves: [bool; 2],
    /// The moves that the first heap of the stage did not yet have.
    pending: Vec<Single>,
    /// By group of values.
    batches: Vec<Batch>,
}

impl Near {
    /// For the heaps from `row.len()` on.
    pub fn new<T: Width>(
        row: &[T],
        census: &Census,
        lists: &Lists,
        extent: Extent,
        moves: &Moves,
    ) -> Self {
        let groups = extent.values.div_ceil(64);
        let mut near = Self {
            settled: vec![[0; 2]; groups],
            batches: vec![Batch::default(); groups],
            ..Self::default()
        };
        for &single in &moves.singles {
            match single.leaves {
                _ if single.first_heap > row.len() => near.pending.push(single),
                Leaves::One { lag } => near.singles.push(Lagged { lag, beside: 0 }),
                Leaves::Two { lag, part } => {
                    near.singles.push(Lagged { lag, beside: row[part].wide() })
                }
                Leaves::Halves { amount } => near.halves[amount % 2] = true,
            }
        }
        // In a shorter table, a small part might not be the smaller one.
        if row.len() >= 2 * lists.block_len() {
            near.add_cover_splits(row, census, lists, extent, moves);
        }
        for moves in [&mut near.singles, &mut near.splits] {
            near.closest.extend(moves.extract_if(.., |lagged| lagged.lag < BATCH));
        }
        for moves in [&mut near.closest, &mut near.splits] {
            moves.arrange();
            moves.dedup();
        }
        near
    }

    /// Takes on the small parts in the covers of the most frequent values, while they are few.
    fn add_cover_splits<T: Width>(
        &mut self,
        row: &[T],
        census: &Census,
        lists: &Lists,
        extent: Extent,
        moves: &Moves,
    ) {
        let (block_len, targets) = (lists.block_len(), census.by_share(extent.values));
        let groups: f64 =
            targets.iter().map(|&value| census.share(value) * (value / 64 + 1) as f64).sum();
        let most_parts = (MOST_SPLITS as f64 / groups) as usize / moves.amounts.len();
        let mut spare: Vec<_> =
            (moves.least_part..block_len).map(|part| (part, Class::of(part, row))).collect();
        spare.retain(|&(_, class)| lists.covers.is_used(class));
        let mut parts = Vec::new();
        for target in targets {
            let is_complete = [0, 1].map(|heap| lists.covers.is_complete(target, heap));
            let is_needed = |&(_, class): &(usize, Class)| lists.covers.includes(target, class);
            let room =
                if census.share(target) >= LEAST_SHARE { most_parts - parts.len() } else { 0 };
            if is_complete != [false; 2]
                && spare.iter().filter(|part| is_needed(part)).nth(room).is_none()
            {
                parts.extend(spare.extract_if(.., |part| is_needed(part)));
                for (settled, is_complete) in self.settled[target / 64].iter_mut().zip(is_complete)
                {
                    *settled |= u64::from(is_complete) << (target % 64);
                }
            } else if parts.is_empty() && spare.iter().any(is_needed) {
                // Without the commonest values, the others would save few scans.
                break;
            }
        }
        for (part, _) in parts {
            let lags =
                moves.amounts.iter().map(|amount| part + amount).filter(|&lag| lag < block_len);
            self.splits.extend(lags.map(|lag| Lagged { lag, beside: row[part].wide() }));
        }
    }

    pub fn settled(&self) -> &[[u64; 2]] {
        &self.settled
    }

    /// A bit for each value from `64 * group` on that these moves reach from the heap `row.len()`,
    /// which is at `offset` in its block.
    #[inline(always)]
    pub fn reached<S: Simd, T: Width>(
        &mut self,
        simd: S,
        row: &[T],
        offset: usize,
        group: usize,
    ) -> u64 {
        let (heap, lane, least) = (row.len(), offset % BATCH, 64 * group as u64);
        let batch = &mut self.batches[group];
        if heap >= batch.end {
            let in_block = self.splits.iter().take_while(|split| split.lag < offset - lane + BATCH);
            let reached = reached_in_batch(simd, &row[..heap - lane], in_block, least)
                | reached_in_batch(simd, &row[..heap - lane], self.singles.iter(), least);
            *batch = Batch { end: heap - lane + BATCH, reached: reached.into() };
        }
        let bit = |value: u64| u64::from(value ^ least < 64) << (value % 64);
        let mut reached = batch.reached[lane] | u64::from(self.halves[heap % 2] && group == 0);
        if let Some(last) = row.last_chunk::<BATCH>() {
            for lagged in &self.closest {
                reached |= bit(last[BATCH.wrapping_sub(lagged.lag) % BATCH].wide() ^ lagged.beside);
            }
        }
        for single in &self.pending {
            reached |= single.value(row).map_or(0, bit);
        }
        reached
    }
}

/// The values from `least` on that `moves` reach from each heap of the batch that follows `row`.
#[inline(always)]
fn reached_in_batch<'a, S: Simd, T: Width>(
    simd: S,
    row: &[T],
    moves: impl Iterator<Item = &'a Lagged>,
    least: u64,
) -> u64x8<S> {
    let (one, mut reached) = (u64x8::splat(simd, 1), u64x8::splat(simd, 0));
    for lagged in moves {
        let rests = &row[row.len() - lagged.lag..][..BATCH];
        let values = u64x8::from_fn(simd, |lane| rests[lane].wide()) ^ (lagged.beside ^ least);
        reached = values.simd_lt(64).select(reached | (one << values), reached);
    }
    reached
}
