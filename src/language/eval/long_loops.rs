//! The moves of a rule at chosen steps of one of its loops, for loops too long to run through.

use super::moves::{MoveVisitor, Origin, Placed};
use super::{CONTINUE, Evaluator, Flow, World};
use crate::base::error::Result;
use crate::language::program::{Clause, GameId, Rule};
use crate::language::sum::Sum;

/// One run of a `for` clause, with the variables before it set.
pub(crate) struct Loop<'a, 'w> {
    evaluator: &'a mut Evaluator<'w>,
    rule: &'a Rule,
    clause: usize,
    slot: usize,
    values: super::List,
}

impl Loop<'_, '_> {
    pub fn len(&self) -> u64 {
        self.values.size()
    }

    /// Visits the moves that the loop makes at this step, which is below its length.
    pub fn for_each_move_at(&mut self, step: u64, visit: MoveVisitor) -> Result<()> {
        let (rule, mut option) = (self.rule, Sum::default());
        self.evaluator.set(self.slot, self.values.nth(step));
        let flow =
            self.evaluator.for_each_case(&rule.clauses[self.clause + 1..], &mut |evaluator| {
                option.clear();
                match evaluator.write_target(&rule.target, 1, rule.stray, &mut option)? {
                    Placed::Whole => {
                        visit(&option, Origin { line: rule.line, rule: None, taken: None })
                    }
                    Placed::OutOfRange => CONTINUE,
                }
            });
        flow.map(drop)
    }
}

impl World {
    /// Visits each run of the rule's clause at this index, if that is a plain `for`.
    pub fn for_each_loop(
        &self,
        (rule, clause): (&Rule, usize),
        game: GameId,
        state: &[i64],
        visit: &mut dyn FnMut(&mut Loop) -> Result<Flow>,
    ) -> Result<()> {
        let Clause::For { variable, source } = &rule.clauses[clause] else { return Ok(()) };
        let mut evaluator = Evaluator::new(self);
        evaluator.bind_state(game, state)?;
        let flow = evaluator.for_each_case(&rule.clauses[..clause], &mut |evaluator| {
            let values = evaluator.list(source)?;
            visit(&mut Loop { evaluator, rule, clause, slot: variable.slot, values })
        });
        flow.map(drop)
    }
}
