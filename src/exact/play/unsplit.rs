//! Misère play of a lone component that never splits. Its values obey the mex rule, except that a
//! state with no move has the value 1, so the explorer of normal play finds them.

use super::Context;
use super::classes::Class;
use crate::base::error::Result;
use crate::base::limits::Allowance;
use crate::base::table::Measure;
use crate::engine::explore::{BYTES_PER_SEARCHED_STATE, Explorer, check_reach};
use crate::language::eval::World;
use crate::language::program::{GameId, Target};
use crate::language::sum::Sum;

#[derive(Default)]
pub(super) struct Unsplit {
    never_splits: foldhash::HashMap<GameId, bool>,
    explorer: Option<Explorer>,
}

impl Unsplit {
    /// `None` for any other position. For an outcome, all that the number tells is whether it is zero.
    pub fn answer(&mut self, cx: &mut Context, position: &Sum, of: Measure) -> Result<Option<u64>> {
        let (world, Some(part)) = (cx.world, position.lone()) else { return Ok(None) };
        if !self.takes(cx, part.game)? {
            return Ok(None);
        }
        let explorer = self.explorer.get_or_insert_with(|| Explorer::new(world, true));
        let mut explore = || explorer.answer(world, &mut (), part.game, part.state, of);
        // A search for a win need not visit all that play can reach, so it is given longer.
        let steps = if of == Measure::Outcome { 1 << 25 } else { 1 << 17 };
        if let Some(value) = world.budget().within(Allowance::Steps(steps), &mut explore)? {
            return Ok(Some(value));
        }
        check_reach(world, part.game, part.state, BYTES_PER_SEARCHED_STATE)?;
        explore().map(Some)
    }

    /// Heaps of a known shape have better ways, so play must reach none.
    pub fn takes(&mut self, cx: &mut Context, game: GameId) -> Result<bool> {
        if let Some(&known) = self.never_splits.get(&game) {
            return Ok(known);
        }
        let (program, mut games, mut is_taken) = (cx.world.program(), vec![game], true);
        let mut seen: foldhash::HashSet<GameId> = games.iter().copied().collect();
        while let Some(next) = games.pop().filter(|_| is_taken) {
            let kinds = program.signature(next).coordinates();
            is_taken &= kinds.iter().all(|(_, kind)| kind.is_integer() || kind.as_list().is_some())
                && cx.classes.of(cx.world, next)? == Class::Any;
            for rule in program.rules(next).into_iter().flat_map(|rules| &rules.rules) {
                is_taken &= leaves_at_most_one(&rule.target);
                rule.target.for_each_game(&mut |to| games.extend(seen.insert(to).then_some(to)));
            }
        }
        self.never_splits.insert(game, is_taken);
        Ok(is_taken)
    }

    pub fn forget(&mut self, game: GameId) {
        self.never_splits.remove(&game);
        self.explorer.iter_mut().for_each(|explorer| explorer.forget(game));
    }

    pub fn has_taken(&self, game: GameId) -> bool {
        self.never_splits.get(&game) == Some(&true)
    }

    pub fn has_stopped_early(&self) -> bool {
        self.explorer.as_ref().is_some_and(|explorer| explorer.effort.won_early > 0)
    }

    pub fn states(&self, world: &World, game: GameId) -> impl Iterator<Item = Vec<i64>> {
        self.explorer.iter().flat_map(move |explorer| explorer.states(world, game))
    }
}

fn leaves_at_most_one(target: &Target) -> bool {
    match target {
        Target::State { .. } => true,
        Target::Sum(parts) => parts.is_empty(),
        Target::Choice { then, otherwise, .. } => {
            leaves_at_most_one(then) && leaves_at_most_one(otherwise)
        }
        Target::Copies { .. } | Target::Each { .. } => false,
    }
}
