//! What the commands write never costs the user a file, or work already done.

use std::fs;

use grundy::{Game, Limits, Measure, Solver};
use tempfile::TempDir;

use crate::support::grundy_in;

const WRITERS: [&[&str]; 4] = [
    &["plot", "nim", "0..9", "-o", "out.svg"],
    &["graph", "nim", "2", "-o", "out.svg"],
    &["sweep", "0.?", "--max", "50", "-o", "out.svg"],
    &["table", "0.6", "0..99", "--checkpoint", "out.svg"],
];

#[test]
fn a_read_only_file_is_not_replaced() {
    for args in WRITERS {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("out.svg");
        fs::write(&path, "").unwrap();
        if args[0] == "table" {
            fs::remove_file(&path).unwrap();
            let shorter = ["table", "0.6", "0..9", "--checkpoint", "out.svg"];
            grundy_in(folder.path(), &shorter, b"").ok();
        }
        let (before, mut mode) = (fs::read(&path).unwrap(), path.metadata().unwrap().permissions());
        mode.set_readonly(true);
        fs::set_permissions(&path, mode).unwrap();
        assert!(grundy_in(folder.path(), args, b"").refused(2).contains("read-only"), "{args:?}");
        assert_eq!(fs::read(&path).unwrap(), before);
    }
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through_even_if_it_dangles() {
    for args in WRITERS {
        let folder = TempDir::new().unwrap();
        let [link, target] = ["out.svg", "target"].map(|name| folder.path().join(name));
        std::os::unix::fs::symlink("target", &link).unwrap();
        grundy_in(folder.path(), args, b"").ok();
        assert!(link.is_symlink() && target.metadata().unwrap().len() > 0, "{args:?}");
        fs::remove_file(&target).unwrap();
        std::os::unix::fs::symlink("out.svg", &target).unwrap();
        grundy_in(folder.path(), args, b"").refused(2);
        assert!(link.is_symlink() && target.is_symlink());
    }
}

fn solver(rules: &str) -> Solver {
    Solver::new(&Game::parse("rules", rules).unwrap(), Limits::default())
}

#[test]
fn of_two_runs_on_one_checkpoint_the_longer_row_stays() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("saved");
    let mut longer = Vec::new();
    let shorter = solver("octal 0.6").with_checkpoint(&path, |first| {
        solver("octal 0.6")
            .with_checkpoint(&path, |second| second.table(&[0..=5000], Measure::Value))?;
        longer = fs::read(&path).unwrap();
        first.table(&[0..=100], Measure::Value)
    });
    assert!(shorter.is_ok() && longer.len() > 5000);
    assert_eq!(fs::read(&path).unwrap(), longer);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_file_put_in_the_place_of_a_checkpoint_is_left_alone() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("saved");
    let result = solver("octal 0.6").with_checkpoint(&path, |solver| {
        fs::write(&path, "my thesis").unwrap();
        solver.table(&[0..=100], Measure::Value)
    });
    assert!(result.unwrap_err().to_string().contains("in its place"));
    assert_eq!(fs::read_to_string(&path).unwrap(), "my thesis");
}

#[test]
fn a_sweep_leaves_a_foreign_file_that_starts_like_its_own() {
    let folder = TempDir::new().unwrap();
    let notes = r#"{"game": chess, and my notes on it"#;
    fs::write(folder.path().join("out.svg"), notes).unwrap();
    assert!(grundy_in(folder.path(), WRITERS[2], b"").refused(2).contains("line 1"));
    assert_eq!(fs::read_to_string(folder.path().join("out.svg")).unwrap(), notes);
}
