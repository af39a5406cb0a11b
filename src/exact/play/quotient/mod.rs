//! Misère play by a quotient, wherever that comes sooner than [`MiserePlay`]'s answer.

mod ladder;
mod race;
mod rows;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use ladder::{Need, Reading};
use race::{Attempt, Question, Runner, of_room};

use super::classes::Class;
use super::misere::MiserePlay;
use super::{Context, Games, States, WayOfPlay};
use crate::base::answer::{Basis, Outcome, Valued, Verdict};
use crate::base::error::Result;
use crate::base::genus::Genus;
use crate::base::limits::{Allowance, MeteredVec};
use crate::base::table::{Cells, Measure};
use crate::engine::period::{Period, Theorem};
use crate::engine::quotient::{ONE, Quotient, QuotientEngine};
use crate::exact::moves::MoveCollector;
use crate::exact::normal::heaps::Listing;
use crate::language::eval::World;
use crate::language::program::GameId;
use crate::language::sum::Sum;

/// The search for a value seldom ends where play can last longer than this.
const LONGEST_SEARCHED_PLAY: u64 = 120;
/// The steps allowed for the value of a position whose winner is known, if play is short or long.
const PATIENCE: [u64; 2] = [1 << 31, 1 << 25];
/// The steps allowed for a quotient that would only explain an answer, or prove a period.
const BRIEF: u64 = 1 << 21;

/// The games of a sum, ascending. Each such set has its own quotients, since one more game can put
/// them out of reach.
type Mix = smallvec::SmallVec<[GameId; 2]>;

#[derive(Default)]
pub(super) struct QuotientPlay {
    search: MiserePlay,
    runners: BTreeMap<Mix, Runner>,
    /// How often each kind of [`PATIENCE`] has run out. It halves each time, so that a list of
    /// positions waits no more than twice as long as one.
    disappointments: [u32; 2],
}

fn mix_of(position: &Sum) -> Mix {
    let mut mix = Mix::new();
    for part in position.parts() {
        if let Err(place) = mix.binary_search(&part.game) {
            mix.insert(place, part.game);
        }
    }
    mix
}

/// Of a game whose quotient can have a proved period.
fn theorem_of(cx: &mut Context, game: GameId) -> Result<Option<Theorem>> {
    let theorem = cx.classes.shape(cx.world, game)?.and_then(|shape| Theorem::of(&shape));
    Ok(theorem.filter(|theorem| matches!(theorem, Theorem::Finite { .. })))
}

impl QuotientPlay {
    /// Whether a quotient could save nothing, as the position needs no search of whole positions.
    fn is_plain(&mut self, cx: &mut Context, position: &Sum, need: Need) -> Result<bool> {
        let is_lone = position.lone().is_some() && need != Need::Exponents;
        let mut are_nim_heaps = true;
        for game in mix_of(position) {
            if cx.classes.of(cx.world, game)? != Class::Subtraction {
                are_nim_heaps = false;
                if theorem_of(cx, game)?.is_some_and(|theorem| !(is_lone && theorem.is_local())) {
                    return Ok(false);
                }
            }
        }
        if are_nim_heaps {
            return Ok(true);
        }
        self.search.needs_no_search(cx, position, need == Need::Exponents)
    }

    /// `None` if the search has answered the question.
    fn ask(
        &mut self,
        cx: &mut Context,
        position: &Sum,
        need: Need,
        question: Question,
    ) -> Result<Option<Reading>> {
        if self.is_plain(cx, position, need)? {
            return question(&mut self.search, cx).map(|()| None);
        }
        let runner = self.runners.entry(mix_of(position)).or_default();
        runner.race(&mut self.search, cx, position, need, question)
    }

    fn covering(&mut self, world: &World, position: &Sum) -> Result<Option<&mut QuotientEngine>> {
        let runner = self.runners.get_mut(&mix_of(position));
        runner.map_or(Ok(None), |runner| runner.ladder.covering(position, world.budget()))
    }

    fn engines(&self) -> impl Iterator<Item = &QuotientEngine> {
        self.runners.values().flat_map(|runner| &runner.ladder.engines)
    }
}

impl WayOfPlay for QuotientPlay {
    fn takes(&mut self, cx: &mut Context, games: Games) -> Result<bool> {
        self.search.takes(cx, games)
    }

    fn verdict(&mut self, cx: &mut Context, position: &Sum) -> Result<Verdict> {
        if self.is_plain(cx, position, Need::Value)? {
            return self.search.verdict(cx, position);
        }
        let ((outcome, basis), budget) = (self.outcome(cx, position)?, cx.world.budget());
        let Some(engine) = self.covering(cx.world, position)? else {
            return self.verdict_with_value(cx, position);
        };
        let is_long = engine.longest_play(position, budget)? > LONGEST_SEARCHED_PLAY;
        let runner = self.runners.entry(mix_of(position)).or_default();
        if let Some(reading) = runner.ladder.look_up(cx.world, position, Need::Value)? {
            return Ok(Valued { value: reading[0], basis: Basis::Proved }.into());
        }
        let kind = usize::from(is_long);
        let steps = PATIENCE[kind].checked_shr(self.disappointments[kind]).unwrap_or(0);
        let valued = budget.within(budget.all_but_the_last_moment(), || {
            budget.within(Allowance::Steps(steps), || self.verdict_with_value(cx, position))
        });
        match valued {
            Ok(Some(Some(verdict))) => return Ok(verdict),
            Ok(_) => {}
            Err(error) => drop(of_room(error, budget)?),
        }
        self.disappointments[kind] = self.disappointments[kind].saturating_add(1);
        Ok(Verdict { outcome, value: None, infinite: None, basis })
    }

    fn verdict_with_value(&mut self, cx: &mut Context, position: &Sum) -> Result<Verdict> {
        let mut searched = None;
        let reading = self.ask(cx, position, Need::Value, &mut |search, cx| {
            search.verdict(cx, position).map(|verdict| searched = Some(verdict))
        })?;
        let read = reading.map(|reading| Valued { value: reading[0], basis: Basis::Proved }.into());
        Ok(read.or(searched).expect(ONE_ANSWERS))
    }

    fn outcome(&mut self, cx: &mut Context, position: &Sum) -> Result<(Outcome, Basis)> {
        let mut searched = None;
        let reading = self.ask(cx, position, Need::Outcome, &mut |search, cx| {
            search.outcome(cx, position).map(|outcome| searched = Some(outcome))
        })?;
        let read = reading.map(|reading| (Outcome::of_value(reading[0]), Basis::Proved));
        Ok(read.or(searched).expect(ONE_ANSWERS))
    }

    fn genus(&mut self, cx: &mut Context, position: &Sum) -> Result<(Genus, Basis)> {
        let mut searched = None;
        let reading = self.ask(cx, position, Need::Exponents, &mut |search, cx| {
            search.genus(cx, position).map(|genus| searched = Some(genus))
        })?;
        let Some(exponents) = reading else { return Ok(searched.expect(ONE_ANSWERS)) };
        let normal = cx.normal.value_of_sum(cx.world, position)?;
        Ok((Genus::new(normal.value, &exponents), Basis::Proved))
    }

    fn winning_moves(&mut self, cx: &mut Context, found: &mut MoveCollector) -> Result<()> {
        let (world, position) = (cx.world, found.position());
        let reading = self.ask(cx, position, Need::Outcome, &mut |search, cx| {
            found.start_again();
            search.winning_moves(cx, found)
        })?;
        let Some(reading) = reading else { return Ok(()) };
        found.start_again();
        match self.covering(world, position)? {
            Some(engine) if reading[0] != 0 => add_moves_to_losing_elements(engine, world, found),
            _ => Ok(()),
        }
    }

    fn block(
        &mut self,
        cx: &mut Context,
        game: GameId,
        ranges: &[RangeInclusive<i64>],
        measure: Measure,
    ) -> Result<Option<(Cells, Basis)>> {
        match ranges {
            [heaps] if theorem_of(cx, game)?.is_some_and(|theorem| !theorem.is_local()) => {
                self.row(cx, game, heaps, measure)
            }
            _ => self.search.block(cx, game, ranges, measure),
        }
    }

    fn period(
        &mut self,
        cx: &mut Context,
        game: GameId,
        last_heap: i64,
        measure: Measure,
    ) -> Result<Option<Period>> {
        match theorem_of(cx, game)? {
            Some(theorem) if !theorem.is_local() => self.row_period(cx, game, last_heap, measure),
            _ => Ok(None),
        }
    }

    fn quotient(
        &mut self,
        cx: &mut Context,
        position: &Sum,
        main: GameId,
    ) -> Result<Option<Quotient>> {
        if self.is_plain(cx, position, Need::Outcome)? {
            return Ok(None);
        }
        let (world, mix) = (cx.world, mix_of(position));
        let shape = if *mix == [main] { cx.classes.shape(world, main)? } else { None };
        let runner = self.runners.entry(mix).or_default();
        // Only the first rung is the misère quotient itself, and work always starts with that.
        let allowance = Allowance::Steps(BRIEF + position.len() as u64);
        let Attempt::Done(_) = runner.attempt(cx, position, Need::Outcome, allowance)? else {
            return Ok(None);
        };
        let first_heap = shape.map(|shape| shape.lowest);
        let engine = runner.ladder.covering(position, world.budget())?;
        engine.map(|it| it.summary(world, main, first_heap, Some(position))).transpose()
    }

    fn forget(&mut self, game: GameId) {
        self.search.forget(game);
        self.runners.retain(|mix, runner| !mix.contains(&game) && !runner.ladder.has_game(game));
        self.disappointments = [0; 2];
    }

    fn states<'a>(&'a self, world: &'a World, game: GameId) -> States<'a> {
        let in_quotients = self.engines().flat_map(move |engine| engine.states(world, game));
        Box::new(self.search.states(world, game).chain(in_quotients))
    }

    fn has_stopped_early(&self) -> bool {
        self.search.has_stopped_early()
    }

    fn methods(&self, game: GameId) -> Vec<String> {
        let describe = |engine: &QuotientEngine| {
            let (order, cap) = (engine.quotient().monoid.order(), engine.quotient().cap);
            let told = if cap > 1 { format!(" for the values below {cap}") } else { String::new() };
            let period = engine.proved_row(game).map(|row| row.proof.cycle);
            let period =
                period.map(|it| format!(", with period {} from heap {}", it.period, it.start));
            format!(
                "a verified misère quotient of order {order}{told}{}",
                period.unwrap_or_default()
            )
        };
        let quotients = self.engines().filter(|engine| engine.has_game(game)).map(describe);
        self.search.methods(game).into_iter().chain(quotients).collect()
    }
}

const ONE_ANSWERS: &str = "either the search or a quotient has answered";

/// The engine covers the position, and so every option of it.
fn add_moves_to_losing_elements(
    engine: &mut QuotientEngine,
    world: &World,
    found: &mut MoveCollector,
) -> Result<()> {
    let (position, budget) = (found.position(), world.budget());
    let monoid = std::sync::Arc::clone(&engine.quotient().monoid);
    // For each part from the last: its element, and the product of the parts after it.
    let (mut ahead, mut later) = (MeteredVec::default(), ONE);
    for part in (0..position.len()).rev().map(|index| position.part(index)) {
        let x = engine.element(part.game, part.state, budget)?.expect("the position is covered");
        ahead.push((x, later), budget)?;
        later = monoid.product(later, monoid.power(x, part.copies));
    }
    let mut earlier = ONE;
    while let Some((part, (x, later))) = found.next_part().zip(ahead.pop()) {
        let with_other_copies = monoid.product(earlier, monoid.power(x, part.copies - 1));
        let rest = monoid.product(with_other_copies, later);
        earlier = monoid.product(with_other_copies, x);
        let row = engine.proved_row(part.game);
        match row.and_then(|row| Listing::losing_beside(rest, part, row, engine.quotient())) {
            Some(listing) => found.add_listed(&listing)?,
            None => found.add_if(|option| {
                let left = engine.product(option, budget)?.expect("options come first");
                Ok(engine.quotient().is_losing(monoid.product(rest, left)))
            })?,
        }
    }
    Ok(())
}
