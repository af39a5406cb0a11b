//! Answers `sg`, `wins` and the like for `expect`, `judge` and `generate`.

use super::counting::{count_sums, for_each_run_of_range, value_counts, values_xor};
use super::random::Random;
use crate::base::answer::{Basis, Outcome};
use crate::base::error::{Error, Result};
use crate::base::limits::Budget;
use crate::base::number::saturating_usize;
use crate::base::remedy::Remedy;
use crate::base::table::{Entry, Measure};
use crate::exact::answers::Answers;
use crate::language::eval::{List, ListBuilder, Oracle, Question, Value, World};
use crate::language::position::Move;
use crate::language::program::{Query, Symbols};

pub(super) struct Adviser<'a> {
    pub answers: &'a mut dyn Answers,
    pub random: &'a mut Random,
}

impl Oracle for Adviser<'_> {
    fn answer(&mut self, world: &World, mut question: Question) -> Result<Value> {
        let (answers, budget) = (&mut *self.answers, world.budget());
        if question.query != Query::WinningMoves {
            question.position.merge_equal_parts();
        }
        let is = |wanted, answers: &mut dyn Answers, question| {
            Ok(Value::Bool(outcome(answers, world, question)? == wanted))
        };
        match question.query {
            Query::Wins => is(Outcome::Win, answers, question),
            Query::Loses => is(Outcome::Loss, answers, question),
            Query::Draws => is(Outcome::Draw, answers, question),
            Query::Sg => integer(value(answers, world, question)?),
            Query::Genus => {
                question.list_ranges(budget)?;
                match answers.measure(world, &question.position, Measure::Genus)?.0 {
                    Entry::Genus(genus) => Value::text(genus.to_string(), budget),
                    _ => unreachable!("a genus was asked for"),
                }
            }
            Query::CountWinningMoves => {
                integer(answers.count_winning_moves(world, &question.position)?)
            }
            Query::WinningMoves => {
                let Question { position, most, .. } = &question;
                let mut list = ListBuilder::new(budget);
                for winning in answers.winning_moves(world, position, Symbols::MAIN, *most)? {
                    list.push(move_value(&winning, budget)?)?;
                }
                list.finish().map(Value::List)
            }
            Query::ValueCounts => value_counts(answers, world, &question).map(Value::List),
            Query::CountLosing | Query::CountWinning => {
                count_sums(answers, world, question).map(Value::Int)
            }
        }
    }

    fn random(&mut self, most: u64) -> u64 {
        self.random.up_to(most)
    }
}

fn outcome(answers: &mut dyn Answers, world: &World, mut question: Question) -> Result<Outcome> {
    if !question.ranges.is_empty() && values_xor(answers, world) {
        return value(answers, world, question).map(Outcome::of_value);
    }
    question.list_ranges(world.budget())?;
    answers.outcome(world, &question.position)
}

fn value(answers: &mut dyn Answers, world: &World, mut question: Question) -> Result<u64> {
    if !values_xor(answers, world) {
        question.list_ranges(world.budget())?;
    }
    let mut of_ranges = 0;
    for range in question.ranges.iter() {
        for_each_run_of_range(answers, world, range, Measure::Value, &mut |run| {
            of_ranges ^= run.xor();
            Ok(())
        })?;
    }
    match answers.measure(world, &question.position, Measure::Value)? {
        (Entry::Value(value), _) => Ok(of_ranges ^ u64::from(value)),
        (_, basis) => Err(no_value(basis, world)),
    }
}

/// The error for an answer that tells only who wins.
pub(super) fn no_value(basis: Basis, world: &World) -> Error {
    if basis == Basis::Conjectured {
        Error::limit("the formula that was found tells who wins, and not the value")
    } else if world.program().loopy {
        Error::invalid("this position has no finite value")
            .help("ask `wins`, `loses` or `draws` instead")
    } else {
        Error::limit("the outcome of this heap is proved, but not its value")
            .help("ask `wins` or `loses` instead")
            .remedy(Remedy::MoreTime)
    }
}

fn integer(value: impl TryInto<i64>) -> Result<Value> {
    value.try_into().map(Value::Int).map_err(|_| Error::overflow())
}

/// `[index, [states]]`
fn move_value(played: &Move, budget: &Budget) -> Result<Value> {
    let mut states = ListBuilder::new(budget);
    for component in played.to.components() {
        let state = component.state().to_value(budget)?;
        states.expect(saturating_usize(component.copies()))?;
        (0..component.copies()).try_for_each(|_| states.push(state.clone()))?;
    }
    List::collect([integer(played.index)?, states.finish()?.into()], budget).map(Value::List)
}
