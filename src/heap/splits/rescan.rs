//! Scans for heaps that need many of them, as in games with hundreds of values.
//!
//! The value of each split is worked out once, after which a scan reads one row instead of two.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u16x32};

use crate::error::Result;
use crate::limits::{Budget, MeteredVec};
use crate::values::Width;

/// How many values are worked out before they are searched, while they are still in the cache.
const STEP: usize = 2048;

/// The values of the splits of one total, which must fit in 16 bits.
#[derive(Default)]
pub(super) struct SplitValues {
    total: usize,
    /// By smaller part. Those below the least part mean nothing.
    values: MeteredVec<u16>,
    /// How many of `values` are for `total`.
    known: usize,
}

impl SplitValues {
    /// One of `parts` that has the value `target` together with the rest of `total`.
    pub fn find_part<T: Width>(
        &mut self,
        level: Level,
        row: &[T],
        total: usize,
        parts: Range<usize>,
        target: usize,
        budget: &Budget,
    ) -> Result<Option<usize>> {
        if total != self.total {
            // The whole of `total` is not in the row yet, so there is no split with the part 0.
            (self.total, self.known) = (total, 1);
        }
        if parts.end > self.values.len() {
            self.values.resize(parts.end, 0, budget)?;
        }
        let values = &mut self.values[..];
        for start in parts.clone().step_by(STEP) {
            let end = parts.end.min(start + STEP);
            let (from, to) = (self.known, self.known.max(end));
            self.known = to;
            let found = dispatch!(level, simd => {
                let splits = row[from..to].iter().zip(row[total + 1 - to..=total - from].iter().rev());
                for (value, (smaller, larger)) in values[from..to].iter_mut().zip(splits) {
                    *value = (smaller.wide() ^ larger.wide()) as u16;
                }
                position(simd, &values[start..end], target as u16)
            });
            if let Some(index) = found {
                return Ok(Some(start + index));
            }
        }
        Ok(None)
    }
}

#[inline(always)]
fn position<S: Simd>(simd: S, values: &[u16], target: u16) -> Option<usize> {
    let mut passed = 0;
    for chunk in values.chunks_exact(128) {
        let mut least = u16x32::splat(simd, 1);
        for vector in chunk.chunks_exact(32) {
            least = least.min(u16x32::from_slice(simd, vector) ^ target);
        }
        if least.simd_eq(0).any_true() {
            break;
        }
        passed += 128;
    }
    values[passed..].iter().position(|&value| value == target).map(|index| passed + index)
}
