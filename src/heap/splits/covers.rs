//! Chooses the targets whose lists will be complete, so that they can prove a value absent.
//!
//! A split of value `t` has parts of values `a` and `a xor t`. If for every `a` the list has a
//! window for each heap of one of those two, then no split escapes it. That holds whichever of the
//! two is chosen; choosing the rarer keeps the list short.

use std::cmp::Reverse;

use super::census::{Census, Class};
use super::moves::Moves;
use crate::error::Result;
use crate::limits::Budget;

/// A scan of all splits of one heap costs as much as this many windows for each byte of the table,
/// when a window's cost is shared among the heaps of its block.
const SCAN_COST: f64 = 3.0;

/// The splits of one value that its list is sure to find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cover {
    None,
    /// Those whose parts add up to a total of this parity.
    Parity(usize),
    All,
}

pub(super) struct Covers {
    by_target: Vec<Cover>,
    /// By class, as they were when the covers were chosen.
    costs: Vec<u64>,
    /// By class: whether any cover includes it.
    is_used: Vec<bool>,
    /// The parity of every amount, if they agree.
    amount_parity: Option<usize>,
}

impl Covers {
    /// For the targets below `values`, after a table of `table_bytes`.
    pub fn choose(
        census: &Census,
        values: usize,
        table_bytes: usize,
        moves: &Moves,
        budget: &Budget,
    ) -> Result<Self> {
        let classes = || (0..values.next_power_of_two()).flat_map(Class::both);
        let parity = moves.amounts[0] % 2;
        let mut covers = Self {
            by_target: Vec::new(),
            costs: classes().map(|class| census.cost(class)).collect(),
            is_used: classes().map(|_| false).collect(),
            amount_parity: moves.amounts.iter().all(|k| k % 2 == parity).then_some(parity),
        };
        let scan_cost = SCAN_COST * (table_bytes * moves.amounts.len()) as f64;
        // A list that proves nothing still needs windows, to find the splits that there are.
        let search_cost = (table_bytes / 16).min(4096) as f64;
        for target in 0..values {
            budget.tick(values as u64)?;
            let uncovered = Class::both(target)
                .map(|class| (search_cost + scan_cost * census.frequency(class)) / 2.0);
            let cover = covers.cheapest(target, uncovered);
            covers.by_target.push(cover);
            for class in classes() {
                covers.is_used[class.index()] |= covers.includes(target, class);
            }
        }
        Ok(covers)
    }

    /// `uncovered` is what even and odd heaps cost if there is no cover for them.
    fn cheapest(&self, target: usize, uncovered: [f64; 2]) -> Cover {
        let (mut all, mut by_parity) = (0, [0; 2]);
        let (costs, _) = self.costs.as_chunks::<2>();
        for (value, own) in costs.iter().enumerate() {
            let other = costs[value ^ target];
            all += (own[0] + own[1]).min(other[0] + other[1]);
            by_parity[0] += own[0].min(other[0]) + own[1].min(other[1]);
            by_parity[1] += own[0].min(other[1]) + own[1].min(other[0]);
        }
        // Two different values have been counted from both sides.
        let windows = |sum: u64| if target == 0 { sum as f64 } else { sum as f64 / 2.0 };
        let halves = self.amount_parity.into_iter().flat_map(|amount| {
            [0, 1].map(|total| {
                (Cover::Parity(total), windows(by_parity[total]) + uncovered[total ^ amount ^ 1])
            })
        });
        [(Cover::All, windows(all)), (Cover::None, uncovered[0] + uncovered[1])]
            .into_iter()
            .chain(halves)
            .min_by(|(_, a), (_, b)| a.total_cmp(b))
            .map_or(Cover::None, |(cover, _)| cover)
    }

    /// Whether the list of `target` must have a window for every heap of `class`.
    ///
    /// Ties go to the larger value, so that a value with no bitmap is never a window's partner.
    #[inline]
    pub fn includes(&self, target: usize, class: Class) -> bool {
        let partner = class.value() ^ target;
        match self.by_target[target] {
            Cover::None => false,
            Cover::Parity(total) => {
                let rank = |class: Class| (self.costs[class.index()], Reverse(class));
                rank(class) <= rank(Class::new(partner, class.parity() ^ total))
            }
            Cover::All => {
                let cost = |value| Class::both(value).map(|class| self.costs[class.index()]);
                let rank = |value| (cost(value).iter().sum::<u64>(), Reverse(value));
                rank(class.value()) <= rank(partner)
            }
        }
    }

    #[inline]
    pub fn is_used(&self, class: Class) -> bool {
        self.is_used[class.index()]
    }

    /// Whether the list of `target` finds every split of that value from `heap`.
    #[inline]
    pub fn is_complete(&self, target: usize, heap: usize) -> bool {
        match self.by_target[target] {
            Cover::None => false,
            Cover::Parity(total) => Some((total ^ heap) % 2) == self.amount_parity,
            Cover::All => true,
        }
    }
}
