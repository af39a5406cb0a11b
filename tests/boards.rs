//! Boards and graphs as users type, save and pipe them.

use std::fs;

use grundy::{Game, Limits, Solver, State};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Random, grundy, grundy_in};

const CHOMP: &str = "game chomp(g: graph) { take [v] for v in g; take [e] for e in edges(g) }
    game nim { take-any }
    game token(g: graph, at) { move to (g except [at], v) for v in near(g, at) }";

fn solver(rules: &str) -> Solver {
    Solver::new(&Game::parse("rules", rules).unwrap(), Limits::default())
}

#[test]
fn each_way_to_type_a_position_means_what_it_should() {
    let solver = solver(CHOMP);
    for (typed, meant) in [
        ("2x3", "2x3"),
        ("２×３", "2x3"),
        ("2 X 3 1*2, 0x5", "2x3 and 1x2 and 0x5"),
        ("Torus: 2x3", "torus:2x3"),
        (".../...", "2x3"),
        ("..#\r\n#..\r\n", "..#/#.."),
        ("。＃ / ..  ##", ".#/.. and ##"),
        ("torus:.#/../", "torus:.#/.."),
        ("2-1,1-0,0-1,7", "0-1,1-2,7"),
        ("0 - 1， 1--2-3", "0-1,1-2,2-3"),
        ("0-1\n1-2", "0-1,1-2"),
        ("0-1,1-2 0-1 0-1", "0-1,1-2 and 0-1 and 0-1"),
        ("1>0,1->2,2→1", "1>0,1>2,2>1"),
        ("g6:Bw g6:A_", "0-1,0-2,1-2 and 0-1"),
        ("g6:C[ and nim(2)", "0-2,0-3,1-2 and nim(2)"),
        ("1e3 copies of 1x2 and 0 copies of 7", "1000 copies of 1x2"),
        ("(nim(1) and nim(2)) and 3", "nim(1) and nim(2) and 3"),
        ("2 copies of rectangle(1, 1)", "1x1 and 1x1"),
        ("directed([], [4])", "directed([], [4])"),
        ("token(torus(1, 3) except [[0, 1]], 0)", "token(torus(1, 3) except [[0, 1]], 0)"),
    ] {
        let read = solver.position(typed).unwrap_or_else(|error| panic!("{typed}: {error}"));
        assert_eq!(read.to_string(), meant, "{typed}");
    }
    assert_eq!(grundy(&["solve", "nim", "5×7", "--json"]).json()["sg"], 35);
}

#[test]
fn whatever_play_leads_to_can_be_typed_back() {
    let (mut solver, mut random) = (solver(CHOMP), Random(7));
    let starts = ["2x3", "torus:3x3", "0>1,1>0,1>2,2>2", "g6:DQc", "token(picture(\"../.#\"), 1)"];
    for start in starts.iter().cycle().take(25) {
        let mut position = solver.position(start).unwrap();
        loop {
            assert_eq!(solver.position(&position.to_string()).unwrap(), position);
            let mut moves = solver.moves(&position, usize::MAX).unwrap();
            if moves.is_empty() {
                break;
            }
            position = moves.swap_remove(random.below(moves.len() as u64) as usize).to;
        }
    }
}

#[test]
fn a_state_shows_its_cells_or_edges() {
    let position = solver(CHOMP).position("torus:.#./... 1>0,5").unwrap();
    let states: Vec<&State> = position.components().iter().map(|one| one.state()).collect();
    let [State::Board(board), State::Graph(graph)] = states[..] else { panic!("{states:?}") };
    assert_eq!((board.height(), board.width(), board.is_torus()), (2, 3, true));
    let cells = [(0, 0), (0, 1), (1, 1), (0, 3)].map(|(row, column)| board.is_free(row, column));
    assert_eq!(cells, [true, false, true, false]);
    assert_eq!((graph.vertices(), graph.edges()), (&[0, 1, 5][..], &[[1, 0]][..]));
    assert!(graph.is_directed());
}

#[test]
fn in_json_a_state_is_the_text_that_would_be_typed() {
    let first = |args: &[&str]| {
        grundy(&[&["moves", "--json"], args].concat()).json()["moves"][0]["to"][0]["state"].clone()
    };
    assert_eq!(first(&["cram", "1x3"]), ".##");
    assert_eq!(first(&["node_kayles", "0-1,2-3"]), "0-1");
    assert_eq!(first(&["geography", "(undirected([[0, 1]]), 0)"]), "(undirected([], [1]), 1)");
    assert_eq!(first(&["game g(s: set) { take [1] }", "2", "1", "2"]), json!([2]));
}

#[test]
fn a_table_runs_over_rectangles() {
    let table = grundy(&["table", "cram", "1..2", "2..5", "--json"]).json();
    assert_eq!(table["values"], json!([[1, 1, 2, 0], [0, 1, 0, 1]]));
    assert_eq!(table["axes"][1], json!({"name": "width", "from": 2, "to": 5}));
    assert_eq!(
        grundy(&["table", "arc_kayles", "1..2", "2..5", "--losing"]).ok(),
        "1x5\n2x2\n2x4\n"
    );
    assert!(grundy(&["table", "cram", "1..3000", "3000"]).refused(3).contains("3000 by 3000"));
}

#[test]
fn a_file_means_what_its_text_would() {
    let folder = TempDir::new().unwrap();
    let utf16: Vec<u8> = "\u{FEFF}.#\r\n..\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let run = |contents: &[u8], args: &[&str]| {
        fs::write(folder.path().join("a file"), contents).unwrap();
        grundy_in(folder.path(), &[&["solve"], args].concat(), b"")
    };
    for (contents, meant) in [
        (&utf16[..], ".#/.."),
        (b"\n# . #\r. . .\r\r", "#.#/..."),
        (b"2x2\n", "2x2"),
        (b"####\n# a path\nfrom,to\n1,0\n1,2\n", "0-1,1-2"),
        (b"0 1 {}\n", "0-1"),
        (b"7\n0-1 1-2\n", "0-1,1-2,7"),
        (b"c lone vertices count\np edge 4 2\ne 1 2\ne 2 1\n", "1-2,3,4"),
        (b"p sp 2 1\na 2 1 9\n", "2>1"),
        (b"Bw\n", "0-1,0-2,1-2"),
        (b">>graph6<<A_\n", "0-1"),
    ] {
        let printed = run(contents, &["node_kayles", "@a file"]).ok();
        assert_eq!(printed.split_once(": ").unwrap().0, meant);
    }
    let sum = run(b"..\n", &["cram", "1x1", "and", "torus:@a file", "@a file"]).ok();
    assert!(sum.starts_with("1x1 and torus:1x2 and 1x2: "), "{sum}");
    assert!(run(b"3\n5\n", &["nim", "@a file"]).ok().starts_with("3 and 5: "));
    let arcs = run(b"2,1\n", &["geography", "-p", "map=@a file"]).ok();
    assert!(arcs.starts_with("(directed([[2, 1]]), 0): the second"), "{arcs}");
    let pairs = "param E = []; game g(g: graph) { take [0, 1] }; start undirected(E)";
    assert!(run(b"0 1\n", &[pairs, "-p", "E=@a file"]).ok().starts_with("0-1: the first"));
    for (contents, game, cause) in [
        (&b"..\n\n..\n"[..], "cram", "row 2 has 0 cells"),
        (b"..\n.o\n", "cram", "a file:2:2"),
        (b"2 2\n..\n..\n", "cram", "expected a board, found `2 2`"),
        (b" \n", "cram", "is empty"),
        (b"Bw\nA_\n", "node_kayles", "more than one graph"),
        (b"0 1\n1 2 3\n", "node_kayles", "line 2"),
        (b"0 1\n0 -1\n", "node_kayles", "from 0 up"),
        (b"3 2\n1 2\n2 3\n", "node_kayles", "count"),
    ] {
        let message = run(contents, &[game, "@a file"]).refused(2);
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn each_line_of_input_gets_a_line_of_answer() {
    let run = |args: &[&str], input: &str| {
        grundy_in(".".as_ref(), &[&["solve"], args].concat(), input.as_bytes())
    };
    let printed = run(&["node_kayles", "-", "--json"], ">>graph6<<@\r\n\nBg\npetersen\n1x3 0").ok();
    let answers = printed.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let answers: Value = answers.map(|one| json!([one["position"], one["sg"]])).collect();
    assert_eq!(answers, json!([[">>graph6<<@", 1], ["Bg", 2], ["petersen", 1], ["1x3 0", 3]]));

    let cut_short = run(&["nim", "-"], "1 1\n2 x\n3\n");
    assert_eq!(cut_short.stdout, "1 1: the second player wins (value 0).\n");
    assert!(cut_short.code == 2 && cut_short.stderr.contains("line 2"), "{}", cut_short.stderr);
    assert!(run(&["graph g { \"-\" -> a }", "-"], "").ok().contains("first player"));
    assert!(grundy(&["moves", "nim", "-"]).refused(2).contains("only `solve`"));
}

#[test]
fn what_earlier_lines_left_in_memory_stops_no_later_one() {
    let line = |first: u32| format!("{0}-{1}-{2}-{0}\n", first, first + 1, first + 2);
    let input: String = (0..200).map(|index| line(3 * index)).collect();
    let args = ["solve", CHOMP, "-", "--max-memory", "1M", "--engine", "reference"];
    let printed = grundy_in(".".as_ref(), &args, input.as_bytes()).ok();
    assert_eq!(printed.matches("(value 0)").count(), 200);
}

#[test]
fn a_faulty_position_is_refused_with_its_cause() {
    for (game, typed, code, cause) in [
        ("cram", ".../..", 2, "row 2 has 2 cells, and row 1 has 3"),
        ("cram", "..X", 2, "cannot have 'X'"),
        ("cram", "5 7", 2, "as in `5x7`"),
        ("cram", "5x", 2, "expected a board"),
        ("cram", "2x3x4", 2, "expected a board"),
        ("cram", "0-1", 2, "expected a board"),
        ("cram", "2x2 and", 2, "on each side"),
        ("geography", "(3x4, 0)", 2, "`rectangle(3, 4)` for a board"),
        ("cram", "2049x2048", 3, "4194304 cells"),
        ("cram", "0x99999999999999999999", 3, "4194304 cells"),
        ("cram", "rectangle(1e18, 1e18)", 3, "4194304 cells"),
        ("cram", "picture([[0, 1]])", 2, "read word"),
        ("cram", "rectangle(1, 1) union [[0, 1]]", 2, "off the board"),
        ("node_kayles", "0-1 1-2", 2, "one graph, or a sum"),
        ("node_kayles", "0-1,1>2", 2, "both edges and arcs"),
        ("node_kayles", "0-1,,2", 2, "expected a vertex"),
        ("node_kayles", "0-a", 2, "expected a vertex"),
        ("node_kayles", "g6:", 2, "ends before"),
        ("node_kayles", "g6:IheA@GUA", 2, "has 8 characters, and one for 10 vertices has 9"),
        ("node_kayles", "g6:~~~~~~~~", 2, "68719476735 vertices"),
        ("node_kayles", "g6:A`", 2, "beyond its last edge"),
        ("node_kayles", "g6::Fa@x^", 2, "sparse6"),
        ("node_kayles", "undirected([[0, 1, 2]])", 2, "expected an edge"),
        ("node_kayles", "undirected([], 0..1e15)", 3, "memory"),
        ("game g(b: board) { take p for p in b }", "2x2", 2, "expected a cell"),
        ("game g(b: board) { take c for c in placings(b, \"..\") }", "2x2", 2, "covers no cell"),
        ("game g(b: board) { take c for c in placings(b, \"XX\") }", "2x2", 2, "not 'X'"),
        ("game g(b: board) { take [p] for p in b then clear b }", "2x2", 2, "then clear ITEMS"),
        ("game g(s: set, t: set) { take [1] }", "([], [])", 2, "just one set"),
    ] {
        let message = grundy(&["solve", game, typed]).refused(code);
        assert!(message.contains(cause), "{typed}: {message}");
    }
}

/// On an undirected graph, geography is won just from the vertices that every maximum matching covers.
#[test]
fn geography_agrees_with_matchings() {
    fn matching(edges: &[[u64; 2]], used: u64) -> u32 {
        let Some(([u, v], rest)) = edges.split_first() else { return 0 };
        let ends = 1 << u | 1 << v;
        let with = if used & ends == 0 { 1 + matching(rest, used | ends) } else { 0 };
        with.max(matching(rest, used))
    }
    let (mut solver, mut random) = (solver(CHOMP), Random(3));
    for _ in 0..30 {
        let pairs = (0..8).flat_map(|u| (0..u).map(move |v| [u, v]));
        let edges: Vec<[u64; 2]> = pairs.filter(|_| random.below(4) == 0).collect();
        let at = random.below(8);
        let position = solver.position(&format!("token(undirected({edges:?}), {at})")).unwrap();
        let wins = solver.solve(&position).unwrap().outcome == grundy::Outcome::Win;
        assert_eq!(wins, matching(&edges, 1 << at) < matching(&edges, 0), "{position}");
    }
}

#[test]
fn a_position_too_large_to_show_is_named_by_its_size() {
    let rules = "game g(b: board) { move to b except [p] for p in b }";
    let message = grundy(&["solve", rules, "200x200", "--max-memory", "4M"]).refused(3);
    assert!(message.contains("of 40000 free cells") && !message.contains("pattern"), "{message}");
}

#[test]
fn a_move_is_shown_as_what_it_takes_on_the_board_as_it_was_given() {
    let shown = grundy(&["solve", "queens", ".#./#../..."]).ok();
    let drawn = "take 1,1, leaving ###/###/###\n\n    0 1 2\n  0 x # x\n  1 # X x\n  2 x x x\n";
    assert!(shown.ends_with(drawn), "{shown}");
    let moves = grundy(&["moves", "queens", "2x4", "--json"]).json();
    let corner = moves["moves"].as_array().unwrap().iter().find(|it| it["take"] == json!([[0, 3]]));
    assert_eq!(corner.unwrap()["to"][0]["state"], "####/..##");
    assert!(grundy(&["moves", CHOMP, "0-1,1-2"]).ok().contains("take 1-2  value"));
}

#[test]
fn a_move_is_typed_as_what_it_takes() {
    for (game, position, typed, said) in [
        ("cram", "2x3", "take [1, 2] [0, 2]", "You play 0,2 1,2."),
        ("cram", "2x3", "０，０　０，１", "You play 0,0 0,1."),
        ("cram", "2x3", "0,0 1,1", "No move takes just 0,0 1,1."),
        ("cram", "2x3", "0,2 0,3", "No move takes just"),
        ("cram", "2x3 1x2", "0,0 0,1", "Say which component"),
        ("cram", "2x3 1x2", "2: 0,0 0,1", "You play 2: 0,0 0,1."),
        ("cram", "2x3", "2x3 -> ##./...", "You play 0,0 0,1."),
        ("queens", "2x2", "1,1", "You play 1,1."),
        ("node_kayles", "2x3", "1,2", "You play 1,2."),
        ("node_kayles", "2x3", "5", "You play 1,2."),
        ("arc_kayles", "0-1,1-2", "2-1", "You play 1 2."),
        (CHOMP, "0>1,1>0", "1>0", "You play 1>0."),
        (CHOMP, "0-1 and nim(3)", "take 1", "You play 1: 1."),
        (CHOMP, "0-1 and nim(3)", "nim(3) -> 1", "You play nim(3) -> nim(1)."),
    ] {
        let input = format!("{typed}\n");
        let shown = grundy_in(".".as_ref(), &["play", game, position], input.as_bytes()).ok();
        assert!(shown.contains(said), "{typed}: {shown}");
    }
}

#[test]
fn a_plot_of_a_position_shows_every_move_and_marks_those_that_win() {
    let folder = TempDir::new().unwrap();
    let bent = r###"game bent(b: board) { take cells for cells in placings(b, "##/#.") }"###;
    for (game, position) in
        [("cram", "torus:3x3"), ("cram", "..#/..."), (bent, "3x4"), (CHOMP, "0-1-2-0,2-2,5")]
    {
        grundy_in(folder.path(), &["plot", game, position, "-o", "moves.svg"], b"").ok();
        let svg = fs::read_to_string(folder.path().join("moves.svg")).unwrap();
        let badges: Vec<_> =
            svg.split("<title>take ").skip(1).map(|it| it.split("</g>").next().unwrap()).collect();
        let value = |badge: &&str| {
            badge.split("</text>").next().unwrap().rsplit('>').next().unwrap().to_owned()
        };
        let mut drawn: Vec<String> = badges.iter().map(value).collect();
        assert!(badges.iter().all(|badge| badge.contains("bold") == (value(badge) == "0")));
        let moves = grundy(&["moves", game, position, "--json"]).json();
        let mut listed: Vec<_> =
            moves["moves"].as_array().unwrap().iter().map(|it| it["sg"].to_string()).collect();
        drawn.sort();
        listed.sort();
        assert_eq!(drawn, listed, "{position}");
    }
    let refusal =
        grundy_in(folder.path(), &["plot", "cram", "30x30", "-o", "a.svg"], b"").refused(3);
    assert!(refusal.contains("room for 400 cells"), "{refusal}");
}

#[test]
fn a_position_of_many_small_components_may_be_large() {
    let paths: Vec<_> =
        (0..701).map(|path| format!("{}-{}-{}", 3 * path, 3 * path + 1, 3 * path + 2)).collect();
    let rules = "game g(g: graph) { take [v] then clear near(g, v) for v in g }";
    let mut solver = solver(rules);
    let verdict = solver.solve(&solver.position(&paths.join(",")).unwrap()).unwrap();
    assert_eq!(verdict.value.map(u64::from), Some(2));
    assert!(solver.best_move(&solver.position(&paths.join(",")).unwrap()).unwrap().is_some());
    let refusal = grundy(&["solve", "cram", "33x33", "--max-memory", "8M"]).refused(3);
    assert!(refusal.contains("up to 1024 moves"), "{refusal}");
}
