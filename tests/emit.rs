//! `grundy emit`: what it writes is run beside `grundy judge`, in each language that is installed.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use grundy::{Game, Limits, Solver};
use tempfile::TempDir;

use crate::support::{Random, files_under, grundy, grundy_in};

const INPUTS: usize = 5;

#[derive(Clone, Copy, PartialEq)]
enum Language {
    Cpp,
    Python,
}

impl Language {
    fn tool(self) -> &'static str {
        if self == Self::Cpp { "g++" } else { "python3" }
    }

    fn is_installed(self) -> bool {
        let is_there = Command::new(self.tool()).arg("--version").output().is_ok();
        if !is_there {
            eprintln!("{} is not installed, so its programs are not run", self.tool());
        }
        is_there
    }
}

/// A program that has been written, and compiled if it needs that.
struct Emitted {
    folder: TempDir,
    language: Language,
    source: String,
}

impl Emitted {
    #[track_caller]
    fn new(language: Language, args: &[&str]) -> Self {
        let (folder, name) = (
            TempDir::new().unwrap(),
            if language == Language::Cpp { "main.cpp" } else { "main.py" },
        );
        grundy_in(folder.path(), &[&["emit", "-o", name], args].concat(), b"").ok();
        let source = fs::read_to_string(folder.path().join(name)).unwrap();
        if language == Language::Cpp {
            let flags = [
                "-std=c++17",
                "-Wall",
                "-Wextra",
                "-Werror",
                "-Wno-unused",
                "-Wno-unused-parameter",
                "-D_GLIBCXX_ASSERTIONS",
            ];
            let built = Command::new("g++")
                .args(flags)
                .args([name, "-o", "main"])
                .current_dir(&folder)
                .output()
                .unwrap();
            assert!(built.status.success(), "{args:?}\n{}", String::from_utf8_lossy(&built.stderr));
        }
        Self { folder, language, source }
    }

    fn run(&self, input: &str) -> String {
        let mut command = match self.language {
            Language::Cpp => Command::new(self.folder.path().join("main")),
            Language::Python => Command::new("python3"),
        };
        command
            .args((self.language == Language::Python).then_some("main.py"))
            .current_dir(&self.folder);
        let mut child = command
            .env("PYTHONUTF8", "1")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success(), "on {input}\n{}", self.source);
        String::from_utf8(output.stdout).unwrap().replace("\r\n", "\n")
    }
}

/// Inputs with what the judge block prints. Each is the start of a stream of small numbers, with
/// a length that the block accepts.
fn cases(game: &Game) -> Vec<(String, String)> {
    let (mut random, mut cases) = (Random::default(), Vec::new());
    for _ in 0..50 * INPUTS {
        let numbers: Vec<String> = (0..48).map(|_| (1 + random.below(5)).to_string()).collect();
        let judged = |len| {
            let input = numbers[..len].join(" ");
            Some((
                input.clone(),
                Solver::new(game, Limits::default()).judge(input.as_bytes()).ok()?,
            ))
        };
        // A few more numbers may be accepted too.
        let shortest = (1..40).find(|&len| judged(len).is_some());
        cases.extend(shortest.and_then(|len| judged(len + 3).or_else(|| judged(len))));
        if cases.len() == INPUTS {
            return cases;
        }
    }
    panic!("few inputs suit this judge block:\n{}", game.source());
}

fn agrees_with_the_judge(path: &Path, flags: &[&str]) {
    let cases = cases(&Game::load(path).unwrap());
    for language in [Language::Cpp, Language::Python].into_iter().filter(|it| it.is_installed()) {
        let program = Emitted::new(language, &[&[path.to_str().unwrap()], flags].concat());
        for (input, printed) in &cases {
            assert_eq!(&program.run(input), printed, "{path:?} on {input}\n{}", program.source);
        }
    }
}

#[test]
fn every_built_in_judge_program_is_translated() {
    let has_judge = |path: &_| fs::read_to_string(path).unwrap().contains("\njudge {");
    let paths: Vec<_> = files_under("games", "game").into_iter().filter(has_judge).collect();
    assert!(paths.len() >= 6);
    paths.iter().for_each(|path| agrees_with_the_judge(path, &[]));
}

macro_rules! translated {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/emit/", stringify!($name), ".game");
            agrees_with_the_judge(Path::new(path), &[]);
        }
    )*};
}

translated!(arithmetic lists endless statements names winning_moves heaps misere loopy tables figures counting);

#[test]
fn a_conjecture_is_used_only_if_allowed_and_is_then_declared() {
    let rules = "take-from-set 1..n / 2 judge { read n; print sg(n) }";
    let exact = grundy(&["emit", rules]);
    assert!(!exact.stdout.contains("conjecture") && exact.stderr.is_empty());
    let trusting = grundy(&["emit", rules, "--trust-pattern", "--quiet"]);
    assert!(trusting.stdout.contains("// A conjecture, not proved"), "{}", trusting.stdout);
    assert!(trusting.stderr.starts_with("conjectured, not proved: sg(n) = "));
    let periodic = "take-from-set {1, 2} judge { read n; print sg(n) }";
    let unneeded = grundy(&["emit", periodic, "--trust-pattern", "--quiet"]);
    assert!(unneeded.stderr.starts_with("note: the program is exact"), "{}", unneeded.stderr);
    if Language::Python.is_installed() {
        let program = Emitted::new(Language::Python, &[rules, "--trust-pattern"]);
        assert_eq!(program.run("1000000000000000000"), "500000000000000000\n");
    }
}

#[test]
fn a_formula_in_the_params_leaves_their_other_values_to_the_rules() {
    let rules =
        "param K = 2; move to n - K if K > 0; move to n - 2 * K if K > 0; move to n - 1 if K < 0
        judge { until eof { read K, n; print sg(n) } }";
    for language in [Language::Cpp, Language::Python].into_iter().filter(|it| it.is_installed()) {
        let program = Emitted::new(language, &[rules, "--trust-pattern"]);
        assert_eq!(
            program.run("1000 5000000000002000  0 7  -1 7"),
            "1\n0\n1\n",
            "{}",
            program.source
        );
    }
}

#[test]
fn params_and_play_from_the_command_line_are_written_in() {
    let rules = "param S = {1}; param T = S; take-from-set T judge { read n, S[1]; print sg(n) }";
    if Language::Python.is_installed() {
        let program = Emitted::new(Language::Python, &[rules, "-p", "T={2, 3}", "--misere"]);
        assert_eq!([program.run("1 9"), program.run("2 9")], ["1\n", "0\n"]);
    }
}

#[test]
fn what_cannot_be_translated_is_refused_with_its_line() {
    assert!(grundy(&["emit", "take-any"]).refused(2).contains("no `judge` block"));
    for (rules, cause) in [
        ("take-any judge { read n\nlet n = [n]; print n }", "one type"),
        ("take-any judge { let x = []\nuntil eof { read n; let x = [x] } }", "one type"),
        ("loopy take-any judge { read n\nprint wins(n and 2) }", "loopy"),
        ("take-any judge { read n\nlet s = n..; print 3 in s }", "endless"),
    ] {
        let message = grundy(&["emit", rules]).refused(3);
        assert!(message.contains(cause) && message.contains("--> rules:"), "{message}");
    }
    let long = format!("take-any judge {{ {} }}", "print 123456789;".repeat(3000));
    assert!(grundy(&["emit", &long]).refused(3).contains("64 KiB"));
}
