//! The moves of a heap of any size, listed and counted from the shape of the rules and a law.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::splits::{MOST_PARTS, Splits, Target};
use super::{Heaps, counting};
use crate::base::error::Result;
use crate::base::limits::{Budget, Lease, MeteredVec};
use crate::base::table::Measure;
use crate::engine::period::{Cycle, Law};
use crate::engine::shape::{Amounts, Kind, Runs};
use crate::exact::moves::{Choice, footprint, too_many_to_count};
use crate::language::eval::World;
use crate::language::position::Position;
use crate::language::program::GameId;
use crate::language::sum::{Part, Sum};

/// A value that options must have, and the law that tells which do.
type Wanted = Option<(u64, Law)>;

impl Heaps {
    /// The first `most` options of a heap, or those with the `wanted` value. `None` if it is up to
    /// the rules to list them.
    pub fn choices(
        &self,
        world: &World,
        heap: i64,
        wanted: Option<u64>,
        main: GameId,
        most: usize,
    ) -> Result<Option<Vec<Choice>>> {
        let Some(wanted) = self.described(heap, wanted) else { return Ok(None) };
        let (budget, mut first) = (world.budget(), First::new(self.game, most));
        for family in &self.table.shape().families {
            let mut offer = |heaps: &[i64]| first.offer(heaps, family.line, budget);
            match &family.kind {
                Kind::Split { amounts, parts, least_part, .. } => {
                    let target = wanted.map(|wanted| self.target(wanted));
                    for splits in splits_of(heap, amounts, parts, *least_part) {
                        splits.for_each(target, budget, &mut offer)?;
                    }
                }
                kind => {
                    for left in
                        self.heaps_left(kind, heap, wanted, budget)?.iter().cloned().flatten()
                    {
                        if !offer(&[left])? {
                            break;
                        }
                    }
                }
            }
        }
        first.finish(world, main).map(Some)
    }

    /// How many options have the `wanted` value. `None` if it is up to the rules to count them.
    pub fn count_choices(&self, world: &World, heap: i64, wanted: u64) -> Result<Option<u128>> {
        let Some(Some(wanted)) = self.described(heap, Some(wanted)) else { return Ok(None) };
        let budget = world.budget();
        // Families may overlap, and then the one with the smallest parts has the others' moves.
        let (mut singles, mut least_parts) = (MeteredVec::default(), BTreeMap::new());
        let mut lease = Lease::default();
        for family in &self.table.shape().families {
            match &family.kind {
                Kind::Split { amounts, parts, least_part, .. } => {
                    for Splits { total, parts, least } in
                        splits_of(heap, amounts, parts, *least_part)
                    {
                        budget.tick(1)?;
                        lease.cover(least_parts.len() * BYTES_PER_NODE, budget)?;
                        let kept = least_parts.entry((total, parts)).or_insert(least);
                        *kept = least.min(*kept);
                    }
                }
                kind => {
                    let left = self.heaps_left(kind, heap, Some(wanted), budget)?;
                    singles.extend_from_slice(&left, budget)?;
                }
            }
        }
        let singles: Runs = singles.iter().cloned().collect();
        let mut count: u128 =
            singles.runs().iter().map(|run| (run.end() - run.start()) as u128 + 1).sum();
        for ((total, parts), least) in least_parts {
            let splits = Splits { total, parts, least };
            count = count.saturating_add(counting::count(splits, self.target(wanted), budget)?);
        }
        match count {
            u128::MAX => Err(too_many_to_count()),
            exact => Ok(Some(exact)),
        }
    }

    /// What to look for, if the shape gives this heap's moves and a law gives any values needed.
    fn described(&self, heap: i64, wanted: Option<u64>) -> Option<Wanted> {
        let shape = self.table.shape();
        let is_plain = |kind: &Kind| match kind {
            Kind::Take { amounts: Amounts::Runs(_), .. } => true,
            Kind::Split { amounts: Amounts::Runs(amounts), parts, unequal: false, .. } => {
                !amounts.is_endless() && parts.greatest() <= Some(MOST_PARTS)
            }
            _ => false,
        };
        if heap < shape.settled_from || !shape.families.iter().all(|family| is_plain(&family.kind))
        {
            return None;
        }
        let Some(value) = wanted else { return Some(None) };
        let law = self.law_for(if value == 0 { Measure::Outcome } else { Measure::Value })?;
        Some(Some((value, law)))
    }

    /// The heaps that a family of takes can leave, ascending.
    fn heaps_left(
        &self,
        kind: &Kind,
        heap: i64,
        wanted: Wanted,
        budget: &Budget,
    ) -> Result<MeteredVec<RangeInclusive<i64>>> {
        let mut left = MeteredVec::default();
        if let Kind::Take { amounts: Amounts::Runs(amounts), least } = kind {
            for run in amounts.runs().iter().rev() {
                let heaps = (heap - run.end()).max(*least)..=heap - run.start();
                match wanted {
                    Some((value, law)) => {
                        law.find(self.table.values(), value, heaps, &mut left, budget)?
                    }
                    None => left.push(heaps, budget)?,
                }
            }
        }
        Ok(left)
    }

    fn target(&self, (value, law): (u64, Law)) -> Target<'_> {
        let Law::Repeating(cycle @ Cycle { saltus: 0, .. }, _) = law else {
            unreachable!("the one theorem for splits gives a plain period")
        };
        Target { value, cycle, values: self.table.values() }
    }
}

/// The splits of a family, by amount taken and number of parts.
fn splits_of<'a>(
    heap: i64,
    amounts: &'a Amounts,
    parts: &'a Runs,
    least: i64,
) -> impl Iterator<Item = Splits> + 'a {
    let Amounts::Runs(amounts) = amounts else {
        unreachable!("scattered amounts are left to the rules")
    };
    amounts.members().take_while(move |&amount| amount <= heap).flat_map(move |amount| {
        parts.members().map(move |parts| Splits { total: heap - amount, parts, least })
    })
}

/// Roughly what an entry of a map takes, beside any heaps that it lists.
const BYTES_PER_NODE: usize = 96;

/// The least options offered so far, each with the line of the first rule that offered it.
struct First {
    game: GameId,
    most: usize,
    lines: BTreeMap<Vec<i64>, usize>,
    widest: usize,
    lease: Lease,
}

impl First {
    fn new(game: GameId, most: usize) -> Self {
        Self { game, most, lines: BTreeMap::new(), widest: 0, lease: Lease::default() }
    }

    /// Takes ascending heaps, and says whether any greater option could still be wanted.
    fn offer(&mut self, heaps: &[i64], line: usize, budget: &Budget) -> Result<bool> {
        budget.tick(1)?;
        let is_full = self.lines.len() >= self.most;
        if is_full && self.lines.last_key_value().is_none_or(|(last, _)| heaps >= last.as_slice()) {
            return Ok(false);
        }
        self.widest = self.widest.max(BYTES_PER_NODE + size_of_val(heaps));
        self.lease.cover((self.lines.len() + 1) * self.widest, budget)?;
        self.lines.entry(heaps.to_vec()).or_insert(line);
        if self.lines.len() > self.most {
            self.lines.pop_last();
        }
        // Going on to a next option can take a long search, so it is not begun in vain.
        let is_last = self.lines.last_key_value().is_some_and(|(last, _)| heaps == last.as_slice());
        Ok(self.lines.len() < self.most || !is_last)
    }

    fn finish(self, world: &World, main: GameId) -> Result<Vec<Choice>> {
        let (budget, mut option) = (world.budget(), Sum::default());
        let (mut choices, mut lease, mut bytes) = (Vec::new(), Lease::default(), 0);
        for (heaps, line) in self.lines {
            option.clear();
            for heap in heaps {
                option.push(Part { game: self.game, state: &[heap], copies: 1 }, budget)?;
            }
            bytes += footprint(&option);
            lease.cover(bytes, budget)?;
            budget.tick(1)?;
            choices.push(Choice { to: Position::new(world, &option, main).sorted(), line });
        }
        Ok(choices)
    }
}
