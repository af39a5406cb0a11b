//! Puts the cases of all a game's rules together into its shape.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::linear::{LinearCase, linear_cases};
use super::region::{Piece, Region};
use super::{Amounts, Family, HeapShape, Kind, Line, Runs, one_part, several_parts};
use crate::base::error::Result;
use crate::base::ranges::index;
use crate::language::eval::{Evaluator, World};
use crate::language::program::GameId;
use crate::lower::{Expr, Lowerer, Order, Rule};

/// Heaps below `settled_from` are valued one move at a time. Past this many moves, the engines for
/// general rules do better.
const MOST_UNSETTLED_MOVES: usize = 1 << 24;

impl HeapShape {
    /// The shape of `game` under the current params, if it has one.
    pub fn of(world: &World, game: GameId) -> Result<Option<Self>> {
        let program = world.program();
        let Some(rules) = program.rules(game).filter(|_| program.signature(game).is_heap()) else {
            return Ok(None);
        };
        let (lowest, highest) = match Evaluator::new(world).ends(&rules.bounds[0]) {
            Ok(ends @ (0.., _)) => ends,
            Err(error) if !error.is_invalid() => return Err(error),
            _ => return Ok(None),
        };
        let mut shape = Self { lowest, highest, settled_from: lowest, families: Vec::new() };
        for on_one_line in rules.rules.chunk_by(|a, b| a.line == b.line) {
            let mut gathered = Gathered::default();
            for rule in on_one_line {
                if !gathered.read(
                    world,
                    &Lowerer::new(world, Order::Free).rule(game, rule),
                    lowest,
                )? {
                    return Ok(None);
                }
            }
            shape.add(gathered, on_one_line[0].line);
        }
        Ok(shape.suits_a_table().then_some(shape))
    }

    /// The shape that a game on one heap would have with this rule alone.
    pub fn of_rule(world: &World, rule: &Rule) -> Result<Option<Self>> {
        let ends = [&rule.state[0].lowest, &rule.state[0].highest].map(Expr::as_int);
        let [Some(lowest @ 0..), Some(highest)] = ends else { return Ok(None) };
        let mut shape = Self { lowest, highest, settled_from: lowest, families: Vec::new() };
        let mut gathered = Gathered::default();
        let is_read = gathered.read(world, rule, lowest)?;
        shape.add(gathered, 0);
        Ok((is_read && shape.suits_a_table()).then_some(shape))
    }

    fn add(&mut self, gathered: Gathered, line: usize) {
        let (kinds, settled_from) = gathered.finish();
        self.settled_from = self.settled_from.max(settled_from);
        self.families.extend(kinds.into_iter().map(|kind| Family { kind, line }));
    }

    fn suits_a_table(&self) -> bool {
        let unsettled = index(self.settled_from - self.lowest);
        let moves_per_heap = self.families.iter().map(|family| match &family.kind {
            Kind::Take { amounts: Amounts::Runs(runs), .. } => runs.count().min(unsettled),
            Kind::Split { parts, .. } if parts.greatest() != Some(2) => {
                unsettled.saturating_mul(unsettled)
            }
            _ => unsettled,
        });
        // With no family at all, some rule is bounded, and how many moves it has is not known.
        let moves_per_heap = moves_per_heap.reduce(usize::saturating_add).unwrap_or(unsettled);
        // Moves to a few fixed heaps reach few states, however large the heap.
        let is_fixed = |family: &Family| {
            matches!(family.kind, Kind::Window { last: Line { slope: 0, .. }, .. })
        };
        let starts_low = self.lowest <= MOST_UNSETTLED_MOVES as i64;
        starts_low
            && unsettled.saturating_mul(moves_per_heap) <= MOST_UNSETTLED_MOVES
            && (self.families.is_empty() || !self.families.iter().all(is_fixed))
    }
}

fn classify(case: &LinearCase, lowest: i64) -> Option<Piece> {
    if let Some(partition) = case.partition {
        let region = Region::new(case, &[partition.total, partition.parts], lowest)?;
        return several_parts::classify_partition(region, partition.unequal, lowest);
    }
    let left: Vec<_> = case.components.iter().map(|coordinates| coordinates[0]).collect();
    let region = Region::new(case, &left, lowest)?;
    match left.len() {
        // The least heap has no move in any shape, so its value is 0.
        0 => (!region.heaps.is_endless() && !region.heaps.contains(lowest))
            .then(|| region.piece(Vec::new(), 0)),
        1 if case.refuses_strays => None,
        1 => one_part::classify(region, lowest),
        count => several_parts::classify(region, count, lowest, case.refuses_strays),
    }
}

type Ranges = Vec<RangeInclusive<i64>>;

/// The pieces of one line, with those that differ only in their amounts merged.
#[derive(Default)]
struct Gathered {
    /// By the least heap left.
    takes: BTreeMap<i64, Ranges>,
    /// By the least and the greatest heap left.
    endings: BTreeMap<(i64, i64), Ranges>,
    /// By the number of parts, the least part, and whether they are unequal.
    splits: BTreeMap<(i64, i64, bool), Ranges>,
    others: Vec<Kind>,
    settled_from: i64,
}

impl Gathered {
    /// Tells whether every case of the rule has a family.
    fn read(&mut self, world: &World, rule: &Rule, lowest: i64) -> Result<bool> {
        let pieces = linear_cases(world, rule, |case| Ok(classify(case, lowest)))?;
        Ok(pieces.map(|all| all.into_iter().for_each(|piece| self.add(piece))).is_some())
    }

    fn add(&mut self, piece: Piece) {
        let (kinds, from) = match piece {
            Piece::Ending { amounts, left } => {
                return self
                    .endings
                    .entry(left.into_inner())
                    .or_default()
                    .extend_from_slice(amounts.runs());
            }
            Piece::Settled { kinds, from } => (kinds, from),
        };
        self.settled_from = self.settled_from.max(from);
        for kind in kinds {
            match kind {
                Kind::Take { amounts: Amounts::Runs(runs), least } => {
                    self.takes.entry(least).or_default().extend_from_slice(runs.runs())
                }
                Kind::Split { amounts: Amounts::Runs(runs), parts, least_part, unequal }
                    if parts.count() == 1 =>
                {
                    let key = (parts.least().unwrap_or_default(), least_part, unequal);
                    self.splits.entry(key).or_default().extend_from_slice(runs.runs());
                }
                other => self.others.push(other),
            }
        }
    }

    fn finish(mut self) -> (Vec<Kind>, i64) {
        for ((least, most), amounts) in std::mem::take(&mut self.endings).into_iter().rev() {
            self.absorb_ending(amounts.into_iter().collect(), least, most);
        }
        let set = |ranges: Ranges| {
            Some(ranges.into_iter().collect::<Runs>())
                .filter(|runs| runs.least().is_some())
                .map(Amounts::Runs)
        };
        let takes = self
            .takes
            .into_iter()
            .filter_map(|(least, amounts)| Some(Kind::Take { amounts: set(amounts)?, least }));
        let splits =
            self.splits.into_iter().filter_map(|((count, least_part, unequal), amounts)| {
                Some(Kind::Split {
                    amounts: set(amounts)?,
                    parts: (count..=count).into(),
                    least_part,
                    unequal,
                })
            });
        (takes.chain(splits).chain(self.others).collect(), self.settled_from)
    }

    /// An amount that may leave `least..=most`, and also any larger heap, is a plain take. Other
    /// such amounts matter only for small heaps, unless they are endless.
    fn absorb_ending(&mut self, amounts: Runs, least: i64, most: i64) {
        let onward: Runs = self.takes.remove(&(most + 1)).into_iter().flatten().collect();
        let (only_onward, only_ending) = (onward.except(&amounts), amounts.except(&onward));
        self.takes.insert(most + 1, only_onward.runs().to_vec());
        self.takes.entry(least).or_default().extend_from_slice(onward.except(&only_onward).runs());
        let Some(last_run) = only_ending.runs().last() else { return };
        let from = last_run.end().checked_add(1).unwrap_or(*last_run.start());
        if only_ending.is_endless() {
            let [first, last] = [least, most].map(|offset| Line { slope: 0, offset, divisor: 1 });
            self.others.push(Kind::Window { first, last, least });
        }
        self.settled_from = self.settled_from.max(from.saturating_add(most));
    }
}
