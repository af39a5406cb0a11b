//! Finding, opening and writing users' files.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::failure::{Failure, Result};
use crate::watch::uninterrupted;

pub fn cannot(verb: &str, path: &Path, cause: impl std::fmt::Display) -> Failure {
    Failure::invalid(format!("cannot {verb} {}: {cause}", path.display()))
}

pub fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|cause| cannot("read", path, cause))
}

/// Replaces the file with `contents`, wholly or not at all.
pub fn write_atomically(path: &Path, contents: &[u8]) -> Result {
    let write = || -> io::Result<()> {
        // Renaming would put a plain file in the place of a link or a device.
        let path = &path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let old = path.metadata().ok();
        if old.as_ref().is_some_and(|old| !old.is_file()) {
            return std::fs::write(path, contents);
        }
        let folder =
            path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let mut draft = tempfile::Builder::new()
            .make_in(folder, |draft| File::create_new(draft))
            .map_err(|cause| io::Error::from(cause.kind()))?;
        draft.as_file_mut().write_all(contents)?;
        old.map_or(Ok(()), |old| draft.as_file().set_permissions(old.permissions()))?;
        draft.as_file().sync_all()?;
        draft.persist(path).map(drop).map_err(|failure| failure.error)
    };
    uninterrupted(write).map_err(|cause| match cause.kind() {
        io::ErrorKind::NotFound => cannot("write", path, "its folder does not exist"),
        _ => cannot("write", path, cause),
    })
}

/// The paths themselves, with each folder replaced by the `.game` files under it, in order.
pub fn game_files(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        let before = files.len();
        for entry in WalkDir::new(path).sort_by_file_name() {
            let found = entry.map_err(|cause| cannot("read", path, cause))?.into_path();
            if found.is_file()
                && found.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("game"))
            {
                files.push(found);
            }
        }
        if files.len() == before {
            return Err(Failure::invalid(format!("there is no .game file in {}", path.display())));
        }
    }
    Ok(files)
}
