//! The position that a target stands for, and the moves from a state.

use super::{BREAK, CONTINUE, Evaluator, Flow, Value, World};
use crate::base::error::{Error, Result};
use crate::base::text::Span;
use crate::language::program::{GameId, Rule, Stray, Target};
use crate::language::sum::{Part, Sum};

/// Where in the file a move comes from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin<'a> {
    pub line: usize,
    /// The rule as written. An edge of a graph has none.
    pub rule: Option<&'a Span>,
    /// The items that a `take` names.
    pub taken: Option<&'a Value>,
}

/// Is shown the components that a move leaves. The same move may come more than once.
pub(crate) type MoveVisitor<'a> = &'a mut dyn FnMut(&Sum, Origin) -> Result<Flow>;

impl World {
    /// Visits the moves from a state that is in range, in the order of the rules.
    pub fn for_each_move(&self, game: GameId, state: &[i64], visit: MoveVisitor) -> Result<()> {
        if let Some(rules) = self.program().rules(game) {
            return self.for_each_move_by(&rules.rules, game, state, visit);
        }
        let edges = self.edges(game)?;
        let first = edges.partition_point(|edge| edge.from < state[0]);
        let mut option = Sum::default();
        for edge in edges[first..].iter().take_while(|edge| edge.from == state[0]) {
            self.budget().tick(1)?;
            option.clear();
            option.push(Part { game, state: &[edge.to], copies: 1 }, self.budget())?;
            if visit(&option, Origin { line: edge.line, rule: None, taken: None })?.is_break() {
                break;
            }
        }
        Ok(())
    }

    /// Visits the moves that some of the game's rules make.
    pub fn for_each_move_by(
        &self,
        rules: &[Rule],
        game: GameId,
        state: &[i64],
        visit: MoveVisitor,
    ) -> Result<()> {
        let written = &self.program().rules(game).expect("the rules are this game's").written;
        let mut evaluator = Evaluator::new(self);
        let mut option = Sum::default();
        self.budget().tick(1)?;
        evaluator.bind_state(game, state)?;
        for rule in rules {
            let origin =
                Origin { line: rule.line, rule: Some(&written[rule.written]), taken: None };
            let taken = rule.as_take().map(|take| take.taken);
            let flow = evaluator.for_each_case(&rule.clauses, &mut |evaluator| {
                option.clear();
                // The target may use the variable's slot again.
                let taken = taken.and_then(|slot| evaluator.variable(slot).cloned());
                match evaluator.write_target(&rule.target, 1, rule.stray, &mut option)? {
                    Placed::Whole => visit(&option, Origin { taken: taken.as_ref(), ..origin }),
                    Placed::OutOfRange => CONTINUE,
                }
            });
            let context = |error: Error| {
                error
                    .at(&written[rule.written])
                    .during(&format!("in a move from the position {}", self.describe(game, state)))
            };
            if flow.map_err(context)?.is_break() {
                break;
            }
        }
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Placed {
    Whole,
    OutOfRange,
}

impl Evaluator<'_> {
    /// A position that is asked about, so all of it must be in range.
    pub fn position(&mut self, target: &Target) -> Result<Sum> {
        let mut sum = Sum::default();
        self.write_target(target, 1, Stray::Refused, &mut sum)?;
        Ok(sum)
    }

    pub(super) fn write_target(
        &mut self,
        target: &Target,
        copies: i64,
        stray: Stray,
        sum: &mut Sum,
    ) -> Result<Placed> {
        let among_others = stray.among_others();
        match target {
            Target::State { game, state, span } => {
                self.write_state(*game, state, sum)?;
                match self.stray_coordinate(*game, sum.open_words())? {
                    None => {
                        sum.close(*game, copies as u64, self.world.budget()).map(|()| Placed::Whole)
                    }
                    Some(index) if stray == Stray::Refused => {
                        Err(self.out_of_range(*game, sum.open_words(), index).at(span))
                    }
                    Some(_) => Ok(Placed::OutOfRange),
                }
            }
            Target::Sum(parts) => {
                for part in parts {
                    if self.write_target(part, copies, among_others, sum)? == Placed::OutOfRange {
                        return Ok(Placed::OutOfRange);
                    }
                }
                Ok(Placed::Whole)
            }
            Target::Copies { count, of } => match self.int(count)? {
                0 => Ok(Placed::Whole),
                negative @ ..0 => {
                    Err(Error::invalid(format!("there cannot be {negative} copies"))
                        .at(&count.span))
                }
                each => {
                    let overflow = || Error::overflow().at(&count.span);
                    self.write_target(
                        of,
                        copies.checked_mul(each).ok_or_else(overflow)?,
                        among_others,
                        sum,
                    )
                }
            },
            Target::Each { clauses, of } => {
                let flow = self.for_each_case(clauses, &mut |this| match this.write_target(
                    of,
                    copies,
                    among_others,
                    sum,
                )? {
                    Placed::Whole => CONTINUE,
                    Placed::OutOfRange => BREAK,
                })?;
                Ok(if flow.is_break() { Placed::OutOfRange } else { Placed::Whole })
            }
            Target::Choice { condition, then, otherwise } => {
                let chosen = if self.truth(condition)? { then } else { otherwise };
                self.write_target(chosen, copies, stray, sum)
            }
        }
    }
}
