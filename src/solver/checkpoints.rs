//! Keeping the selected game's table in a file.

use std::path::Path;

use super::Solver;
use super::heaps::Heaps;
use crate::checkpoint::{Checkpoint, Identity};
use crate::error::{Error, Result};
use crate::limits::with_stack;

impl Solver {
    /// Runs `work` with the selected game's values kept in a file: read from it if it is there, and
    /// saved from time to time and when `work` ends, even in an error. The file is replaced
    /// atomically, so the process may be killed at any moment.
    ///
    /// # Errors
    /// If the file is damaged or is for other rules or params, and then it is left as it is; if it
    /// cannot be written; or if the game's values are not computed as one growing table.
    pub fn with_checkpoint<T>(
        &mut self,
        path: impl AsRef<Path>,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let game = self.selected;
        with_stack(|| {
            self.resumable()?;
            let identity = Identity::of(&self.world, game)?;
            let (checkpoint, values) =
                Checkpoint::open(path.as_ref(), identity, self.world.budget())?;
            self.resumable().map(|heaps| heaps.resume(checkpoint, values))
        })?;
        let result = work(self);
        let saved = self
            .engines
            .normal
            .heaps(&self.world, game)
            .and_then(|heaps| heaps.map_or(Ok(None), Heaps::close_checkpoint));
        match (result, saved) {
            (Err(error), Ok(Some(remark))) if !error.is_invalid() => Err(error.note(remark)),
            (Err(error), _) if error.is_invalid() => Err(error),
            (result, saved) => saved.and(result),
        }
    }

    fn resumable(&mut self) -> Result<&mut Heaps> {
        let name = self.game_name().to_owned();
        let refusal = |reason: &str| {
            Error::invalid(format!("a checkpoint cannot be kept for `{name}`"))
                .note(reason)
                .help("leave out `--checkpoint`")
        };
        if self.is_misere() {
            return Err(refusal("checkpoints hold the values of normal play, and this is misère"));
        }
        if self.engines.normal.is_reference() {
            return Err(refusal("the reference engine takes no value on trust"));
        }
        self.engines.normal.heaps(&self.world, self.selected)?.ok_or_else(|| {
            refusal(
                "checkpoints are for games on one heap that take, split or divide by a fixed rule",
            )
        })
    }
}
