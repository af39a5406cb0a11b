//! The rectangle or torus that a board lies on.

use smallvec::SmallVec;

use crate::base::error::{Error, Result};

/// The most cells of a board, free or not: 2048 by 2048.
pub(super) const MAX_CELLS: i64 = 1 << 22;

/// Its cells are numbered from 0, row by row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Grid {
    pub height: i64,
    pub width: i64,
    pub is_torus: bool,
}

impl Grid {
    /// The sides are not negative.
    pub fn new(height: i64, width: i64, is_torus: bool) -> Result<Self> {
        match height.max(1).saturating_mul(width.max(1)) <= MAX_CELLS {
            true => Ok(Self { height, width, is_torus }),
            false => Err(too_large().note(format!("this one is {height} by {width}"))),
        }
    }

    pub fn area(self) -> i64 {
        self.height * self.width
    }

    #[inline]
    pub fn cell(self, number: i64) -> [i64; 2] {
        [number / self.width, number % self.width]
    }

    /// `None` off the grid, even if it is a torus.
    #[inline]
    pub fn number(self, [row, column]: [i64; 2]) -> Option<i64> {
        let is_inside = (0..self.height).contains(&row) && (0..self.width).contains(&column);
        is_inside.then(|| row * self.width + column)
    }

    /// The cell that lies so far down and to the right of another, round the edges of a torus.
    #[inline]
    pub fn step(self, from: i64, [down, right]: [i64; 2]) -> Option<i64> {
        let [row, column] = self.cell(from);
        let (row, column) = (row + down, column + right);
        self.number(match self.is_torus {
            true => [row.rem_euclid(self.height), column.rem_euclid(self.width)],
            false => [row, column],
        })
    }

    /// The other cells that share a side with this one, ascending.
    pub fn beside(self, cell: i64) -> SmallVec<[i64; 4]> {
        let steps = [[-1, 0], [0, -1], [0, 1], [1, 0]].into_iter();
        let mut others: SmallVec<[i64; 4]> =
            steps.filter_map(|step| self.step(cell, step)).filter(|&other| other != cell).collect();
        others.sort_unstable();
        others.dedup();
        others
    }
}

pub(super) fn too_large() -> Error {
    Error::limit(format!("a board cannot have more than {MAX_CELLS} cells"))
}
