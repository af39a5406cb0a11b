//! Checkpoints and sweeps that the first release wrote. Its snapshots are tested with `grundy test`.

use std::fs;
use std::path::Path;

use tempfile::TempDir;

use crate::support::{ROOT, grundy, grundy_in};

/// A folder with a copy of the file, and the file's bytes.
fn copy_of(name: &str) -> (TempDir, Vec<u8>) {
    let bytes = fs::read(Path::new(ROOT).join("tests/stored").join(name)).unwrap();
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join(name), &bytes).unwrap();
    (folder, bytes)
}

#[test]
fn a_checkpoint_of_the_first_release_is_resumed() {
    for (name, game) in
        [("officers.ckpt", &["0.6"][..]), ("set.ckpt", &["set_nim", "-p", "S={2,5,9,400}"])]
    {
        let (folder, stored) = copy_of(name);
        for range in ["0..20", "0..900"] {
            let table = [&["table", "--format", "bfile"], game, &[range]].concat();
            let resumed = [&table[..], &["--checkpoint", name]].concat();
            assert_eq!(grundy_in(folder.path(), &resumed, b"").ok(), grundy(&table).ok());
            let now = fs::read(folder.path().join(name)).unwrap();
            assert_eq!(now == stored, range == "0..20", "{name} for {range}");
        }
    }
}

#[test]
fn a_sweep_of_the_first_release_is_resumed() {
    let sets = ["set_nim", "--vary", "S in subsets(1..4, 2)", "--max", "99"];
    for (name, family, lines) in
        [("codes.jsonl", &["0.7?", "--max", "300"][..], 8), ("sets.jsonl", &sets, 6)]
    {
        let (folder, stored) = copy_of(name);
        grundy_in(folder.path(), &[&["sweep", "-o", name], family].concat(), b"").ok();
        let now = fs::read_to_string(folder.path().join(name)).unwrap();
        assert!(now.as_bytes().starts_with(&stored), "{now}");
        assert_eq!(now.lines().count(), lines, "{now}");
    }
}
