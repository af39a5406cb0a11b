//! Games whose misère or loopy play follows from their normal play, by the shape of their rules.

use super::normal::Normal;
use crate::answer::Basis;
use crate::error::Result;
use crate::eval::World;
use crate::explore::Known;
use crate::program::GameId;
use crate::shape::{HeapShape, Kind};

/// Each class includes the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Class {
    Any,
    /// Every move leaves smaller heaps, so there is no cycle.
    Shrinking,
    /// Every move takes an amount from one fixed set, finite or not. By Ferguson's pairing, a heap
    /// of value 0 that has a move has one to value 1. So even in misère play, each heap equals
    /// the Nim heap of its normal value.
    Subtraction,
}

#[derive(Default)]
pub(super) struct Classes(foldhash::HashMap<GameId, Class>);

impl Classes {
    pub fn of(&mut self, world: &World, game: GameId) -> Result<Class> {
        if let Some(class) = self.known(game) {
            return Ok(class);
        }
        let class = match HeapShape::of(world, game)? {
            Some(shape) if is_subtraction(&shape) => Class::Subtraction,
            Some(_) => Class::Shrinking,
            None => Class::Any,
        };
        self.0.insert(game, class);
        Ok(class)
    }

    /// The class of a game, if anything has asked for it.
    pub fn known(&self, game: GameId) -> Option<Class> {
        self.0.get(&game).copied()
    }

    pub fn forget(&mut self, game: GameId) {
        self.0.remove(&game);
    }
}

fn is_subtraction(shape: &HeapShape) -> bool {
    let mut floors = shape.families.iter().map(|family| match family.kind {
        Kind::Take { least, .. } => Some(least),
        _ => None,
    });
    let floor = floors.clone().flatten().next();
    shape.settled_from <= shape.lowest && floors.all(|least| least.is_some() && least == floor)
}

/// Lends the normal values of the games of a class to an engine for another convention.
pub(super) struct Loan<'a> {
    pub class: Class,
    pub classes: &'a mut Classes,
    pub normal: &'a mut Normal,
    /// Kept at the least sure of the grounds for what has been lent.
    pub basis: &'a mut Basis,
}

impl Known for Loan<'_> {
    fn known_value(&mut self, world: &World, game: GameId, state: &[i64]) -> Result<Option<u64>> {
        if self.classes.of(world, game)? < self.class {
            return Ok(None);
        }
        let valued = self.normal.value(world, game, state)?;
        let theorem = if self.class == Class::Subtraction { Basis::Proved } else { valued.basis };
        *self.basis = valued.basis.max(theorem).max(*self.basis);
        Ok(Some(valued.value))
    }
}
