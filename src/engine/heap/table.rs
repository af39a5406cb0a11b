//! The values of all heaps up to some size.

use super::{Kernel, choose};
use crate::base::error::Result;
use crate::base::limits::MeteredVec;
use crate::base::ranges::index;
use crate::base::values::Values;
use crate::engine::explore::Mex;
use crate::engine::shape::HeapShape;
use crate::language::eval::{CONTINUE, World};
use crate::language::program::GameId;

pub(crate) struct HeapTable {
    game: GameId,
    shape: HeapShape,
    /// By heap size, with zeros below the lowest heap.
    values: Values,
    kernel: Option<Box<dyn Kernel>>,
    method: Option<String>,
}

impl HeapTable {
    pub fn new(game: GameId, shape: HeapShape) -> Self {
        Self { game, shape, values: Values::default(), kernel: None, method: None }
    }

    pub fn shape(&self) -> &HeapShape {
        &self.shape
    }

    pub fn values(&self) -> &Values {
        &self.values
    }

    /// Takes over values that were computed before, if they are more than it has.
    pub fn preload(&mut self, values: Values) {
        if values.len() > self.values.len() {
            (self.values, self.kernel) = (values, None);
        }
    }

    /// Computes values until there are at least `len`. After an error, those so far are kept.
    pub fn extend(&mut self, len: usize, world: &World) -> Result<()> {
        self.values.reserve_total(len, world.budget())?;
        self.extend_by_rules(len.min(index(self.shape.settled_from)), world)?;
        if self.values.len() >= len {
            return Ok(());
        }
        if self.kernel.is_none() {
            self.kernel = choose::kernel(&self.shape);
        }
        let Some(mut kernel) = self.kernel.take() else { return self.extend_by_rules(len, world) };
        self.method.get_or_insert_with(|| kernel.describe());
        match kernel.extend(&mut self.values, len, world) {
            Ok(()) => self.kernel = Some(kernel),
            // A faulty set of amounts. The rules say at which heap that matters, if at any.
            Err(error) if error.is_invalid() => self.extend_by_rules(len, world)?,
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// For the heaps that the shape does not describe.
    fn extend_by_rules(&mut self, len: usize, world: &World) -> Result<()> {
        let (mut options, mut mex, budget) =
            (MeteredVec::default(), Mex::default(), world.budget());
        for heap in self.values.len() as i64..len as i64 {
            options.clear();
            if heap >= self.shape.lowest {
                world.for_each_move(self.game, &[heap], &mut |option, _| {
                    let unpaired = option.parts().filter(|part| part.copies % 2 == 1);
                    options.push(
                        unpaired.fold(0, |sum, part| sum ^ self.values.at(part.state[0] as usize)),
                        budget,
                    )?;
                    CONTINUE
                })?;
            }
            budget.tick(1)?;
            self.values.push(mex.of(&options, budget)?, budget)?;
        }
        Ok(())
    }

    /// How the values are computed, for `--verbose`.
    pub fn describe(&self) -> String {
        self.method.clone().unwrap_or_else(|| "a table filled from the rules".to_owned())
    }
}
