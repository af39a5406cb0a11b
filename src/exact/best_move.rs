//! The one move to suggest, under any convention.

use super::answers::Answers;
use super::engines::Engines;
use super::moves;
use crate::base::answer::Outcome;
use crate::base::error::Result;
use crate::language::eval::{BREAK, CONTINUE, Origin, World};
use crate::language::position::{Move, Position};
use crate::language::program::GameId;
use crate::language::sum::{Part, Sum};

/// The work allowed for finding how to hold out longest in a lost position.
const HOLDING_OUT: u64 = 1 << 21;
/// The work of the first try at some winning move, and how many tries there are.
const FIRST_ROUND: u64 = 1 << 16;
const ROUNDS: u32 = 5;

pub(crate) fn best_move(
    answers: &mut dyn Answers,
    world: &World,
    position: &Sum,
    main: GameId,
) -> Result<Option<Move>> {
    let exact = answers.exact_mut();
    if let Some(careful) =
        exact.ask(world, position, |way, cx| way.careful_move(cx, position, main))?
    {
        return Ok(Some(careful));
    } else if answers.outcome(world, position)? == Outcome::Win {
        if let Some(easiest) = on_a_board(answers.exact_mut(), world, position, main)? {
            return Ok(Some(easiest));
        }
        return Ok(answers.winning_moves(world, position, main, 1)?.pop());
    }
    let (exact, budget) = (answers.exact_mut(), world.budget());
    let slowest = budget.briefly(HOLDING_OUT, || {
        let wanted = exact.remoteness(world, position)?.one_move_later();
        moves::first_move_leaving(world, position, main, |after| {
            Ok(exact.remoteness(world, after)? == wanted)
        })
    })?;
    if let Some(slowest) = slowest {
        return Ok(slowest);
    }
    match budget.briefly(HOLDING_OUT, || small_move(world, position, main))?.flatten() {
        Some(small) => Ok(Some(small)),
        None => Ok(exact.moves(world, position, main, 1)?.pop()),
    }
}

/// Any winning move. The first in order may take far longer to find than the outcome did, so the
/// options of a lone component are each given a little work, and then more.
pub(crate) fn some_winning_move(
    answers: &mut dyn Answers,
    world: &World,
    position: &Sum,
    main: GameId,
) -> Result<Option<Move>> {
    let budget = world.budget();
    if answers.outcome(world, position)? != Outcome::Win {
        return Ok(None);
    }
    if let Some(easiest) = on_a_board(answers.exact_mut(), world, position, main)? {
        return Ok(Some(easiest));
    }
    let Some(part) = position.lone() else { return best_move(answers, world, position, main) };
    for round in 0..ROUNDS {
        let (steps, mut found) = (FIRST_ROUND << (3 * round), None);
        match budget.briefly(steps, || best_move(answers, world, position, main)) {
            Ok(Some(best)) => return Ok(best),
            Err(error) if !error.is_invalid() => return Err(error),
            _ => {}
        }
        let mut try_option = |option: &Sum, origin: Origin| {
            match budget.briefly(steps >> 10, || answers.outcome(world, option)) {
                Ok(Some(Outcome::Loss)) => {}
                // Play need not go where the rules have a fault.
                Err(error) if !error.is_invalid() => return Err(error),
                _ => return CONTINUE,
            }
            let to = Position::new(world, option, main).sorted();
            found = Some(moves::Choice { to, line: origin.line });
            BREAK
        };
        budget
            .briefly(16 * steps, || world.for_each_move(part.game, part.state, &mut try_option))?;
        if found.is_some() {
            let only = |_: Part, _| Ok(found.take().into_iter().collect());
            return Ok(moves::by_component(world, position, main, 1, only)?.pop());
        }
    }
    best_move(answers, world, position, main)
}

/// The winning move that is the easiest to prove, if every component has static rules.
fn on_a_board(
    exact: &mut Engines,
    world: &World,
    position: &Sum,
    main: GameId,
) -> Result<Option<Move>> {
    if exact.is_reference || world.program().loopy {
        return Ok(None);
    }
    let boards = &mut exact.normal.shortcuts.boards;
    let Some((moved, choice)) = boards.winning_move(world, position, exact.misere, main)? else {
        return Ok(None);
    };
    let choices = |part: Part, _| Ok(Vec::from_iter((part == moved).then(|| choice.clone())));
    Ok(moves::by_component(world, position, main, 1, choices)?.pop())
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
