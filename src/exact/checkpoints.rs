//! Keeping the selected game's table in a file.

use std::ops::RangeInclusive;
use std::path::Path;

use super::normal::Normal;
use super::normal::time_sharing::TimeSharing;
use crate::base::error::{Error, Result};
use crate::base::ranges::index;
use crate::base::remedy::Remedy;
use crate::base::values::Values;
use crate::engine::checkpoint::{Checkpoint, Identity};
use crate::engine::period::Source;
use crate::exact::analysis::Analysis;
use crate::language::eval::World;
use crate::language::program::GameId;

impl Analysis {
    /// Saves for the last time, when the work has ended in `result`.
    pub fn close_checkpoint<T>(&mut self, game: GameId, result: Result<T>) -> Result<T> {
        match (result, self.answers.exact_mut().normal.close_checkpoint(&self.world, game)) {
            (Err(error), _) if error.is_invalid() => Err(error),
            (Err(error), Ok(Some(remark))) => Err(error.note(remark)),
            (result, saved) => saved.and(result),
        }
    }

    pub fn resume(&mut self, path: &Path) -> Result<()> {
        let (world, game) = (&self.world, self.selected);
        let refusal = |reason: &str| {
            let name = &world.program().signature(game).name;
            Err(Error::invalid(format!("a checkpoint cannot be kept for `{name}`"))
                .note(reason)
                .remedy(Remedy::NoCheckpoint))
        };
        if !self.is_one_heap() {
            return refusal("checkpoints are for games whose state is one integer");
        } else if self.is_misere() {
            return refusal("checkpoints hold the values of normal play, and this is misère");
        } else if self.answers.exact().is_reference {
            return refusal("the reference engine takes no value on trust");
        }
        let lowest = *self.axes()?[0].range.start();
        let normal = &mut self.answers.exact_mut().normal;
        let open =
            |filler| Checkpoint::open(path, Identity::of(world, game)?, filler, world.budget());
        if let Some(heaps) = normal.heaps(world, game)? {
            return open(index(lowest))
                .map(|(checkpoint, values)| heaps.resume(checkpoint, values));
        } else if world.program().loopy {
            return refusal("the values of a `loopy` game are not found in order");
        }
        let Some(grid) = normal.shortcuts.grid(world, game)? else {
            return refusal("its moves lead to states that do not fit in a table");
        };
        let (checkpoint, row) = open(0)?;
        grid.preload(lowest, row.copy_of(0..row.len(), world.budget())?);
        normal.kept = Some(KeptRow { game, lowest, row, checkpoint });
        Ok(())
    }
}

impl Normal {
    /// Saves for the last time, and says what the file holds, if it holds anything.
    fn close_checkpoint(&mut self, world: &World, game: GameId) -> Result<Option<String>> {
        match self.kept.take() {
            Some(KeptRow { checkpoint, row, .. }) => checkpoint.close(&row),
            None => self.heaps(world, game)?.map_or(Ok(None), |heaps| heaps.close_checkpoint()),
        }
    }
}

/// The values of a one-heap game with no known shape, from its lowest heap on, and their file.
pub(crate) struct KeptRow {
    pub game: GameId,
    lowest: i64,
    row: Values,
    checkpoint: Checkpoint,
}

impl KeptRow {
    pub fn block(&mut self, sharing: TimeSharing, heaps: &RangeInclusive<i64>) -> Result<Values> {
        let (world, Self { game, lowest, row, checkpoint }) = (sharing.world, self);
        let [first, last] =
            [heaps.start(), heaps.end()].map(|heap| index(heap.saturating_sub(*lowest)));
        row.reserve_total(last + 1, world.budget())?;
        let mut source = Growing { sharing, game: *game, lowest: *lowest, row };
        checkpoint.extend(&mut source, last + 1, world)?;
        row.copy_of(first..last + 1, world.budget())
    }
}

struct Growing<'a, 'b> {
    sharing: TimeSharing<'a>,
    game: GameId,
    lowest: i64,
    row: &'b mut Values,
}

impl Source for Growing<'_, '_> {
    fn extend(&mut self, len: usize, world: &World) -> Result<()> {
        let heaps = self.lowest + self.row.len() as i64..=self.lowest + (len - 1) as i64;
        let block = self.sharing.full_block(self.game, &[heaps])?;
        (0..block.len()).try_for_each(|at| self.row.push(block.at(at), world.budget()))
    }

    fn values(&self) -> &Values {
        self.row
    }
}
