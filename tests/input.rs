//! Files that are very large, and output that cannot be written.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use grundy::{ErrorKind, Game, Limits, Solver};

/// Rule files that are large in different ways: a head, what is repeated, and a tail.
const LARGE: [[&str; 3]; 9] = [
    ["take-from-set {", "1, ", "}"],
    ["let a = 1; take-from-set {n, ", "a + a, ", "}"],
    ["graph g from [", "[2, 1], ", "]"],
    ["graph g {", "a -> b\n", "}"],
    ["", "octal 0.F[7];", ""],
    ["octal 0.", "FF", ""],
    ["take-any; judge { print \"", "{1}", "\" }"],
    ["take-any", "#\n", ""],
    ["take-any\n", "expect true\n", ""],
];

#[test]
fn reading_rules_keeps_to_the_limits() {
    for [head, body, tail] in LARGE {
        let rules = format!("{head}{}{tail}", body.repeat(10_000));
        let outcome = |limits| {
            Game::parse_within("f", &rules, &limits).map(drop).map_err(|error| error.kind())
        };
        assert_eq!(outcome(Limits::default()), Ok(()), "{body}");
        assert_eq!(
            outcome(Limits::default().with_memory(300_000)),
            Err(ErrorKind::Limit),
            "{body}"
        );
        assert_eq!(
            outcome(Limits::default().with_timeout(Duration::ZERO)),
            Err(ErrorKind::Limit),
            "{body}"
        );
    }
}

#[test]
fn computing_constants_keeps_to_the_memory_limit() {
    let functions = r#"
        let doubled(s, k) = s if k == 0 else doubled("{s}{s}", k - 1)
        let held(s, k) = 0 if k == 0 else held("{s}.", k - 1)
        let paired(x, k) = x if k == 0 else paired([x, x], k - 1)"#;
    for constant in [
        r#"doubled("ab", 60)"#,
        r#"held(doubled("ab", 14), 900)"#,
        "paired([1], 60)",
        "subsets(1..60)",
        "subsets(1..1e18, 1e18)",
        "reversed(1..1e18)",
        "repeat(repeat(1, 1e4), 1e4)",
        "(1..1e18) union {0}",
        "upto(evens, 1e18)",
    ] {
        let game = Game::parse("f", &format!("take-any; let x = {constant}{functions}")).unwrap();
        let error = Solver::new(&game, Limits::default().with_memory(1 << 20)).check().unwrap_err();
        assert!(error.to_string().contains("more memory"), "{constant}: {error}");
    }
}

#[test]
fn size_and_nesting_are_limited() {
    let kind = |rules: String| Game::parse("f", &rules).map(drop).map_err(|error| error.kind());
    let nested = |open: &str, close: &str, depth| {
        format!("move to {}n{}", open.repeat(depth), close.repeat(depth))
    };
    for (open, close) in
        [("(", ")"), ("-", ""), ("abs(", ")"), ("[", "][0]"), ("(0 if true else ", ")")]
    {
        assert_eq!(kind(nested(open, close, 250)), Ok(()), "{open}");
        assert_eq!(kind(nested(open, close, 300)), Err(ErrorKind::Limit), "{open}");
    }
    for (open, close) in
        [("", "+n"), ("n**", ""), ("", "[0]"), ("1 copies of ", ""), ("", " if true")]
    {
        assert_eq!(kind(nested(open, close, 5000)), Err(ErrorKind::Limit), "{open}{close}");
    }
    assert_eq!(kind(" ".repeat((16 << 20) + 1)), Err(ErrorKind::Limit));
}

#[test]
fn an_error_in_a_long_line_is_shown_briefly() {
    let error =
        Game::parse("f", &format!("take-from-set {{{}k}}", "1, ".repeat(10_000))).unwrap_err();
    let message = error.to_string();
    assert!(message.len() < 1000 && message.contains("f:1:30016"), "{message}");
}

fn commands_that_print() -> impl Iterator<Item = Command> {
    let lines: [&[&str]; 7] = [
        &["list"],
        &["show", "nim"],
        &["check", "nim"],
        &["test", "nim"],
        &["moves", "nim", "3"],
        &["moves", "nim", "3000", "--json"],
        &["judge", "take-any; judge { print 1..1e5 }"],
    ];
    lines.into_iter().map(|args| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_grundy"));
        command.args(args).stdin(Stdio::null());
        command
    })
}

#[test]
fn a_closed_pipe_ends_quietly() {
    for mut command in commands_that_print() {
        let (_, writer) = std::io::pipe().unwrap();
        let output = command.stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]), "{command:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    for mut command in commands_that_print() {
        let output = command.stdout(fs::File::create("/dev/full").unwrap()).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{command:?}");
        assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write the output"));
    }
}
