//! For each game, the best way known to get its values without exploring.

use std::ops::RangeInclusive;

use super::heaps::Heaps;
use crate::answer::{Basis, Valued};
use crate::error::Result;
use crate::eval::World;
use crate::explore::Known;
use crate::program::GameId;
use crate::shape::HeapShape;
use crate::values::Values;

pub(crate) struct Shortcuts {
    /// By game. Chosen when first needed, since a judge may set the params before that.
    chosen: Vec<Option<Shortcut>>,
}

enum Shortcut {
    Heaps(Box<Heaps>),
    None,
}

impl Shortcuts {
    pub fn new(world: &World) -> Self {
        Self { chosen: world.program().game_ids().map(|_| None).collect() }
    }

    #[inline]
    fn of(&mut self, world: &World, game: GameId) -> Result<&mut Shortcut> {
        Ok(match &mut self.chosen[game.index()] {
            Some(shortcut) => shortcut,
            unchosen => unchosen.insert(Shortcut::choose(world, game)?),
        })
    }

    /// The engine for a game on one heap, if its rules have a known shape.
    pub fn heaps(&mut self, world: &World, game: GameId) -> Result<Option<&mut Heaps>> {
        Ok(match self.of(world, game)? {
            Shortcut::Heaps(heaps) => Some(heaps),
            _ => None,
        })
    }

    /// A state's value, or `None` if the explorer should find it.
    #[inline]
    pub fn value(&mut self, world: &World, game: GameId, state: &[i64]) -> Result<Option<Valued>> {
        match self.of(world, game)? {
            Shortcut::Heaps(heaps) => heaps.value(world, state[0]),
            Shortcut::None => Ok(None),
        }
    }

    /// The values in a box, or `None` if they should be found one by one.
    pub fn block(
        &mut self,
        world: &World,
        game: GameId,
        ranges: &[RangeInclusive<i64>],
    ) -> Result<Option<(Values, Basis)>> {
        match self.of(world, game)? {
            Shortcut::Heaps(heaps) => heaps.block(world, &ranges[0]),
            Shortcut::None => Ok(None),
        }
    }

    pub fn forget(&mut self, game: GameId) {
        self.chosen[game.index()] = None;
    }

    pub fn states(&self, game: GameId) -> Box<dyn Iterator<Item = Vec<i64>> + '_> {
        match &self.chosen[game.index()] {
            Some(Shortcut::Heaps(heaps)) => Box::new(heaps.asked().map(|heap| vec![heap])),
            Some(Shortcut::None) | None => Box::new(std::iter::empty()),
        }
    }

    pub fn methods(&self, game: GameId) -> Vec<String> {
        match &self.chosen[game.index()] {
            Some(Shortcut::Heaps(heaps)) => heaps.methods(),
            Some(Shortcut::None) | None => Vec::new(),
        }
    }
}

impl Shortcut {
    #[cold]
    fn choose(world: &World, game: GameId) -> Result<Self> {
        Ok(match HeapShape::of(world, game)? {
            Some(shape) => Self::Heaps(Box::new(Heaps::new(game, shape))),
            None => Self::None,
        })
    }
}

impl Known for Shortcuts {
    #[inline]
    fn known_value(&mut self, world: &World, game: GameId, state: &[i64]) -> Result<Option<u64>> {
        Ok(self.value(world, game, state)?.map(|valued| valued.value))
    }
}
