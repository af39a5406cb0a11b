//! Play with cycles: sums are solved by component where the theory allows, and otherwise whole.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::classes::{Class, NormalValues};
use super::{Context, Games, States, WayOfPlay};
use crate::base::answer::{Basis, Outcome, Verdict};
use crate::base::error::{ErrorKind, Result};
use crate::base::limits::Allowance;
use crate::engine::explore::{Located, LoopyExplorer, Remoteness, ShortWins, Sums};
use crate::exact::moves::{MoveCollector, first_move_leaving};
use crate::language::eval::{CONTINUE, World};
use crate::language::position::Move;
use crate::language::program::GameId;
use crate::language::sum::{Part, Sum};

/// The steps of a brief try at an outcome.
const BRIEF: u64 = 1 << 19;

pub(super) struct LoopyPlay {
    is_reference: bool,
    /// Whether values may be added.
    sums: Sums,
    apart: LoopyExplorer,
    whole: LoopyExplorer,
    short_wins: ShortWins,
    /// Whether a graph has been too large to finish soon.
    is_vast: bool,
    /// The least sure basis of any heap's value.
    basis: Basis,
}

/// The value of a sum, in a form from which one component can be taken out again.
#[derive(Clone, Copy, Default)]
struct SumValue {
    finite: u64,
    infinite: u128,
}

fn is_heap(cx: &mut Context, game: GameId) -> Result<bool> {
    Ok(cx.classes.of(cx.world, game)? >= Class::Shrinking)
}

fn alone(world: &World, part: Part) -> Result<Sum> {
    Sum::of(part.game, part.state, world.budget())
}

impl LoopyPlay {
    pub fn new(misere: bool, is_reference: bool) -> Self {
        Self {
            is_reference,
            sums: if misere || is_reference { Sums::Whole } else { Sums::Apart },
            apart: LoopyExplorer::new(Sums::Apart, false),
            whole: LoopyExplorer::new(Sums::Whole, misere),
            short_wins: ShortWins::new(misere),
            is_vast: false,
            basis: Basis::Computed,
        }
    }

    fn locate(
        &mut self,
        cx: &mut Context,
        position: &Sum,
        sums: Sums,
    ) -> Result<(&mut LoopyExplorer, Located)> {
        let explorer = match sums {
            Sums::Apart => &mut self.apart,
            Sums::Whole => cx.check_room(position).map(|()| &mut self.whole)?,
        };
        let world = cx.world;
        let mut heaps = NormalValues::new(cx, Class::Shrinking, &mut self.basis);
        let located = explorer.locate(world, &mut heaps, position)?;
        Ok((explorer, located))
    }

    /// The remoteness, if it needs no more positions than the outcome does.
    fn ready_remoteness(&mut self, cx: &mut Context, position: &Sum) -> Result<Option<Remoteness>> {
        let (explorer, located) = self.locate(cx, position, self.sums)?;
        explorer.remoteness(&located, cx.world.budget())
    }

    fn outcome_by_graph(&mut self, cx: &mut Context, position: &Sum) -> Result<(Outcome, Basis)> {
        let (explorer, located) = self.locate(cx, position, self.sums)?;
        let outcome = match explorer.remoteness(&located, cx.world.budget())? {
            Some(remoteness) => remoteness.outcome(),
            None => explorer.outcome(&located, cx.world.budget())?,
        };
        Ok((outcome, self.basis))
    }

    fn value(&mut self, cx: &mut Context, position: &Sum) -> Result<Option<u64>> {
        let (explorer, located) = self.locate(cx, position, Sums::Apart)?;
        explorer.value(&located, cx.world.budget())
    }

    fn sum_value(&mut self, cx: &mut Context, position: &Sum) -> Result<SumValue> {
        let mut all = SumValue::default();
        for part in position.parts() {
            match self.value(cx, &alone(cx.world, part)?)? {
                Some(value) => all.finite ^= if part.copies % 2 == 1 { value } else { 0 },
                None => all.infinite += u128::from(part.copies),
            }
        }
        Ok(all)
    }

    /// The value that a winning move must give a component: that of all the others, if finite.
    fn wanted_value(&mut self, cx: &mut Context, all: SumValue, part: Part) -> Result<Option<u64>> {
        Ok(match (self.value(cx, &alone(cx.world, part)?)?, all.infinite) {
            (Some(value), 0) => Some(all.finite ^ value),
            (None, 1) => Some(all.finite),
            _ => None,
        })
    }

    /// A winning move that brings the end nearer.
    ///
    /// A component that was labelled in some round has an option of each lower value from earlier
    /// rounds, and any other move from it is to earlier rounds or can be reversed to them. So by
    /// always leaving the least multiset of rounds, the winner lowers it at every turn. Heaps that
    /// only shrink are not counted, and are preferred in a tie: they run out by themselves.
    fn advancing_move(
        &mut self,
        cx: &mut Context,
        sum: &Sum,
        main: GameId,
    ) -> Result<Option<Move>> {
        let (world, all, mut least) = (cx.world, self.sum_value(cx, sum)?, None::<Change>);
        let mut in_heap = MoveCollector::first(world, sum, main, 1);
        for part in sum.parts() {
            let is_needed = in_heap.next_part().is_some();
            let Some(wanted) = self.wanted_value(cx, all, part)? else { continue };
            if !is_heap(cx, part.game)? {
                world.for_each_move(part.game, part.state, &mut |option, _| {
                    if self.value(cx, option)? == Some(wanted) {
                        let change = self.change(cx, part, option)?;
                        least = least.take().into_iter().chain([change]).min();
                    }
                    CONTINUE
                })?;
            } else if is_needed {
                in_heap.add_of_value(cx.normal, wanted)?;
            }
        }
        let in_heap = in_heap.into_moves().pop();
        let Some(least) = least.filter(|least| in_heap.is_none() || *least < Change::default())
        else {
            return Ok(in_heap);
        };
        let mut found = MoveCollector::first(world, sum, main, 1);
        while let Some(part) = found.next_part() {
            let wanted = self.wanted_value(cx, all, part)?;
            if wanted.is_some() && !is_heap(cx, part.game)? {
                found.add_if(|to| {
                    Ok(self.value(cx, to)? == wanted && self.change(cx, part, to)? == least)
                })?;
            }
        }
        Ok(found.into_moves().pop())
    }

    /// A move that keeps a draw. A heap plays as the Nim heap of its value, so it is enough to
    /// try one move to the least lower value that the opponent cannot answer with a win.
    fn drawing_move(&mut self, cx: &mut Context, sum: &Sum, main: GameId) -> Result<Option<Move>> {
        let infinite = self.verdict(cx, sum)?.infinite.expect("a draw has no finite value");
        let (world, mut found) = (cx.world, MoveCollector::first(cx.world, sum, main, 1));
        while let Some(part) = found.next_part() {
            if !is_heap(cx, part.game)? {
                found.add_if(|option| {
                    let after = sum.after(part, option, world.budget())?;
                    Ok(self.outcome(cx, &after)?.0 == Outcome::Draw)
                })?;
                continue;
            }
            let now = cx.normal.value(world, part.game, part.state)?.value;
            let is_safe =
                |lower: &u64| infinite.set().binary_search(&(now ^ lower).into()).is_err();
            if let Some(lower) = (0..now).find(is_safe) {
                found.add_of_value(cx.normal, lower)?;
            }
        }
        Ok(found.into_moves().pop())
    }

    fn change(&mut self, cx: &mut Context, from: Part, to: &Sum) -> Result<Change> {
        let mut change = Change::default();
        for (position, sign) in [(&alone(cx.world, from)?, -1), (to, 1)] {
            let (explorer, located) = self.locate(cx, position, Sums::Apart)?;
            for (round, copies) in explorer.rounds(&located, cx.world.budget())? {
                *change.0.entry(round).or_default() += sign * i128::from(copies);
            }
        }
        // Heaps, and components with no move, have round 0.
        change.0.retain(|&round, &mut gained| round > 0 && gained != 0);
        Ok(change)
    }
}

impl WayOfPlay for LoopyPlay {
    /// Games that cannot loop are solved as usual, whatever their file allows.
    fn takes(&mut self, cx: &mut Context, games: Games) -> Result<bool> {
        for game in games {
            if self.is_reference || !is_heap(cx, game)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn verdict(&mut self, cx: &mut Context, position: &Sum) -> Result<Verdict> {
        let (explorer, located) = self.locate(cx, position, self.sums)?;
        let verdict = explorer.verdict(&located, cx.world.budget())?;
        Ok(Verdict { basis: self.basis, ..verdict })
    }

    /// The graph may be endless where a win is short, so each is tried briefly, and then at length.
    fn outcome(&mut self, cx: &mut Context, position: &Sum) -> Result<(Outcome, Basis)> {
        let (world, budget) = (cx.world, cx.world.budget());
        if self.is_reference || position.lone().is_none() {
            return self.outcome_by_graph(cx, position);
        } else if !self.is_vast
            && let Some(found) = budget.briefly(BRIEF, || self.outcome_by_graph(cx, position))?
        {
            return Ok(found);
        }
        self.is_vast = true;
        if let Some(Some(short)) =
            budget.briefly(BRIEF, || self.short_wins.outcome(world, position))?
        {
            return Ok((short, Basis::Computed));
        }
        let error = match self.outcome_by_graph(cx, position) {
            Err(error) if error.kind() == ErrorKind::Limit => error,
            found => return found.inspect(|_| self.is_vast = false),
        };
        let search = || self.short_wins.outcome(world, position);
        let allowance = match error.is_of_size() {
            true => Allowance::Steps(4 * BRIEF),
            false => Allowance::Time(budget.search_time()),
        };
        let short = budget.within(allowance, search).ok().flatten().flatten();
        budget.check().and(short.ok_or(error)).map(|outcome| (outcome, Basis::Computed))
    }

    fn remoteness(&mut self, cx: &mut Context, position: &Sum) -> Result<Remoteness> {
        if let Some(remoteness) = self.ready_remoteness(cx, position)? {
            return Ok(remoteness);
        }
        let (explorer, located) = self.locate(cx, position, Sums::Whole)?;
        let remoteness = explorer.remoteness(&located, cx.world.budget())?;
        Ok(remoteness.expect("whole positions are never taken apart"))
    }

    fn winning_moves(&mut self, cx: &mut Context, found: &mut MoveCollector) -> Result<()> {
        if self.sums == Sums::Whole {
            return super::moves_to_lost_positions(found, |sum| Ok(self.outcome(cx, sum)?.0));
        } else if self.outcome(cx, found.position())?.0 != Outcome::Win {
            return Ok(());
        }
        let all = self.sum_value(cx, found.position())?;
        while let Some(part) = found.next_part() {
            match self.wanted_value(cx, all, part)? {
                None => {}
                Some(wanted) if is_heap(cx, part.game)? => found.add_of_value(cx.normal, wanted)?,
                wanted => found.add_if(|option| Ok(self.value(cx, option)? == wanted))?,
            }
        }
        Ok(())
    }

    fn careful_move(&mut self, cx: &mut Context, sum: &Sum, main: GameId) -> Result<Option<Move>> {
        if let Some(remoteness) = self.ready_remoteness(cx, sum)? {
            return first_move_leaving(cx.world, sum, main, |after| {
                Ok(self.remoteness(cx, after)? == remoteness.one_move_later())
            });
        }
        match self.outcome(cx, sum)?.0 {
            Outcome::Win => self.advancing_move(cx, sum, main),
            Outcome::Draw => self.drawing_move(cx, sum, main),
            Outcome::Loss => Ok(None),
        }
    }

    fn has_stopped_early(&self) -> bool {
        self.is_vast
    }

    fn forget(&mut self, game: GameId) {
        self.short_wins.forget(game);
        if [&self.apart, &self.whole].iter().any(|explorer| explorer.positions().has_game(game)) {
            self.apart.clear();
            self.whole.clear();
            self.basis = Basis::Computed;
        }
    }

    fn states<'a>(&'a self, world: &'a World, game: GameId) -> States<'a> {
        let states = move |explorer: &'a LoopyExplorer| explorer.positions().states(world, game);
        Box::new(states(&self.apart).chain(states(&self.whole)))
    }

    fn methods(&self, game: GameId) -> Vec<String> {
        let searches = [
            (
                self.apart.positions(),
                "the graph of its states, solved backwards, and sums by component",
            ),
            (self.whole.positions(), "the graph of whole positions, solved backwards"),
            (self.short_wins.positions(), "a search for a short win, deepened in steps"),
        ];
        let used = searches.iter().filter(|(positions, _)| positions.has_game(game));
        used.map(|&(_, method)| method.to_owned()).collect()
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
