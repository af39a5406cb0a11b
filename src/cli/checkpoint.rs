//! `--checkpoint`

use std::path::PathBuf;

use grundy::Solver;

use crate::failure::Result;
use crate::watch::uninterrupted;

#[derive(clap::Args)]
pub struct CheckpointArgs {
    /// Save the values to this file as they are computed, and resume from it if it is there
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
}

impl CheckpointArgs {
    pub fn is_given(&self) -> bool {
        self.checkpoint.is_some()
    }

    pub fn around<T>(
        &self,
        solver: &mut Solver,
        work: impl FnOnce(&mut Solver) -> Result<T, grundy::Error>,
    ) -> Result<T> {
        Ok(match &self.checkpoint {
            // The library stops by itself at Ctrl-C or a timeout, and its last save must then finish.
            Some(path) => uninterrupted(|| solver.with_checkpoint(path, work))?,
            None => work(solver)?,
        })
    }
}
