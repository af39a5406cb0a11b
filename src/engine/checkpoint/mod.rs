//! Keeps a growing row of values in a file, so that a long computation can be resumed.
//!
//! The file is only ever replaced whole, by renaming a draft that is already on the disk.

mod format;
mod identity;

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub(crate) use identity::Identity;

use crate::base::error::{Error, Result};
use crate::base::limits::Budget;
use crate::base::limits::Instant;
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
const DRAFT_SUFFIX: &str = ".grundy-draft";

pub(crate) struct Checkpoint {
    /// As the user gave it.
    name: PathBuf,
    /// With links followed, since renaming would replace the link itself.
    path: PathBuf,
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
        let (path, now) = (name.canonicalize().unwrap_or_else(|_| name.to_owned()), Instant::now());
        let mut checkpoint = Self {
            name: name.to_owned(),
            path,
            identity,
            filler,
            saved_len: 0,
            opened_at: now,
            due_at: now + SHORTEST_INTERVAL,
            slice_len: 256,
        };
        let values = match checkpoint.path.symlink_metadata() {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => {
                let empty = Values::default();
                checkpoint.replace(&empty).map_err(|cause| checkpoint.cannot_write(&cause))?;
                empty
            }
            _ => format::read(&checkpoint.path, name, &checkpoint.identity, filler, budget)?,
        };
        checkpoint.saved_len = values.len();
        checkpoint.remove_stale_drafts();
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
        let (name, len) = (self.name.display(), self.saved_count());
        Ok((len > 0).then(|| format!("{name} holds {len} values, from which the next run goes on")))
    }

    fn saved_count(&self) -> usize {
        self.saved_len.saturating_sub(self.filler)
    }

    /// Saves `values`, if they are more than the file has. This is never cut short by the budget,
    /// since it is what keeps the work when the budget has run out.
    fn save(&mut self, values: &Values) -> Result<()> {
        if values.len() <= self.saved_len {
            return Ok(());
        }
        let started = Instant::now();
        self.replace(values).map_err(|cause| {
            let kept = format!("it still holds the {} values saved before", self.saved_count());
            self.cannot_write(&cause).note(kept)
        })?;
        let interval = (self.opened_at.elapsed() / 10).clamp(SHORTEST_INTERVAL, LONGEST_INTERVAL);
        self.due_at = Instant::now() + interval.max(started.elapsed() * WORK_PER_SAVE);
        self.saved_len = values.len();
        Ok(())
    }

    fn replace(&self, values: &Values) -> io::Result<()> {
        let mut draft = tempfile::Builder::new()
            .prefix(&self.draft_prefix())
            .suffix(DRAFT_SUFFIX)
            .make_in(self.folder(), |draft| File::create_new(draft))
            .map_err(|cause| io::Error::from(cause.kind()))?;
        // The lock only marks the draft as alive, so a file system without locks is no obstacle.
        _ = draft.as_file().try_lock();
        format::write(draft.as_file_mut(), &self.identity, values, self.filler)?;
        if let Ok(old) = self.path.metadata() {
            draft.as_file().set_permissions(old.permissions())?;
        }
        draft.as_file().sync_all()?;
        draft.persist(&self.path).map_err(|failure| failure.error)?;
        // Not every system can sync a folder. Without it, a power cut may bring back the last file.
        _ = File::open(self.folder()).and_then(|folder| folder.sync_all());
        Ok(())
    }

    /// Removes what a run that was killed while saving left behind.
    fn remove_stale_drafts(&self) {
        let prefix = self.draft_prefix();
        for entry in fs::read_dir(self.folder()).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let is_draft = (name.as_encoded_bytes().strip_prefix(prefix.as_encoded_bytes()))
                .is_some_and(|rest| rest.ends_with(DRAFT_SUFFIX.as_bytes()));
            if is_draft && File::open(entry.path()).is_ok_and(|draft| draft.try_lock().is_ok()) {
                _ = fs::remove_file(entry.path());
            }
        }
    }

    fn draft_prefix(&self) -> OsString {
        let mut prefix = OsString::from(".");
        prefix.push(self.path.file_name().unwrap_or_default());
        prefix.push(".");
        prefix
    }

    fn folder(&self) -> &Path {
        let folder = self.path.parent().filter(|folder| !folder.as_os_str().is_empty());
        folder.unwrap_or(Path::new("."))
    }

    fn cannot_write(&self, cause: &io::Error) -> Error {
        let cause = match cause.kind() {
            io::ErrorKind::NotFound => "its folder does not exist".to_owned(),
            _ => cause.to_string(),
        };
        Error::invalid(format!("cannot save the checkpoint {}: {cause}", self.name.display()))
    }
}
