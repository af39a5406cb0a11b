//! Notices when a table provably repeats.
//!
//! This is Guy and Smith's argument, with room for unequal parts. Let `g(n) = g(n - p)` from
//! `e + p` to the end of the table. In a split of a total of at least `2e + 3p`, and that far past
//! every bound in the rules, the larger part can gain or lose `p` and keep its value; if the parts
//! become equal, one can pass `p` to the other. So the next heap has the same options as the heap
//! `p` before it.

use super::moves::Moves;
use crate::base::error::Result;
use crate::base::limits::Budget;
use crate::base::values::Values;
use crate::engine::period::Prefix;

/// A period that holds for all heaps after `values`.
pub(super) fn proved_period(
    values: &Values,
    moves: &Moves,
    budget: &Budget,
) -> Result<Option<usize>> {
    let len = values.len();
    let row = Prefix { values, first: 0, len, as_outcomes: false };
    let cycle = row.repeats(len - len / 4, 0, budget)?;
    let is_proved = |start, period| len >= 2 * start + 4 * period + 2 * moves.settled_from;
    Ok(cycle.filter(|cycle| is_proved(cycle.start, cycle.period)).map(|cycle| cycle.period))
}
