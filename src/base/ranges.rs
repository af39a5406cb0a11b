//! Ranges of coordinates, and the boxes that they span.

use std::ops::RangeInclusive;

use crate::base::number::saturating_usize;

/// Visits every point of a box, with the first axis outermost.
pub(crate) fn for_each_point<E>(
    ranges: &[RangeInclusive<i64>],
    mut visit: impl FnMut(&[i64]) -> Result<(), E>,
) -> Result<(), E> {
    if ranges.iter().any(RangeInclusive::is_empty) {
        return Ok(());
    }
    let mut point: Vec<i64> = ranges.iter().map(|range| *range.start()).collect();
    loop {
        visit(&point)?;
        let Some(axis) = (0..ranges.len()).rfind(|&axis| point[axis] < *ranges[axis].end()) else {
            return Ok(());
        };
        point[axis] += 1;
        for later in axis + 1..ranges.len() {
            point[later] = *ranges[later].start();
        }
    }
}

/// Saturates.
pub(crate) fn len_of(range: &RangeInclusive<i64>) -> usize {
    let gap = saturating_usize(range.end().abs_diff(*range.start()));
    if range.is_empty() { 0 } else { gap.saturating_add(1) }
}

/// Saturates.
pub(crate) fn count_points(ranges: &[RangeInclusive<i64>]) -> usize {
    ranges.iter().map(len_of).fold(1, usize::saturating_mul)
}

/// A heap or an amount as an index. One too large for the machine is as good as endless.
#[inline]
pub(crate) fn index(heap: i64) -> usize {
    saturating_usize(heap.max(0))
}
