//! Keeps a growing row of values in a file, so that a long computation can be resumed.
//!
//! Several runs may share the file: it is only ever replaced whole, and by a longer row.

mod format;
mod identity;

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub(crate) use identity::Identity;

use crate::base::draft::Target;
use crate::base::error::{Error, Result};
use crate::base::limits::{Budget, Instant};
use crate::base::values::Values;
use crate::engine::period::Source;
use crate::language::eval::World;

/// Saves come after a tenth of the time so far, within these bounds.
const SHORTEST_INTERVAL: Duration = Duration::from_secs(1);
const LONGEST_INTERVAL: Duration = Duration::from_secs(60);
/// They come later still if that keeps saving under this part of the time.
const WORK_PER_SAVE: u32 = 20;
/// The row grows in slices that take about this long, with a look at the clock after each.
const SLICE_TIME: Duration = Duration::from_millis(200);

pub(crate) struct Checkpoint {
    /// As the user gave it.
    name: PathBuf,
    target: Target,
    identity: Identity,
    /// How many values at the start of the row stand for no heap, and are not saved.
    filler: usize,
    saved_len: usize,
    opened_at: Instant,
    due_at: Instant,
    slice_len: usize,
}

impl Checkpoint {
    /// The checkpoint at `name` and its values. If there is none, an empty one is made, so that a
    /// place that cannot be written shows before any work is done.
    pub fn open(
        name: &Path,
        identity: Identity,
        filler: usize,
        budget: &Budget,
    ) -> Result<(Self, Values)> {
        let now = Instant::now();
        let mut checkpoint = Self {
            name: name.to_owned(),
            target: Target::at(name).map_err(|cause| cannot_write(name, &cause))?,
            identity,
            filler,
            saved_len: 0,
            opened_at: now,
            due_at: now + SHORTEST_INTERVAL,
            slice_len: 256,
        };
        if !name.exists() {
            checkpoint.replace(&Values::default()).map_err(|cause| cannot_write(name, &cause))?;
        }
        let values = format::read(name, &checkpoint.identity, filler, budget)?;
        checkpoint.saved_len = values.len();
        checkpoint.target.remove_stale_drafts();
        Ok((checkpoint, values))
    }

    /// Extends `source`, saving it from time to time.
    pub fn extend(&mut self, source: &mut dyn Source, len: usize, world: &World) -> Result<()> {
        while source.values().len() < len {
            let (started, whole_slice) =
                (Instant::now(), source.values().len().saturating_add(self.slice_len));
            source.extend(len.min(whole_slice), world)?;
            if started.elapsed() > 2 * SLICE_TIME {
                self.slice_len = self.slice_len.div_ceil(2);
            } else if started.elapsed() < SLICE_TIME && whole_slice <= len {
                self.slice_len *= 2;
            }
            if Instant::now() >= self.due_at {
                self.save(source.values())?;
            }
        }
        Ok(())
    }

    /// Saves for the last time, and says what the file holds, if it holds anything.
    pub fn close(mut self, values: &Values) -> Result<Option<String>> {
        self.save(values)?;
        let (name, len) = (self.name.display(), self.saved_len.saturating_sub(self.filler));
        Ok((len > 0).then(|| format!("{name} holds {len} values, from which the next run goes on")))
    }

    /// Saves `values`, if they are more than the file has. This is never cut short by the budget,
    /// since it is what keeps the work when the budget has run out.
    fn save(&mut self, values: &Values) -> Result<()> {
        if values.len() <= self.saved_len {
            return Ok(());
        }
        let started = Instant::now();
        let count = self
            .replace(values)
            .map_err(|cause| cannot_write(&self.name, &cause).note("it has been left as it is"))?;
        let interval = (self.opened_at.elapsed() / 10).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
        self.due_at = Instant::now() + interval.max(started.elapsed() * WORK_PER_SAVE);
        self.saved_len = self.filler.saturating_add(count);
        Ok(())
    }

    /// Stores `values` unless another run has stored as many, and gives how many the file holds.
    fn replace(&self, values: &Values) -> io::Result<usize> {
        let Self { target, identity, filler, .. } = self;
        let count = values.len().saturating_sub(*filler);
        let draft = target.draft(|file| format::write(file, identity, values, *filler))?;
        // Runs take turns from here on. On Windows a lock would forbid the reading and renaming.
        let turn = target.open_to_write()?.filter(|_| cfg!(unix));
        turn.iter().for_each(|old| _ = old.lock());
        match format::stored_count(target.path(), identity)? {
            Some(stored) if stored >= count => Ok(stored),
            _ => target.replace_with(draft).map(|()| count),
        }
    }
}

fn cannot_write(name: &Path, cause: &io::Error) -> Error {
    Error::invalid(format!("cannot save the checkpoint {}: {cause}", name.display()))
}
