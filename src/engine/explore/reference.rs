//! The definition of the Sprague-Grundy value, and nothing else. Every other engine is tested
//! against this one, so it stays simple and is never optimised.

use std::collections::{BTreeSet, HashMap};

use super::cycle_error;
use crate::base::error::Result;
use crate::base::limits::Lease;
use crate::language::eval::{CONTINUE, World};
use crate::language::program::GameId;
use crate::language::sum::Sum;

type Key = (GameId, Vec<i64>);

/// Roughly what a key costs in a map or a list, besides its words.
const BYTES_PER_KEY: usize = 160;

#[derive(Default)]
pub(crate) struct Reference {
    values: HashMap<Key, u64>,
    lease: Lease,
    bytes: usize,
}

/// A state whose options are being valued.
struct Visit {
    key: Key,
    /// Components of its options that had no value when it was reached.
    waiting: Vec<Key>,
    _lease: Lease,
}

impl Reference {
    pub fn value(&mut self, world: &World, game: GameId, state: &[i64]) -> Result<u64> {
        let root = (game, state.to_vec());
        let mut path: Vec<Visit> = Vec::new();
        let mut depth_of: HashMap<Key, usize> = HashMap::new();
        let mut next = Some(root.clone());
        loop {
            if let Some(key) = next.filter(|key| !self.values.contains_key(key)) {
                if let Some(&depth) = depth_of.get(&key) {
                    let cycle: Vec<Key> =
                        path[depth..].iter().map(|visit| visit.key.clone()).collect();
                    return Err(cycle_error(world, &cycle));
                }
                depth_of.insert(key.clone(), path.len());
                path.push(self.visit(world, key)?);
            }
            let Some(top) = path.last_mut() else { return Ok(self.values[&root]) };
            next = top.waiting.pop();
            if next.is_none()
                && let Some(Visit { key, .. }) = path.pop()
            {
                depth_of.remove(&key);
                self.values.insert(key.clone(), self.mex(world, &key)?);
            }
        }
    }

    pub fn value_of_sum(&mut self, world: &World, position: &Sum) -> Result<u64> {
        position.parts().try_fold(0, |sum, part| {
            let value =
                world.budget().tick(1).and_then(|()| self.value(world, part.game, part.state))?;
            Ok(sum ^ if part.copies % 2 == 1 { value } else { 0 })
        })
    }

    fn visit(&mut self, world: &World, key: Key) -> Result<Visit> {
        self.bytes += 3 * (BYTES_PER_KEY + size_of_val(&*key.1));
        self.lease.cover(self.bytes, world.budget())?;
        let (mut waiting, mut lease, mut bytes) = (Vec::new(), Lease::default(), 0);
        world.for_each_move(key.0, &key.1, &mut |option, _| {
            for part in option.parts() {
                let component = (part.game, part.state.to_vec());
                if !self.values.contains_key(&component) {
                    bytes += BYTES_PER_KEY + size_of_val(part.state);
                    lease.cover(bytes, world.budget())?;
                    waiting.push(component);
                }
            }
            CONTINUE
        })?;
        Ok(Visit { key, waiting, _lease: lease })
    }

    /// The least value that no option has. An option's value is the xor of its components' values.
    fn mex(&self, world: &World, (game, state): &Key) -> Result<u64> {
        let mut reached = BTreeSet::new();
        world.for_each_move(*game, state, &mut |option, _| {
            let unpaired = option.parts().filter(|part| part.copies % 2 == 1);
            reached.insert(
                unpaired.fold(0, |sum, part| sum ^ self.values[&(part.game, part.state.to_vec())]),
            );
            CONTINUE
        })?;
        Ok((0..).take_while(|value| reached.contains(value)).count() as u64)
    }

    /// The states of a game that have been valued, in no order.
    pub fn states(&self, game: GameId) -> impl Iterator<Item = Vec<i64>> {
        self.values.keys().filter(move |key| key.0 == game).map(|key| key.1.clone())
    }
}
