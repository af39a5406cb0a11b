//! Dense tables for games on one heap, filled by a kernel that suits the shape of the rules.

mod choose;
mod combined;
mod divisors;
mod fixed_set;
mod many_parts;
mod marks;
mod planes;
mod sliding;
mod splits;
mod table;
#[cfg(test)]
mod tests;
mod two_smaller;

pub(crate) use choose::option_values;
pub(crate) use table::HeapTable;

use crate::base::error::Result;
use crate::base::values::Values;
use crate::language::eval::World;

/// A way to extend a table of values, indexed by heap size.
///
/// The table may start with any number of values from elsewhere: filler below the lowest heap,
/// heaps that the shape does not describe, or a checkpoint. After an error it holds only correct
/// values, and the kernel is dropped.
pub(crate) trait Kernel: Send {
    /// Pushes values until there are at least `len`. It ticks the budget as it goes.
    fn extend(&mut self, values: &mut Values, len: usize, world: &World) -> Result<()>;

    /// What it does and why it applies, for `--verbose`.
    fn describe(&self) -> String;
}

/// The values that one family of moves reaches, heap by heap. Several of these together solve a
/// game that has no kernel of its own.
pub(crate) trait OptionValues: Send {
    /// Moves on to the heap `values.len()`. The first call may be for any heap, and each later one
    /// is for the next.
    fn advance(&mut self, values: &Values, world: &World) -> Result<()>;

    /// The least value from `from` on that no move of the family reaches from the current heap.
    /// For one heap, `from` never falls.
    fn least_absent(&mut self, from: u64, values: &Values) -> u64;

    /// When it is a game's only family, and the current heap's value has been pushed, it may push
    /// more, up to `len` in all, by a faster way than heap by heap.
    fn run_ahead(&mut self, _values: &mut Values, _len: usize, _world: &World) -> Result<()> {
        Ok(())
    }

    /// What it does, for `--verbose`.
    fn describe(&self) -> String;
}
