//! The minimum excluded value.

use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};

/// Scratch space for taking the mex of many lists.
#[derive(Default)]
pub(crate) struct Mex {
    seen: MeteredVec<bool>,
}

impl Mex {
    pub fn of(&mut self, values: &[u64], budget: &Budget) -> Result<u64> {
        // Most are small, and then one word will do.
        let bit = |value: u64| u64::from(value < 64) << (value % 64);
        match values.iter().fold(0, |bits, &value| bits | bit(value)) {
            u64::MAX => {}
            bits => return Ok(bits.trailing_ones().into()),
        }
        // The mex is at most the number of values, so larger ones do not matter.
        self.seen.clear();
        self.seen.resize(values.len(), false, budget)?;
        for &value in values.iter().filter(|&&value| value < values.len() as u64) {
            self.seen[value as usize] = true;
        }
        Ok(self.seen.iter().take_while(|&&seen| seen).count() as u64)
    }
}
