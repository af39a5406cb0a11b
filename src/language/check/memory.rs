//! The memory of the program being built, leased before it is allocated.

use crate::base::error::Result;
use crate::base::limits::{Budget, Lease};
use crate::language::program::Expr;

/// A literal, which is never hoisted.
pub(super) const LITERAL_BYTES: usize = size_of::<Expr>() + 16;
/// Any other node. It may become a global, or be mentioned in the table of who uses what.
pub(super) const NODE_BYTES: usize = 2 * LITERAL_BYTES;
/// A declaration's entries in the tables of names, and in those of a solver.
pub(super) const DECLARATION_BYTES: usize = 512;
/// The most that a generator writes for one general move, besides what the user wrote.
pub(super) const MOVE_BYTES: usize = 2048;

#[derive(Default)]
pub(super) struct Reservation {
    pub bytes: usize,
    pub lease: Lease,
}

impl Reservation {
    pub fn add(&mut self, bytes: usize, budget: &Budget) -> Result<()> {
        self.bytes += bytes;
        budget.tick(1)?;
        self.lease.cover(self.bytes, budget)
    }
}
