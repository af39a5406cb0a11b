//! Plain search over whole positions of a game with no cycle. Remoteness has no better way, and
//! for misère play this is the reference engine, so it stays simple.

use super::genera::{Genera, GenusId};
use super::memo::{Memo, Recurrence};
use super::positions::{Node, Positions};
use super::{Mex, Remoteness};
use crate::base::error::{Error, Result};
use crate::base::genus::Genus;
use crate::base::limits::MeteredVec;
use crate::language::eval::World;
use crate::language::sum::Sum;

#[derive(Default)]
pub(crate) struct Whole {
    positions: Positions,
    misere_values: Memo<u64>,
    remoteness: Memo<u32>,
    genus_ids: Memo<GenusId>,
    genera: Genera,
}

impl Whole {
    pub fn positions(&self) -> &Positions {
        &self.positions
    }

    /// The mex of the options' values, or 1 if there is no move.
    pub fn misere_value(&mut self, world: &World, position: &Sum) -> Result<u64> {
        let mut mex = Mex::default();
        fold(world, &mut self.positions, &mut self.misere_values, position, |options| {
            if options.is_empty() { Ok(1) } else { mex.of(options, world.budget()) }
        })
    }

    /// `misere` must be the same in every call.
    pub fn remoteness(
        &mut self,
        world: &World,
        position: &Sum,
        misere: bool,
    ) -> Result<Remoteness> {
        let moves = fold(world, &mut self.positions, &mut self.remoteness, position, |options| {
            let lost = options.iter().filter(|&&moves| Remoteness::is_lost(moves, misere));
            Ok(lost.min().or(options.iter().max()).map_or(0, |moves| moves + 1))
        })?;
        Ok(Remoteness { moves: Some(moves), misere })
    }

    pub fn genus(&mut self, world: &World, position: &Sum) -> Result<Genus> {
        let id = fold(world, &mut self.positions, &mut self.genus_ids, position, |options| {
            self.genera.of_options(options, world.budget())
        })?;
        Ok(self.genera.get(id).clone())
    }
}

/// The value of a position, where `combine` makes each value from those of the options.
fn fold<T: Copy>(
    world: &World,
    positions: &mut Positions,
    memo: &mut Memo<T>,
    position: &Sum,
    mut combine: impl FnMut(&[T]) -> Result<T>,
) -> Result<T> {
    let root = positions.position(world, position)?;
    memo.value(&mut Fold { world, positions, combine: &mut combine }, root, world.budget())
}

struct Fold<'a, T> {
    world: &'a World,
    positions: &'a mut Positions,
    combine: &'a mut dyn FnMut(&[T]) -> Result<T>,
}

impl<T: Copy> Recurrence for Fold<'_, T> {
    type Value = T;

    /// A sum's components are valued alone first. That finds any cycle among them, which in
    /// whole positions might only show as endless growth.
    fn enter(&mut self, node: Node, needs: &mut MeteredVec<Node>) -> Result<Option<T>> {
        self.positions.options(self.world, node, needs)?;
        if self.positions.is_sum(node) {
            self.positions.makings(self.world, node, needs)?;
        }
        Ok(None)
    }

    fn leave(&mut self, node: Node, needed: &[T]) -> Result<T> {
        let components = match self.positions.is_sum(node) {
            true => self.positions.parts(node, self.world.budget())?.len(),
            false => 0,
        };
        (self.combine)(&needed[..needed.len() - components])
    }

    fn cycle(&self, path: &[Node]) -> Error {
        self.positions.cycle_error(self.world, path)
    }
}
