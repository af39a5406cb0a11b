//! What `expect`, `judge` and `generate` ask of whoever runs them.

use std::ops::RangeInclusive;

use super::{CONTINUE, Evaluator, List, Value, World};
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, MeteredVec};
use crate::base::number::saturating_usize;
use crate::language::program::{Clause, Expr, GameId, Node, Query, StateExpr, Stray, Target};
use crate::language::sum::Sum;

/// A shorter range of heaps is listed.
const SHORTEST_RANGE: usize = 16;

pub(crate) trait Oracle {
    fn answer(&mut self, world: &World, question: Question) -> Result<Value>;

    /// Any number up to `most`, each as likely.
    fn random(&mut self, most: u64) -> u64;
}

pub(crate) struct Question {
    pub query: Query,
    /// The components, but for those of `ranges`.
    pub position: Sum,
    /// None where the order of the components matters.
    pub ranges: MeteredVec<HeapRange>,
    /// Those after the position.
    pub arguments: Vec<i64>,
    /// How many items of the answer will be looked at.
    pub most: usize,
}

/// Consecutive heaps, all in range.
pub(crate) struct HeapRange {
    pub game: GameId,
    pub heaps: RangeInclusive<i64>,
}

impl Question {
    /// Moves the heaps of the ranges into the position.
    pub fn list_ranges(&mut self, budget: &Budget) -> Result<()> {
        for HeapRange { game, heaps } in std::mem::take(&mut self.ranges).iter() {
            self.position.push_heaps(*game, heaps.clone(), budget)?;
        }
        Ok(())
    }
}

impl<'a> Evaluator<'a> {
    pub fn oracle(&mut self) -> Result<&mut (dyn Oracle + 'a)> {
        // Only an endless comprehension is ever computed away from its block or claim.
        self.oracle.as_deref_mut().ok_or_else(|| {
            Error::invalid("an endless set cannot ask about positions, nor be random")
                .help("give its loop an end")
        })
    }

    /// `expr` is a question. If it gives a list, only the item at `index` is wanted.
    pub(super) fn ask(&mut self, expr: &Expr, index: Option<i64>) -> Result<Value> {
        let Node::Query(query, target, arguments) = &expr.node else { unreachable!("it asks") };
        let index = index.and_then(|index| u64::try_from(index).ok());
        let mut question = Question {
            query: *query,
            position: Sum::default(),
            ranges: MeteredVec::default(),
            arguments: Vec::new(),
            most: index.map_or(usize::MAX, |index| saturating_usize(index + 1)),
        };
        self.write_asked(target, &mut question)?;
        for (argument, least) in arguments.iter().zip(Query::LEAST_ARGUMENTS) {
            question.arguments.push(self.int_from(least, argument)?);
        }
        let world = self.world;
        self.oracle()?.answer(world, question)
    }

    /// An integer that must be at least `least`.
    pub fn int_from(&mut self, least: i64, expr: &Expr) -> Result<i64> {
        match self.int(expr)? {
            value if value >= least => Ok(value),
            value => Err(Error::invalid(format!("this must be at least {least}, and is {value}"))
                .at(&expr.span)),
        }
    }

    fn write_asked(&mut self, target: &Target, question: &mut Question) -> Result<()> {
        match target {
            Target::Sum(parts) => {
                parts.iter().try_for_each(|part| self.write_asked(part, question))
            }
            Target::Choice { condition, then, otherwise } => {
                let chosen = if self.truth(condition)? { then } else { otherwise };
                self.write_asked(chosen, question)
            }
            Target::Each { clauses, of } => {
                let flow = match self.heaps_of_last_loop(clauses, of) {
                    Some((outer, source, game)) => self.for_each_case(outer, &mut |this| {
                        let heaps = this.list(source)?;
                        this.write_heaps(game, &heaps, (&clauses[outer.len()], of), question)?;
                        CONTINUE
                    }),
                    None => self.for_each_case(clauses, &mut |this| {
                        this.write_asked(of, question).and(CONTINUE)
                    }),
                };
                flow.map(drop)
            }
            _ => self.write_target(target, 1, Stray::Refused, &mut question.position).map(drop),
        }
    }

    /// If each item of the last loop is a heap as it is: the clauses before, its list and the game.
    fn heaps_of_last_loop<'t>(
        &self,
        clauses: &'t [Clause],
        of: &Target,
    ) -> Option<(&'t [Clause], &'t Expr, GameId)> {
        let [outer @ .., Clause::For { variable, source }] = clauses else { return None };
        let Target::State { game, state: StateExpr::Fields(fields), .. } = of else { return None };
        let is_the_item =
            matches!(fields[..], [Expr { node: Node::Local(slot), .. }] if slot == variable.slot);
        (is_the_item && self.world.program().signature(*game).is_heap())
            .then_some((outer, source, *game))
    }

    fn write_heaps(
        &mut self,
        game: GameId,
        heaps: &List,
        (last_loop, of): (&Clause, &Target),
        question: &mut Question,
    ) -> Result<()> {
        let budget = self.world.budget();
        let rules = self.world.program().rules(game).expect("a heap has rules");
        let (lowest, highest) = self.ends(&rules.bounds[0])?;
        let fits = |heap: &i64| (lowest..=highest).contains(heap);
        let may_stay_whole = heaps.len() >= SHORTEST_RANGE && !question.query.is_about_moves();
        let mut listed = heaps.clone();
        match (heaps.as_run(), heaps.as_ints()) {
            (Some(run), _) if !fits(run.start()) => {}
            (Some(run), _) if !fits(run.end()) => listed = List::of_ints(&[highest + 1], budget)?,
            (Some(heaps), _) if may_stay_whole => {
                return question.ranges.push(HeapRange { game, heaps }, budget);
            }
            (_, Some(heaps)) if heaps.iter().all(fits) => {
                return question.position.push_heaps(game, heaps.iter().copied(), budget);
            }
            _ => {}
        }
        // The usual way, which also has the words for an item that is no heap.
        budget.lease(listed.len().saturating_mul(Sum::BYTES_PER_HEAP))?;
        let each = &mut |this: &mut Self| this.write_asked(of, question).and(CONTINUE);
        self.for_each_binding(&last_loop.variables()[0], listed.iter(), &[], each).map(drop)
    }
}
