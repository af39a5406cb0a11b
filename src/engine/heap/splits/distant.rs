//! Windows that are read from the table itself, because the bitmaps do not reach back to them, or
//! would pair a heap with itself.

use fearless_simd::Simd;

use super::scan::Lane;

/// The window of the heap `part`, which starts `lag` heaps before the block.
#[derive(Clone, Copy)]
pub(super) struct Distant {
    pub part: usize,
    pub lag: usize,
}

impl Distant {
    /// Marks the other heaps from `least` on that have the value `partner`. The block follows `row`.
    #[inline(always)]
    pub fn mark<S: Simd, T: Lane>(
        self,
        simd: S,
        row: &[T],
        least: usize,
        partner: u64,
        words: &mut [u64],
    ) {
        for (index, word) in words.iter_mut().enumerate() {
            let heap_at = |bit: usize| (row.len() + 64 * index + bit).checked_sub(self.lag);
            let is_plain = |first: usize| {
                first >= least
                    && first + 64 <= row.len()
                    && !(first..first + 64).contains(&self.part)
            };
            match heap_at(0) {
                Some(first) if is_plain(first) => {
                    for lane in (0..64).step_by(T::LANES) {
                        *word |=
                            T::equal_to(simd, &row[first + lane..][..T::LANES], partner) << lane;
                    }
                }
                Some(first) if first >= row.len() => break,
                _ if heap_at(63).is_none() => {}
                _ => {
                    for bit in 0..64 {
                        let other = heap_at(bit).filter(|&heap| heap >= least && heap != self.part);
                        let value = other.and_then(|heap| row.get(heap)).map(|value| value.wide());
                        *word |= u64::from(value == Some(partner)) << bit;
                    }
                }
            }
        }
    }
}
