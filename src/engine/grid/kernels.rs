//! In a game on one heap, the rules that have a known shape keep the methods of that shape, even
//! if they have guards, or stand beside rules that have none.

use super::machine::Mask;
use super::region::{Cell, Region};
use crate::base::error::Result;
use crate::base::values::Values;
use crate::engine::heap::{OptionValues, option_values};
use crate::engine::shape::HeapShape;
use crate::language::eval::World;

#[derive(Default)]
pub(super) struct Kernels {
    /// Each with the index of its guard, if it has one.
    shapes: Vec<(HeapShape, Option<usize>)>,
    /// By shape. If there are any, they have moved on to the heap after those of `row`.
    sources: Vec<Box<dyn OptionValues>>,
    /// By heap, with zeros below the lowest.
    row: Values,
    /// No shape is right about a smaller heap.
    pub settled_from: i64,
}

impl Kernels {
    pub fn add(&mut self, shape: HeapShape, guard: Option<usize>) {
        self.settled_from = self.settled_from.max(shape.settled_from).max(shape.lowest + 1);
        match self.shapes.iter_mut().find(|(_, other)| *other == guard) {
            Some((known, _)) => known.families.extend(shape.families),
            None => self.shapes.push((shape, guard)),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.shapes.is_empty()
    }

    /// Moves on to a heap, and tells whether it could: the methods need a value for every smaller
    /// heap, and 0 for the lowest.
    #[inline]
    pub fn arrive(
        &mut self,
        heap: i64,
        region: &Region,
        cells: &[Cell],
        world: &World,
    ) -> Result<bool> {
        // After an error, they start again.
        let mut sources = std::mem::take(&mut self.sources);
        let lowest = region.axes[0].first;
        while let next = self.row.len() as i64
            && next < heap
        {
            let value = region.cell(&[next]).map_or(0, |cell| cells[cell]);
            if value < 0 || value > 0 && next == lowest {
                return Ok(false);
            }
            self.row.push(value as u64, world.budget())?;
            sources.iter_mut().try_for_each(|source| source.advance(&self.row, world))?;
        }
        if sources.is_empty() {
            let all = self.shapes.iter().map(|(shape, _)| option_values(shape));
            let Some(all) = all.collect() else { return Ok(false) };
            sources = all;
            sources.iter_mut().try_for_each(|source| source.advance(&self.row, world))?;
        }
        self.sources = sources;
        Ok(true)
    }

    /// A value from `from` on, below which the moves of the heap in this lane miss none. If it is
    /// `from`, they miss that.
    #[inline]
    pub fn skip_reached(&mut self, mut from: usize, lane: usize, passed: &[Mask]) -> usize {
        for (source, (_, guard)) in self.sources.iter_mut().zip(&self.shapes) {
            if guard.is_none_or(|guard| passed[guard].has(lane)) {
                from = source.least_absent(from as u64, &self.row) as usize;
            }
        }
        from
    }

    pub fn describe(&self) -> impl Iterator<Item = String> {
        self.shapes.iter().filter_map(|(shape, _)| Some(option_values(shape)?.describe()))
    }
}
