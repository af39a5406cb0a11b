//! Play with cycles: sums are solved by component where the theory allows, and otherwise whole.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::moves::{self, Choice};
use super::normal::Normal;
use super::shapes::{Class, Classes, Loan};
use crate::base::answer::{Basis, Outcome, Verdict};
use crate::base::error::Result;
use crate::engine::explore::{Located, LoopyExplorer, Remoteness, Sums};
use crate::language::eval::{CONTINUE, World};
use crate::language::position::Move;
use crate::language::program::GameId;
use crate::language::sum::{Part, Sum};

/// The engine, for the length of one question.
pub(crate) struct Loopy<'a> {
    world: &'a World,
    /// Whether values may be added.
    sums: Sums,
    apart: &'a mut LoopyExplorer,
    whole: &'a mut LoopyExplorer,
    heaps: Loan<'a>,
}

/// What the engine keeps between questions.
pub(crate) struct LoopyMemory {
    sums: Sums,
    pub apart: LoopyExplorer,
    pub whole: LoopyExplorer,
    pub basis: Basis,
}

impl LoopyMemory {
    pub fn new(misere: bool, is_reference: bool) -> Self {
        Self {
            sums: if misere || is_reference { Sums::Whole } else { Sums::Apart },
            apart: LoopyExplorer::new(Sums::Apart, false),
            whole: LoopyExplorer::new(Sums::Whole, misere),
            basis: Basis::Computed,
        }
    }
}

/// The value of a sum, in a form from which one component can be taken out again.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    finite: u64,
    infinite: u128,
}

impl<'a> Loopy<'a> {
    pub fn new(
        world: &'a World,
        LoopyMemory { sums, apart, whole, basis }: &'a mut LoopyMemory,
        classes: &'a mut Classes,
        normal: &'a mut Normal,
    ) -> Self {
        let heaps = Loan { class: Class::Shrinking, classes, normal, basis };
        Self { world, sums: *sums, apart, whole, heaps }
    }

    fn locate(&mut self, position: &Sum, sums: Sums) -> Result<(&mut LoopyExplorer, Located)> {
        let explorer = if sums == Sums::Apart { &mut *self.apart } else { &mut *self.whole };
        let located = explorer.locate(self.world, &mut self.heaps, position)?;
        Ok((explorer, located))
    }

    pub fn verdict(&mut self, position: &Sum) -> Result<Verdict> {
        let budget = self.world.budget();
        let (explorer, located) = self.locate(position, self.sums)?;
        let verdict = explorer.verdict(&located, Basis::Computed, budget)?;
        Ok(Verdict { basis: *self.heaps.basis, ..verdict })
    }

    pub fn outcome(&mut self, position: &Sum) -> Result<Outcome> {
        if let Some(remoteness) = self.ready_remoteness(position)? {
            return Ok(remoteness.outcome());
        }
        let budget = self.world.budget();
        let (explorer, located) = self.locate(position, self.sums)?;
        explorer.outcome(&located, budget)
    }

    /// The remoteness, if it needs no more positions than the outcome does.
    pub fn ready_remoteness(&mut self, position: &Sum) -> Result<Option<Remoteness>> {
        let budget = self.world.budget();
        let (explorer, located) = self.locate(position, self.sums)?;
        explorer.remoteness(&located, budget)
    }

    pub fn remoteness(&mut self, position: &Sum) -> Result<Remoteness> {
        if let Some(remoteness) = self.ready_remoteness(position)? {
            return Ok(remoteness);
        }
        let budget = self.world.budget();
        let (explorer, located) = self.locate(position, Sums::Whole)?;
        Ok(explorer.remoteness(&located, budget)?.expect("whole positions are never taken apart"))
    }

    fn value(&mut self, position: &Sum) -> Result<Option<u64>> {
        let budget = self.world.budget();
        let (explorer, located) = self.locate(position, Sums::Apart)?;
        explorer.value(&located, budget)
    }

    fn alone(&self, part: Part) -> Result<Sum> {
        Sum::of(part.game, part.state, self.world.budget())
    }

    /// `None` if values may not be added.
    pub fn tally(&mut self, position: &Sum) -> Result<Option<Tally>> {
        if self.sums == Sums::Whole {
            return Ok(None);
        }
        let mut tally = Tally::default();
        for part in position.parts() {
            match self.value(&self.alone(part)?)? {
                Some(value) => tally.finite ^= if part.copies % 2 == 1 { value } else { 0 },
                None => tally.infinite += u128::from(part.copies),
            }
        }
        Ok(Some(tally))
    }

    /// The value that a winning move must give a component: that of all the others, if finite.
    fn wanted_value(&mut self, tally: Tally, part: Part) -> Result<Option<u64>> {
        Ok(match (self.value(&self.alone(part)?)?, tally.infinite) {
            (Some(value), 0) => Some(tally.finite ^ value),
            (None, 1) => Some(tally.finite),
            _ => None,
        })
    }

    fn is_heap(&mut self, part: Part) -> Result<bool> {
        Ok(self.heaps.classes.of(self.world, part.game)? >= Class::Shrinking)
    }

    /// The first `most` winning choices for one component of a position that has this tally.
    pub fn winning_choices(
        &mut self,
        tally: Tally,
        part: Part,
        main: GameId,
        most: usize,
    ) -> Result<Vec<Choice>> {
        let world = self.world;
        match self.wanted_value(tally, part)? {
            None => Ok(Vec::new()),
            wanted if self.is_heap(part)? => {
                self.heaps.normal.choices(world, part, wanted, main, most)
            }
            wanted => moves::choices(world, part, main, most, |to| Ok(self.value(to)? == wanted)),
        }
    }

    /// The value that wins, if `part` is a heap that the engine for normal play knows.
    pub fn wanted_of_heap(&mut self, tally: Tally, part: Part) -> Result<Option<u64>> {
        if self.is_heap(part)? { self.wanted_value(tally, part) } else { Ok(None) }
    }

    /// A winning move that brings the end nearer, in a position that has this tally.
    ///
    /// A component that was labelled in some round has an option of each lower value from earlier
    /// rounds, and any other move from it is to earlier rounds or can be reversed to them. So by
    /// always leaving the least multiset of rounds, the winner lowers it at every turn. Heaps that
    /// only shrink are not counted, and are preferred in a tie: they run out by themselves.
    pub fn advancing_move(
        &mut self,
        position: &Sum,
        tally: Tally,
        main: GameId,
    ) -> Result<Option<Move>> {
        let (world, mut least) = (self.world, None::<Change>);
        let mut heap_wins = false;
        for part in position.parts() {
            let Some(wanted) = self.wanted_value(tally, part)? else { continue };
            if self.is_heap(part)? {
                heap_wins = heap_wins || !self.winning_choices(tally, part, main, 1)?.is_empty();
                continue;
            }
            world.for_each_move(part.game, part.state, &mut |option, _| {
                if self.value(option)? == Some(wanted) {
                    least = least.take().into_iter().chain([self.change(part, option)?]).min();
                }
                CONTINUE
            })?;
        }
        let least = least.filter(|least| !heap_wins || *least < Change::default());
        let moves = moves::by_component(world, position, main, 1, |part, most| {
            match (&least, self.is_heap(part)?, self.wanted_value(tally, part)?) {
                (None, true, _) => self.winning_choices(tally, part, main, most),
                (Some(least), false, wanted @ Some(_)) => {
                    moves::choices(world, part, main, most, |to| {
                        Ok(self.value(to)? == wanted && self.change(part, to)? == *least)
                    })
                }
                _ => Ok(Vec::new()),
            }
        })?;
        Ok(moves.into_iter().next())
    }

    fn change(&mut self, from: Part, to: &Sum) -> Result<Change> {
        let (mut change, budget) = (Change::default(), self.world.budget());
        for (position, sign) in [(&self.alone(from)?, -1), (to, 1)] {
            let (explorer, located) = self.locate(position, Sums::Apart)?;
            for (round, copies) in explorer.rounds(&located, budget)? {
                *change.0.entry(round).or_default() += sign * i128::from(copies);
            }
        }
        // Heaps, and components with no move, have round 0.
        change.0.retain(|&round, &mut gained| round > 0 && gained != 0);
        Ok(change)
    }
}

/// How many components of each round a move adds, or takes away. The latest round counts most.
#[derive(Default, PartialEq, Eq)]
struct Change(BTreeMap<u32, i128>);

impl Ord for Change {
    fn cmp(&self, other: &Self) -> Ordering {
        let gained = |change: &Self, round| change.0.get(round).copied().unwrap_or(0);
        let rounds = self.0.keys().chain(other.0.keys());
        let latest = rounds.filter(|round| gained(self, round) != gained(other, round)).max();
        latest.map_or(Ordering::Equal, |round| gained(self, round).cmp(&gained(other, round)))
    }
}

impl PartialOrd for Change {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
