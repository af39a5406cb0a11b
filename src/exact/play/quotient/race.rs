//! Lets the search and the quotients take turns, since either can be hopeless where the other is
//! quick. Both keep what they have finished, and the quotients spend only what the search has.

use super::ladder::{Ladder, Need, Reading};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::{Allowance, Budget};
use crate::base::remedy::Remedy;
use crate::exact::play::Context;
use crate::exact::play::misere::MiserePlay;
use crate::language::sum::Sum;

/// A position that the search settles in this many steps needs no quotient.
const FIRST_TURN: u64 = 1 << 16;
/// Quotients that have had a turn this long in vain will seldom come, so their share falls.
const LONG_TURN: u64 = 1 << 24;
const LATE_SHARE: u64 = 4;

/// Puts a question to the search, and keeps the answer.
pub(super) type Question<'a> = &'a mut dyn FnMut(&mut MiserePlay, &mut Context) -> Result<()>;

/// The side of the quotients, for one set of games.
#[derive(Default)]
pub(super) struct Runner {
    pub ladder: Ladder,
    /// The steps that it may spend. They add up over questions, so many easy searches count too.
    credit: u64,
    /// The length of its last turn, if that was in vain. The next must be longer.
    last_turn: u64,
}

impl Runner {
    /// `None` if the search answered first.
    pub fn race(
        &mut self,
        search: &mut MiserePlay,
        cx: &mut Context,
        position: &Sum,
        need: Need,
        question: Question,
    ) -> Result<Option<Reading>> {
        let (world, budget) = (cx.world, cx.world.budget());
        if let Some(reading) = self.ladder.look_up(world, position, need)? {
            return Ok(Some(reading));
        }
        // The search would write every copy out before it looked at the clock.
        let copies = position.parts().fold(0u64, |all, part| all.saturating_add(part.copies));
        self.credit += copies.min(LONG_TURN);
        let (mut turn, mut is_running, mut has_made_room) = (FIRST_TURN, true, false);
        loop {
            if is_running && self.credit >= FIRST_TURN.max(2 * self.last_turn) {
                let (steps, before) = (self.credit, budget.steps());
                let attempt = self.attempt(cx, position, need, Allowance::Steps(steps));
                self.credit = steps.saturating_sub(budget.steps() - before);
                self.last_turn = steps;
                match attempt? {
                    Attempt::Done(reading) => {
                        self.last_turn = 0;
                        return Ok(Some(reading));
                    }
                    Attempt::Unfinished => {}
                    Attempt::TooLarge => is_running = false,
                }
            }
            let before = budget.steps();
            let searched = budget.within(Allowance::Steps(turn), || question(search, cx));
            let share = if self.last_turn < LONG_TURN { 1 } else { LATE_SHARE };
            self.credit += (budget.steps() - before) / share;
            let error = match searched {
                Ok(Some(())) => return Ok(None),
                Ok(None) => {
                    turn = turn.saturating_mul(2);
                    continue;
                }
                Err(error) => of_room(error, budget)?,
            };
            // A search that is refused at once has taken no memory, and lacked none of ours.
            if turn > FIRST_TURN && !std::mem::replace(&mut has_made_room, true) {
                self.ladder.free_scratch();
                is_running = false;
                continue;
            } else if turn > FIRST_TURN {
                *search = MiserePlay::default();
            }
            let alone = Allowance::Time(budget.search_time());
            return match budget.toward(None, || self.attempt(cx, position, need, alone))? {
                Attempt::Done(reading) => Ok(Some(reading)),
                _ => Err(self.explained(error, cx, position)?),
            };
        }
    }

    pub fn attempt(
        &mut self,
        cx: &Context,
        position: &Sum,
        need: Need,
        allowance: Allowance,
    ) -> Result<Attempt> {
        let budget = cx.world.budget();
        match budget.within(allowance, || self.ladder.work_out(cx.world, position, need)) {
            Ok(reading) => Ok(reading.map_or(Attempt::Unfinished, Attempt::Done)),
            Err(error) => {
                of_room(error, budget)?;
                self.ladder.free_scratch();
                Ok(Attempt::TooLarge)
            }
        }
    }

    fn explained(&mut self, error: Error, cx: &Context, position: &Sum) -> Result<Error> {
        Ok(match self.ladder.look_up(cx.world, position, Need::Outcome)? {
            Some(_) => error
                .note("a misère quotient tells who wins, but none was found that tells the value")
                .remedy(Remedy::OutcomeOnly),
            None => error.note("no misère quotient was found that reaches this position"),
        })
    }
}

pub(super) enum Attempt {
    Done(Reading),
    Unfinished,
    TooLarge,
}

/// Gives an error back if it is about memory or size, and passes any other on.
pub(super) fn of_room(error: Error, budget: &Budget) -> Result<Error> {
    if error.kind() != ErrorKind::Limit || budget.check().is_err() {
        return Err(error);
    }
    Ok(error)
}
