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

use conflicts::Conflicts;
pub(crate) use conflicts::{MAX_MOVES, Split, Takes};
use facts::Facts;
pub(crate) use rules::StaticRules;
use width::{AnyWidth, Width};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::Budget;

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
        let width = &mut **self.width.insert(width);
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
        ErrorKind::Limit | ErrorKind::Interrupted if !values.is_empty() => error.note(format!(
            "the component that was being searched is not worth {}",
            values.join(" or ")
        )),
        _ => error,
    }
}
