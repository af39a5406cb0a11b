//! Files as people save them, files that are very large, and output that cannot be written.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use grundy::{ErrorKind, Game, Limits, Solver};
use tempfile::TempDir;

/// The same text, saved in each of the usual ways.
fn saved_forms(text: &str) -> Vec<Vec<u8>> {
    let crlf = text.replace('\n', "\r\n");
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let wide = |c: char| match c {
        ' ' => '\u{3000}',
        '!'..='~' => char::from_u32(u32::from(c) + 0xFEE0).unwrap(),
        _ => c,
    };
    let typed = [
        text.replace('\n', "\r"),
        text.trim_end().to_owned(),
        format!("\u{FEFF}{crlf}\u{1A}"),
        text.replace(' ', "\u{A0}\u{200B}").replace('-', "−"),
        text.chars().map(wide).collect(),
    ];
    let encoded = [
        utf16(&format!("\u{FEFF}{crlf}"), u16::to_le_bytes),
        utf16(&crlf, u16::to_be_bytes),
        encoding_rs::GBK.encode(&crlf).0.into_owned(),
        encoding_rs::SHIFT_JIS.encode(text).0.into_owned(),
    ];
    typed.map(String::into_bytes).into_iter().chain(encoded).collect()
}

fn solver(rules: &str) -> Solver {
    Solver::new(&Game::parse("rules", rules).unwrap(), Limits::default())
}

/// The param's value, with a `|` after each element.
fn param(file: &[u8]) -> Result<String, grundy::Error> {
    let mut solver = solver(r#"param p = []; take-any; judge { for x in p { write "{x}|" } }"#);
    solver.read_param("p", "p.csv", file)?;
    solver.judge(&b""[..])
}

#[test]
fn rules_and_the_places_of_their_errors_do_not_depend_on_how_they_were_saved() {
    let path = TempDir::new().unwrap();
    let load = |bytes| {
        fs::write(path.path().join("f.game"), bytes).unwrap();
        Game::load(path.path().join("f.game"))
    };
    for bytes in saved_forms("# 取石子\ntake-from-set {1, 3, 4}\n  if n - 1 >= 0\n") {
        let mut solver = Solver::new(&load(bytes).unwrap(), Limits::default());
        let verdict = solver.solve(&solver.position("5").unwrap()).unwrap();
        assert_eq!(verdict.value.map(u64::from), Some(3));
    }
    for bytes in saved_forms("# 取石子\n\ntake-from-set{1,k}\n") {
        assert_eq!(load(bytes).unwrap_err().diagnostics()[0].location(), Some((3, 17)));
    }
}

#[test]
fn data_does_not_depend_on_how_it_was_saved() {
    for bytes in saved_forms("3\n10 -2\n7\n") {
        let mut solver = solver("take-any; judge { read n, xs[n]; print xs }");
        assert_eq!(solver.judge(&bytes[..]).unwrap(), "10 -2 7\n");
    }
    for bytes in saved_forms("from, to\n1, -2\n\n30, 4 # 取石子\n") {
        assert_eq!(param(&bytes).unwrap(), "1 -2|30 4|");
    }
}

#[test]
fn a_param_file_may_come_from_a_spreadsheet() {
    for file in [
        "1 20 300",
        "1\n20\n300\n",
        "Amounts\n\nk\n1,\n20,\n300,\n",
        "1;20;300;",
        "1\t2e1\t3e+02",
        "1.0, 2.00e+01, 300.000000",
    ] {
        assert_eq!(param(file.as_bytes()).unwrap(), "1|20|300|", "{file}");
    }
    for file in ["1 2 3\n4", "sep=;\na;b;c\n1;2;3\n;;\n4;;", ",\"1\",\"2\",\"3\"\n,\"4\",\"\",\"\""]
    {
        assert_eq!(param(file.as_bytes()).unwrap(), "1 2 3|4|", "{file}");
    }
}

#[test]
fn a_param_file_is_never_guessed_at() {
    for file in [
        "",
        "from,to",
        "1,,2",
        "1,2\n,3",
        ",2\n1,3",
        "1,000",
        "\"1,400\",2",
        "1.000",
        "1 400;2",
        "5,0;3,0",
        "1.4E+03",
        "2.5",
        "#DIV/0!,2\n1,3",
        "1\n#N/A",
        "NaN\n1",
        "1x\n2",
        "[1, 2]",
        "--1.0",
        "9223372036854775808",
    ] {
        assert_eq!(
            param(file.as_bytes()).map_err(|error| error.kind()),
            Err(ErrorKind::Invalid),
            "{file}"
        );
    }
}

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
