//! The shortcuts that let a `judge` block run like a program. Each gives what the plain way gives.

use grundy::{Game, Limits, Solver};

use crate::support::Random;

/// What is printed, or the first line of the error.
fn run(rules: &str) -> Result<String, String> {
    let game = Game::parse("rules", rules).unwrap_or_else(|error| panic!("{error}"));
    let printed = Solver::new(&game, Limits::default().with_memory(200 << 20)).judge(&b""[..]);
    printed.map_err(|error| error.diagnostics()[0].message().to_owned())
}

#[test]
fn a_list_that_is_changed_in_place_is_as_if_it_were_copied() {
    const CHANGES: [&str; 21] = [
        "with(X, I, J)",
        "with(X, I, [J])",
        "with(X, I, Y)",
        "with(with(X, I, X[J]), J, X[I])",
        "without(X + [J], I)",
        "X + [I, J]",
        "X + [[I]] + Y[0..1]",
        "[I] + X",
        "(X + X)[I..I + 5]",
        "(X + [1])[1..]",
        "X + [J] if I > J else X",
        "X union {I * 2}",
        "(X union {7, 8, 9, 10}) except {J}",
        "X except {[I]}",
        "with(X, I, X[I] + X[J]) if X[I] in [X[J]] else X",
        "with(with(X, 0, [I, J]), 1, [J])",
        "with(with(X, 0, X[0] + X[0]), 1, X[1] + X[1])",
        "with(with(X, 0, X[0] + X[0]), 0, X[0])",
        "with(X, 1, with(X[1], 0, I))",
        "Y",
        "0..5",
    ];
    let program = |changes: &[(&str, String)], function: &str| {
        let step = |(x, change): &(&str, String)| {
            format!("let {x} = {function}({change}); print xs, -1, ys, -1, P, -1, sorted({x})\n")
        };
        format!(
            "param P = [1, 2, 3, 4, 5]; take-any; let copy(x) = [item for item in x]
             judge {{ let xs = [0, 2, 4, 6, 8]; let ys = repeat([1], 5); {} }}",
            changes.iter().map(step).collect::<String>()
        )
    };
    let mut random = Random(1);
    for _ in 0..25 {
        let mut changes = Vec::new();
        while changes.len() < 10 {
            let (x, y) = [("xs", "ys"), ("ys", "xs"), ("P", "xs")][random.below(3) as usize];
            let [i, j] = [0; 2].map(|_| random.below(4).to_string());
            let change = CHANGES[random.below(CHANGES.len() as u64) as usize];
            changes.push((
                x,
                change.replace('X', x).replace('Y', y).replace('I', &i).replace('J', &j),
            ));
            let in_place = run(&program(&changes, ""));
            assert_eq!(in_place, run(&program(&changes, "copy")), "{changes:?}");
            changes.pop_if(|_| in_place.is_err());
        }
    }
}

/// Copying at each step would take minutes.
#[test]
fn long_lists_are_built_step_by_step() {
    let rules = "param E = []; take-any; judge {
        let near = repeat([], 1e5); let stack = []; let set = {}
        for i in 0..<1e5 {
            let near = with(near, i % 2, near[i % 2] + [i])
            let stack = stack + [i, i]
            let stack = without(stack, len(stack) - 1)
            let set = set union {i}
            let E = E + [[i, 1]]
        }
        print len(near[1]), sum(stack), len(set), len(E) }";
    assert_eq!(run(rules).unwrap(), "50000 4999950000 100000 100000\n");
}

#[test]
fn a_changed_param_changes_the_rules() {
    let rules = "param S = [1]; take-from-set S
        judge { for k in 2..4 { let S = S + [k]; write sg(k + 1), sg(k) } }";
    assert_eq!(run(rules).unwrap(), "0 20 30 4");
}

#[test]
fn rows_that_are_looked_up_are_those_that_a_walk_finds() {
    let rows = "[[i * i % 7, i * 5 % 11] for i in 0..<40]";
    for rows in [rows, &format!("{rows} + [[1]]"), &format!("{rows} + [[true, 2]]")] {
        for (names, test) in [
            ("a, b", "a == v"),
            ("a, b", "v + 1 == b and a != 2"),
            ("a, b", "a != b and b == v"),
            ("a, b", "a == v or b == v"),
            ("a, b", "a == v or b > 8"),
            ("a, b", "v in [a, b]"),
            ("a, b", "a == b"),
            ("a, b", "a == 12 / v"),
            ("a, b", "12 / b > 0 and a == v + 20"),
            ("a, b", "a > 1 if b == v"),
            ("a, b", "a == [v]"),
            ("a", "a[1] == v"),
            ("a", "a[0] == a[0] + v"),
            ("a", "v in a"),
        ] {
            let program = |first: &str| {
                run(&format!(
                    "let rows = {rows}; take-any; judge {{ for v in reversed(0..9) {{
                        print [[{names}] for {names} in rows {first} if {test}] }} }}"
                ))
            };
            assert_eq!(program(""), program("where unused = 0"), "{names}: {test}");
        }
    }
}

#[test]
fn an_index_does_not_outlast_a_change() {
    let rules = "take-any; judge { let rows = [[i, i] for i in 0..<20]
        for k in 1..3 {
            write [len(b for a, b in rows if a == v) for v in repeat(1, 4)], 0
            let rows = rows + [[1, k]]
        } }";
    assert_eq!(run(rules).unwrap(), "1 1 1 1 02 2 2 2 03 3 3 3 0");
}

#[test]
fn equal_components_give_the_answers_of_different_ones() {
    let rules = "game g(a, b) { move to (a - k, b) for k in 1..2; move to (a, 0) if b > 0 }
        judge {
            let states = [[i % 5, i % 3] for i in 0..<202]
            let total = xor_all(sg(s) for s in states)
            let moves = [[i, [[a, b]]] for i, s in enumerate(states) for a in 0..4 for b in 0..2
                if b == s[1] and s[0] - a in 1..2 or a == s[0] and b == 0 < s[1]
                if sg(a, b) == total xor sg(s)]
            print total > 0, sg(each states) == total, winning_moves(each states) == moves,
                count_winning_moves(each states) == len(moves), winning_moves(each states)[3] == moves[3]
        }";
    assert_eq!(run(rules).unwrap(), "true true true true true\n");
}

#[test]
fn plain_arithmetic_is_that_of_any_expression() {
    for value in [
        "(a * 7 - b) / 3 % -4",
        "-xs[1] + rows[1][a - 4] + len(rows[0]) + N",
        "min(a, b) + abs(b) + gcd(a, 10) + min(a, b, -9)",
        "1 if b < 0 <= a != 5 else 2 if flags[0] and not (a == 1 or false) else 3",
        "is_prime(a)",
        "a << 62",
        "a / (b + 2)",
        "isqrt(b)",
        "xs[3]",
        "xs[b]",
        "rows[0]",
        "flags[0] + 1",
        "1 if xs[0] else 2",
        "with(xs, 1, 9)",
        "with(xs, 3, 9)",
        "xs + [b]",
    ] {
        let is_a_list = value.starts_with("with") || value.starts_with("xs +");
        let more = if is_a_list { ", sorted(xs)" } else { "" };
        let program = |function: &str| {
            run(&format!(
                "param N = 8; take-any; let same(x) = x
                 judge {{ let a = 5; let b = -2; let rows = [[1], [2, a]]; let flags = [a > 0]
                    let xs = [1, 2, a]; print N; let xs = {function}({value}); print xs{more} }}"
            ))
        };
        assert_eq!(program(""), program("same"), "{value}");
    }
}

/// Walking all the edges from each vertex would take minutes.
#[test]
fn rules_look_up_the_edges_of_a_long_path() {
    for rules in [
        "move to b for a, b in E if a == n",
        "let next(v) = [e[1] for e in E if e[0] == v]; move to w for w in next(n)",
        "game g(n, from in -1..) { move to (a + b - n, n) for a, b in E if n in [a, b] if a + b - n != from }",
    ] {
        let start = if rules.starts_with("game") { "(6e4, -1)" } else { "6e4" };
        let judge = format!("judge {{ let E = [[v, v - 1] for v in 2..6e4]; print sg({start}) }}");
        assert_eq!(run(&format!("param E = []; {rules}; {judge}")).unwrap(), "1\n", "{rules}");
    }
}
