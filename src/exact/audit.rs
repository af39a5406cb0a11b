//! Warnings that only a run can give. Engines keep no record for them: afterwards, each rule is
//! tried on the states that were used until it makes a move, which is nearly always at once.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::diagnostic::Diagnostic;
use crate::base::error::Result;
use crate::base::limits::Allowance;
use crate::exact::engines::Engines;
use crate::language::check::zero_amount;
use crate::language::eval::{BREAK, Value, World};
use crate::language::program::{GameId, Rule};

/// The work allowed for trying one rule. If that does not settle it, there is no warning.
const STEPS_PER_RULE: u64 = 1 << 19;

#[derive(Default)]
pub(crate) struct Audit {
    /// For each written rule that has been tried, whether it is known to have made no move.
    idle: BTreeMap<(GameId, usize), bool>,
    /// Indices into the program's `amount_sources`.
    zero_amounts: BTreeSet<usize>,
}

impl Audit {
    /// Records what is known of a game, before it is forgotten.
    pub fn review(&mut self, world: &World, engines: &Engines, game: GameId) {
        let Some(rules) =
            world.program().rules(game).filter(|_| engines.states(world, game).next().is_some())
        else {
            return;
        };
        for written in 0..rules.written.len() {
            let idle = self.idle.entry((game, written)).or_insert(true);
            *idle &= !engines.has_stopped_early();
            if *idle {
                let first = rules.rules.partition_point(|rule| rule.written < written);
                let end = rules.rules.partition_point(|rule| rule.written <= written);
                let search = || makes_a_move(world, engines, game, &rules.rules[first..end]);
                *idle = matches!(
                    world.budget().within(Allowance::Steps(STEPS_PER_RULE), search),
                    Ok(Some(false))
                );
            }
        }
        for (index, (global, _)) in world.program().amount_sources.iter().enumerate() {
            let has_zero = match world.computed(*global) {
                Some(Value::List(set)) => {
                    set.contains(&Value::Int(0), world.budget()).unwrap_or(false)
                }
                other => matches!(other, Some(Value::Int(0))),
            };
            self.zero_amounts.extend(has_zero.then_some(index));
        }
    }

    /// `is_played` says whether every answer came from playing by the rules.
    pub fn warnings(
        &mut self,
        world: &World,
        engines: &Engines,
        is_played: bool,
    ) -> Vec<Diagnostic> {
        let program = world.program();
        program.game_ids().for_each(|game| self.review(world, engines, game));
        let idle = self.idle.iter().filter(|&(_, &idle)| idle && is_played).filter_map(|(&(game, written), _)| {
            let help = "check its conditions and ranges, unless the positions were just too small for it";
            Some(Diagnostic::warning("this rule never made a move", &program.rules(game)?.written[written], help))
        });
        idle.chain(
            self.zero_amounts.iter().map(|&index| zero_amount(&program.amount_sources[index].1)),
        )
        .collect()
    }
}

fn makes_a_move(world: &World, engines: &Engines, game: GameId, rules: &[Rule]) -> Result<bool> {
    let mut found = false;
    for state in engines.states(world, game) {
        world.for_each_move_by(rules, game, &state, &mut |_, _| {
            found = true;
            BREAK
        })?;
        if found {
            break;
        }
    }
    Ok(found)
}
