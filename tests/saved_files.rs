//! Rules, params and a judge's input, as people and their tools save them.

use std::fs;

use grundy::{ErrorKind, Game, Limits, Remedy, Solver};
use tempfile::TempDir;

use crate::support::{grundy, grundy_in};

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
        utf16(&format!("\u{FEFF}{crlf}"), u16::to_be_bytes),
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
        "sep=,\nk\n1\n20\n300",
        "```csv\nk\n1\n20\n300\n```",
        "1\t2e1\t3e+02",
        "1.0, 2.00e+01, 300.000000",
        "1\u{A0}20\u{A0}300",
        "Allowed amounts\nk\n---\n1\n20\n300",
        "#取石子\n#amounts\n1 # one\n#\n20\n% twenty\n300",
        "#####\n# Amounts\n#####\n1\n20\n300",
        "\t1\n\t20\t\n\t300",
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
        "1\t\t2",
        "a\tb\n1\t2\n\t3",
        "a,b\n,1\n,2",
        "1\n#NV\n2",
        "1,2\n3,#\n",
        "1\n#name?\n2",
        "1\n####\n2",
        "####\n1",
        "# sizes\nk\n####\n1",
        "a,b\n#NV,3\n1,2",
        "#ЗНАЧ!\n1",
        "#值!\n1",
        "Err:502\n1",
        "'1\n2",
        "$1\n2",
        "%1\n2",
        "-\n2",
        "from,to\nS,T\n1,2",
        "from,to\nS,T\nT,U\n1,2",
        "from to\r\nS T\r\n1 2",
        "amount\nfive\n3",
        "1\u{A0}400",
        "k\n3\n12\u{202F}345\u{202F}678",
        "1 400\t2",
        "1 000",
        "1 2 {'weight': 3}",
    ] {
        assert_eq!(
            param(file.as_bytes()).map_err(|error| error.kind()),
            Err(ErrorKind::Invalid),
            "{file}"
        );
    }
}

fn encoded(text: &str, label: &str) -> Vec<u8> {
    match label {
        "utf-16le" => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "utf-16be" => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => encoding_rs::Encoding::for_label(label.as_bytes()).unwrap().encode(text).0.into(),
    }
}

#[test]
fn files_in_another_encoding_are_refused_until_it_is_named_and_then_open_whole() {
    for (label, word) in [
        ("gbk", "先手"),
        ("big5", "先手"),
        ("shift_jis", "先手"),
        ("windows-1252", "Posição"),
        ("utf-16le", "先手"),
        ("utf-16be", "先手"),
    ] {
        let folder = TempDir::new().unwrap();
        let rules = format!(
            "param {word} = []\ntake-any\njudge {{ read word w; print \"{word}\", {word}, len(w) }}"
        );
        fs::write(folder.path().join("f.game"), encoded(&rules, label)).unwrap();
        fs::write(folder.path().join("p.csv"), encoded(&format!("{word}\n1\n2\n"), label)).unwrap();
        let param = format!("{word}=@p.csv");
        let args = ["judge", "f.game", "-p", &param, "--encoding", label];
        let run = |args| grundy_in(folder.path(), args, &encoded(word, label));
        assert_eq!(run(&args).ok(), format!("{word} 1 2 {}\n", word.chars().count()));
        let message = run(&args[..4]).refused(2);
        assert!(message.contains("not UTF-8") && message.contains("--encoding"), "{message}");
    }
    assert!(grundy(&["run", "nim", "--encoding", "ansi"]).refused(2).contains("gbk"));
}

#[test]
fn undecodable_bytes_matter_only_outside_comments_and_headers() {
    let folder = TempDir::new().unwrap();
    let load = |bytes: &[u8]| {
        fs::write(folder.path().join("f.game"), bytes).unwrap();
        Game::load(folder.path().join("f.game"))
    };
    let game =
        load(&[b"# mis\xE8re\n", r#"take-any; judge { print "先手ǐ" }"#.as_bytes()].concat());
    let printed = Solver::new(&game.unwrap(), Limits::default()).judge(&b""[..]);
    assert_eq!(printed.unwrap(), "先手ǐ\n");
    let error = load(b"take-any # \xE8\njudge { print \"\xE8\" }").unwrap_err();
    assert_eq!(error.diagnostics()[0].location(), Some((2, 16)));

    assert_eq!(param(&encoded("列1,列2\n1,2 # 取\n3,4", "gbk")).unwrap(), "1 2|3 4|");
    let judge = |input| solver("take-any; judge { read n, word w; print n, w }").judge(input);
    for refused in [
        param(b"\x963\n4"),
        param(b"1\xA0400"),
        param(&encoded("１\n２", "gbk")),
        judge(&b"1\n\xE8"[..]),
        judge(&b"1\xA02"[..]),
    ] {
        assert_eq!(refused.unwrap_err().diagnostics()[0].remedies(), [Remedy::Encoding]);
    }
}

/// Ways to use a param as edges.
const GRAPHS: [&str; 7] = [
    "graph g from p",
    "let all = sorted(p) + []; graph g from all",
    "graph g from [[a + 0, b] for a, b in p]",
    "graph g from [[e[0], e[1]] for e in p]",
    "move to b for a, b in p if a == n",
    "move to e[1] for e in p if n == e[0]",
    "let next(es, v) = [b for a, b in es if a == v]; move to b for b in next(p, n)",
];

/// The values of the vertices 1 to 4.
fn values(rules: &str, file: &str) -> Result<String, String> {
    let mut solver =
        solver(&format!("param p = []; {rules}; judge {{ print [sg(v) for v in 1..4] }}"));
    let values =
        solver.read_param("p", "p.txt", file.as_bytes()).and_then(|()| solver.judge(&b""[..]));
    values.map_err(|error| error.to_string())
}

#[test]
fn edge_files_open_as_graph_tools_write_them() {
    for rules in GRAPHS {
        for file in [
            "1 2\n2 3\n1 4",
            "1 2 {}\n2 3 {}\n1 4 {}",
            "1 2 {'weight': 3, 'color': '#f00'}\n2 3 {}\n1 4 {'weight': 0.5}",
            "% asym unweighted\n% 3 4 4\n1 2\n2 3\n1 4",
            "# Nodes: 4 Edges: 3\n# FromNodeId\tToNodeId\n1\t2\n2\t3\n1\t4",
            "c 4 vertices\np edge 4 3\ne 1 2\ne 2 3\nc the last\ne 1 4",
            "p tw 4 3\n1 2\n2 3\n1 4",
            "e 1 2\ne 2 3\ne 1 4",
            "# 4 3\n1 2\n2 3\n1 4",
        ] {
            assert_eq!(values(rules, file).as_deref(), Ok("2 1 0 0\n"), "{rules}: {file}");
        }
        assert_eq!(values(rules, "1,2").as_deref(), Ok("1 0 0 0\n"), "{rules}");
    }
    let weighted = "p sp 4 3\na 1 2 7\na 2 3 7\na 1 4 7";
    assert_eq!(values(GRAPHS[0], weighted).as_deref(), Ok("2 1 0 0\n"));
    assert!(values(GRAPHS[0], "p edge 4 3\ne 1 2\ne 2 3").unwrap_err().contains("says 3"));
    assert!(values(GRAPHS[0], "To,From\n2,1").unwrap_err().contains("target first"));
    assert!(values(GRAPHS[0], "p edge 3 1\ne 1 4").unwrap_err().contains("vertex 4"));
}

#[test]
fn a_first_row_that_could_count_the_edges_needs_a_header() {
    let edges = "4 3\n1 2\n2 3\n1 4";
    for rules in GRAPHS {
        for above in ["", "Sample input\n", "n m\n", "nodes,edges\n"] {
            let message = values(rules, &format!("{above}{edges}")).unwrap_err();
            assert!(message.contains("count") && message.contains("p.txt"), "{rules}: {message}");
        }
        for header in ["from to", "u v", "parent,child"] {
            let file = format!("{header}\n{edges}");
            assert_eq!(values(rules, &file).as_deref(), Ok("0 1 0 1\n"), "{rules}: {header}");
        }
        assert!(values(rules, "3 2\n10 20\n20 30").unwrap_err().contains("count"));
        assert_eq!(values(rules, "2 1\n3 2").as_deref(), Ok("0 1 0 0\n"), "{rules}");
    }
    assert!(values(GRAPHS[0], "3\n1 2\n2 3").unwrap_err().contains("count"));
}

#[test]
fn rows_that_are_no_edges_are_never_taken_for_a_count() {
    let steps = "move to n - a * b for a, b in p";
    assert_eq!(values(steps, "2 1\n1 2").as_deref(), Ok("0 1 1 0\n"));
    assert_eq!(values(steps, "2 1").as_deref(), Ok("0 1 1 0\n"));
    let flat = "graph g from [[k, k - s] for k in 1..4 for s in p if s <= k]";
    assert_eq!(values(flat, "1 2").as_deref(), Ok("1 2 0 1\n"));
    assert_eq!(values("graph g from p[1..]", "4 3\n1 2\n2 3\n1 4").as_deref(), Ok("2 1 0 0\n"));
    let adjacent = "move to w for row in p if row[0] == n for w in row[1..]";
    assert_eq!(values(adjacent, "1 2 4\n2 3").as_deref(), Ok("2 1 0 0\n"));
}

#[test]
fn a_code_may_start_with_a_letter() {
    for code in ["C.0", "c.0", "Ｃ。０"] {
        let table = grundy(&["table", code, "0..6", "--json"]).json();
        assert_eq!(table["values"], serde_json::json!([0, 0, 1, 2, 3, 1, 4]));
    }
    assert!(grundy(&["run", "c.txt"]).refused(2).contains("no file"));
}
