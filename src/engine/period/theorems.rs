//! The theorems by which a long enough repetition goes on for ever, and the rules that they cover.
//!
//! Here `e` is a preperiod and `p` a period, and rows are indexed by heap.

use super::{Cycle, Prefix};
use crate::base::error::Result;
use crate::base::limits::Budget;
use crate::base::ranges::index;
use crate::engine::shape::{Amounts, HeapShape, Kind, Runs};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Theorem {
    /// A move takes at most `reach` and leaves at most `parts` heaps. The first
    /// `parts * (e + p) + reach` values decide, with `e` at least `floor`.
    Finite { parts: usize, reach: usize, floor: usize, settled_from: usize },
    /// Any amount above `gap` may be taken, down to the heap `least`. The first `e + p + 2 * gap`
    /// values decide, with `e` at least `regular_from` and no value before that above `g(e)`.
    AllBut { gap: usize, least: usize, regular_from: usize },
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Proof {
    pub cycle: Cycle,
    /// The length of the shortest row that gives this proof.
    pub needed: usize,
}

impl Theorem {
    pub fn of(shape: &HeapShape) -> Option<Self> {
        Self::finite(shape).or_else(|| Self::all_but(shape))
    }

    fn finite(shape: &HeapShape) -> Option<Self> {
        let greatest = |runs: &Runs| (!runs.is_endless()).then(|| runs.greatest().unwrap_or(0));
        let (mut most_parts, mut reach, mut floor) = (1, 1, shape.lowest);
        for family in &shape.families {
            let (amounts, parts, least) = match &family.kind {
                Kind::Take { amounts: Amounts::Runs(amounts), least } => (amounts, 1, least),
                Kind::Split {
                    amounts: Amounts::Runs(amounts),
                    parts,
                    least_part,
                    unequal: false,
                } => (amounts, greatest(parts)?, least_part),
                _ => return None,
            };
            most_parts = most_parts.max(parts);
            reach = reach.max(greatest(amounts)?);
            floor = floor.max(*least);
        }
        Some(Self::Finite {
            parts: index(most_parts),
            reach: index(reach),
            floor: index(floor),
            settled_from: index(shape.settled_from),
        })
    }

    fn all_but(shape: &HeapShape) -> Option<Self> {
        let takes = takes(shape)?;
        let least = takes.iter().filter(|take| take.0.is_endless()).map(|take| take.1).min()?;
        let (mut amounts, mut regular_from) = (Runs::default(), shape.settled_from);
        for (own_amounts, own_least) in takes {
            if own_least <= least {
                amounts = amounts.union(own_amounts);
            }
            // From there on, no move leads below `least`.
            let clear_from = match own_least < least {
                true => least.saturating_add(own_amounts.greatest().unwrap_or(0)),
                false => own_least,
            };
            regular_from = regular_from.max(clear_from);
        }
        let gap = (amounts.runs().last()?.start() - 1).max(1);
        Some(Self::AllBut {
            gap: index(gap),
            least: index(least),
            regular_from: index(regular_from),
        })
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Finite { parts: 1, .. } => "finite-set theorem",
            Self::Finite { .. } => "Guy-Smith theorem",
            Self::AllBut { .. } => "all-but theorem",
        }
    }

    /// Whether each heap's answer follows from those of a fixed number of heaps just below it. Then
    /// the theorem holds for outcomes as it does for values, and under misère play too.
    pub fn is_local(self) -> bool {
        matches!(self, Self::Finite { parts: 1, .. })
    }

    /// No shorter row gives a proof.
    pub fn shortest_row(self) -> usize {
        self.needs(0, 1)
    }

    /// The length of row that proves a repetition, if it lasts that long.
    pub fn needs(self, start: usize, period: usize) -> usize {
        match self {
            Self::Finite { parts, reach, floor, settled_from } => {
                let rounds = start.max(floor).saturating_add(period).saturating_mul(parts);
                rounds.saturating_add(reach).max(settled_from.saturating_add(period))
            }
            Self::AllBut { gap, regular_from, .. } => {
                start.max(regular_from).saturating_add(period).saturating_add(gap.saturating_mul(2))
            }
        }
    }

    /// Whether the theorem has anything to say of this cycle.
    pub fn allows(self, cycle: Cycle) -> bool {
        (cycle.saltus > 0) == matches!(self, Self::AllBut { .. })
    }

    /// The least period of the row and of all that follows it, if the row is long enough to tell.
    /// The row holds values, unless the theorem is local.
    pub fn prove(self, row: Prefix, budget: &Budget) -> Result<Option<Proof>> {
        if row.len < self.shortest_row() {
            return Ok(None);
        }
        let (cycle, floor) = match self {
            Self::Finite { parts, reach, floor, .. } => {
                (row.repeats((row.len - reach) / parts, floor, budget)?, floor)
            }
            Self::AllBut { gap, least, regular_from } => {
                let early = (least..regular_from).map(|heap| row.values.at(heap)).max();
                let clear =
                    (regular_from..row.len).find(|&heap| Some(row.values.at(heap)) >= early);
                let Some(floor) = clear else { return Ok(None) };
                (row.rises(row.len - 2 * gap, floor, budget)?, floor)
            }
        };
        let proof = |cycle: Cycle| Proof {
            cycle,
            needed: self.needs(cycle.start.max(floor), cycle.period),
        };
        Ok(cycle.map(proof).filter(|proof| proof.needed <= row.len))
    }
}

/// The amounts and the least heap of each family, if all of them just take from runs of amounts.
pub(super) fn takes(shape: &HeapShape) -> Option<Vec<(&Runs, i64)>> {
    let takes = shape.families.iter().map(|family| match &family.kind {
        Kind::Take { amounts: Amounts::Runs(amounts), least } => Some((amounts, *least)),
        _ => None,
    });
    takes.collect()
}
