//! Notices when a table provably repeats.
//!
//! This is Guy and Smith's argument, with room for unequal parts. Let `g(n) = g(n - p)` from
//! `e + p` to the end of the table. In a split of a total of at least `2e + 3p`, and that far past
//! every bound in the rules, the larger part can gain or lose `p` and keep its value; if the parts
//! become equal, one can pass `p` to the other. So the next heap has the same options as the heap
//! `p` before it.

use super::moves::Moves;
use crate::values::Width;

/// A period that holds for all heaps after `row`.
pub(super) fn proved_period<T: Width>(row: &[T], moves: &Moves) -> Option<usize> {
    let period = latest_repeat(row)?;
    let repeats = row.iter().rev().zip(row.iter().rev().skip(period)).take_while(|(a, b)| a == b);
    let start = row.len() - period - repeats.count();
    (row.len() >= 2 * start + 4 * period + 2 * moves.settled_from).then_some(period)
}

/// The least distance at which the last quarter of `row` seems to occur again, by a rolling hash.
fn latest_repeat<T: Width>(row: &[T]) -> Option<usize> {
    const BASE: u64 = 0x9e37_79b9_7f4a_7c15;
    let append = |hash: u64, value: &T| hash.wrapping_mul(BASE).wrapping_add(value.wide());
    let quarter = row.len() / 4;
    let (earlier, last) = row.split_at(row.len() - quarter);
    let wanted = last.iter().rev().fold(0, append);
    let leaving_weight = BASE.wrapping_pow(u32::try_from(quarter).ok()?);

    let mut hash = wanted;
    for (distance, (entering, leaving)) in (1..).zip(earlier.iter().rev().zip(last.iter().rev())) {
        hash = append(hash, entering).wrapping_sub(leaving.wide().wrapping_mul(leaving_weight));
        if hash == wanted {
            return Some(distance);
        }
    }
    None
}
