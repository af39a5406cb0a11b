//! Copies of the table in which the cells that are some stride apart lie side by side, so that a
//! line with that step can be read in vectors.

use crate::base::limits::{Budget, MeteredVec};
use crate::engine::grid::region::{Cell, FAILED};

const MOST_COPIES: usize = 4;
const LONGEST_STRIDE: usize = 64;
/// No copy takes more than this share of the memory that is left.
const MEMORY_SHARE: usize = 16;

#[derive(Default)]
pub(super) struct Strides(Vec<Transposed>);

struct Transposed {
    stride: usize,
    /// The cells of each remainder in turn, with room for `height` of each.
    cells: MeteredVec<Cell>,
    height: usize,
    /// The table's cells before this one have been copied. None of them is pending.
    copied: usize,
}

impl Strides {
    /// The `len` cells from `first` on that are `stride` apart, if they can be had side by side.
    #[inline]
    pub fn line(
        &mut self,
        first: usize,
        stride: usize,
        len: usize,
        cells: &[Cell],
        budget: &Budget,
    ) -> Option<&[Cell]> {
        let at = self.0.iter().position(|copy| copy.stride == stride).unwrap_or(self.0.len());
        if at == self.0.len() {
            let fits = size_of_val(cells) < budget.memory_left() / MEMORY_SHARE;
            (at < MOST_COPIES && (2..=LONGEST_STRIDE).contains(&stride) && fits).then_some(())?;
            let height = cells.len().div_ceil(stride);
            let cells = MeteredVec::filled(height * stride, FAILED, budget).ok()?;
            self.0.push(Transposed { stride, cells, height, copied: 0 });
        }
        let Transposed { cells: copy, height, copied, .. } = &mut self.0[at];
        let place = |cell: usize| cell % stride * *height + cell / stride;
        while *copied <= first + (len - 1) * stride {
            copy[place(*copied)] =
                Some(cells[*copied]).filter(|&cell| cell >= 0 || cell == FAILED)?;
            *copied += 1;
        }
        Some(&copy[place(first)..][..len])
    }
}
