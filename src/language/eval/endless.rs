//! Endless sets of integers, read only as far as they are needed.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Captured, Evaluator, Frame, List, Value, World};
use crate::base::error::{Error, Result};
use crate::base::limits::{MAX_NESTING, MeteredVec, with_stack};
use crate::base::number::is_prime;
use crate::base::operator::SetOp;
use crate::language::program::{Clause, Comprehension, Sequence};

#[derive(Debug)]
pub(crate) struct Endless {
    pub recipe: Recipe,
    depth: usize,
    known: Mutex<Known>,
}

#[derive(Debug)]
pub(crate) enum Recipe {
    From(i64),
    Sequence(Sequence),
    /// Of a base of 2 or more.
    Powers(i64),
    /// Each side is endless or a finite set of integers.
    Combined(SetOp, Value, Value),
    /// `{EXPR for k in SOURCE ...}`, with the variables and globals that were in view.
    Mapped {
        source: Arc<Endless>,
        comprehension: Arc<Comprehension>,
        frame: Frame,
        captured: Box<[Captured]>,
    },
}

/// The members found so far.
#[derive(Debug, Default)]
struct Known {
    members: MeteredVec<i64>,
    /// `members` has every one up to here.
    through: Option<i64>,
    /// For a comprehension, the last case that it read.
    last_case: Option<i64>,
}

impl Endless {
    pub fn value(recipe: Recipe) -> Result<Value> {
        let depth_of = |value: &Value| if let Value::Endless(set) = value { set.depth } else { 0 };
        let depth = 1 + match &recipe {
            Recipe::Combined(_, left, right) => depth_of(left).max(depth_of(right)),
            Recipe::Mapped { source, frame, captured, .. } => {
                let globals = captured.iter().flat_map(|(_, value)| value);
                frame.iter().flatten().chain(globals).map(depth_of).fold(source.depth, usize::max)
            }
            _ => 0,
        };
        if depth > MAX_NESTING {
            return Err(nested_too_deep());
        }
        Ok(Value::Endless(Arc::new(Self { recipe, depth, known: Mutex::default() })))
    }

    pub fn contains(&self, x: i64, world: &World) -> Result<bool> {
        Ok(self.least_in(x, x, world)?.is_some())
    }

    /// The members from `from` to `limit`.
    pub fn between(&self, from: i64, limit: i64, world: &World) -> Result<List> {
        if let Recipe::From(first) = self.recipe {
            return List::range(first.max(from)..=limit, world.budget());
        }
        let known = self.known_through(limit, world)?;
        let end = known.members.partition_point(|&member| member <= limit);
        let start = known.members[..end].partition_point(|&member| member < from);
        List::of_ints(&known.members[start..end], world.budget())
    }

    /// The least member from `from` to `limit`.
    pub fn least_in(&self, from: i64, limit: i64, world: &World) -> Result<Option<i64>> {
        world.budget().tick(1)?;
        let least = match &self.recipe {
            _ if from > limit => None,
            Recipe::From(first) => Some(from.max(*first)),
            Recipe::Sequence(sequence) => least_of_sequence(*sequence, from.max(0), limit),
            Recipe::Powers(base) => {
                std::iter::successors(Some(1i64), |power| power.checked_mul(*base))
                    .find(|&power| power >= from)
            }
            Recipe::Combined(SetOp::Union, left, right) => {
                let first = least_of(left, from, limit, world)?;
                least_of(right, from, first.unwrap_or(limit), world)?.or(first)
            }
            Recipe::Combined(SetOp::Except, left, right) => {
                least_outside(left, right, from, limit, world)?
            }
            Recipe::Mapped { .. } => {
                let mut known = self.lock();
                while known.members.last().is_none_or(|&last| last < from)
                    && known.through < Some(limit)
                {
                    self.read_case(&mut known, world)?;
                }
                known.members.get(known.members.partition_point(|&member| member < from)).copied()
            }
        };
        Ok(least.filter(|&member| member <= limit))
    }

    fn lock(&self) -> MutexGuard<'_, Known> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn known_through(&self, limit: i64, world: &World) -> Result<MutexGuard<'_, Known>> {
        let mut known = self.lock();
        while known.through < Some(limit) {
            if let Recipe::Mapped { .. } = self.recipe {
                self.read_case(&mut known, world)?;
                continue;
            }
            let next =
                self.least_in(known.through.map_or(i64::MIN, |through| through + 1), limit, world)?;
            known.members.extend_from_slice(next.as_slice(), world.budget())?;
            known.through = Some(next.unwrap_or(limit));
        }
        Ok(known)
    }

    /// Reads the next case of a comprehension.
    fn read_case(&self, known: &mut Known, world: &World) -> Result<()> {
        let Recipe::Mapped { source, comprehension, frame, captured } = &self.recipe else {
            unreachable!("only comprehensions have cases")
        };
        let next = match known.last_case.map_or(Some(i64::MIN), |last| last.checked_add(1)) {
            Some(from) => source.least_in(from, i64::MAX, world)?,
            None => None,
        };
        let Some(case) = next else {
            known.through = Some(i64::MAX);
            return Ok(());
        };
        let variable = &comprehension.clauses[0].variables()[0];
        let mut evaluator = Evaluator { stack: frame.clone(), captured, ..Evaluator::new(world) };
        evaluator.set(variable.slot, Value::Int(case));
        let context = |error: Error| error.with_variable(&variable.name, &case.to_string());
        let depth = world.open_reads.get();
        if depth == MAX_NESTING {
            return Err(nested_too_deep().at(&comprehension.body.span));
        }
        world.open_reads.set(depth + 1);
        let found = with_stack(|| evaluator.endless_case(comprehension));
        world.open_reads.set(depth);
        if let Some((value, passes)) = found.map_err(context)? {
            if let Some(before) = known.through.filter(|&before| before >= value) {
                return Err(context(
                    Error::invalid("the members of an endless set must increase")
                        .at(&comprehension.body.span)
                        .label(format!("{value} comes after {before}"))
                        .help("give the loop an end, or write a formula that grows"),
                ));
            }
            if passes {
                known.members.push(value, world.budget())?;
            }
            known.through = Some(value);
        }
        known.last_case = Some(case);
        Ok(())
    }
}

impl Evaluator<'_> {
    /// The value of one case, and whether it passes the conditions. A case that fails one still
    /// has its value computed, to tell when to stop reading; if that goes wrong, it has none.
    fn endless_case(&mut self, comprehension: &Comprehension) -> Result<Option<(i64, bool)>> {
        let mut passes = true;
        let mut compute = || {
            for clause in &comprehension.clauses[1..] {
                match clause {
                    Clause::If(condition) => passes = passes && self.truth(condition)?,
                    Clause::Where { variable, value } => {
                        let value = self.value(value)?;
                        self.set(variable.slot, value);
                    }
                    _ => {
                        return Err(Error::invalid("an endless set can have only one `for`")
                            .at(&comprehension.body.span));
                    }
                }
            }
            self.int(&comprehension.body)
        };
        match compute() {
            Ok(value) => Ok(Some((value, passes))),
            Err(error) if !passes && error.is_invalid() && !error.is_overflow() => Ok(None),
            Err(error) => Err(error),
        }
    }
}

fn nested_too_deep() -> Error {
    Error::limit(format!("endless sets are nested more than {MAX_NESTING} deep"))
}

fn least_of(set: &Value, from: i64, limit: i64, world: &World) -> Result<Option<i64>> {
    Ok(match set {
        Value::Endless(set) => return set.least_in(from, limit, world),
        Value::List(list) => match Some(list.rank(&Value::Int(from)))
            .filter(|&index| index < list.size())
            .map(|index| list.nth(index))
        {
            Some(Value::Int(member)) if member <= limit => Some(member),
            _ => None,
        },
        _ => None,
    })
}

fn least_outside(
    set: &Value,
    excluded: &Value,
    mut from: i64,
    limit: i64,
    world: &World,
) -> Result<Option<i64>> {
    while let Some(member) = least_of(set, from, limit, world)? {
        world.budget().tick(1)?;
        if least_of(excluded, member, member, world)?.is_none() {
            return Ok(Some(member));
        }
        // A whole excluded range is stepped over at once.
        let last_excluded = match excluded {
            Value::List(list) => list.as_run().map_or(member, |run| *run.end()),
            Value::Endless(set) if matches!(set.recipe, Recipe::From(_)) => i64::MAX,
            _ => member,
        };
        let Some(next) = last_excluded.checked_add(1) else { break };
        from = next;
    }
    Ok(None)
}

/// The least member from `from`, which is not negative. The search for a prime ends at `limit`.
fn least_of_sequence(sequence: Sequence, from: i64, limit: i64) -> Option<i64> {
    // `guess` is at most the index of the answer, and within a few of it.
    let from_guess = |guess: i64, term: fn(i128) -> i128| {
        let found = (i128::from(guess.max(0))..).map(term).find(|&member| member >= from.into());
        found.and_then(|member| member.try_into().ok())
    };
    match sequence {
        Sequence::Squares => from_guess(from.isqrt(), |k| k * k),
        Sequence::Cubes => from_guess((from as f64).cbrt() as i64 - 1, |k| k * k * k),
        Sequence::Triangulars => {
            from_guess((2 * from as u64).isqrt() as i64 - 1, |k| k * (k + 1) / 2)
        }
        Sequence::Evens => from.checked_add(from & 1),
        Sequence::Odds => Some(from | 1),
        Sequence::Primes => (from..=limit).find(|&candidate| is_prime(candidate as u64)),
        Sequence::Fibonacci => {
            let pairs = std::iter::successors(Some((0i128, 1i128)), |&(a, b)| Some((b, a + b)));
            pairs.map(|(a, _)| a).find(|&member| member >= from.into())?.try_into().ok()
        }
    }
}
