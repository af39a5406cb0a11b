//! The one move to suggest, under any convention.

use super::answers::Answers;
use super::engines::{Engines, Play};
use super::moves;
use crate::base::answer::Outcome;
use crate::base::error::Result;
use crate::language::eval::{BREAK, CONTINUE, World};
use crate::language::position::{Move, Position};
use crate::language::program::GameId;
use crate::language::sum::Sum;

/// The work allowed for finding how to hold out longest in a lost position.
const HOLDING_OUT: u64 = 1 << 21;

pub(crate) fn best_move(
    answers: &mut dyn Answers,
    world: &World,
    position: &Sum,
    main: GameId,
) -> Result<Option<Move>> {
    let is_loopy = answers.exact_mut().play(world, position)? == Play::Loopy;
    if is_loopy && answers.exact_mut().loopy(world).ready_remoteness(position)?.is_some() {
        return answers.exact_mut().move_by_remoteness(world, position, main);
    }
    match answers.outcome(world, position)? {
        Outcome::Win if is_loopy => {
            let mut loopy = answers.exact_mut().loopy(world);
            let tally = loopy.tally(position)?.expect("whole positions have a remoteness");
            loopy.advancing_move(position, tally, main)
        }
        Outcome::Win => Ok(answers.winning_moves(world, position, main, 1)?.pop()),
        Outcome::Draw => first_move_to(world, position, main, |after| {
            Ok(answers.outcome(world, after)? == Outcome::Draw)
        }),
        Outcome::Loss => {
            if let Some(slowest) = world.budget().briefly(HOLDING_OUT, || {
                answers.exact_mut().move_by_remoteness(world, position, main)
            })? {
                return Ok(slowest);
            }
            match world
                .budget()
                .briefly(HOLDING_OUT, || small_move(world, position, main))?
                .flatten()
            {
                Some(small) => Ok(Some(small)),
                None => Ok(answers.exact_mut().moves(world, position, main, 1)?.pop()),
            }
        }
    }
}

impl Engines {
    /// The quickest win, the slowest loss, or a move that keeps a draw.
    fn move_by_remoteness(
        &mut self,
        world: &World,
        position: &Sum,
        main: GameId,
    ) -> Result<Option<Move>> {
        let wanted = self.remoteness(world, position)?.one_move_later();
        first_move_to(world, position, main, |after| Ok(self.remoteness(world, after)? == wanted))
    }
}

/// The first move that leaves a position that `is_wanted`.
fn first_move_to(
    world: &World,
    position: &Sum,
    main: GameId,
    mut is_wanted: impl FnMut(&Sum) -> Result<bool>,
) -> Result<Option<Move>> {
    let mut first = moves::by_component(world, position, main, 1, |part, most| {
        moves::choices(world, part, main, most, |option| {
            is_wanted(&position.after(part, option, world.budget())?)
        })
    })?;
    Ok(first.pop())
}

/// A move that changes little: in the largest component, the one of its first few that leaves most.
fn small_move(world: &World, position: &Sum, main: GameId) -> Result<Option<Move>> {
    const MOVES_TRIED: usize = 64;
    let Some(largest) = position.parts().max_by_key(|part| part.state) else { return Ok(None) };
    let mut tried = Vec::new();
    world.for_each_move(largest.game, largest.state, &mut |option, origin| {
        let to = Position::new(world, option, main).sorted();
        tried.push(moves::Choice { to, line: origin.line });
        if tried.len() < MOVES_TRIED { CONTINUE } else { BREAK }
    })?;
    // Of equal choices, the one from the first rule.
    let mut best = tried.into_iter().rev().max_by(|a, b| a.to.cmp(&b.to));
    let mut moves = moves::by_component(world, position, main, 1, |part, _| {
        Ok(best.take_if(|_| part == largest).into_iter().collect())
    })?;
    Ok(moves.pop())
}
