//! Answers for every state in a box of coordinates.

use std::ops::{Range, RangeInclusive};

use crate::base::answer::{Basis, Outcome};
use crate::base::ranges::len_of;
use crate::base::table::{Cells, Entry, Measure};
use crate::base::values::{Width, with_row};
use crate::language::state::State;

/// One coordinate of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Axis {
    /// The coordinate's name.
    pub name: String,
    /// Its values. For a graph in braces, they are indices into `vertices`.
    pub range: RangeInclusive<i64>,
    /// All the vertices of a graph in braces, ascending, and otherwise none.
    pub vertices: Vec<State>,
    /// Whether it is a side of a rectangle, as in the table of a game on one board or graph.
    pub is_side: bool,
}

/// One entry per state in a box, with the first axis outermost.
#[derive(Debug)]
pub struct Table {
    pub(crate) axes: Vec<Axis>,
    pub(crate) measure: Measure,
    pub(crate) cells: Cells,
    pub(crate) basis: Basis,
}

impl Table {
    /// Its axes.
    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    /// The least sure of the grounds that its entries rest on.
    pub fn basis(&self) -> Basis {
        self.basis
    }

    /// Its entries, in order. Skipping ahead takes constant time with [`Table::entry`].
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry> + DoubleEndedIterator + Clone {
        Entries { table: self, indices: 0..self.len() }
    }

    /// The entry at an index into [`Table::entries`].
    pub fn entry(&self, index: usize) -> Option<Entry> {
        (index < self.len()).then(|| self.cell(index))
    }

    /// The coordinates of the entry at an index into [`Table::entries`].
    pub fn coordinates(&self, mut index: usize) -> Vec<i64> {
        let mut coordinates = vec![0; self.axes.len()];
        for (coordinate, axis) in coordinates.iter_mut().zip(&self.axes).rev() {
            let len = len_of(&axis.range);
            *coordinate = axis.range.start() + (index % len) as i64;
            index /= len;
        }
        coordinates
    }

    fn len(&self) -> usize {
        match &self.cells {
            Cells::Values(values) | Cells::Ragged { values, .. } => values.len(),
            Cells::Entries(entries) => entries.len(),
        }
    }

    #[inline]
    fn cell(&self, index: usize) -> Entry {
        match (&self.cells, self.measure) {
            (Cells::Ragged { in_range, .. }, _) if !in_range[index] => Entry::OutOfRange,
            (Cells::Values(values) | Cells::Ragged { values, .. }, Measure::Outcome) => {
                Entry::Outcome(Outcome::of_value(values.at(index)))
            }
            (Cells::Values(values) | Cells::Ragged { values, .. }, _) => {
                Entry::Value(values.at(index).into())
            }
            (Cells::Entries(entries), _) => entries[index].clone(),
        }
    }
}

#[derive(Clone)]
struct Entries<'a> {
    table: &'a Table,
    indices: Range<usize>,
}

impl Iterator for Entries<'_> {
    type Item = Entry;

    #[inline]
    fn next(&mut self) -> Option<Entry> {
        self.indices.next().map(|index| self.table.cell(index))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indices.size_hint()
    }

    /// Looks once at how the table is stored, not once per entry.
    #[inline]
    fn fold<B, F: FnMut(B, Entry) -> B>(self, mut so_far: B, mut step: F) -> B {
        match (&self.table.cells, self.table.measure) {
            (Cells::Values(values), Measure::Value) => with_row!(values, row => {
                for value in &row[self.indices] {
                    so_far = step(so_far, Entry::Value(value.wide().into()));
                }
                so_far
            }),
            _ => self.indices.map(|index| self.table.cell(index)).fold(so_far, step),
        }
    }
}

impl DoubleEndedIterator for Entries<'_> {
    fn next_back(&mut self) -> Option<Entry> {
        self.indices.next_back().map(|index| self.table.cell(index))
    }
}

impl ExactSizeIterator for Entries<'_> {}
