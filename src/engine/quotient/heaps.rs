//! The "heaps" that a quotient is about: any components, numbered so that options come first.

use std::ops::{Range, RangeInclusive};

use super::monoid::{Element, Monoid, ONE, charge};
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, MeteredVec};

pub(super) type Heap = u32;

/// Stands for every component that has no move. Every other heap has one.
pub(super) const DEAD: Heap = 0;

/// The options of each heap. An option is a sum of earlier heaps.
#[derive(Default)]
pub(super) struct Heaps {
    /// By heap after [`DEAD`], where its batches end.
    ends: MeteredVec<usize>,
    batches: MeteredVec<Batch>,
    parts: MeteredVec<Heap>,
    cuts: MeteredVec<Cuts>,
    /// For each game on one integer, its heaps by size.
    rows: Vec<MeteredVec<Heap>>,
}

/// One option, or one for each cut.
struct Batch {
    /// Where the parts that all its options share end. They start where the last batch's end.
    end: u32,
    /// Its place among the cuts, or [`UNCUT`].
    cuts: u32,
}

const UNCUT: u32 = u32::MAX;

/// The ways to cut `total` in two, which would take too much memory one by one.
pub(super) struct Cuts {
    pub row: usize,
    pub total: usize,
    /// Not empty.
    pub smaller: RangeInclusive<usize>,
}

impl Heaps {
    /// How many there are, with [`DEAD`].
    pub fn len(&self) -> usize {
        self.ends.len() + 1
    }

    pub fn new_row(&mut self) -> usize {
        self.rows.push(MeteredVec::default());
        self.rows.len() - 1
    }

    pub fn row(&self, row: usize) -> &[Heap] {
        &self.rows[row]
    }

    /// Makes sure that a heap, once admitted, has its place in the row.
    pub fn reserve_in_row(&mut self, row: usize, budget: &Budget) -> Result<()> {
        self.rows[row].reserve(1, budget)
    }

    pub fn extend_row(&mut self, row: usize, heap: Heap, budget: &Budget) -> Result<()> {
        self.rows[row].push(heap, budget)
    }

    /// Gives the heap being written the option `parts`, or that beside each of `cuts`.
    pub fn offer(&mut self, parts: &[Heap], cuts: Option<Cuts>, budget: &Budget) -> Result<()> {
        budget.tick(parts.len() as u64 + 1)?;
        self.parts.extend_from_slice(parts, budget)?;
        let index = |len: usize| u32::try_from(len).map_err(|_| too_many());
        let place = if cuts.is_some() { index(self.cuts.len() + 1)? - 1 } else { UNCUT };
        self.batches.push(Batch { end: index(self.parts.len())?, cuts: place }, budget)?;
        cuts.map_or(Ok(()), |cuts| self.cuts.push(cuts, budget))
    }

    /// Ends the heap being written.
    pub fn close(&mut self, budget: &Budget) -> Result<Heap> {
        if self.batches.len() == self.ends.last().map_or(0, |&end| end) {
            return Ok(DEAD);
        }
        let heap = Heap::try_from(self.len()).map_err(|_| too_many())?;
        self.ends.push(self.batches.len(), budget)?;
        Ok(heap)
    }

    /// Forgets all but the first `len` heaps, and any that is being written.
    pub fn truncate(&mut self, len: usize) {
        self.ends.truncate(len - 1);
        let kept = self.ends.last().map_or(0, |&end| end);
        if let Some(first) = self.batches[kept..].iter().find(|batch| batch.cuts != UNCUT) {
            self.cuts.truncate(first.cuts as usize);
        }
        self.batches.truncate(kept);
        self.parts.truncate(self.batches.last().map_or(0, |batch| batch.end as usize));
    }

    fn batches_of(&self, heap: Heap) -> impl Iterator<Item = (&[Heap], Option<&Cuts>)> {
        let end_of = |heap: usize| heap.checked_sub(1).map_or(0, |index| self.ends[index]);
        let indices: Range<usize> = end_of(heap as usize - 1)..end_of(heap as usize);
        indices.map(|index| {
            let start = index.checked_sub(1).map_or(0, |before| self.batches[before].end);
            let Batch { end, cuts } = self.batches[index];
            (&self.parts[start as usize..end as usize], self.cuts.get(cuts as usize))
        })
    }

    fn halves(&self, cuts: &Cuts) -> impl Iterator<Item = (&Heap, &Heap)> {
        let (row, first, last) = (self.row(cuts.row), *cuts.smaller.start(), *cuts.smaller.end());
        row[first..=last].iter().zip(row[cuts.total - last..=cuts.total - first].iter().rev())
    }

    /// Each option of a live heap, as its parts. Some may be [`DEAD`].
    pub(super) fn options(&self, heap: Heap) -> impl Iterator<Item = impl Iterator<Item = Heap>> {
        self.batches_of(heap).flat_map(|(parts, cuts)| {
            let halves = cuts.into_iter().flat_map(|cuts| self.halves(cuts));
            let pairs = halves.map(|(&a, &b)| [a, b]).chain(cuts.is_none().then_some([DEAD; 2]));
            pairs.map(|pair| parts.iter().copied().chain(pair))
        })
    }

    /// Marks the element of each option of a live heap.
    pub(super) fn mark_products(
        &self,
        heap: Heap,
        monoid: &Monoid,
        elements: &[Element],
        marks: &mut [bool],
        budget: &Budget,
    ) -> Result<()> {
        let element = |&heap: &Heap| elements[heap as usize];
        for (parts, cuts) in self.batches_of(heap) {
            charge(parts.len() + cuts.map_or(0, |cuts| cuts.smaller.clone().count()), budget)?;
            let shared = parts.iter().fold(ONE, |x, part| monoid.product(x, element(part)));
            let Some(cuts) = cuts else {
                marks[usize::from(shared)] = true;
                continue;
            };
            let beside = monoid.row(shared);
            for (a, b) in self.halves(cuts) {
                let pair = monoid.product(element(a), element(b));
                marks[usize::from(beside[usize::from(pair)])] = true;
            }
        }
        Ok(())
    }
}

fn too_many() -> Error {
    Error::limit("this game has too many moves for a quotient")
}
