//! Guesses whether an integer is a set of bits. Its states then lie far apart, and a grid would
//! sweep through many that play never reaches. Either engine gives the right value.

use crate::base::error::Result;
use crate::base::operator::Arith;
use crate::language::eval::{CONTINUE, World};
use crate::language::program::{Expr, GameId, Node, Rule};

/// Among large numbers, a line of play of small steps is longer than this unless they are masks.
const LONGEST_LINE: usize = 1 << 10;
const LARGE: i64 = 1 << 12;
const STEPS_ALLOWED: u64 = 1 << 15;

pub(super) fn is_played_as_a_mask(world: &World, game: GameId, state: &[i64]) -> Result<bool> {
    let Some(rules) = world.program().rules(game) else { return Ok(false) };
    if !world.program().signature(game).is_integers()
        || !rules.rules.iter().any(|rule| takes_bits(rule, state.len()))
    {
        return Ok(false);
    }
    let (mut state, mut is_large) = (state.to_vec(), false);
    let walk = world.budget().briefly(STEPS_ALLOWED, || {
        for _ in 0..LONGEST_LINE {
            is_large |= state.iter().any(|&word| word >= LARGE);
            let Ok(nearest) = nearest_option(world, game, &state) else { return Ok(false) };
            let Some(next) = nearest else { return Ok(is_large) };
            state = next;
        }
        Ok(false)
    })?;
    Ok(walk == Some(true))
}

/// Whether the rule gives a coordinate to an operator on bits, or to a function that may be one.
fn takes_bits(rule: &Rule, coordinates: usize) -> bool {
    use Arith::{BitAnd, BitOr, ShiftRight, Xor};
    let is_coordinate = |expr: &Expr| matches!(expr.node, Node::Local(slot) if slot < coordinates);
    let (mut rule, mut is_found) = (rule.clone(), false);
    let mut inspect = |expr: &mut Expr| {
        expr.walk(&mut |expr| match &expr.node {
            Node::Arith(BitAnd | BitOr | Xor | ShiftRight, a, b) => {
                is_found |= is_coordinate(a) || is_coordinate(b)
            }
            Node::Call(_, arguments) => is_found |= arguments.iter().any(is_coordinate),
            _ => {}
        })
    };
    rule.clauses.iter_mut().for_each(|clause| clause.for_each_expr(&mut inspect));
    rule.target.for_each_expr(&mut inspect);
    is_found
}

/// The component of an option that differs least from the state.
fn nearest_option(world: &World, game: GameId, state: &[i64]) -> Result<Option<Vec<i64>>> {
    let distance = |to: &[i64]| to.iter().zip(state).map(|(a, b)| a.abs_diff(*b)).max();
    let mut nearest: Option<Vec<i64>> = None;
    world.for_each_move(game, state, &mut |option, _| {
        for part in option.parts().filter(|part| part.game == game) {
            if nearest.as_ref().is_none_or(|best| distance(part.state) < distance(best)) {
                nearest = Some(part.state.to_vec());
            }
        }
        CONTINUE
    })?;
    Ok(nearest)
}
