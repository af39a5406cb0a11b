//! The moves of a heap of any size, listed and counted from the shape of the rules and a period.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::splits::{MOST_PARTS, Splits, Target};
use super::{Heaps, counting};
use crate::base::error::Result;
use crate::base::limits::{Budget, Lease, MeteredVec};
use crate::base::ranges::len_of;
use crate::base::table::Measure;
use crate::base::values::Values;
use crate::engine::period::{Cycle, Law};
use crate::engine::quotient::{Candidate, Element, ProvedRow};
use crate::engine::shape::{Amounts, HeapShape, Kind, Runs};
use crate::exact::moves::{Choice, footprint, too_many_to_count};
use crate::language::eval::World;
use crate::language::position::Position;
use crate::language::program::GameId;
use crate::language::sum::{Part, Sum};

/// The options of one heap, or some of them.
pub(crate) struct Listing<'a> {
    game: GameId,
    shape: &'a HeapShape,
    heap: i64,
    wanted: Option<Wanted<'a>>,
}

#[derive(Clone, Copy)]
enum Wanted<'a> {
    /// A value that options must have, with the law and its table that tell which do.
    Value(u64, Law, &'a Values),
    Losing(Target<'a>),
}

impl<'a> Wanted<'a> {
    fn target(self) -> Target<'a> {
        match self {
            Self::Value(value, Law::Repeating(cycle @ Cycle { saltus: 0, .. }, _), values) => {
                Target { value, cycle, values, quotient: None }
            }
            Self::Value(..) => unreachable!("the one theorem for splits gives a plain period"),
            Self::Losing(target) => target,
        }
    }
}

impl Heaps {
    /// A heap's options, or those with the `wanted` value. `None` if it is up to the rules to list them.
    pub fn listing(&self, heap: i64, wanted: Option<u64>) -> Option<Listing<'_>> {
        let all = Listing::of(self.game, self.table.shape(), heap)?;
        let Some(value) = wanted else { return Some(all) };
        let law = self.law_for(if value == 0 { Measure::Outcome } else { Measure::Value })?;
        Some(Listing { wanted: Some(Wanted::Value(value, law, self.table.values())), ..all })
    }
}

impl<'a> Listing<'a> {
    /// `None` unless the shape gives this heap's moves.
    fn of(game: GameId, shape: &'a HeapShape, heap: i64) -> Option<Self> {
        let is_plain = |kind: &Kind| match kind {
            Kind::Take { amounts: Amounts::Runs(_), .. } => true,
            Kind::Split { amounts: Amounts::Runs(amounts), parts, unequal: false, .. } => {
                !amounts.is_endless() && parts.greatest() <= Some(MOST_PARTS)
            }
            _ => false,
        };
        (heap >= shape.settled_from && shape.families.iter().all(|family| is_plain(&family.kind)))
            .then_some(Self { game, shape, heap, wanted: None })
    }

    /// The options that lose under misère play, beside a sum whose element is `rest`.
    pub fn losing_beside(
        rest: Element,
        heap: Part,
        ProvedRow { shape, elements, proof }: ProvedRow<'a>,
        quotient: &'a Candidate,
    ) -> Option<Self> {
        let (value, quotient) = (rest.into(), Some(quotient));
        let target = Target { value, cycle: proof.cycle, values: elements, quotient };
        Some(Self {
            wanted: Some(Wanted::Losing(target)),
            ..Self::of(heap.game, shape, heap.state[0])?
        })
    }

    pub fn first(&self, world: &World, main: GameId, most: usize) -> Result<Vec<Choice>> {
        let (heap, budget, mut first) = (self.heap, world.budget(), First::new(self.game, most));
        for family in &self.shape.families {
            let mut offer = |heaps: &[i64]| first.offer(heaps, family.line, budget);
            match &family.kind {
                Kind::Split { amounts, parts, least_part, .. } => {
                    let target = self.wanted.map(Wanted::target);
                    for splits in splits_of(heap, amounts, parts, *least_part) {
                        splits.for_each(target, budget, &mut offer)?;
                    }
                }
                kind => {
                    for left in self.heaps_left(kind, budget)?.iter().cloned().flatten() {
                        if !offer(&[left])? {
                            break;
                        }
                    }
                }
            }
        }
        first.finish(world, main)
    }

    /// How many there are. `None` if none in particular are wanted.
    pub fn count(&self, budget: &Budget) -> Result<Option<u128>> {
        let (heap, Some(wanted)) = (self.heap, self.wanted) else { return Ok(None) };
        // Families may overlap, and then the one with the smallest parts has the others' moves.
        let (mut singles, mut least_parts) = (MeteredVec::default(), BTreeMap::new());
        let mut lease = Lease::default();
        for family in &self.shape.families {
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
                    let left = self.heaps_left(kind, budget)?;
                    singles.extend_from_slice(&left, budget)?;
                }
            }
        }
        let singles: Runs = singles.iter().cloned().collect();
        let mut count: u128 =
            singles.runs().iter().map(|run| (run.end() - run.start()) as u128 + 1).sum();
        for ((total, parts), least) in least_parts {
            let splits = Splits { total, parts, least };
            count = count.saturating_add(counting::count(splits, wanted.target(), budget)?);
        }
        match count {
            u128::MAX => Err(too_many_to_count()),
            exact => Ok(Some(exact)),
        }
    }

    /// The heaps that a family of takes can leave, ascending.
    fn heaps_left(&self, kind: &Kind, budget: &Budget) -> Result<MeteredVec<RangeInclusive<i64>>> {
        let mut left = MeteredVec::default();
        if let Kind::Take { amounts: Amounts::Runs(amounts), least } = kind {
            for run in amounts.runs().iter().rev() {
                let heaps = (self.heap - run.end()).max(*least)..=self.heap - run.start();
                match self.wanted {
                    Some(Wanted::Value(value, law, values)) => {
                        law.find(values, value, heaps, &mut left, budget)?
                    }
                    Some(Wanted::Losing(target)) => {
                        budget.tick(len_of(&heaps) as u64)?;
                        let mut losing = heaps.filter(|&heap| target.is_met_by(heap));
                        losing.try_for_each(|heap| left.push(heap..=heap, budget))?
                    }
                    None => left.push(heaps, budget)?,
                }
            }
        }
        Ok(left)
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
