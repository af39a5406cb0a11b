//! Misère quotients, after Plambeck and Siegel. `docs/conventions.md` has the theory.
//!
//! Components are taken in one at a time, options first. Nearly all of them fit an element of the
//! quotient so far, and the rest make it grow. Either way the verifier has the last word, so the
//! quotient is right for every sum of its components at every moment.

mod builder;
mod candidate;
mod components;
mod counters;
mod growth;
mod heaps;
mod lengths;
mod losses;
mod monoid;
mod presentation;
mod rows;
mod sets;
mod stuck;
mod subsets;
mod summary;
#[cfg(test)]
mod tests;
mod verifier;
mod walk;

use std::ops::RangeInclusive;

use builder::Builder;
pub(crate) use candidate::{Candidate, Capped, OUTCOMES};
use components::Components;
use heaps::Heap;
pub(crate) use monoid::{Element, ONE};
pub(crate) use rows::ProvedRow;
use rows::Rows;
pub use summary::{Generator, Members, Product, Quotient, Stage, Stop};

use crate::base::error::Result;
use crate::base::limits::{Budget, MeteredVec};
use crate::language::eval::World;
use crate::language::program::GameId;
use crate::language::sum::Sum;

/// After any error it is still right for what it covers, and a second call goes on with the rest.
pub(crate) struct QuotientEngine {
    builder: Builder,
    rows: Rows,
    components: Components,
    /// A Nim heap of size 2, once it has been taken in.
    two: Option<Heap>,
    /// By heap, as far as they have been asked for: the most moves in a play.
    lengths: MeteredVec<u8>,
}

impl QuotientEngine {
    /// One that tells the misère values below `cap`.
    pub fn new(cap: Capped, budget: &Budget) -> Result<Self> {
        let (rows, components, two, lengths) = Default::default();
        Ok(Self { builder: Builder::new(cap, budget)?, rows, components, two, lengths })
    }

    pub fn quotient(&self) -> &Candidate {
        self.builder.quotient()
    }

    /// Takes in a component and all that can follow from it, unless a period makes that needless.
    pub fn take_in(&mut self, world: &World, game: GameId, state: &[i64]) -> Result<()> {
        let Self { builder, rows, components, .. } = self;
        match rows.of(game, builder, world)? {
            Some(row) => row.cover(state[0], builder, world),
            None => components.take_in(game, state, rows, builder, world),
        }
    }

    /// Takes in all that a sum needs, and gives its element.
    pub fn cover(&mut self, world: &World, sum: &Sum) -> Result<Element> {
        // One game's growth can undo the period of another.
        loop {
            sum.parts().try_for_each(|part| self.take_in(world, part.game, part.state))?;
            if let Some(product) = self.product(sum, world.budget())? {
                return Ok(product);
            }
        }
    }

    /// Takes in the heaps of a game on one heap in turn, until it has them all or a period.
    pub fn take_in_heaps(
        &mut self,
        world: &World,
        game: GameId,
        heaps: RangeInclusive<i64>,
    ) -> Result<()> {
        let budget = world.budget();
        if let Some(row) = self.rows.of(game, &mut self.builder, world)? {
            row.cover(*heaps.end(), &mut self.builder, world)?;
            return row.prove(&self.builder, budget);
        }
        heaps.into_iter().try_for_each(|heap| self.take_in(world, game, &[heap]))
    }

    pub fn take_in_two(&mut self, budget: &Budget) -> Result<()> {
        self.two = Some(self.components.nim_heap(2, &mut self.builder, budget)?);
        Ok(())
    }

    /// The element of a Nim heap of size 2, if that has been taken in.
    pub fn two(&self) -> Option<Element> {
        self.two.map(|heap| self.builder.element(heap))
    }

    /// `None` if the component is not covered.
    #[inline]
    pub fn element(
        &mut self,
        game: GameId,
        state: &[i64],
        budget: &Budget,
    ) -> Result<Option<Element>> {
        Ok(match self.rows.get(game) {
            Some(row) => row.element(state[0], &self.builder),
            None => self.components.heap(game, state, budget)?.map(|it| self.builder.element(it)),
        })
    }

    /// `None` if some component is not covered.
    pub fn product(&mut self, sum: &Sum, budget: &Budget) -> Result<Option<Element>> {
        let mut product = ONE;
        for part in sum.parts() {
            budget.tick(1)?;
            let Some(x) = self.element(part.game, part.state, budget)? else { return Ok(None) };
            let monoid = &self.quotient().monoid;
            product = monoid.product(product, monoid.power(x, part.copies));
        }
        Ok(Some(product))
    }

    pub fn proved_row(&self, game: GameId) -> Option<ProvedRow<'_>> {
        self.rows.get(game)?.proved(&self.builder)
    }

    /// Gives back the memory of the search for larger quotients. What is verified stays.
    pub fn free_scratch(&mut self) {
        self.builder.free_scratch();
    }

    pub fn has_game(&self, game: GameId) -> bool {
        self.rows.get(game).is_some() || self.components.positions().has_game(game)
    }

    /// The states of a game that it has looked at.
    pub fn states<'a>(&'a self, world: &'a World, game: GameId) -> impl Iterator<Item = Vec<i64>> {
        let in_row = self.rows.get(game).into_iter().flat_map(|row| row.sizes(&self.builder));
        in_row.map(|size| vec![size]).chain(self.components.positions().states(world, game))
    }
}
