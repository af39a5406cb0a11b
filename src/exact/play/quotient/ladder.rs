//! The quotients of one set of games: the one that tells who wins, then finer ones for values.

use crate::base::error::{Error, Result};
use crate::base::limits::Budget;
use crate::engine::quotient::{Capped, Element, OUTCOMES, QuotientEngine};
use crate::language::eval::World;
use crate::language::program::GameId;
use crate::language::sum::Sum;

/// Each quotient tells the values below its cap. A higher one is larger, and may be out of reach.
const CAPS: [Capped; 7] = [OUTCOMES, 4, 8, 16, 32, 64, 127];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    Outcome,
    Value,
    /// The values beside 0, 1, 2, ... Nim heaps of size 2, until they have begun to repeat.
    Exponents,
}

/// The values that were needed. For an outcome, all that the one tells is whether it is zero.
pub(super) type Reading = smallvec::SmallVec<[u64; 2]>;

#[derive(Default)]
pub(super) struct Ladder {
    /// One for each of the first few caps.
    pub engines: Vec<QuotientEngine>,
}

impl Ladder {
    /// What the quotients can tell without growing.
    pub fn look_up(&mut self, world: &World, sum: &Sum, need: Need) -> Result<Option<Reading>> {
        for engine in &mut self.engines {
            let product = engine.product(sum, world.budget())?;
            if let Some(reading) = product.and_then(|product| read(engine, product, need)) {
                return Ok(Some(reading));
            }
        }
        Ok(None)
    }

    /// `None` above the top. Those below it have been asked for before.
    pub fn rung(&mut self, rung: usize, budget: &Budget) -> Result<Option<&mut QuotientEngine>> {
        if let Some(&cap) = CAPS.get(rung).filter(|_| rung == self.engines.len()) {
            self.engines.push(QuotientEngine::new(cap, budget)?);
        }
        Ok(self.engines.get_mut(rung))
    }

    pub fn work_out(&mut self, world: &World, sum: &Sum, need: Need) -> Result<Reading> {
        let mut rung = 0;
        while let Some(engine) = self.rung(rung, world.budget())? {
            if need == Need::Exponents && rung > 0 {
                engine.take_in_two(world.budget())?;
            }
            rung += 1;
            let product = engine.cover(world, sum)?;
            if let Some(reading) = read(engine, product, need) {
                return Ok(reading);
            }
        }
        Err(Error::limit("this value is too high for a quotient"))
    }

    /// The first quotient that covers a sum.
    pub fn covering(&mut self, sum: &Sum, budget: &Budget) -> Result<Option<&mut QuotientEngine>> {
        for engine in &mut self.engines {
            if engine.product(sum, budget)?.is_some() {
                return Ok(Some(engine));
            }
        }
        Ok(None)
    }

    pub fn has_game(&self, game: GameId) -> bool {
        self.engines.iter().any(|engine| engine.has_game(game))
    }

    pub fn free_scratch(&mut self) {
        self.engines.iter_mut().for_each(QuotientEngine::free_scratch);
    }
}

/// `None` if the cap is too low.
pub(super) fn value_of(engine: &QuotientEngine, x: Element, need: Need) -> Option<u64> {
    let value = engine.quotient().value(x);
    match need {
        Need::Outcome => Some(value.min(1).into()),
        _ => (value < engine.quotient().cap).then_some(value.into()),
    }
}

fn read(engine: &QuotientEngine, mut x: Element, need: Need) -> Option<Reading> {
    let mut values = Reading::from_iter([value_of(engine, x, need)?]);
    if need == Need::Exponents {
        let (two, mut seen) = (engine.two()?, Vec::new());
        // Exponents end by alternating, so they do so all the way round any cycle of elements.
        while !seen.contains(&x) {
            seen.push(x);
            x = engine.quotient().monoid.product(x, two);
            values.push(value_of(engine, x, need)?);
        }
    }
    Some(values)
}
