use crate::testing::solver;
use crate::{Basis, Entry, ErrorKind, Game, Limits, Measure, Outcome, Solver};

const HALVES: &str = "take-from-set 1..n / 2";
const WYTHOFF: &str = "game w(a, b) {
    move to (a - k, b) for k in 1..a; move to (a, b - k) for k in 1..b
    move to (a - k, b - k) for k in 1..min(a, b) }";

/// With little memory, so that a refusal comes soon, and so much time that only steps decide.
fn trusting(rules: &str) -> Solver {
    let limits =
        Limits::default().with_memory(64 << 20).with_timeout(std::time::Duration::from_secs(3600));
    let mut solver = Solver::new(&Game::parse("rules", rules).unwrap(), limits);
    solver.trust_patterns();
    solver
}

#[test]
fn a_cheap_or_proved_answer_is_still_exact() {
    for (rules, position, basis) in
        [(HALVES, "1000", Basis::Computed), ("octal 0.77", "1e18", Basis::Proved)]
    {
        let mut solver = trusting(rules);
        assert_eq!(solver.solve(&solver.position(position).unwrap()).unwrap().basis, basis);
        assert!(solver.conjectures().is_empty());
    }
}

#[test]
fn a_huge_position_gets_a_move_to_a_lost_one() {
    let stairs = "game s(b: list) {
        move to with(with(b, i, b[i] - k), i - 1, b[i - 1] + k) for i in 1..<len(b) for k in 1..b[i] }";
    let cases: &[(&str, &[&str])] = &[
        (HALVES, &["1e18", "123456789012345678 and 98765432109", "1e18 and 999999999999999999"]),
        ("take-from-set 1..n / 3", &["999999999999999999", "900000000000000000 and 3000000021"]),
        ("take-any; split-into-two", &["1e18 and 777777777777777 and 5"]),
        ("split-into-two smaller", &["1e18 and 777777777777777"]),
        (WYTHOFF, &["(1e18, 9e17)", "(123456789012, 1e18)", "(1e18, 1e18)"]),
        (
            "game p(a in 1.., b in 1..) { move to (i, x - i) for x in [a, b] for i in 1..<x }",
            &["(2 ** 50, 2 ** 40) and (2 ** 30, 1)"],
        ),
        (stairs, &["[5, 123456789012345, 7, 987654321098, 1e15, 55555555555]"]),
        ("take-from-set {k for k in 1.. if digits(k) == reversed(digits(k))}", &["1e18 - 6"]),
        ("take-from-set evens except {0}; move to 0 if n % 2 == 1", &["1e18 - 6", "1e18 - 7"]),
        ("move to each j..<n for j in 1..n", &["1e18 - 6"]),
        ("param K = 100000; take-from-set 1..n / K", &["999999937", "999999937 and 123456789"]),
        ("take-from-set 1..isqrt(n)", &["10000000007", "1000000007 and 123456789"]),
        (
            "game pile(k in 1.., a) { move to (k, a - x) for x in 1..a / k }",
            &["(100000, 999999937)"],
        ),
        ("param K = 1000; take-from-set 1..n / K", &["1e18"]),
    ];
    for &(rules, positions) in cases {
        let mut solver = trusting(rules);
        for text in positions {
            let position = solver.position(text).unwrap();
            let verdict =
                solver.solve(&position).unwrap_or_else(|error| panic!("{rules} {text}: {error}"));
            assert_eq!(
                (verdict.outcome, verdict.basis),
                (Outcome::Win, Basis::Conjectured),
                "{text}"
            );
            let moves = solver
                .winning_moves(&position, 1)
                .unwrap_or_else(|error| panic!("{rules} {text}: {error}"));
            let after = position.after(&moves[0]).unwrap();
            assert_eq!(solver.solve(&after).unwrap().outcome, Outcome::Loss, "{text}");
        }
        assert_eq!(solver.conjectures().len(), 1);
    }
}

#[test]
fn a_formula_is_not_stretched_to_sums_that_it_says_nothing_of() {
    for (rules, single, sum) in [
        (WYTHOFF, "(1e18, 1e17)", "(1e18, 1e17) and (1, 1)"),
        (&format!("misere; {HALVES}"), "1e18", "1e18 and 1e17"),
    ] {
        let mut solver = trusting(rules);
        assert_eq!(
            solver.solve(&solver.position(single).unwrap()).unwrap().basis,
            Basis::Conjectured
        );
        assert_eq!(
            solver.solve(&solver.position(sum).unwrap()).unwrap_err().kind(),
            ErrorKind::Limit
        );
    }
}

#[test]
fn who_wins_on_many_lists_is_preferred_to_the_values_on_few() {
    let mut solver = trusting(
        "game g(xs: list) { move to ([k] + xs[1..] if k > 0 else xs[1..]) if len(xs) > 0 for k in 0..<xs[0] }",
    );
    let verdict = solver.solve(&solver.position("[1, 1e9, 1, 2]").unwrap()).unwrap();
    assert_eq!((verdict.outcome, verdict.basis), (Outcome::Loss, Basis::Conjectured));
}

#[test]
fn the_states_that_are_asked_about_may_have_a_formula_of_their_own() {
    let mut solver = trusting("game g(n, last) { move to (n - k, k) for k in last + 1..n }");
    let position = solver.position("(500000000500000000, 0) and (3, 0) and (10, 4)").unwrap();
    let verdict = solver.solve(&position).unwrap();
    assert_eq!(verdict.value.map(u64::from), Some(1_000_000_000 ^ 2 ^ 1));
    assert!(solver.conjectures()[0].contains("last = 0"), "{:?}", solver.conjectures());
}

#[test]
fn ascending_questions_switch_to_a_formula_that_is_known() {
    let mut solver = trusting(HALVES);
    let mut basis =
        |heap: i64| solver.solve(&solver.position(&heap.to_string()).unwrap()).unwrap().basis;
    assert_eq!(basis(1 << 50), Basis::Conjectured);
    assert_eq!(basis(10), Basis::Computed);
    assert_eq!((1..2000).map(|step| basis(step * 100)).last(), Some(Basis::Conjectured));
}

#[test]
fn a_table_from_a_formula_says_so() {
    let far = 1 << 50;
    let table = trusting(HALVES).table(&[far - 1..=far + 1], Measure::Value).unwrap();
    let expected = [0, far / 2, far / 4].map(|value| Entry::Value((value as u64).into()));
    assert_eq!(
        (table.entries().collect::<Vec<_>>(), table.basis()),
        (expected.to_vec(), Basis::Conjectured)
    );
}

#[test]
fn a_judge_may_set_params_far_beyond_any_sample() {
    let rules = "param k = 2
take-from-set powers(k)
judge { until eof { read n, k; print sg(n) } }";
    let input =
        "1000000002000000000 1000000000\n999999999999999999 999999999\n5 2\n999999999999999998 2";
    assert_eq!(trusting(rules).judge(input.as_bytes()).unwrap(), "2\n1\n2\n2\n");
    assert_eq!(solver(rules).judge("5 2".as_bytes()).unwrap(), "2\n");
}
