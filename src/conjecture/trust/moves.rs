//! Winning moves of a position whose verdict is conjectured. Every move comes from the rules, so it
//! is legal whatever becomes of the conjecture.

use super::{Conjecturing, Need};
use crate::base::answer::{Outcome, Verdict};
use crate::base::error::{Error, Result};
use crate::exact::moves::{self, Choice};
use crate::language::eval::{CONTINUE, World};
use crate::language::position::Move;
use crate::language::program::{GameId, Symbols};
use crate::language::sum::{Part, Sum};

/// A component's moves are all looked at if listing them takes no more than this.
const STEPS_TO_LIST: u64 = 1 << 19;
/// For finding the move to an option that has been worked out.
const STEPS_TO_MATCH: u64 = 1 << 23;

/// What a component must be turned into.
#[derive(Clone, Copy)]
pub(super) enum Goal {
    /// From a component with the value `now`.
    Value { wanted: u64, now: u64 },
    /// The component is the whole position.
    Loss,
}

impl Goal {
    pub fn need(self) -> Need {
        if let Self::Value { .. } = self { Need::Value } else { Need::Outcome }
    }

    pub fn value(self) -> u64 {
        if let Self::Value { wanted, .. } = self { wanted } else { 0 }
    }
}

impl Conjecturing {
    pub(super) fn guessed_moves(
        &mut self,
        world: &World,
        position: &Sum,
        verdict: &Verdict,
        main: GameId,
        most: usize,
    ) -> Result<Vec<Move>> {
        if verdict.outcome != Outcome::Win {
            return Ok(Vec::new());
        }
        let mut is_complete = true;
        let found = moves::by_component(world, position, main, most, |part, _| {
            let goal = self.goal(world, verdict, part)?;
            if most == 1 && self.is_slow_to_judge(world, part)? {
                is_complete = false;
                match (self.climbed_choice(world, part, goal, main)?, goal) {
                    (Some(choice), _) => return Ok(vec![choice]),
                    (None, Goal::Value { wanted, now }) if wanted > now => return Ok(Vec::new()),
                    (None, _) => {}
                }
            }
            match self.listed_choices(world, part, goal, main, most)? {
                Some(choices) => return Ok(choices),
                None if most > 1 => return Err(too_many()),
                None => is_complete = false,
            }
            // Some component can always lower its value, which is the surer thing to look for.
            match goal {
                Goal::Value { wanted, now } if wanted > now => Ok(Vec::new()),
                _ => Ok(self.some_choice(world, part, goal, main)?.into_iter().collect()),
            }
        })?;
        match found.is_empty() && most > 0 {
            true if is_complete => Err(Error::limit(
                "by the conjecture this position is won, yet none of its moves wins",
            )
            .note("so the conjecture is false")),
            true => Err(Error::limit(
                "no winning move was found among the very many moves of this position",
            )),
            false => Ok(found),
        }
    }

    pub(super) fn count_guessed_moves(
        &mut self,
        world: &World,
        position: &Sum,
        verdict: &Verdict,
    ) -> Result<u128> {
        let mut parts = position.parts().filter(|_| verdict.outcome == Outcome::Win);
        parts.try_fold(0u128, |count, part| {
            let goal = self.goal(world, verdict, part)?;
            let each = self
                .listed_choices(world, part, goal, Symbols::MAIN, usize::MAX)?
                .ok_or_else(too_many)?;
            Ok(count.saturating_add(each.len() as u128 * u128::from(part.copies)))
        })
    }

    fn goal(&mut self, world: &World, verdict: &Verdict, part: Part) -> Result<Goal> {
        let Some(total) = verdict.value.filter(|_| self.values_xor(world)) else {
            return Ok(Goal::Loss);
        };
        let now = self.known_value(world, part)?.ok_or_else(too_many)?.value;
        Ok(Goal::Value { wanted: now ^ u64::from(total), now })
    }

    /// `None` if that cannot be told.
    pub(super) fn meets(
        &mut self,
        world: &World,
        option: &Sum,
        goal: Goal,
    ) -> Result<Option<bool>> {
        Ok(self.quick_verdict(world, option, goal.need())?.and_then(|verdict| match goal {
            Goal::Value { wanted, .. } => verdict.value.map(|value| u64::from(value) == wanted),
            Goal::Loss => Some(verdict.outcome == Outcome::Loss),
        }))
    }

    /// `None` if the moves are too many, or some cannot be judged.
    fn listed_choices(
        &mut self,
        world: &World,
        part: Part,
        goal: Goal,
        main: GameId,
        most: usize,
    ) -> Result<Option<Vec<Choice>>> {
        let list = || world.for_each_move(part.game, part.state, &mut |_, _| CONTINUE);
        if world.budget().briefly(STEPS_TO_LIST, list)?.is_none() {
            return Ok(None);
        }
        let mut is_sure = true;
        let choices = moves::choices(world, part, main, most, |option| {
            let meets = self.meets(world, option, goal)?;
            is_sure &= meets.is_some();
            Ok(meets == Some(true))
        })?;
        Ok(is_sure.then_some(choices))
    }

    /// Whether the formula may take square-root time for each option.
    fn is_slow_to_judge(&mut self, world: &World, part: Part) -> Result<bool> {
        let guess = self.guesses.of(world, part)?;
        Ok(guess.is_some_and(|guess| guess.formula.term.short_step().is_some()))
    }

    /// Works out which option meets the goal, and then looks for a move to it.
    fn climbed_choice(
        &mut self,
        world: &World,
        part: Part,
        goal: Goal,
        main: GameId,
    ) -> Result<Option<Choice>> {
        let Some((axis, heap)) = self.climbed_heap(world, part, goal)? else { return Ok(None) };
        let found = world.budget().briefly(STEPS_TO_MATCH, || {
            moves::choices(world, part, main, 1, |option| {
                let is_there = option.lone().is_some_and(|it| it.state.get(axis) == Some(&heap));
                Ok(is_there && self.meets(world, option, goal)? == Some(true))
            })
        })?;
        Ok(found.and_then(|mut choices| choices.pop()))
    }

    fn some_choice(
        &mut self,
        world: &World,
        part: Part,
        goal: Goal,
        main: GameId,
    ) -> Result<Option<Choice>> {
        match self.choice_near_an_end(world, part, goal, main)? {
            None => self.probe(world, part, goal, main),
            found => Ok(found),
        }
    }
}

fn too_many() -> Error {
    Error::limit("this position has too many moves to find all the winning ones from a formula")
}
