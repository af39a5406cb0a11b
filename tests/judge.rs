//! `judge` blocks, and the built-in programs against the textbook solutions.

use grundy::{ErrorKind, Game, Limits, Solver};

use crate::support::Random;

fn run(rules: &str, input: &str) -> Result<String, grundy::Error> {
    Solver::new(&Game::parse("rules", rules)?, Limits::default()).judge(input.as_bytes())
}

fn program(name: &str) -> &'static str {
    Game::built_in().find(|(full, _)| full.strip_prefix("judges/") == Some(name)).unwrap().1
}

/// The values of the positions `0..count`, each of which moves only to sums of smaller ones.
fn values(count: u64, options: impl Fn(usize, &[u64]) -> Vec<u64>) -> Vec<u64> {
    (0..count as usize).fold(Vec::new(), |mut values, position| {
        let options = options(position, &values);
        values.extend((0..).find(|value| !options.contains(value)));
        values
    })
}

fn line(numbers: &[u64]) -> String {
    numbers.iter().map(|number| format!("{number} ")).collect::<String>() + "\n"
}

/// An input for the program, and whether the first player wins.
fn case(name: &str, random: &mut Random) -> (String, bool) {
    const SIZE: u64 = 12;
    let mut some = |below| (0..=random.below(4)).map(|_| random.below(below)).collect::<Vec<_>>();
    let heaps = some(SIZE);
    let amounts: Vec<u64> = some(6).iter().map(|amount| amount + 1).collect();
    let ends = [some(SIZE), some(SIZE), some(SIZE), some(SIZE), some(SIZE)].concat();
    let edges: Vec<&[u64]> = ends.chunks_exact(2).filter(|edge| edge[0] > edge[1]).collect();
    let (n, k, m, all) = (heaps.len(), amounts.len(), edges.len(), line(&heaps));
    let input = match name {
        "luogu_p2197" => format!("1\n{n}\n{all}"),
        "acwing_893" => format!("{k}\n{}{n}\n{all}", line(&amounts)),
        "coin_game_2" => format!("{n} {k}\n{}{all}", line(&amounts)),
        "loj_10243" => format!("{SIZE} {m} {n}\n{}{all}", line(&edges.concat())),
        _ => format!("{n}\n{all}"),
    };
    let values = values(SIZE, |at, known| match name {
        "acwing_893" | "coin_game_2" => {
            amounts.iter().filter_map(|&k| Some(known[at.checked_sub(k as usize)?])).collect()
        }
        "acwing_894" => known.iter().flat_map(|a| known.iter().map(move |b| a ^ b)).collect(),
        "loj_10243" => edges
            .iter()
            .filter(|edge| edge[0] == at as u64)
            .map(|edge| known[edge[1] as usize])
            .collect(),
        _ => known.to_vec(),
    });
    (input, heaps.iter().fold(0, |total, &heap| total ^ values[heap as usize]) != 0)
}

const PROGRAMS: [(&str, [&str; 2]); 6] = [
    ("luogu_p2197", ["No", "Yes"]),
    ("acwing_891", ["No", "Yes"]),
    ("acwing_893", ["No", "Yes"]),
    ("acwing_894", ["No", "Yes"]),
    ("coin_game_2", ["Bob", "Alice"]),
    ("loj_10243", ["lose", "win"]),
];

#[test]
fn the_programs_agree_with_the_textbook() {
    let mut random = Random::default();
    for (name, answers) in PROGRAMS {
        let mut seen = [false; 2];
        for _ in 0..60 {
            let (input, wins) = case(name, &mut random);
            assert_eq!(
                run(program(name), &input).unwrap(),
                format!("{}\n", answers[usize::from(wins)]),
                "{name}: {input}"
            );
            seen[usize::from(wins)] = true;
        }
        assert_eq!(seen, [true; 2], "{name}");
    }
}

#[test]
fn the_programs_refuse_bad_input() {
    for (name, _) in PROGRAMS {
        let (input, _) = case(name, &mut Random::default());
        let (short, _) = input.trim_end().rsplit_once(char::is_whitespace).unwrap();
        for bad in [
            String::new(),
            short.to_owned(),
            format!("{short} x"),
            format!("{short} 1.5"),
            format!("{input} 1"),
        ] {
            assert_eq!(
                run(program(name), &bad).unwrap_err().kind(),
                ErrorKind::Invalid,
                "{name}: {bad}"
            );
        }
    }
    assert!(
        run(program("loj_10243"), "2 2 1  1 2  2 1  1")
            .unwrap_err()
            .to_string()
            .contains("1 -> 2 -> 1")
    );
}

#[test]
fn the_programs_are_right_past_the_judges_limits() {
    assert_eq!(
        run(program("luogu_p2197"), "2  2 4294967296 0  2 4294967297 4294967297").unwrap(),
        "Yes\nNo\n"
    );
    assert_eq!(run(program("acwing_893"), "2 1 2  1 300000").unwrap(), "No\n");
    assert_eq!(run(program("acwing_894"), "3 201 200 2").unwrap(), "Yes\n");
}

#[test]
fn statements_do_what_the_manual_says() {
    for (block, input, output) in [
        ("read k, rows[k][*]; for row in rows { print len(row), row }", "2 0 2 7 8", "0\n2 7 8\n"),
        ("read pairs[2][2]; for a, b in pairs { write a * b, \"\" }; print", "1 2 3 4", "2 12 \n"),
        ("read word w, n, word ws[n]; print w, len(ws[1])", "AB 2 x yz", "65 66 2\n"),
        ("read word; print word", "4", "4\n"),
        (
            "until eof { read n; break if n == 0; print \"Case {n}:\\t{{}}\" }",
            "7 0",
            "Case 7:\t{}\n",
        ),
        ("for i in 1.. { read n; stop if n == 0; print i }", "5 5 0 junk", "1\n2\n"),
        (
            "for i in 1..2 { for j in primes { break if j > 3; write j } }; print [[i], [j]]",
            "",
            "23232 5\n",
        ),
        (
            "read n; if n < 0 { print 0 } else if n < 9 { let x = true } else { print 2 }; print x",
            "3",
            "true\n",
        ),
        ("let x = 1; let x = [x, x]; print x\nif true { print 3 }", "", "1 1\n3\n"),
    ] {
        assert_eq!(
            run(&format!("take-any\njudge {{ {block} }}"), input).unwrap(),
            output,
            "{block}"
        );
    }
}

#[test]
fn setting_a_param_changes_all_that_depends_on_it() {
    let rules = "param m = 1
        let most = m + 0
        let amounts(n) = [k for k in 1..n if k in 1..most * 1]
        game outer { move to inner(n) }
        game inner { take-from-set amounts(n) }
        judge { until eof { read m; print sg(inner(7)), sg(outer(3)), most * 2 } }";
    assert_eq!(run(rules, "2 3 2").unwrap(), "1 1 4\n3 0 6\n1 1 4\n");
}

#[test]
fn problems_are_solved_from_their_statements() {
    // Choose a prime power, and divide every number that it divides.
    let powers = "game exponents(es: bag) {
            move to {(e - k if e >= k else e) for e in es} for k in 1..max([0] + es)
        }
        let power(x, p) = len([q for q in prime_factors(x) if q == p])
        judge {
            read n, xs[n]
            let ps = {p for x in xs for p in prime_factors(x)}
            print wins(each [{power(x, p) for x in xs} for p in ps])
        }";
    assert_eq!(run(powers, "3  1 17 17").unwrap(), "true\n");
    assert_eq!(run(powers, "3  1 17 289").unwrap(), "false\n");

    // Add to a box up to the square of what it holds.
    let boxes =
        "game box(size, stones in 0..size) { move to (size, stones + k) for k in 1..stones ** 2 }
        judge { until eof { read n, boxes[n][2]; print wins(each boxes) } }";
    assert_eq!(run(boxes, "3  2 0  3 3  6 2    2  6 3  6 3").unwrap(), "true\nfalse\n");

    // Move a rook left or up, between walls.
    let rook = r#"param grid = []
        game rook(r, c) {
            move to (r, j) for j in 0..<c if '#' not in grid[r][j..c]
            move to (i, c) for i in 0..<r if all(grid[k][c] != '#' for k in i..r)
        }
        judge { read h, word grid[h]; print [sg(h - 1, c) for c in 0..<len(grid[0])] }"#;
    assert_eq!(run(rook, "2  ....  .#..").unwrap(), "1 0 0 1\n");
}

#[test]
fn an_endless_set_keeps_the_params_that_it_was_made_with() {
    let rules = "param M = 1; param S = {1}; let times(k) = k * (M + 0); take-from-set S
        judge { let S = {times(k) for k in 1..}; print sg(6); let M = 1000; print sg(900) }";
    assert_eq!(run(rules, "").unwrap(), "6\n900\n");
}

#[test]
fn a_variable_that_misses_a_param_by_its_case_is_refused() {
    let check = |block: &str| {
        let rules = format!("param K = 1; take-from-set 1..K; judge {{ {block} }}");
        let game = Game::parse("rules", &rules).map_err(|error| error.kind())?;
        Ok(game.warnings().len())
    };
    for (block, warnings) in [
        ("read k, n; print sg(n)", Err(ErrorKind::Invalid)),
        ("read n; let k = n; print sg(n)", Err(ErrorKind::Invalid)),
        ("for k in 1..3 { print sg(5) }", Ok(1)),
        ("read k, K; print sg(5)", Ok(1)),
        ("read most, n; print sg(n)", Ok(1)),
        ("read k, n; let K = k; print sg(n)", Ok(0)),
        ("read _k, n; print sg(n)", Ok(0)),
    ] {
        assert_eq!(check(block), warnings, "{block}");
    }
}
