//! Lists the moves from one state in order, where columns cannot: rules are compiled to a register
//! machine whose integers and lists are typed in advance, so that a move allocates nothing.
//!
//! The machine never reports an error. It gives up on a rule that it cannot compile, and on a
//! state where anything goes wrong, and [`World::for_each_move_by`] takes over.

mod compiler;
mod expressions;
mod ints;
mod machine;
mod op;
#[cfg(test)]
mod tests;

use compiler::Compiler;
use machine::Machine;
use op::Op;

use crate::base::error::Result;
use crate::base::limits::Lease;
use crate::language::eval::{Flow, World};
use crate::language::program::{GameId, RuleSet};
use crate::language::sum::Sum;
use crate::lower::{Lowerer, Order};

/// The work allowed for a constant that play has not needed yet.
pub(super) const STEPS_PER_CONSTANT: u64 = 1 << 14;

/// Where the options of a state go.
pub(crate) trait Options {
    fn add(&mut self, option: &Sum) -> Result<Flow>;
}

/// One game's rules, compiled under the current params.
pub(crate) struct CompiledRules {
    machine: Machine,
    /// By rule.
    code: Vec<Option<Vec<Op>>>,
    _lease: Lease,
}

impl CompiledRules {
    /// `None` if there is no memory for a machine, or it has no registers for the coordinates.
    pub fn new(world: &World, game: GameId, rules: &RuleSet) -> Result<Option<Box<Self>>> {
        let Ok(_lease) = world.budget().lease(size_of::<Self>()) else { return Ok(None) };
        let Some(mut compiler) = Compiler::new(world, game) else { return Ok(None) };
        let code = rules.rules.iter().map(|rule| {
            let mut lowerer = Lowerer::new(world, Order::Kept);
            lowerer.patience = STEPS_PER_CONSTANT;
            compiler.rule(&lowerer.rule(game, rule))
        });
        let code = code.collect();
        // The compiler treats a limit as a rule that it cannot compile, so the clock is read again.
        world.budget().tick(1)?;
        Ok(Some(Box::new(Self { machine: compiler.machine, code, _lease })))
    }

    pub fn is_complete(&self) -> bool {
        self.code.iter().all(Option::is_some)
    }

    /// Makes `state` the one that moves are from.
    #[inline]
    pub fn load(&mut self, world: &World, game: GameId, state: &[i64]) {
        self.machine.load(world.fields(game, state));
    }

    /// Adds the moves of the rule at this index, in its own order, until there are enough. If it
    /// gives `None`, those added may not be all.
    pub fn run(
        &mut self,
        rule: usize,
        world: &World,
        options: &mut impl Options,
    ) -> Result<Option<Flow>> {
        let Some(code) = &self.code[rule] else { return Ok(None) };
        match self.machine.run(code, world, options) {
            Ok(flow) => Ok(Some(flow)),
            Err(machine::Stop::Failed(error)) if !error.is_invalid() => Err(error),
            Err(_) => Ok(None),
        }
    }
}
