//! Options that lie in an interval along a line of the table, such as `n - k for k in 1..isqrt(n)`.
//! The next state on that line mostly has nearly the same interval, so the values in it are counted,
//! and only its ends are looked at.

use std::ops::Range;

use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::engine::grid::region::Cell;

/// A window follows an interval if its ends move by less than this share of it.
const STEADY_SHARE: usize = 8;
/// Windows stop growing when they would take more than this share of the memory that is left.
const MEMORY_SHARE: usize = 16;

/// A window for each line whose cells are some distance apart.
pub(super) struct Windows {
    stride: usize,
    by_line: MeteredVec<Window>,
}

/// Its ranges are of cells, from the first to the one that would follow the last.
#[derive(Default)]
struct Window {
    asked: Range<usize>,
    held: Range<usize>,
    /// By value.
    counts: MeteredVec<u32>,
    present: MeteredVec<u64>,
}

impl Windows {
    pub fn new(stride: usize, budget: &Budget) -> Result<Self> {
        let mut by_line = MeteredVec::default();
        if stride * size_of::<Window>() < budget.memory_left() / MEMORY_SHARE {
            (0..stride).try_for_each(|_| by_line.push(Window::default(), budget))?;
        }
        Ok(Self { stride, by_line })
    }

    /// A bit for each value of `len` cells from `first` on, unless they are better read one by one.
    #[inline]
    pub fn values(
        &mut self,
        first: usize,
        len: usize,
        cells: &[Cell],
        budget: &Budget,
    ) -> Option<&[u64]> {
        let (stride, wanted) = (self.stride, first..first + len * self.stride);
        let window = self.by_line.get_mut((first as u32 % stride as u32) as usize)?;
        let distance =
            |from: &Range<usize>| from.start.abs_diff(first) + from.end.abs_diff(wanted.end);
        if distance(&std::mem::replace(&mut window.asked, wanted.clone())) * STEADY_SHARE
            > wanted.len()
        {
            return None;
        } else if distance(&window.held) > wanted.len() {
            window.counts.clear();
            window.present.clear();
            window.held = first..first;
        }
        while window.held.end < wanted.end {
            window.enter(cells[window.held.end], stride, budget)?;
            window.held.end += stride;
        }
        while window.held.start > first {
            window.enter(cells[window.held.start - stride], stride, budget)?;
            window.held.start -= stride;
        }
        while window.held.start < first {
            window.leave(cells[window.held.start]);
            window.held.start += stride;
        }
        while window.held.end > wanted.end {
            window.held.end -= stride;
            window.leave(cells[window.held.end]);
        }
        Some(&window.present)
    }
}

impl Window {
    /// Fails for a cell that has no value, or too large a one for so many windows.
    #[inline(always)]
    fn enter(&mut self, cell: Cell, windows: usize, budget: &Budget) -> Option<()> {
        let value = usize::try_from(cell).ok()?;
        if value >= self.counts.len() {
            let words = value / 64 + 1;
            let bytes = (64 * size_of::<u32>() * words).saturating_mul(windows);
            (bytes < budget.memory_left() / MEMORY_SHARE).then_some(())?;
            self.present.resize(words, 0, budget).ok()?;
            self.counts.resize(64 * words, 0, budget).ok()?;
        }
        self.counts[value] += 1;
        self.present[value / 64] |= 1 << (value % 64);
        Some(())
    }

    #[inline(always)]
    fn leave(&mut self, cell: Cell) {
        let value = cell as usize;
        self.counts[value] -= 1;
        self.present[value / 64] ^= u64::from(self.counts[value] == 0) << (value % 64);
    }
}
