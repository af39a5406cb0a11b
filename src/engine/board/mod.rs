//! Games whose moves are fixed from the start: each needs some items and removes some.
//!
//! All that matters of such a position is which of its moves spoil which. So the engine sees a
//! graph of moves, and nothing of boards or pieces. Its components are the independent games, and
//! two positions play alike if their graphs are the same but for names. That covers shifts, turns
//! and flips where the rules allow them, and much that no geometry shows.

mod classes;
mod colouring;
mod conflicts;
mod crew;
mod facts;
mod mask;
mod matching;
mod moves;
mod order;
mod rules;
mod search;
mod survey;
mod table;
#[cfg(test)]
mod tests;
mod width;

use conflicts::{Conflicts, Source};
pub(crate) use conflicts::{MAX_MOVES, Split, Takes};
use facts::Facts;
pub(crate) use rules::StaticRules;
use width::{AnyWidth, Width};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::{Allowance, Budget};

/// What is wanted of a position's value.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Question {
    Value,
    /// Only whether it is this. If it is not, the answer is any other number.
    Is(u64),
}

/// Keeps what it learns for later positions, of any game.
pub(crate) struct BoardEngine {
    misere: bool,
    width: Option<Box<dyn AnyWidth>>,
}

impl BoardEngine {
    pub fn new(misere: bool) -> Self {
        Self { misere, width: None }
    }

    /// The position must have been split for this engine's convention.
    pub fn answer(&mut self, position: &Split, question: Question, budget: &Budget) -> Result<u64> {
        let Some((largest, smaller)) = position.components.split_last() else {
            return Ok(self.misere.into());
        };
        let width = self.width(largest, budget)?;
        let mut others = 0;
        for component in smaller {
            others ^= value(width, component, budget)?;
        }
        Ok(match question {
            Question::Value => others ^ value(width, largest, budget)?,
            // No position is worth more than it has moves.
            Question::Is(wanted) if wanted ^ others > largest.len() as u64 => wanted ^ 1,
            Question::Is(wanted) => {
                let found = width.ask(largest, (wanted ^ others) as u32, budget)?.value();
                found.map_or(wanted ^ 1, |value| others ^ u64::from(value))
            }
        })
    }

    /// A winning move of a position that has one.
    ///
    /// Proving that a move does not win can take far longer than finding one that does. So all are
    /// tried in turn for longer and longer, and none of the work is lost in between.
    pub fn winning_move(&mut self, position: &Split, budget: &Budget) -> Result<Option<Source>> {
        let Some((component, wanted)) = self.component_to_move_in(position, budget)? else {
            return Ok(None);
        };
        let (mut open, mut steps): (Vec<usize>, u64) = ((0..component.len()).collect(), 1 << 8);
        while !open.is_empty() {
            for played in std::mem::take(&mut open) {
                let option = component.after(played, budget)?.split(self.misere, budget)?;
                let option = option.expect("an option has fewer moves");
                let ask = || self.answer(&option, Question::Is(wanted), budget);
                match budget.within(Allowance::Steps(steps), ask)? {
                    Some(answer) if answer == wanted => return Ok(Some(component.sources[played])),
                    Some(_) => {}
                    None => open.push(played),
                }
            }
            steps = steps.saturating_mul(16);
        }
        Ok(None)
    }

    /// In a won position, a component that has a winning move, and the value that this must leave it.
    fn component_to_move_in<'a>(
        &mut self,
        position: &'a Split,
        budget: &Budget,
    ) -> Result<Option<(&'a Conflicts, u64)>> {
        let Some((largest, smaller)) = position.components.split_last() else { return Ok(None) };
        let width = self.width(largest, budget)?;
        let mut values =
            smaller.iter().map(|one| value(width, one, budget)).collect::<Result<Vec<_>>>()?;
        let others = values.iter().fold(0, |total, value| total ^ value);
        if others == 0 {
            return Ok(Some((largest, 0)));
        }
        let last = value(width, largest, budget)?;
        values.push(last);
        let lowered = |(one, value): (_, u64)| {
            (value ^ others ^ last < value).then_some((one, value ^ others ^ last))
        };
        Ok(position.components.iter().zip(values).find_map(lowered))
    }

    fn width(&mut self, largest: &Conflicts, budget: &Budget) -> Result<&mut dyn AnyWidth> {
        // Wider masks than are needed cost less than a table that starts empty, up to a point.
        let words = largest.len().div_ceil(64);
        let width = match self.width.take().filter(|it| (words..=4 * words).contains(&it.words())) {
            Some(width) => width,
            None => match words {
                1 => Width::<1>::boxed(self.misere, budget)?,
                2 => Width::<2>::boxed(self.misere, budget)?,
                3 | 4 => Width::<4>::boxed(self.misere, budget)?,
                _ => Width::<{ MAX_MOVES / 64 }>::boxed(self.misere, budget)?,
            },
        };
        Ok(&mut **self.width.insert(width))
    }
}

/// Asks about each value in turn.
fn value(width: &mut dyn AnyWidth, position: &Conflicts, budget: &Budget) -> Result<u64> {
    let mut facts = Facts::default();
    loop {
        if let Some(value) = facts.value() {
            return Ok(value.into());
        }
        let ask = || width.ask(position, facts.least(), budget);
        let found = budget.excluding(facts.0.into(), ask);
        facts = facts.and(found.map_err(|error| with_excluded(error, facts))?);
    }
}

fn with_excluded(error: Error, facts: Facts) -> Error {
    let values: Vec<_> = (0..Facts::EXCLUDABLE)
        .filter(|&value| facts.settle(value))
        .map(|value| value.to_string())
        .collect();
    match error.kind() {
        ErrorKind::Limit if !values.is_empty() => error.note(format!(
            "the component that was being searched is not worth {}",
            values.join(" or ")
        )),
        _ => error,
    }
}
