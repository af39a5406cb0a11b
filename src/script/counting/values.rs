//! The values of many states: from a period or a formula, else from a table, else one by one.

use crate::base::answer::Outcome;
use crate::base::error::{Error, Result};
use crate::base::remedy::Remedy;
use crate::base::table::{Cells, Entry, Measure};
use crate::base::value_run::ValueRun;
use crate::exact::answers::Answers;
use crate::language::eval::{HeapRange, Question, World};
use crate::language::program::GameId;
use crate::language::sum::Part;
use crate::script::queries::no_value;

/// How many heaps are asked for as one table.
const BLOCK: i64 = 1 << 26;
/// No more are gone through one by one.
const MOST_LISTED: u64 = 1 << 32;

/// For an outcome, a value tells only whether it is zero, and a draw has none.
type Visit<'a> = &'a mut dyn FnMut(ValueRun) -> Result<()>;

/// Takes each component of the question as a state by itself.
pub(super) fn for_each_run(
    answers: &mut dyn Answers,
    world: &World,
    states: &Question,
    measure: Measure,
    visit: Visit,
) -> Result<()> {
    for range in states.ranges.iter() {
        for_each_run_of_range(answers, world, range, measure, visit)?;
    }
    states.position.parts().try_for_each(|part| one_state(answers, world, part, measure, visit))
}

pub(crate) fn for_each_run_of_range(
    answers: &mut dyn Answers,
    world: &World,
    &HeapRange { game, ref heaps }: &HeapRange,
    measure: Measure,
    visit: Visit,
) -> Result<()> {
    if let Some(runs) = answers.value_runs(world, game, heaps, measure)? {
        world.budget().tick(runs.len() as u64)?;
        return runs.iter().try_for_each(|&run| visit(run));
    }
    let (first, last) = (*heaps.start(), *heaps.end());
    if last.abs_diff(first) >= MOST_LISTED {
        let error = Error::limit(format!("the heaps {first}..{last} are too many to go through"));
        return Err(match answers.assumptions() {
            Some(_) => error.note("they have no proved period, and no formula that can be counted"),
            None => error.note("they have no proved period").remedy(Remedy::Conjecture),
        });
    }
    // The largest heaps come first, so that a table is made in one go or refused at once.
    for end in heaps.clone().rev().step_by(BLOCK as usize) {
        let block = first.max(end.saturating_sub(BLOCK - 1))..=end;
        one_block(answers, world, game, block, measure, visit)?;
    }
    Ok(())
}

fn one_block(
    answers: &mut dyn Answers,
    world: &World,
    game: GameId,
    heaps: std::ops::RangeInclusive<i64>,
    measure: Measure,
    visit: Visit,
) -> Result<()> {
    match answers.block(world, game, std::slice::from_ref(&heaps), measure)? {
        Some((Cells::Values(values), _)) => (0..values.len()).try_for_each(|index| {
            world.budget().tick(1)?;
            visit(ValueRun::of(values.at(index), 1))
        }),
        _ => heaps.rev().try_for_each(|heap| {
            one_state(answers, world, Part { game, state: &[heap], copies: 1 }, measure, visit)
        }),
    }
}

fn one_state(
    answers: &mut dyn Answers,
    world: &World,
    Part { game, state, copies }: Part,
    measure: Measure,
    visit: Visit,
) -> Result<()> {
    world.budget().tick(1)?;
    let value = match (answers.entry(world, game, state, measure)?, measure) {
        ((Entry::Value(value), _), _) => value.into(),
        ((Entry::Outcome(Outcome::Draw), _), Measure::Outcome) => return Ok(()),
        ((Entry::Outcome(outcome), _), Measure::Outcome) => u64::from(outcome == Outcome::Win),
        ((_, basis), _) => {
            return Err(
                no_value(basis, world).note(format!("it is {}", world.describe(game, state)))
            );
        }
    };
    visit(ValueRun::of(value, copies))
}
