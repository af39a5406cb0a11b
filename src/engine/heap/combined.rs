//! A kernel made of one source of option values per family of moves.

use super::{Kernel, OptionValues};
use crate::base::error::Result;
use crate::base::values::Values;
use crate::language::eval::World;

/// Heaps between reports of progress. The sources tick the budget for their own work.
const STRIDE: usize = 1 << 10;

/// The kernel for a game whose moves one source covers.
pub(super) struct Alone<S>(pub S);

impl<S: OptionValues> Kernel for Alone<S> {
    fn extend(&mut self, values: &mut Values, len: usize, world: &World) -> Result<()> {
        let budget = world.budget();
        while values.len() < len {
            let stop = len.min(values.len() + STRIDE);
            budget.report("heaps", values.len() as u64, Some(len as u64));
            budget.tick((stop - values.len()) as u64)?;
            while values.len() < stop {
                self.0.advance(values, world)?;
                values.push(self.0.least_absent(0, values), budget)?;
                self.0.run_ahead(values, len, world)?;
            }
        }
        Ok(())
    }

    fn describe(&self) -> String {
        self.0.describe()
    }
}

/// The values that any of several sources reaches. Those that answer fastest should come first.
pub(super) struct Union(pub Vec<Box<dyn OptionValues>>);

impl OptionValues for Union {
    fn advance(&mut self, values: &Values, world: &World) -> Result<()> {
        self.0.iter_mut().try_for_each(|source| source.advance(values, world))
    }

    /// Each source in turn raises the candidate past what it reaches, until none has to.
    fn least_absent(&mut self, from: u64, values: &Values) -> u64 {
        let (mut candidate, mut next, mut raised_by) = (from, 0, None);
        while let Some(source) = self.0.get_mut(next) {
            let absent = if raised_by == Some(next) {
                candidate
            } else {
                source.least_absent(candidate, values)
            };
            (next, raised_by) =
                if absent > candidate { (0, Some(next)) } else { (next + 1, raised_by) };
            candidate = absent;
        }
        candidate
    }

    fn describe(&self) -> String {
        let parts: Vec<String> = self.0.iter().map(|source| source.describe()).collect();
        if parts.is_empty() {
            "a table of zeros, as large heaps have no move".to_owned()
        } else {
            parts.join("; and ")
        }
    }
}
