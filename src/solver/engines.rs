//! Sends each question to the engine for the convention of play.

use std::ops::RangeInclusive;

use super::moves::{self, Choice};
use super::normal::Normal;
use crate::answer::{Basis, Outcome, Verdict};
use crate::error::{Error, Result};
use crate::eval::World;
use crate::position::Move;
use crate::program::GameId;
use crate::sum::Sum;
use crate::table::{Cells, Entry, Measure};

pub(crate) struct Engines {
    pub(super) misere: bool,
    pub(super) normal: Normal,
}

impl Engines {
    pub fn new(world: &World) -> Self {
        Self { misere: world.program().misere, normal: Normal::new(world) }
    }

    pub fn use_reference(&mut self) {
        self.normal.use_reference();
    }

    fn normal(&mut self, world: &World) -> Result<&mut Normal> {
        if self.misere || world.program().loopy {
            return Err(Error::limit("misère and loopy games cannot be solved yet"));
        }
        Ok(&mut self.normal)
    }

    pub fn verdict(&mut self, world: &World, position: &Sum) -> Result<Verdict> {
        self.normal(world)?.value_of_sum(world, position).map(Verdict::from)
    }

    /// Who wins, which can be easier to tell than the value.
    pub fn outcome(&mut self, world: &World, position: &Sum) -> Result<Outcome> {
        Ok(self.verdict(world, position)?.outcome)
    }

    /// Components of games other than `main` show their game's name, here and below.
    pub fn moves(
        &mut self,
        world: &World,
        position: &Sum,
        main: GameId,
        most: usize,
    ) -> Result<Vec<Move>> {
        moves::by_component(world, position, main, most, |part, most| {
            self.normal.choices(world, part, None, main, most)
        })
    }

    pub fn winning_moves(
        &mut self,
        world: &World,
        position: &Sum,
        main: GameId,
        most: usize,
    ) -> Result<Vec<Move>> {
        let normal = self.normal(world)?;
        let total = normal.value_of_sum(world, position)?.value;
        moves::by_component(
            world,
            position,
            main,
            if total == 0 { 0 } else { most },
            |part, most| -> Result<Vec<Choice>> {
                let wanted = normal.value(world, part.game, part.state)?.value ^ total;
                normal.choices(world, part, Some(wanted), main, most)
            },
        )
    }

    pub fn count_winning_moves(&mut self, world: &World, position: &Sum) -> Result<u128> {
        let normal = self.normal(world)?;
        let total = normal.value_of_sum(world, position)?.value;
        let mut count = 0u128;
        for part in position.parts().filter(|_| total != 0) {
            let wanted = normal.value(world, part.game, part.state)?.value ^ total;
            count = count.saturating_add(
                u128::from(normal.count_choices(world, part, wanted)?) * u128::from(part.copies),
            );
        }
        Ok(count)
    }

    /// A whole table at once, if there is a better way than entry by entry. Every point of the box
    /// is in range.
    pub fn block(
        &mut self,
        world: &World,
        game: GameId,
        ranges: &[RangeInclusive<i64>],
        _measure: Measure,
    ) -> Result<Option<(Cells, Basis)>> {
        let (values, basis) = self.normal(world)?.block(world, game, ranges)?;
        Ok(Some((Cells::Values(values), basis)))
    }

    pub fn entry(
        &mut self,
        world: &World,
        game: GameId,
        state: &[i64],
        measure: Measure,
    ) -> Result<(Entry, Basis)> {
        let valued = self.normal(world)?.value(world, game, state)?;
        let entry = match measure {
            Measure::Value => Entry::Value(valued.value.into()),
            Measure::Outcome => Entry::Outcome(Outcome::of_value(valued.value)),
        };
        Ok((entry, valued.basis))
    }

    /// Drops what is known of a game whose rules have changed.
    pub fn forget(&mut self, game: GameId) {
        self.normal.forget(game);
    }

    /// The states of a game that answers have rested on.
    pub fn states<'a>(
        &'a self,
        world: &'a World,
        game: GameId,
    ) -> impl Iterator<Item = Vec<i64>> + 'a {
        self.normal.states(world, game)
    }

    pub fn methods(&self, world: &World) -> Vec<String> {
        self.normal.methods(world)
    }
}
