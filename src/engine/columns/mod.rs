//! Lists the moves from one state for the explorer, with each operator run over a column of cases.
//!
//! A loop turns each row into as many rows as it has turns, and a condition switches rows off. So
//! interpreting costs something for each operator, and next to nothing for each move. Options come
//! out as [`Key`]s, ready to be looked up together.
//!
//! The machine never reports an error. It gives up on a rule that it cannot compile, and on a
//! state where anything goes wrong or does not fit.

mod compiler;
mod comprehensions;
mod expressions;
mod kernels;
mod key;
mod list_ops;
mod lists;
mod loops;
mod machine;
mod nests;
mod op;
#[cfg(test)]
mod tests;

use compiler::Compiler;
use fearless_simd::{Level, dispatch};
pub(crate) use key::{Key, MARK_BITS, Packing};
use machine::{Machine, Stop};
use op::Op;
pub(crate) use op::ROWS;

use super::bytecode::STEPS_PER_CONSTANT;
use crate::base::error::Result;
use crate::base::limits::Lease;
use crate::language::eval::{Flow, World};
use crate::language::program::{GameId, RuleSet};
use crate::lower::{Lowerer, Order};

/// Where the options of a state go, at most [`ROWS`] at a time.
pub(crate) trait KeySink {
    /// Takes options that are each one state.
    fn add_states(&mut self, game: GameId, keys: &[Key]) -> Result<Flow>;

    /// Starts so many options that are sums, and gives the number of the first.
    fn open_sums(&mut self, count: usize) -> Result<i64>;

    /// Adds each state to the sum with that number. For an even number of copies it is negative.
    fn add_parts(&mut self, game: GameId, keys: &[Key], sums: &[i64]) -> Result<()>;

    /// Ends the last `count` sums.
    fn close_sums(&mut self, count: usize) -> Flow;
}

/// One game's rules, compiled under the current params.
pub(crate) struct ColumnRules {
    level: Level,
    machine: Machine,
    /// By rule.
    code: Vec<Option<Vec<Op>>>,
    _lease: Lease,
}

impl ColumnRules {
    /// `None` if its states have no keys, or there is no memory for a machine. With `hoists`, some
    /// work is done ahead of the conditions that guard it, which is faster unless it fails there.
    pub fn new(world: &World, game: GameId, rules: &RuleSet, hoists: bool) -> Option<Box<Self>> {
        let mut compiler = Compiler::new(world, game, hoists)?;
        let code = rules.rules.iter().map(|rule| {
            let mut lowerer = Lowerer::new(world, Order::Free);
            lowerer.patience = STEPS_PER_CONSTANT;
            compiler.rule(&lowerer.rule(game, rule))
        });
        let code: Vec<_> = code.collect();
        let _lease = world.budget().lease(compiler.plan.bytes()).ok()?;
        let machine = code.iter().any(Option::is_some).then(|| Machine::new(&compiler.plan))?;
        Some(Box::new(Self { level: Level::new(), machine, code, _lease }))
    }

    pub fn has_rule(&self, rule: usize) -> bool {
        self.code[rule].is_some()
    }

    /// Makes `state` the one that moves are from, if it fits. Tells whether it does.
    #[inline]
    pub fn load(&mut self, state: &[i64]) -> bool {
        self.machine.load(state)
    }

    /// Adds the moves of the rule at this index, in any order, until the sink has had enough. If it
    /// gives `None`, those added may not be all.
    pub fn run(
        &mut self,
        rule: usize,
        world: &World,
        sink: &mut dyn KeySink,
    ) -> Result<Option<Flow>> {
        let Some(code) = &self.code[rule] else { return Ok(None) };
        match dispatch!(self.level, simd => self.machine.run(simd, code, 1, world, sink)) {
            Ok(()) => Ok(Some(Flow::Continue(()))),
            Err(Stop::Enough) => Ok(Some(Flow::Break(()))),
            Err(Stop::Failed(error)) => Err(error),
            Err(Stop::GaveUp) => Ok(None),
        }
    }
}
