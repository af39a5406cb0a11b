//! A board or a piece drawn in characters, row by row.

use super::grid::{MAX_CELLS, too_large};
use super::{Figure, Grid};
use crate::base::diagnostic::counted;
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, MeteredVec};

#[derive(Default)]
pub(crate) struct Picture {
    /// The numbers of the cells that count: those that are free, or that a piece covers.
    marked: MeteredVec<i64>,
    height: usize,
    width: usize,
}

impl Picture {
    /// The rows of a text, which end at `/` or a line break. There is no space
    /// around a row, and no empty row at either end.
    pub fn rows(text: &str) -> impl Iterator<Item = &str> {
        let trimmed = text.trim().trim_end_matches('/');
        let lines = trimmed.lines().map(|line| line.trim_end().trim_end_matches('/'));
        lines.flat_map(|line| line.split('/')).map(str::trim)
    }

    /// Adds a row, given as whether each of its cells counts.
    pub fn add_row(
        &mut self,
        row: &mut dyn Iterator<Item = Result<bool>>,
        budget: &Budget,
    ) -> Result<()> {
        let (first, mut len) = (self.height * self.width, 0);
        for is_marked in row {
            budget.tick(1)?;
            let number = (first + len) as i64;
            if number == MAX_CELLS {
                return Err(too_large());
            }
            if is_marked? {
                self.marked.push(number, budget)?;
            }
            len += 1;
        }
        if self.height > 0 && len != self.width {
            let (row, cells, wanted) = (self.height + 1, counted(len, "cell"), self.width);
            return Err(Error::invalid(format!("row {row} has {cells}, and row 1 has {wanted}"))
                .help("make all rows as long, with `#` where a board has no cell"));
        }
        (self.height, self.width) = (self.height + 1, len);
        Ok(())
    }

    pub fn finish(self, is_torus: bool, budget: &Budget) -> Result<Figure> {
        let grid = Grid::new(self.height as i64, self.width as i64, is_torus)?;
        Figure::on_grid(grid, &self.marked, budget)
    }
}
