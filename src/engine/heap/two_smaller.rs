//! A move to any two smaller heaps. Options only accumulate, so each heap adds just its new pairs,
//! and only if its value is new.

use super::OptionValues;
use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::base::ranges;
use crate::base::values::Values;
use crate::language::eval::World;

pub(super) struct TwoSmaller {
    gap: usize,
    unequal: bool,
    /// The least heap that is not a part yet.
    next_part: usize,
    /// The different values of the parts, and by value, whether it is one of them.
    part_values: MeteredVec<usize>,
    is_part_value: MeteredVec<bool>,
    /// By value. Its length is a power of two above every part's value, so it holds every xor.
    reached: MeteredVec<bool>,
    mex: usize,
}

impl TwoSmaller {
    pub fn new(least: i64, gap: i64, unequal: bool) -> Self {
        let (part_values, is_part_value, reached) = Default::default();
        Self {
            gap: ranges::index(gap),
            unequal,
            next_part: ranges::index(least),
            part_values,
            is_part_value,
            reached,
            mex: 0,
        }
    }

    fn add_part(&mut self, value: usize, budget: &Budget) -> Result<()> {
        let room = (value + 1).next_power_of_two().max(self.reached.len());
        self.reached.resize(room, false, budget)?;
        self.is_part_value.resize(room, false, budget)?;
        let is_repeat = std::mem::replace(&mut self.is_part_value[value], true);
        self.reached[0] |= is_repeat || !self.unequal;
        if !is_repeat {
            budget.tick(self.part_values.len() as u64 / 8)?;
            let reached = &mut *self.reached;
            self.part_values.iter().for_each(|other| reached[value ^ other] = true);
            self.part_values.push(value, budget)?;
        }
        Ok(())
    }

    fn first_unreached(&self, from: usize) -> usize {
        from + self.reached.iter().skip(from).take_while(|&&reached| reached).count()
    }
}

impl OptionValues for TwoSmaller {
    fn advance(&mut self, values: &Values, world: &World) -> Result<()> {
        while self.next_part + self.gap <= values.len() {
            self.add_part(values.at(self.next_part) as usize, world.budget())?;
            self.next_part += 1;
        }
        self.mex = self.first_unreached(self.mex);
        Ok(())
    }

    fn least_absent(&mut self, from: u64, _: &Values) -> u64 {
        self.first_unreached(self.mex.max(from as usize)) as u64
    }

    fn describe(&self) -> String {
        "a growing set of xors, as a move leaves any two smaller heaps".to_owned()
    }
}
