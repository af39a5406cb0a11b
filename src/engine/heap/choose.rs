//! Picks the kernel for a shape.

use std::collections::BTreeMap;

use fearless_simd::Level;

use super::combined::{Alone, Union};
use super::divisors::Divisors;
use super::fixed_set::FixedSet;
use super::sliding::{Sliding, Window};
use super::two_smaller::TwoSmaller;
use super::{Kernel, OptionValues, many_parts, splits};
use crate::engine::shape::{Amounts, Family, HeapShape, Kind, Line, Runs};

/// `None` if some family has no better method than its rules.
pub(super) fn kernel(shape: &HeapShape) -> Option<Box<dyn Kernel>> {
    let shape = simplified(shape);
    let level = Level::new();
    splits::kernel(&shape, level).or_else(|| of_sources(&shape, level))
}

/// A shape whose options have the same values, with one family of takes per least heap, and no
/// split that leaves an empty part.
fn simplified(shape: &HeapShape) -> HeapShape {
    let mut kinds = Vec::new();
    for family in &shape.families {
        kinds.push(family.kind.clone());
        if let Some(Kind::Split { amounts, least_part: least_part @ 0, unequal, .. }) =
            kinds.last_mut()
        {
            // Heap 0 has no move, so beside it the other part counts as if it stood alone.
            let take = Kind::Take { amounts: amounts.clone(), least: (*unequal).into() };
            *least_part = 1;
            kinds.push(take);
        }
    }
    let mut takes: BTreeMap<i64, Runs> = BTreeMap::new();
    kinds.retain(|kind| {
        let Kind::Take { amounts: Amounts::Runs(runs), least } = kind else { return true };
        let merged = takes.entry(*least).or_default();
        *merged = merged.union(runs);
        false
    });
    let takes =
        takes.into_iter().map(|(least, runs)| Kind::Take { amounts: Amounts::Runs(runs), least });
    HeapShape {
        families: takes.chain(kinds).map(|kind| Family { kind, line: 0 }).collect(),
        ..*shape
    }
}

/// The values that the moves of a shape reach, in a game that may have other moves too. Its
/// lowest heap has the value 0.
pub(crate) fn option_values(shape: &HeapShape) -> Option<Box<dyn OptionValues>> {
    let Union(mut all) = Sources::of(&simplified(shape), Level::new())?.united();
    if all.len() == 1 { all.pop() } else { Some(Box::new(Union(all))) }
}

pub(super) fn of_sources(shape: &HeapShape, level: Level) -> Option<Box<dyn Kernel>> {
    let mut sources = Sources::of(shape, level)?;
    // The two commonest sources run without dynamic dispatch when they are alone.
    Some(match (sources.windows.len(), sources.sets.len(), sources.others.len()) {
        (1.., 0, 0) => Box::new(Alone(Sliding::new(sources.windows))),
        (0, 1, 0) => Box::new(Alone(sources.sets.pop()?)),
        _ => Box::new(Alone(sources.united())),
    })
}

struct Sources {
    windows: Vec<Window>,
    sets: Vec<FixedSet>,
    others: Vec<Box<dyn OptionValues>>,
}

impl Sources {
    fn of(shape: &HeapShape, level: Level) -> Option<Self> {
        let (mut windows, mut sets) = (Vec::new(), Vec::new());
        let mut others: Vec<Box<dyn OptionValues>> = Vec::new();
        for family in &shape.families {
            match &family.kind {
                Kind::Take { amounts: Amounts::Runs(runs), least } if are_long(runs) => {
                    let behind = |amount: i64| Line { slope: 1, offset: -amount, divisor: 1 };
                    windows.extend(
                        runs.runs().iter().map(|run| {
                            Window::new(behind(*run.end()), behind(*run.start()), *least)
                        }),
                    );
                }
                Kind::Take { amounts, least } => {
                    sets.push(FixedSet::new(level, amounts.clone(), *least))
                }
                &Kind::Window { first, last, least } => {
                    windows.push(Window::new(first, last, least))
                }
                &Kind::TwoSmaller { least, gap, unequal } => {
                    others.push(Box::new(TwoSmaller::new(least, gap, unequal)))
                }
                &Kind::Divisors { takes, least_divisor, least } => {
                    others.push(Box::new(Divisors::new(takes, least_divisor, least)))
                }
                &Kind::Split { ref amounts, ref parts, least_part, unequal } => {
                    let least_part = usize::try_from(least_part).ok()?;
                    others.push(if parts.runs() == [2..=2] {
                        splits::option_values(level, amounts, least_part, unequal)
                    } else {
                        many_parts::option_values(amounts, parts, least_part, unequal)
                    })
                }
            }
        }
        Some(Self { windows, sets, others })
    }

    fn united(self) -> Union {
        let sliding = (!self.windows.is_empty()).then(|| Box::new(Sliding::new(self.windows)) as _);
        let sets = self.sets.into_iter().map(|set| Box::new(set) as _);
        Union(sliding.into_iter().chain(sets).chain(self.others).collect())
    }
}

/// Whether sliding a window per run beats looking at each amount.
fn are_long(runs: &Runs) -> bool {
    const AMOUNTS_PER_WINDOW: usize = 16;
    runs.count() / AMOUNTS_PER_WINDOW >= runs.runs().len()
}
