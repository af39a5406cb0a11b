//! Where each state of a box lies in a dense table.

use std::ops::{Range, RangeInclusive};

use smallvec::SmallVec;

use crate::base::ranges::len_of;
use crate::language::program::GameId;

/// A state's value, or one of the negative marks below.
pub(super) type Cell = i32;
pub(super) const PENDING: Cell = -1;
/// Waiting for its options to be valued.
pub(super) const ON_PATH: Cell = -2;
/// Left to the explorer, as is every state that can reach it.
pub(super) const FAILED: Cell = -3;
/// Values, coordinates and the number of cells stay below this, so that 32-bit lanes hold them.
pub(super) const LIMIT: i64 = 1 << 30;

pub(super) fn as_cell(value: u64) -> Cell {
    if value < LIMIT as u64 { value as Cell } else { FAILED }
}

pub(super) type Point = SmallVec<[i64; 4]>;
pub(super) type Ranges = SmallVec<[RangeInclusive<i64>; 4]>;

/// A row shorter than this leaves too many lanes idle, and is joined with its neighbours.
pub(super) const SHORT_ROW: usize = 24;
/// The same where all rules are short, since starting them is then most of the work.
pub(super) const SHORT_ROW_OF_SHORT_RULES: usize = 86;
const JOINED_ROW: usize = 128;

/// An axis, and which way the table runs along it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Heading {
    pub axis: usize,
    pub descends: bool,
}

/// The order of a table's cells.
pub(super) struct Nesting {
    /// The outermost first.
    pub headings: Vec<Heading>,
    /// Whether the total of all the coordinates takes the place of the outermost. That suits moves
    /// from one pile to another, and leaves holes: cells whose states lie outside the box.
    pub is_by_total: bool,
    /// Shorter rows are joined.
    pub short_row: usize,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Axis {
    pub first: i64,
    pub last: i64,
    /// How far apart the cells of neighbouring states are. Negative if the table descends.
    pub stride: i64,
    /// How many cells pass before the coordinate changes, with its sign. It differs from the stride
    /// only in a table by total.
    pub pace: i64,
}

impl Axis {
    pub fn len(self) -> usize {
        (self.last - self.first + 1) as usize
    }

    pub fn holds(self, coordinate: i64) -> bool {
        (self.first..=self.last).contains(&coordinate)
    }

    /// The coordinate that comes first in the table.
    pub fn start(self) -> i64 {
        if self.pace < 0 { self.last } else { self.first }
    }
}

/// The cells of one game.
#[derive(Clone, Debug)]
pub(super) struct Region {
    pub game: GameId,
    pub axes: SmallVec<[Axis; 4]>,
    /// The axes, innermost first.
    pub nesting: SmallVec<[usize; 4]>,
    /// In a table by total, the outermost axis, which has what the others leave of the total.
    pub rest: Option<usize>,
    pub cells: Range<usize>,
    /// Where the state with all coordinates 0 would be.
    pub origin: i64,
    /// How many of the innermost axes vary within a row. A batch never spans two rows.
    pub row_axes: usize,
    pub row_len: usize,
    /// Where the xors of the region's first 0, 1, 2... values are kept, if they are.
    pub running_xors: Option<usize>,
}

impl Region {
    pub fn new(game: GameId, ranges: &Ranges, order: &Nesting, start: usize) -> Self {
        let mut axes: SmallVec<[Axis; 4]> = (ranges.iter())
            .map(|range| Axis { first: *range.start(), last: *range.end(), ..Axis::default() })
            .collect();
        let rest = order.is_by_total.then(|| order.headings[0].axis);
        let totals = 1 + axes.iter().map(|axis| axis.len() - 1).sum::<usize>();
        let (mut len, mut origin, mut row_axes, mut row_len) = (1, start as i64, 0, 1);
        for heading in order.headings.iter().rev() {
            if Some(heading.axis) == rest {
                axes[heading.axis].pace = len as i64;
                axes.iter_mut().for_each(|axis| axis.stride += len as i64);
                origin -= len as i64 * axes.iter().map(|axis| axis.first).sum::<i64>();
                len *= totals;
                break;
            }
            let axis = &mut axes[heading.axis];
            axis.pace = if heading.descends { -(len as i64) } else { len as i64 };
            axis.stride = axis.pace;
            origin -= axis.pace * axis.start();
            len *= axis.len();
            if row_len < if row_axes > 1 { JOINED_ROW } else { order.short_row } {
                (row_axes, row_len) = (row_axes + 1, len);
            }
        }
        let nesting = order.headings.iter().rev().map(|heading| heading.axis).collect();
        let cells = start..start + len;
        Self { game, axes, nesting, rest, cells, origin, row_axes, row_len, running_xors: None }
    }

    pub fn ranges(&self) -> Ranges {
        self.axes.iter().map(|axis| axis.first..=axis.last).collect()
    }

    #[inline]
    pub fn cell(&self, state: &[i64]) -> Option<usize> {
        let mut cell = self.origin;
        for (axis, &coordinate) in self.axes.iter().zip(state) {
            if !axis.holds(coordinate) {
                return None;
            }
            cell += axis.stride * coordinate;
        }
        Some(cell as usize)
    }

    pub fn state(&self, cell: usize) -> Point {
        // Dividing is much faster in 32 bits, which hold any cell's number.
        let offset = (cell - self.cells.start) as u32;
        let mut state = Point::from_elem(0, self.axes.len());
        for (coordinate, axis) in state.iter_mut().zip(&self.axes) {
            let steps = offset / axis.pace.unsigned_abs() as u32 % axis.len() as u32;
            *coordinate = axis.start() + axis.pace.signum() * i64::from(steps);
        }
        if let Some(rest) = self.rest {
            let so_far: i64 = self.axes.iter().zip(&state).map(|(axis, x)| x - axis.first).sum();
            state[rest] += i64::from(offset) / self.axes[rest].pace - so_far;
        }
        state
    }

    /// Turns a state into that of the next cell.
    #[inline]
    pub fn advance(&self, state: &mut [i64]) {
        for &index in &self.nesting {
            let (axis, before) = (self.axes[index], state[index]);
            state[index] += axis.pace.signum();
            if Some(index) == self.rest {
                return;
            }
            let has_wrapped = !axis.holds(state[index]);
            if has_wrapped {
                state[index] = axis.start();
            }
            if let Some(rest) = self.rest {
                state[rest] -= state[index] - before;
            }
            if !has_wrapped {
                return;
            }
        }
    }

    /// The runs of cells whose states lie outside the box.
    pub fn holes(&self) -> impl Iterator<Item = Range<usize>> {
        self.rest.into_iter().flat_map(move |rest| {
            let (along, axis) = (self.axes[self.nesting[0]], self.axes[rest]);
            self.cells.clone().step_by(along.len()).flat_map(move |line| {
                let (x, len) = (self.state(line)[rest], along.len() as i64);
                let inside = match along.pace > 0 {
                    true => [x - axis.last, x - axis.first + 1],
                    false => [axis.first - x, axis.last - x + 1],
                };
                let [first, end] = inside.map(|place| line + place.clamp(0, len) as usize);
                [line..first, end..line + along.len()]
            })
        })
    }

    /// How far into its row a cell is.
    pub fn place_in_row(&self, cell: usize) -> usize {
        (cell - self.cells.start) % self.row_len
    }

    /// Whether what varies along a row rises by 1 from each cell to the next.
    pub fn can_be_tiled(&self) -> bool {
        let rises =
            self.row_axes > 1 || self.nesting.first().is_some_and(|&it| self.axes[it].pace > 0);
        rises && self.rest.is_none()
    }

    /// Takes a state and its place in the row back to the start of their tile, which may lie before
    /// the row's, and tells how far that is. Of joined rows, only the place is taken back.
    pub fn align(&self, tile: usize, state: &mut [i64], place: &mut i64) -> usize {
        let along = if self.row_axes == 1 { &mut state[self.nesting[0]] } else { place };
        let skew = along.rem_euclid(tile as i64);
        *along -= skew;
        skew as usize
    }

    /// The cells of a box, if they follow each other in the order of its points.
    pub fn run_of(&self, ranges: &[RangeInclusive<i64>]) -> Option<Range<usize>> {
        let corner = |end: fn(&RangeInclusive<i64>) -> &i64| {
            self.cell(&ranges.iter().map(end).copied().collect::<Point>())
        };
        let (first, last) = (corner(RangeInclusive::start)?, corner(RangeInclusive::end)?);
        let mut len = 1;
        for (axis, range) in self.axes.iter().zip(ranges).rev() {
            (axis.stride == len || len_of(range) == 1).then_some(())?;
            len *= len_of(range) as i64;
        }
        Some(first..last + 1)
    }

    /// The last cell of a box, if the region reaches far enough up. It cannot reach further down.
    pub fn last_cell_of(&self, ranges: &Ranges) -> Option<usize> {
        let corner = |is_last: bool| -> Point {
            let end = |(axis, range): (&Axis, &RangeInclusive<i64>)| {
                axis.first.max(if (axis.stride > 0) == is_last {
                    *range.end()
                } else {
                    *range.start()
                })
            };
            self.axes.iter().zip(ranges).map(end).collect()
        };
        self.cell(&corner(false)).and(self.cell(&corner(true)))
    }
}
