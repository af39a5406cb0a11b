//! A set of values that is filled anew for each heap.

use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::base::values::Width;

/// Emptying it takes no time: a value is in the set if it bears the current stamp.
#[derive(Default)]
pub(super) struct Marks {
    stamps: MeteredVec<u32>,
    current: u32,
}

impl Marks {
    #[inline]
    pub fn clear(&mut self) {
        self.current = self.current.checked_add(1).unwrap_or_else(|| {
            self.stamps.fill(0);
            1
        });
    }

    #[inline]
    pub fn insert(&mut self, value: impl Width, budget: &Budget) -> Result<()> {
        let index = value.wide() as usize;
        if index >= self.stamps.len() {
            self.stamps.resize(index + 1, 0, budget)?;
        }
        self.stamps[index] = self.current;
        Ok(())
    }

    #[inline]
    pub fn least_absent(&self, from: u64) -> u64 {
        let later = self.stamps.get(from as usize..).unwrap_or_default();
        from + later.iter().take_while(|&&stamp| stamp == self.current).count() as u64
    }
}
