//! When the solver uses a grid, and that nothing but speed shows it.

use crate::testing::{reference, solver, values};
use crate::{Game, Limits, Measure, Solver};

fn value(solver: &mut Solver, position: &str) -> Result<u64, String> {
    let verdict = solver.position(position).and_then(|position| solver.solve(&position));
    verdict.map(|verdict| verdict.value.unwrap().into()).map_err(|error| error.to_string())
}

fn is_dense(solver: &Solver) -> bool {
    solver.methods().iter().any(|method| method.contains("dense table"))
}

#[test]
fn a_sparse_game_is_explored() {
    let rules = "move to n / k for k in 2..6 if n > 0";
    for heap in ["100000000", "1000000000000000000"] {
        let mut solver = solver(rules);
        assert_eq!(value(&mut solver, heap), value(&mut reference(rules), heap));
        assert!(heap.len() > 9 || !is_dense(&solver) && solver.warnings().is_empty());
    }
}

#[test]
fn a_dense_game_gets_a_table_that_grows_with_the_questions() {
    let rules = "game g(a, b) { move to (a - k, k) for k in 1..a if k != b and k & a == 0; move to (a, b - 3) }";
    let (mut solver, mut reference) = (solver(rules), reference(rules));
    for position in (1..90).map(|size| format!("({}, {})", size, size % 50)) {
        assert_eq!(value(&mut solver, &position), value(&mut reference, &position));
    }
    assert!(is_dense(&solver) && solver.warnings().is_empty());
}

#[test]
fn masks_get_a_table_only_where_play_fills_it() {
    let mut dense = solver("game g(m) { move to m xor 1 << i for i in 0..<19 if m >> i & 1 == 1 }");
    assert_eq!(value(&mut dense, "524287"), Ok(19 % 2));
    assert!(is_dense(&dense));

    // Five coins, each of which is 19 steps from home.
    let mut sparse =
        solver("game g(m) { move to m - (1 << i) for i in 0..<23 if m >> i & 3 == 2 }");
    assert_eq!(value(&mut sparse, &(0b11111 << 19).to_string()), Ok(5 * 19 % 2));
    assert!(!is_dense(&sparse));
}

#[test]
fn an_error_is_reported_only_if_play_reaches_it() {
    let rules = "move to n - 2 * k for k in 1..n if 1000 / (n - 77) != k";
    let mut solver = solver(rules);
    assert_eq!(value(&mut solver, "600"), value(&mut reference(rules), "600"));
    assert!(is_dense(&solver));
    let error = value(&mut solver, "601");
    assert!(error.is_err() && error == value(&mut reference(rules), "601"));
}

#[test]
fn heaps_of_a_known_shape_are_imported_and_may_have_large_values() {
    let rules = "game g { move to nim(n * 700 + k) for k in 0..2; move to n - 1 and nim(k) for k in 0..n * 700 if n == 99 }
        game nim { take-any }";
    let mut solver = solver(rules);
    let table = values(&mut solver, &[100]).unwrap();
    // From 99, the options are 0 to 69302, as the value of 98 is 0.
    assert_eq!((table[0], table[98], table[99]), (Some(3), Some(0), Some(69_303)));
    assert!(is_dense(&solver));
}

#[test]
fn a_table_answers_where_the_explorer_runs_out_of_memory() {
    let rules = "move to n - k for k in 1..n if k & n == 0 or k == 1";
    let game = Game::parse("rules", rules).unwrap();
    let mut cramped = Solver::new(&game, Limits::default().with_memory(60_000));
    assert_eq!(
        value(&mut cramped, "1500").ok(),
        values(&mut solver(rules), &[1500]).unwrap()[1500]
    );
}

#[test]
fn a_rule_that_never_moves_is_still_noticed() {
    let mut solver = solver("move to n / 2 if n > 0; move to 0 if n * n == 2");
    values(&mut solver, &[1000]).unwrap();
    assert!(is_dense(&solver));
    assert_eq!(solver.warnings().len(), 1);
}

#[test]
fn a_table_of_short_rows_is_the_same_for_any_part_of_the_box() {
    for heading in ["g(a, b, c)", "g(a, b, c in 0..31 - b % 2)"] {
        let rules = format!(
            "game {heading} {{ move to (a, b - 1, c - k) for k in 0..2; move to (a - 1, c, b % 9) }}"
        );
        let (mut solver, mut reference) = (solver(&rules), reference(&rules));
        for ranges in [
            [0..=3, 0..=40, 0..=31],
            [2..=3, 0..=40, 0..=31],
            [1..=1, 5..=9, 0..=31],
            [0..=3, 1..=39, 2..=30],
        ] {
            let [ours, theirs] =
                [&mut solver, &mut reference].map(|it| it.table(&ranges, Measure::Value).unwrap());
            assert!(ours.entries().eq(theirs.entries()), "{rules} {ranges:?}");
        }
        assert!(is_dense(&solver));
    }
}
