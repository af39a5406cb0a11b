//! Replaces a file wholly or not at all, by renaming a draft that is already on the disk.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

const SUFFIX: &str = ".grundy-draft";
/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// Writes a file so that a crash leaves either the old contents or the new. A link is written
/// through, a device or a pipe is written to, and a read-only file is refused.
pub fn write_file(path: &Path, contents: &[u8]) -> io::Result<()> {
    if path.metadata().is_ok_and(|old| !old.is_file()) {
        return fs::write(path, contents);
    }
    let target = Target::at(path)?;
    target.replace_with(target.draft(|file| file.write_all(contents))?)
}

/// Where a file is or will be. Links are followed, since renaming would replace the link itself.
pub(crate) struct Target(PathBuf);

impl Target {
    pub fn at(path: &Path) -> io::Result<Self> {
        let follow = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
        let chain = std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS);
        let end = chain.last().filter(|end| !end.is_symlink());
        end.map(Self).ok_or_else(|| io::Error::other("it is a link that leads in a circle"))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The old file, if there is one. Renaming would pass over a ban on writing it, so this asks.
    pub fn open_to_write(&self) -> io::Result<Option<File>> {
        match self.0.metadata() {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(None),
            Ok(old) if old.permissions().readonly() => Err(io::Error::other("it is read-only")),
            _ => File::options().write(true).open(&self.0).map(Some),
        }
    }

    /// A file beside it, filled by `write` and synced, which is removed if it is dropped.
    pub fn draft(
        &self,
        write: impl FnOnce(&mut File) -> io::Result<()>,
    ) -> io::Result<NamedTempFile> {
        let old = self.open_to_write()?;
        let mut draft = tempfile::Builder::new()
            .prefix(&self.draft_prefix())
            .suffix(SUFFIX)
            .make_in(self.folder(), |draft| File::create_new(draft))
            .map_err(|cause| match cause.kind() {
                io::ErrorKind::NotFound => io::Error::other("its folder does not exist"),
                kind => kind.into(),
            })?;
        // The lock only marks the draft as alive, so a file system without locks is no obstacle.
        _ = draft.as_file().try_lock();
        write(draft.as_file_mut())?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.metadata()?.permissions())?;
        }
        draft.as_file().sync_all()?;
        Ok(draft)
    }

    pub fn replace_with(&self, draft: NamedTempFile) -> io::Result<()> {
        draft.persist(&self.0).map_err(|failure| failure.error)?;
        // Not every system can sync a folder. Without it, a power cut may bring back the last file.
        _ = File::open(self.folder()).and_then(|folder| folder.sync_all());
        Ok(())
    }

    /// Removes what a run that was killed while saving left behind.
    pub fn remove_stale_drafts(&self) {
        let prefix = self.draft_prefix();
        for entry in fs::read_dir(self.folder()).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let is_draft = (name.as_encoded_bytes().strip_prefix(prefix.as_encoded_bytes()))
                .is_some_and(|rest| rest.ends_with(SUFFIX.as_bytes()));
            // NFS gives an exclusive lock only on a file that is open for writing.
            let open = || File::options().write(true).open(entry.path());
            if is_draft && open().is_ok_and(|draft| draft.try_lock().is_ok()) {
                _ = fs::remove_file(entry.path());
            }
        }
    }

    fn draft_prefix(&self) -> OsString {
        let mut prefix = OsString::from(".");
        prefix.push(self.0.file_name().unwrap_or_default());
        prefix.push(".");
        prefix
    }

    fn folder(&self) -> &Path {
        let folder = self.0.parent().filter(|folder| !folder.as_os_str().is_empty());
        folder.unwrap_or(Path::new("."))
    }
}
