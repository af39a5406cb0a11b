//! The cells of all the games that one table holds.

use std::ops::Range;

use super::machine::MARGIN;
use super::region::{Cell, FAILED, PENDING, Point, Region};
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};

pub(super) struct Board {
    /// In the order of their cells.
    pub regions: Vec<Region>,
    /// A margin, the regions, their running xors, and another margin.
    pub cells: MeteredVec<Cell>,
    /// The bits of all the values so far.
    pub value_bits: Cell,
    /// By region and axis, the greatest coordinate that an option has had outside the box.
    pub escapes: Vec<Point>,
}

impl Board {
    /// The regions follow each other from [`MARGIN`] on, and their running xors follow them.
    pub fn new(regions: Vec<Region>, budget: &Budget) -> Result<Self> {
        let xors =
            || regions.iter().filter_map(|region| Some((region.running_xors?, region.cells.len())));
        let end = xors()
            .map(|(start, len)| start + len + 1)
            .chain(regions.iter().map(|region| region.cells.end))
            .max();
        let mut cells = MeteredVec::filled(end.unwrap_or(0) + MARGIN, PENDING, budget)?;
        cells[..MARGIN].fill(0);
        xors().for_each(|(start, _)| cells[start] = 0);
        regions.iter().flat_map(Region::holes).for_each(|hole| cells[hole].fill(FAILED));
        let escapes =
            regions.iter().map(|region| region.axes.iter().map(|_| i64::MIN).collect()).collect();
        Ok(Self { regions, cells, value_bits: 0, escapes })
    }

    /// Takes over the values of a board for the same games, whose boxes lie inside this one's.
    pub fn inherit(&mut self, old: &Board) {
        for (index, region) in old.regions.iter().enumerate() {
            let mut state = region.state(region.cells.start);
            for &value in &old.cells[region.cells.clone()] {
                if value >= 0
                    && let Some(cell) = self.regions[index].cell(&state)
                {
                    self.set(index, cell, value);
                }
                region.advance(&mut state);
            }
        }
    }

    /// Takes over values of the last game, which has one coordinate, from the heap `lowest` on.
    pub fn preload(&mut self, lowest: i64, row: &crate::base::values::Values) {
        let own = self.regions.len() - 1;
        for at in 0..row.len() {
            let cell = self.regions[own].cell(&[lowest + at as i64]);
            if let (Some(cell), Ok(value)) = (cell, Cell::try_from(row.at(at))) {
                self.set(own, cell, value);
            }
        }
    }

    pub fn region_of(&self, cell: usize) -> Option<usize> {
        self.regions.iter().position(|region| region.cells.contains(&cell))
    }

    /// A power of two above every value so far, and so above every xor of them.
    pub fn ceiling(&self) -> u64 {
        (self.value_bits as u64 + 1).next_power_of_two()
    }

    /// A power of two that the values of some cells will most likely stay below, going by those of
    /// the row before, or else of the cells before.
    #[inline(always)]
    pub fn likely_ceiling(&self, region: usize, cells: Range<usize>) -> u64 {
        let Region { cells: all, row_len, .. } = &self.regions[region];
        let back = if cells.start - all.start >= *row_len { *row_len } else { MARGIN };
        let earlier = &self.cells[cells.start - back..][..cells.len()];
        2 * (earlier.iter().fold(0, |most, &cell| cell.max(most)) as u64 + 1).next_power_of_two()
    }

    #[inline]
    pub fn set(&mut self, region: usize, cell: usize, value: Cell) {
        self.cells[cell] = value;
        self.value_bits |= value.max(0);
        let Region { cells: own, running_xors: Some(xors), .. } = &self.regions[region] else {
            return;
        };
        for cell in cell..own.end {
            let before = xors + cell - own.start;
            if self.cells[before] < 0 || self.cells[cell] < 0 {
                break;
            }
            self.cells[before + 1] = self.cells[before] ^ self.cells[cell];
        }
    }
}
