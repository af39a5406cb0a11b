//! `grundy plot`, `grundy graph` and `grundy completions`

use std::fs;
use std::path::Path;

use crate::support::{ROOT, Ran, grundy, grundy_in};

/// The run, and the file that it wrote.
fn draw(args: &[&str], file: &str) -> (Ran, Option<Vec<u8>>) {
    let folder = tempfile::tempdir().unwrap();
    let ran = grundy_in(folder.path(), &[args, &["-o", file]].concat(), b"");
    let written = fs::read(folder.path().join(file)).ok();
    assert_eq!(fs::read_dir(&folder).unwrap().count(), usize::from(written.is_some()));
    (ran, written)
}

#[track_caller]
fn svg(args: &[&str]) -> String {
    let (ran, written) = draw(args, "picture.svg");
    assert_eq!(ran.ok(), "");
    String::from_utf8(written.unwrap()).unwrap()
}

#[track_caller]
fn refused(args: &[&str], file: &str, code: i32) -> String {
    let (ran, written) = draw(args, file);
    assert_eq!(written, None);
    ran.refused(code)
}

/// With `UPDATE_DOCS=1` in the environment, they are drawn again.
#[test]
fn the_pictures_in_the_docs_are_current() {
    for (file, args) in [
        ("dawson.svg", &["plot", "dawson", "0..200", "--title", "Dawson's chess"][..]),
        ("wythoff.svg", &["plot", "wythoff", "0..63", "0..63"]),
        ("coins.svg", &["graph", "take-from-set {1, 3, 4}", "10"]),
        ("kayles.svg", &["graph", "kayles", "5"]),
    ] {
        let (path, drawn) = (Path::new(ROOT).join("docs/images").join(file), svg(args));
        if std::env::var_os("UPDATE_DOCS").is_some() {
            fs::write(&path, &drawn).unwrap();
        }
        let kept = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        assert!(kept == drawn, "{file} is out of date: UPDATE_DOCS=1 draws it again");
    }
}

#[test]
fn a_million_points_make_a_small_file() {
    let picture = svg(&["plot", "kayles", "0..1e6"]);
    assert!(picture.len() < 50_000, "{} bytes", picture.len());
    assert!(picture.contains("period 12 from n = 71 (proved)"));
}

#[test]
fn a_period_is_marked_only_as_far_as_it_is_known() {
    // The values are those of taking 1, until the second rule wakes up.
    let rules = "move to n - 1; move to 0 if n % 100001 == 100000";
    assert!(svg(&["plot", rules, "0..100"]).contains("period 2 from n = 0 (observed, not proved)"));
    assert!(!svg(&["plot", rules, "0..110000"]).contains("period"));
}

#[test]
fn odd_ranges_and_conventions_are_drawn() {
    let loopy =
        "loopy; game g(a in 0..5, b in 0..a) { move to (a, b - 1); move to (a, b) if b == 2 }";
    for (args, words) in [
        (&["plot", "nim", "7"][..], "n = 7"),
        (&["plot", "nim", "1e18..1e18+9"], "1,000,000,000,000,000,005"),
        (&["plot", "kayles", "0..12", "--misere"], "under misère play"),
        (&["plot", "kayles", "0..9", "--of", "remoteness"], ">remoteness<"),
        (&["plot", "wythoff", "3", "0..9"], "a = 3, b = 0..9"),
        (&["plot", "wythoff", "0..2", "0..600", "--of", "outcome"], "a cell is 1 × 3 positions"),
        (&["plot", loopy], "drawn (D)"),
        (&["plot", "graph g { 甲 -> 乙 }"], ">甲<"),
        (&["graph", "nim", "0"], "1 position and 0 moves"),
        (&["graph", "loopy; graph g { a -> a, b  c }"], "3 positions and 2 moves"),
        (&["graph", "take-from-set {1, 2}", "1e18", "--depth", "2"], "its moves are left out"),
    ] {
        let picture = svg(args);
        assert!(picture.contains(words) && !picture.contains("NaN"), "{args:?}\n{picture}");
    }
}

#[test]
fn names_stay_text() {
    let rules = r#"graph g { "<script>" -> "a & \"b\" \\" }"#;
    let picture = svg(&["graph", rules, "--title", "</svg>"]);
    assert!(
        picture.contains(">&lt;script&gt;<") && picture.contains(">&lt;/svg&gt;<"),
        "{picture}"
    );
    assert!(grundy(&["graph", rules]).ok().contains(r#"label="a &amp; \"b\" \\\ng = 0""#));
}

#[test]
fn dot_marks_losing_positions_and_winning_moves() {
    let dot = grundy(&["graph", "nim", "1", "2"]).ok();
    let count = |word| dot.matches(word).count();
    // The positions are 1 and 2, 1 and 1, 2, 1 and 0.
    assert_eq!(["g = ", " -> ", "class=losing", "class=winning"].map(count), [5, 7, 2, 3], "{dot}");
}

#[test]
fn what_cannot_be_drawn_is_refused() {
    for (args, file, code, words) in [
        (&["graph", "nim", "1e18"][..], "x.svg", 3, "--depth"),
        (&["graph", "wythoff", "1e9", "1e9"], "x.svg", 3, "more than 1000 moves"),
        (&["graph", "take-from-set {1}", "1e9"], "x.dot", 3, "more than 20000 positions"),
        (&["plot", "nim"], "x.gif", 2, ".svg or .png"),
        (&["plot", "nim"], "no/such/folder.svg", 2, "cannot write"),
        (&["plot", "chomp"], "x.svg", 2, "`grundy graph`"),
        (
            &["plot", "game g(a, b, c) { move to (a - 1, b, c) }", "0..1", "0..1", "0..1"],
            "x.svg",
            2,
            "two",
        ),
    ] {
        let message = refused(args, file, code);
        assert!(message.contains(words), "{args:?}: {message}");
    }
}

#[cfg(feature = "png")]
#[test]
fn a_png_says_what_it_cannot_show() {
    // No font has a character that Unicode has not assigned.
    let (ran, written) = draw(&["graph", "nim", "1", "--title", "\u{378}"], "x.png");
    assert!(written.unwrap().starts_with(b"\x89PNG"));
    assert!(ran.stderr.contains("no font on this machine has `\u{378}`"), "{}", ran.stderr);
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(grundy(&["completions", shell]).ok().contains("explain"), "{shell}");
    }
}
