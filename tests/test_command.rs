//! `grundy test` and `grundy check` on a user's own folder.

use std::fs;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use crate::support::{Ran, files_under, grundy_in};

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        fs::create_dir(folder.0.path().join("deep")).unwrap();
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn grundy(&self, args: &[&str]) -> Ran {
        grundy_in(self.0.path(), args, b"")
    }
}

#[test]
fn a_snapshot_is_written_then_compared_then_updated() {
    let folder = Folder::with(&[("deep/a.game", "take-from-set {1, 2}")]);
    assert!(!folder.grundy(&["test", "."]).ok().contains("snapshot"));
    assert!(folder.grundy(&["test", ".", "--update"]).ok().contains("snapshot written"));
    let stored = folder.read("deep/a.snap");
    assert!(
        stored.starts_with("# grundy snapshot, format 2\nplay: normal\nstate 0: 0\nstate 1: 1\n")
    );
    assert!(!folder.grundy(&["test", ".", "--update"]).ok().contains("written"));

    folder.write("deep/a.game", "take-from-set {1, 3}");
    let ran = folder.grundy(&["test", "."]);
    assert_eq!((ran.code, folder.read("deep/a.snap")), (1, stored));
    assert!(ran.stdout.contains("\n-state 2: 2\n+state 2: 0\n"), "{}", ran.stdout);
    folder.grundy(&["test", ".", "--update"]).ok();
    folder.grundy(&["test", "."]).ok();
}

#[test]
fn a_snapshot_survives_windows_and_one_from_a_later_release_is_kept() {
    let folder = Folder::with(&[("a.game", "take-any")]);
    folder.grundy(&["test", ".", "--update"]).ok();
    folder.write("a.snap", &format!("\u{FEFF}{}", folder.read("a.snap").replace('\n', "\r\n")));
    assert!(folder.grundy(&["test", "a.game"]).ok().contains("snapshot"));

    folder.write("a.snap", "# grundy snapshot, format 3\n");
    assert!(folder.grundy(&["test", "a.game", "--update"]).refused(2).contains("format 3"));
    assert_eq!(folder.read("a.snap"), "# grundy snapshot, format 3\n");
}

#[test]
fn a_snapshot_follows_the_game_and_not_its_wording() {
    let folder = Folder::with(&[("a.game", "# Old.\ntake-from-set {1, 2}\nstart 4 and 5")]);
    folder.grundy(&["test", ".", "--update"]).ok();
    let code = |rules: &str| {
        folder.write("a.game", rules);
        folder.grundy(&["test", "."]).code
    };
    assert_eq!(code("# New.\ngame g(m) { move to m - 2; move to m - 1 }\nstart 4 and 5"), 0);
    assert_eq!(code("take-from-set {1, 2}\nstart 4 and 6"), 1);
    assert_eq!(code("take-from-set {1, 2}"), 1);
    assert_eq!(code("misere\ntake-from-set {1, 2}\nstart 4 and 5"), 1);

    // A release that knew only the outcome stored that.
    let stored = folder.read("a.snap");
    for (outcome, expected) in [("5: N", 0), ("5: P", 1)] {
        folder.write("a.snap", &stored.replace("5: 3", outcome));
        assert_eq!(code("take-from-set {1, 2}\nstart 4 and 5"), expected);
    }
}

/// The fixtures were written by the first release.
#[test]
fn a_snapshot_in_format_1_is_compared_on_its_facts() {
    for path in files_under("tests/stored/snapshots", "game") {
        let [rules, old] =
            ["game", "snap"].map(|ending| fs::read_to_string(path.with_extension(ending)).unwrap());
        let reworded = old.replace("(proved by", "(shown by").replace("A winning move: ", "Play ");
        let folder = Folder::with(&[("a.game", &rules), ("a.snap", &reworded)]);
        assert!(folder.grundy(&["test", "a.game"]).ok().contains("snapshot)"), "{path:?}");

        let wrong =
            old.replace("|  1", "|  9").replace("| 1", "| 9").replace("(value ", "(value 1");
        folder.write("a.snap", &wrong);
        assert_eq!(folder.grundy(&["test", "a.game"]).code, 1, "{path:?}");
        folder.grundy(&["test", "a.game", "--update"]).ok();
        assert!(folder.read("a.snap").starts_with("# grundy snapshot, format 2\n"));
        folder.grundy(&["test", "a.game"]).ok();
    }
}

#[test]
fn a_file_that_is_no_snapshot_is_kept() {
    let folder = Folder::with(&[("a.game", "take-any"), ("a.snap", "my notes\n")]);
    assert!(folder.grundy(&["test", "a.game", "--update"]).refused(2).contains("no snapshot"));
    assert_eq!(folder.read("a.snap"), "my notes\n");
}

#[test]
fn a_closed_pipe_hides_no_failure() {
    let folder = Folder::with(&[("a.game", "take-any"), ("b.game", "take-any\nexpect loses(1)")]);
    for (path, code) in [("a.game", 0), ("b.game", 1), (".", 1)] {
        let (_, unread) = std::io::pipe().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_grundy"));
        command.args(["test", path]).current_dir(&folder.0).stdout(unread).stderr(Stdio::null());
        assert_eq!(command.status().unwrap().code(), Some(code), "{path}");
    }
}

#[test]
fn updating_does_not_excuse_a_false_claim() {
    let folder = Folder::with(&[("a.game", "take-any\nexpect loses(1)")]);
    assert_eq!(folder.grundy(&["test", ".", "--update"]).code, 1);
}

#[test]
fn a_faulty_file_does_not_stop_the_others() {
    let folder = Folder::with(&[
        ("a.game", "take"),
        ("b.game", "take-any"),
        ("c.game", "octal 7"),
        ("notes.txt", "?"),
    ]);
    let ran = folder.grundy(&["test", "."]);
    assert_eq!((ran.code, ran.stdout.lines().last()), (2, Some("1 passed, 2 failed")));
    let message = folder.grundy(&["check", "."]).refused(2);
    assert!(message.contains("a.game:1:5") && message.contains("c.game:1:7"), "{message}");
    assert!(folder.grundy(&["test", "deep"]).refused(2).contains("no .game file"));
}
