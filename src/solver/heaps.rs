//! A game on one heap whose rules have a known shape: answered by a theorem, or from a table.

use std::ops::RangeInclusive;

use crate::answer::{Basis, Valued};
use crate::error::Result;
use crate::eval::World;
use crate::heap::HeapTable;
use crate::program::GameId;
use crate::shape::HeapShape;
use crate::values::Values;

pub(crate) struct Heaps {
    table: HeapTable,
    largest_asked: Option<i64>,
}

impl Heaps {
    pub fn new(game: GameId, shape: HeapShape) -> Self {
        Self { table: HeapTable::new(game, shape), largest_asked: None }
    }

    /// A heap's value, or `None` if the explorer should find it.
    #[inline]
    pub fn value(&mut self, world: &World, heap: i64) -> Result<Option<Valued>> {
        self.reach(world, heap)?;
        Ok(Some(Valued::computed(self.table.values().at(heap as usize))))
    }

    pub fn block(
        &mut self,
        world: &World,
        heaps: &RangeInclusive<i64>,
    ) -> Result<Option<(Values, Basis)>> {
        self.reach(world, *heaps.end())?;
        let indices = *heaps.start() as usize..*heaps.end() as usize + 1;
        Ok(Some((self.table.values().copy_of(indices, world.budget())?, Basis::Computed)))
    }

    #[inline]
    fn reach(&mut self, world: &World, heap: i64) -> Result<()> {
        self.largest_asked = self.largest_asked.max(Some(heap));
        if (heap as usize) < self.table.values().len() {
            Ok(())
        } else {
            self.table.extend(heap as usize + 1, world)
        }
    }

    /// The heaps that answers have rested on, largest first.
    pub fn asked(&self) -> impl Iterator<Item = i64> {
        (self.table.shape().lowest..=self.largest_asked.unwrap_or(-1)).rev()
    }

    pub fn methods(&self) -> Vec<String> {
        vec![self.table.describe()]
    }
}
