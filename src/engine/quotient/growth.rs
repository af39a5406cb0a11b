//! Finds the next quotient when a heap fits no element of the last.
//!
//! Either way to grow can be a thousand times faster than the other, and neither can tell in
//! advance. So they take turns, which grow longer, and the last winner has the longer ones.

use super::candidate::Candidate;
use super::counters::Guesses;
use super::heaps::Heaps;
use super::losses::Losses;
use super::verifier::Verifier;
use crate::base::error::{Error, Result};
use crate::base::limits::{Allowance, Budget};

const FIRST_TURN: u64 = 1 << 14;
/// How many times longer the favourite's turns are.
const FAVOUR: u64 = 2;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Way {
    #[default]
    Counters,
    Losses,
}

#[derive(Default)]
pub(super) struct Growth {
    favourite: Way,
    guesses: Guesses,
    losses: Option<Losses>,
    /// Turns that have run out on the heap in hand.
    turns: u32,
    /// The ways that have met a limit of size or memory on it.
    retired: Vec<(Way, Error)>,
}

impl Growth {
    /// The verified quotient of the heaps of `proved` and the next. After an error, a second call
    /// goes on where the first stopped.
    pub fn grow(
        &mut self,
        proved: &Candidate,
        heaps: &Heaps,
        budget: &Budget,
    ) -> Result<(Candidate, Verifier)> {
        loop {
            if let [_, (_, error)] = &self.retired[..] {
                return Err(error.clone());
            }
            let other = if self.favourite == Way::Losses { Way::Counters } else { Way::Losses };
            let (way, share) = [(self.favourite, FAVOUR), (other, 1)][self.turns as usize % 2];
            let steps = (FIRST_TURN * share) << (self.turns / 2).min(40);
            if self.retired.iter().all(|&(retired, _)| retired != way) {
                match self.take_turn(way, steps, proved, heaps, budget) {
                    Ok(Some(grown)) => {
                        *self =
                            Self { favourite: way, losses: self.losses.take(), ..Self::default() };
                        return Ok(grown);
                    }
                    Ok(None) => {}
                    Err(error) => {
                        // A limit of time is not this way's fault.
                        budget.check()?;
                        self.retire(way, error);
                    }
                }
            }
            self.turns += 1;
        }
    }

    pub(super) fn take_turn(
        &mut self,
        way: Way,
        steps: u64,
        proved: &Candidate,
        heaps: &Heaps,
        budget: &Budget,
    ) -> Result<Option<(Candidate, Verifier)>> {
        let allowance = Allowance::Steps(steps);
        if way == Way::Counters {
            return budget.within(allowance, || self.guesses.grow(proved, heaps, budget));
        }
        let losses = match &mut self.losses {
            Some(losses) => losses,
            unmade => unmade.insert(Losses::new(budget)?),
        };
        let Some(found) = budget.within(allowance, || losses.grow(proved, heaps, budget))? else {
            return Ok(None);
        };
        let verifier = Verifier::check(&found, heaps, budget)?;
        Ok(Some((found, verifier.expect("the losing sums are exact"))))
    }

    fn retire(&mut self, way: Way, error: Error) {
        match way {
            Way::Counters => self.guesses = Guesses::default(),
            Way::Losses => self.losses = None,
        }
        self.retired.push((way, error));
    }
}
