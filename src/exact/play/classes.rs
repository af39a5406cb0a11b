//! Games whose misère or loopy play follows from their normal play, by the shape of their rules.

use std::collections::hash_map::Entry;
use std::sync::Arc;

use super::Context;
use crate::base::answer::Basis;
use crate::base::error::Result;
use crate::base::ranges::index;
use crate::engine::explore::{BYTES_PER_SEARCHED_STATE, Known};
use crate::engine::shape::{Amounts, HeapShape, Kind};
use crate::exact::normal::Normal;
use crate::language::eval::World;
use crate::language::program::GameId;
use crate::language::sum::Sum;

/// Each class includes the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Class {
    Any,
    /// Every move leaves smaller heaps, so there is no cycle.
    Shrinking,
    /// Every move takes an amount from one fixed set, finite or not. By Ferguson's pairing, a heap
    /// of value 0 that has a move has one to value 1. So even in misère play, each heap equals
    /// the Nim heap of its normal value.
    Subtraction,
}

#[derive(Default)]
pub(crate) struct Classes(foldhash::HashMap<GameId, (Class, Option<Arc<HeapShape>>)>);

impl Classes {
    fn learn(&mut self, world: &World, game: GameId) -> Result<&(Class, Option<Arc<HeapShape>>)> {
        Ok(match self.0.entry(game) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(match HeapShape::of(world, game)? {
                Some(shape) if is_subtraction(&shape) => (Class::Subtraction, Some(shape.into())),
                Some(shape) => (Class::Shrinking, Some(shape.into())),
                None => (Class::Any, None),
            }),
        })
    }

    pub fn of(&mut self, world: &World, game: GameId) -> Result<Class> {
        Ok(self.learn(world, game)?.0)
    }

    pub fn shape(&mut self, world: &World, game: GameId) -> Result<Option<Arc<HeapShape>>> {
        Ok(self.learn(world, game)?.1.clone())
    }

    /// Refuses at once a heap whose options, and theirs, could never all be listed in memory.
    fn check_room(&mut self, world: &World, game: GameId, state: &[i64]) -> Result<()> {
        let Some(shape) = &self.learn(world, game)?.1 else { return Ok(()) };
        let fewest =
            shape.families.iter().map(|family| fewest_positions(shape, &family.kind, state[0]));
        let bytes = index(fewest.max().unwrap_or(0)).saturating_mul(BYTES_PER_SEARCHED_STATE);
        world.budget().lease(bytes).map(drop)
    }

    pub fn forget(&mut self, game: GameId) {
        self.0.remove(&game);
    }
}

/// A lower bound on the positions that moves of this kind reach from `heap`, over and over.
fn fewest_positions(shape: &HeapShape, kind: &Kind, heap: i64) -> i64 {
    let above = |least: i64| heap.saturating_sub(least.max(shape.settled_from)).max(0);
    let pairs = |heaps: i64| (heaps / 3).saturating_pow(2);
    match *kind {
        Kind::Take { amounts: Amounts::Runs(ref amounts), least } => {
            amounts.least().map_or(0, |amount| above(least) / amount)
        }
        Kind::Split { amounts: Amounts::Runs(ref amounts), ref parts, least_part, .. }
            if parts.contains(2) =>
        {
            let step = amounts.least().map_or(i64::MAX, |amount| amount.saturating_add(least_part));
            pairs(above(least_part) / step.max(1))
        }
        Kind::TwoSmaller { least, gap, .. } => pairs(above(least.saturating_add(gap))),
        _ => 0,
    }
}

pub(crate) fn is_subtraction(shape: &HeapShape) -> bool {
    let mut floors = shape.families.iter().map(|family| match family.kind {
        Kind::Take { least, .. } => Some(least),
        _ => None,
    });
    let floor = floors.clone().flatten().next();
    shape.settled_from <= shape.lowest && floors.all(|least| least.is_some() && least == floor)
}

impl Context<'_> {
    /// Refuses at once a position with a heap that is too large for a search of whole positions.
    pub fn check_room(&mut self, position: &Sum) -> Result<()> {
        position.parts().try_for_each(|it| self.classes.check_room(self.world, it.game, it.state))
    }
}

/// The normal values of the games of a class, for an engine of another way of play.
pub(super) struct NormalValues<'a> {
    class: Class,
    classes: &'a mut Classes,
    normal: &'a mut Normal,
    /// Kept at the least sure basis of the values given.
    basis: &'a mut Basis,
}

impl<'a> NormalValues<'a> {
    pub fn new(cx: &'a mut Context, class: Class, basis: &'a mut Basis) -> Self {
        Self { class, classes: cx.classes, normal: cx.normal, basis }
    }
}

impl Known for NormalValues<'_> {
    fn known_value(&mut self, world: &World, game: GameId, state: &[i64]) -> Result<Option<u64>> {
        if self.classes.of(world, game)? < self.class {
            return self.classes.check_room(world, game, state).map(|()| None);
        }
        let valued = self.normal.value(world, game, state)?;
        let theorem = if self.class == Class::Subtraction { Basis::Proved } else { valued.basis };
        *self.basis = valued.basis.max(theorem).max(*self.basis);
        Ok(Some(valued.value))
    }
}
