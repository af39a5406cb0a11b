//! Answers for every state in a box of coordinates.

use std::ops::{Range, RangeInclusive};

use crate::base::answer::{Basis, Infinite, Nimber, Outcome};
use crate::base::genus::Genus;
use crate::base::limits::MeteredVec;
use crate::base::ranges::len_of;
use crate::base::values::{Values, Width, with_row};

/// What a table holds for each state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// The Sprague-Grundy value, or its counterpart in misère or loopy play.
    Value,
    /// Who wins.
    Outcome,
    /// The length of play when the winner hurries and the loser delays.
    Remoteness,
    /// The [`Genus`], which is the same under normal and misère play. A loopy game has none.
    Genus,
}

/// One coordinate of a table.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Axis {
    /// The coordinate's name.
    pub name: String,
    /// Its values. For a graph in braces, they are indices into `vertices`.
    pub range: RangeInclusive<i64>,
    /// All the vertices of a graph in braces, ascending, and otherwise none.
    pub vertices: Vec<crate::State>,
}

/// The answer for one state.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Entry {
    /// The coordinates are not a state of the game.
    OutOfRange,
    /// See [`Measure::Value`].
    Value(Nimber),
    /// See [`Measure::Outcome`].
    Outcome(Outcome),
    /// The [`Measure::Value`] of a loopy state that has no finite one.
    Infinite(Infinite),
    /// See [`Measure::Remoteness`].
    #[non_exhaustive]
    Remoteness {
        /// `None` for a draw.
        moves: Option<u64>,
        /// For the player to move.
        outcome: Outcome,
    },
    /// See [`Measure::Genus`].
    Genus(Genus),
}

impl Entry {
    /// Who wins from this state. For a genus, it is under misère play.
    pub fn outcome(&self) -> Option<Outcome> {
        match self {
            Self::OutOfRange => None,
            Self::Value(value) => Some(Outcome::of_value((*value).into())),
            Self::Outcome(outcome) | Self::Remoteness { outcome, .. } => Some(*outcome),
            Self::Infinite(infinite) => Some(infinite.outcome()),
            Self::Genus(genus) => Some(Outcome::of_value(genus.exponent(0).into())),
        }
    }
}

/// One entry per state in a box, with the first axis outermost.
#[derive(Debug)]
pub struct Table {
    pub(crate) axes: Vec<Axis>,
    pub(crate) measure: Measure,
    pub(crate) cells: Cells,
    pub(crate) basis: Basis,
}

#[derive(Debug)]
pub(crate) enum Cells {
    /// Compact, for the usual table where every state has a finite value.
    Values(Values),
    /// The same, where some points are not states.
    Ragged {
        values: Values,
        in_range: MeteredVec<bool>,
    },
    Entries(MeteredVec<Entry>),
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
