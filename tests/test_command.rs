//! `grundy test` and `grundy check` on a user's own folder.

use std::fs;

use tempfile::TempDir;

use crate::support::{Ran, grundy_in};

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
    assert_eq!(
        stored,
        format!("# grundy snapshot, format 1\n{}", folder.grundy(&["run", "deep/a.game"]).ok())
    );
    assert!(!folder.grundy(&["test", ".", "--update"]).ok().contains("written"));

    folder.write("deep/a.game", "take-from-set {1, 3}");
    let ran = folder.grundy(&["test", "."]);
    assert_eq!((ran.code, folder.read("deep/a.snap")), (1, stored));
    assert!(
        ran.stdout.contains("\n-Losing positions: 0, 3,")
            && ran.stdout.contains("\n+Losing positions: 0, 2,"),
        "{}",
        ran.stdout
    );
    folder.grundy(&["test", ".", "--update"]).ok();
    folder.grundy(&["test", "."]).ok();
}

#[test]
fn a_snapshot_survives_windows_and_one_from_a_later_release_is_kept() {
    let folder = Folder::with(&[("a.game", "take-any")]);
    folder.grundy(&["test", ".", "--update"]).ok();
    folder.write("a.snap", &format!("\u{FEFF}{}", folder.read("a.snap").replace('\n', "\r\n")));
    assert!(folder.grundy(&["test", "a.game"]).ok().contains("snapshot"));

    folder.write("a.snap", "# grundy snapshot, format 2\n");
    assert!(folder.grundy(&["test", "a.game", "--update"]).refused(2).contains("format 2"));
    assert_eq!(folder.read("a.snap"), "# grundy snapshot, format 2\n");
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
    assert!(message.contains("a.game:1:1") && message.contains("c.game:1:7"), "{message}");
    assert!(folder.grundy(&["test", "deep"]).refused(2).contains("no .game file"));
}
