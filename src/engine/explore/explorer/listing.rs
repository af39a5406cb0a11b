//! Lists a state's moves in the fastest way that suits each rule.

use super::gathering::Gathering;
use crate::base::error::Result;
use crate::engine::bytecode::{CompiledRules, Options};
use crate::engine::columns::ColumnRules;
use crate::language::eval::{BREAK, CONTINUE, Flow, World};
use crate::language::program::{GameId, RuleSet};

/// How many listings repay compiling the rules for the register machine, and for columns.
const COMPILED_AFTER: [u64; 2] = [16, 64];
/// Rules that could not be compiled are tried again after so many times the listings, as they may
/// have needed a constant that play had not yet computed.
const GROWTH: u64 = 16;

/// One game's compiled rules.
#[derive(Default)]
pub(super) struct Lister {
    listings: u64,
    registers: Option<Box<CompiledRules>>,
    columns: Option<Box<ColumnRules>>,
    /// After how many listings each of the two may be compiled again.
    next_compiled: [u64; 2],
    /// Whether columns have ever given up, which hoisting may have caused.
    has_given_up: bool,
}

impl Lister {
    fn is_due(&mut self, machine: usize) -> bool {
        let is_due = self.listings >= self.next_compiled[machine].max(COMPILED_AFTER[machine]);
        if is_due {
            self.next_compiled[machine] = self.listings * GROWTH;
        }
        is_due
    }

    fn compile(&mut self, world: &World, game: GameId, rules: &RuleSet) -> Result<()> {
        self.listings += 1;
        if self.is_due(0) && self.registers.as_ref().is_none_or(|it| !it.is_complete()) {
            self.registers = CompiledRules::new(world, game, rules)?;
        }
        let is_complete =
            |columns: &ColumnRules| (0..rules.rules.len()).all(|it| columns.has_rule(it));
        if self.is_due(1) && !self.columns.as_deref().is_some_and(is_complete) {
            self.columns = ColumnRules::new(world, game, rules, !self.has_given_up);
        }
        Ok(())
    }

    /// With `in_order`, the moves come as the evaluator gives them.
    pub fn list(
        &mut self,
        game: GameId,
        state: &[i64],
        in_order: bool,
        options: &mut Gathering,
    ) -> Result<Flow> {
        let (world, mut flow) = (options.world, Flow::Continue(()));
        let Some(rules) = world.program().rules(game) else {
            world.for_each_move(game, state, &mut |option, _| {
                options.add(option).inspect(|it| flow = *it)
            })?;
            return Ok(flow);
        };
        self.compile(world, game, rules)?;
        let mut columns = self.columns.as_mut().filter(|_| !in_order);
        columns.take_if(|columns| !columns.load(state));
        let (mut gives_up, mut is_loaded) = (false, false);
        for (index, rule) in rules.rules.chunks(1).enumerate() {
            let (start, mut listed) = (options.progress(), None);
            if let Some(columns) = columns.as_mut().filter(|columns| columns.has_rule(index)) {
                listed = columns.run(index, world, options)?;
                gives_up |= listed.is_none();
            }
            if let (None, Some(registers)) = (listed, &mut self.registers) {
                if !std::mem::replace(&mut is_loaded, true) {
                    registers.load(world, game, state);
                }
                options.go_back_to(start);
                listed = registers.run(index, world, options)?;
            }
            if listed.is_none() {
                options.go_back_to(start);
                world.for_each_move_by(rule, game, state, &mut |option, _| {
                    options.add(option).inspect(|it| flow = *it)
                })?;
            }
            if listed.unwrap_or(flow).is_break() {
                return BREAK;
            }
        }
        if gives_up && !std::mem::replace(&mut self.has_given_up, true) {
            self.columns = ColumnRules::new(world, game, rules, false);
        }
        CONTINUE
    }
}
