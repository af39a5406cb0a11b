//! Finding, opening and writing users' files.

use std::fs::File;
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
    uninterrupted(|| grundy::write_file(path, contents))
        .map_err(|cause| cannot("write", path, cause))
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
