//! Solving by walking the state space, which works for any rules.

mod explorer;
mod genera;
mod loopy;
mod memo;
mod mex;
mod misere;
mod positions;
mod reach;
mod reference;
mod remoteness;
mod short_wins;
mod store;
mod whole;

pub(crate) use explorer::{Explorer, Known};
pub(crate) use loopy::{Located, LoopyExplorer, Sums};
pub(crate) use memo::{Memo, Recurrence};
pub(crate) use mex::Mex;
pub(crate) use misere::{MisereExplorer, Profile, Temper};
pub(crate) use positions::{Node, Positions};
pub(crate) use reach::{BYTES_PER_SEARCHED_STATE, check_reach};
pub(crate) use reference::Reference;
pub(crate) use remoteness::Remoteness;
pub(crate) use short_wins::ShortWins;
pub(crate) use store::Store;
pub(crate) use whole::Whole;

use crate::base::error::Error;
use crate::language::eval::World;
use crate::language::program::GameId;

/// The error for play that can return to where it was. `path` leads from a state back to just
/// before itself.
fn cycle_error(world: &World, path: &[(GameId, Vec<i64>)]) -> Error {
    const SHOWN_AT_EACH_END: usize = 6;
    let show = |steps: &[(GameId, Vec<i64>)]| {
        steps.iter().map(|(game, state)| world.describe(*game, state)).collect::<Vec<_>>()
    };
    let mut steps = match path.len().checked_sub(2 * SHOWN_AT_EACH_END + 1) {
        Some(hidden @ 1..) => {
            let gap = vec![format!("({} more)", hidden + 1)];
            [show(&path[..SHOWN_AT_EACH_END]), gap, show(&path[path.len() - SHOWN_AT_EACH_END..])]
                .concat()
        }
        _ => show(path),
    };
    steps.push(steps[0].clone());
    let mut error = Error::invalid(format!("play can go round a cycle: {}", steps.join(" -> ")));
    if path.len() == 1 {
        error =
            error.help("this move changes nothing: rule it out with an `if`, or a narrower range");
    }
    let error = error.help(
        "if positions are meant to repeat, declare the game `loopy`: endless play is then a draw",
    );
    // The move that closes the cycle is found again, to point at its rule.
    let ((first_game, first), (game, last)) = (&path[0], &path[path.len() - 1]);
    let mut closing = None;
    _ = world.for_each_move(*game, last, &mut |option, origin| {
        if !option.parts().any(|part| part.game == *first_game && part.state == first) {
            return crate::language::eval::CONTINUE;
        }
        closing = Some((origin.rule.cloned(), origin.line));
        crate::language::eval::BREAK
    });
    match closing {
        Some((Some(rule), _)) => error.at(&rule).label("this rule closes the cycle"),
        Some((None, line)) => error.note(format!(
            "the edge that closes it comes from {}:{line}",
            world.program().source.name
        )),
        None => error,
    }
}
