//! Answers `value_counts`, `count_losing` and `count_winning`.

mod histogram;
mod spectrum;
mod values;

use histogram::Histogram;
use spectrum::Spectrum;
use values::for_each_run;
pub(super) use values::for_each_run_of_range;

use crate::base::answer::Outcome;
use crate::base::error::{Error, Result};
use crate::base::table::Measure;
use crate::exact::answers::Answers;
use crate::language::eval::{List, Question, World};
use crate::language::program::Query;
use crate::language::sum::{Part, Sum};

/// Whether the value of a sum is the xor of its components' values.
pub(super) fn values_xor(answers: &dyn Answers, world: &World) -> bool {
    !answers.exact().misere && !world.program().loopy
}

fn histogram(answers: &mut dyn Answers, world: &World, states: &Question) -> Result<Histogram> {
    let mut histogram = Histogram::default();
    let add = &mut |run| histogram.add(run, world.budget());
    for_each_run(answers, world, states, Measure::Value, add)?;
    Ok(histogram)
}

pub(super) fn value_counts(
    answers: &mut dyn Answers,
    world: &World,
    states: &Question,
) -> Result<List> {
    histogram(answers, world, states)?.into_list(world.budget())
}

pub(super) fn count_sums(
    answers: &mut dyn Answers,
    world: &World,
    mut question: Question,
) -> Result<i64> {
    let (size, modulus) =
        (question.arguments[0].unsigned_abs(), question.arguments.get(1).copied());
    let wanted = if question.query == Query::CountLosing { Outcome::Loss } else { Outcome::Win };
    let count = if size == 1 {
        count_states(answers, world, &question, wanted)?
    } else if values_xor(answers, world) {
        let spectrum = Spectrum::of(histogram(answers, world, &question)?, world.budget())?;
        return spectrum.count(wanted, size, modulus, world.budget());
    } else {
        question.list_ranges(world.budget())?;
        count_by_playing(answers, world, &question.position, size, wanted)?
    };
    let count = modulus.map_or(count, |modulus| count % u128::from(modulus.unsigned_abs()));
    count.try_into().map_err(|_| count_overflows())
}

fn count_overflows() -> Error {
    Error::overflow().help("give a modulus, as in `count_losing(STATES, K, 1_000_000_007)`")
}

/// Outcomes can be known where values are not.
fn count_states(
    answers: &mut dyn Answers,
    world: &World,
    states: &Question,
    wanted: Outcome,
) -> Result<u128> {
    let mut count = 0;
    for_each_run(answers, world, states, Measure::Outcome, &mut |run| {
        let lost = u64::from(run.first == 0);
        let values = if wanted == Outcome::Loss { lost } else { run.len - lost };
        count += u128::from(values) * u128::from(run.times);
        Ok(())
    })?;
    Ok(count)
}

/// Solves each sum of `size` states once, and counts it for every order of its components.
fn count_by_playing(
    answers: &mut dyn Answers,
    world: &World,
    states: &Sum,
    size: u64,
    wanted: Outcome,
) -> Result<u128> {
    const MOST_SUMS: u128 = 1 << 24;
    const MOST_COMPONENTS: u64 = 30;
    let sums = (1..=u128::from(size.min(MOST_COMPONENTS))).try_fold(1, |sums: u128, more| {
        Some(sums * (states.len() as u128 + more - 1) / more).filter(|&sums| sums <= MOST_SUMS)
    });
    if sums.is_none() || size > MOST_COMPONENTS {
        return Err(Error::limit("there are too many sums to solve one by one").note(format!(
            "under misère or loopy play values do not xor, and the limits are {MOST_SUMS} \
             different sums, of {MOST_COMPONENTS} states"
        )));
    }
    let (mut count, mut position) = (0u128, Sum::default());
    // The indices of the states, ascending.
    let mut chosen = vec![0; size as usize];
    while chosen.iter().all(|&index| index < states.len()) {
        let (mut orders, mut placed) = (Some(1u128), 0);
        position.clear();
        for equal in chosen.chunk_by(|a, b| a == b) {
            let part = states.part(equal[0]);
            position.push(Part { copies: equal.len() as u64, ..part }, world.budget())?;
            for nth in 1..=equal.len() as u128 {
                placed += 1;
                let ways = placed * u128::from(part.copies);
                orders = orders.and_then(|orders| Some(orders.checked_mul(ways)? / nth));
            }
        }
        world.budget().tick(1 + size)?;
        if answers.outcome(world, &position)? == wanted {
            count =
                orders.and_then(|orders| count.checked_add(orders)).ok_or_else(Error::overflow)?;
        }
        let Some(place) = chosen.iter().rposition(|&index| index + 1 < states.len()) else { break };
        let next = chosen[place] + 1;
        chosen[place..].fill(next);
    }
    Ok(count)
}
