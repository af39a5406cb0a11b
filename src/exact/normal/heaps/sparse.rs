//! Guesses how many heaps play can reach from a large one, to choose between a table of all heaps
//! and the explorer, which visits only those. Either gives the right value.

use crate::base::number::gcd;
use crate::engine::shape::{Amounts, HeapShape, Kind, Runs};

/// More heaps than the explorer could visit in reasonable time and memory.
const TOO_MANY: i64 = 1 << 25;
/// About how many entries of a table cost as much as one move in the explorer.
const ENTRIES_PER_MOVE: i64 = 64;
/// A window no wider than this, well below the heap, leads to few heaps in all.
const NARROW: i64 = 64;

/// Whether exploring from `heap` is likely to be cheaper than a table up to it.
pub(super) fn is_sparse(shape: &HeapShape, heap: i64) -> bool {
    let mut amounts = Runs::default();
    let all_are_thin = shape.families.iter().all(|family| match &family.kind {
        Kind::Take { amounts: Amounts::Runs(runs), .. } => {
            amounts = amounts.union(&runs.within(1..=heap - shape.lowest));
            true
        }
        Kind::Window { first, last, .. } => {
            last.slope < last.divisor && last.at(heap).saturating_sub(first.at(heap)) < NARROW
        }
        Kind::Divisors { takes, .. } => !takes,
        _ => false,
    });
    let moves = moves_in_all(&amounts, heap - shape.lowest);
    shape.lowest > heap - shape.lowest
        || all_are_thin && moves.saturating_mul(ENTRIES_PER_MOVE) < heap
}

/// At most how many moves there are from all the heaps that taking `amounts` leads to.
fn moves_in_all(amounts: &Runs, room: i64) -> i64 {
    let Some(least) = amounts.least() else { return 0 };
    let count: i64 = amounts.runs().iter().map(|run| run.end() - run.start() + 1).sum();
    let step = amounts
        .members()
        .try_fold(0, |step, amount| Some(gcd(step, amount as u64)).filter(|&d| d > 1));
    // The multisets of at most `depth` amounts, a binomial coefficient, unless it is huge.
    let depth = room / least;
    let multisets = (1..=count.min(depth)).try_fold(1i64, |ways, chosen| {
        Some(ways.checked_mul(count.max(depth).checked_add(chosen)?)? / chosen)
    });
    multisets.unwrap_or(i64::MAX).min(room / step.unwrap_or(1) as i64).saturating_mul(count)
}

/// Whether play from `heap` surely reaches too many heaps to explore.
pub(super) fn is_hopeless(shape: &HeapShape, heap: i64) -> bool {
    let room = |least: i64| heap.saturating_sub(least.max(shape.settled_from));
    let least_of = |amounts: &Amounts| match amounts {
        Amounts::Runs(runs) => runs.least().unwrap_or(i64::MAX),
        Amounts::Scattered(_) => 1,
    };
    shape.families.iter().any(|family| match &family.kind {
        Kind::Take { amounts, least } => {
            let longest_run = match amounts {
                Amounts::Runs(runs) => (runs.within(1..=room(*least)).runs().iter())
                    .map(|run| run.end() - run.start())
                    .max(),
                Amounts::Scattered(_) => None,
            };
            room(*least) / least_of(amounts) > TOO_MANY || longest_run > Some(TOO_MANY)
        }
        Kind::Split { amounts, least_part, .. } => {
            room(least_part.saturating_mul(2)).saturating_sub(least_of(amounts)) > TOO_MANY
        }
        Kind::Window { first, last, least } => {
            last.at(heap).saturating_sub(first.at(heap).max(*least)) > TOO_MANY
        }
        Kind::TwoSmaller { least, gap, .. } => room(*least).saturating_sub(*gap) > TOO_MANY,
        Kind::Divisors { takes, least_divisor, least } => {
            *takes && *least_divisor == 1 && room(*least) > TOO_MANY
        }
    })
}
