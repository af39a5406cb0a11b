//! The explorer against the reference engine, on games large enough to have their rules compiled.

use proptest::prelude::*;

use super::marks::Marks;
use super::states::States;
use crate::base::limits::Budget;
use crate::engine::columns::MARK_BITS;
use crate::testing::{cases, reference, solver};
use crate::{Measure, Outcome, Solver};

const CHOMP: &str = "game g(rows: list) { move to [(x if i < r else min(x, c)) for i, x in enumerate(rows)] for r in 0..<len(rows) for c in 0..<rows[r] if r + c > 0 }";

const GAMES: &[(&str, &str)] = &[
    (CHOMP, "[5, 5, 5, 4]"),
    (CHOMP, "[8, 8, 7, 7, 5, 5, 2]"),
    (CHOMP, "[130, 1]"),
    (
        "game g(xs: bag) { move to with(xs, i, x - k) for i, x in enumerate(xs) for k in {1, 3} }",
        "[9, 10, 10, 11, 12]",
    ),
    // Late in the search, states appear that the ranks of the earlier ones do not cover.
    (
        "game g(xs: list) { move to with(xs, i, x - 1) for i, x in enumerate(xs); move to [20, 0, 1, 0] if xs == [7, 7, 6, 7]; move to [1, 1] if xs == [7, 7, 7, 7] }",
        "[7, 7, 7, 7]",
    ),
    (CHOMP, "[2, 2, 2] + repeat(1, 28)"),
    (
        "game g(xs: list) { move to with(xs, i, xs[i] - k) for i in 0..1 for k in {1, 97} }",
        "[300, 2]",
    ),
    (
        "game g(xs: bag) { move to without(xs, i) + [k, xs[i] - k] for i in 0..<len(xs) for k in 1..<xs[i]; move to xs[1..] if len(xs) > 2 }",
        "[7, 5]",
    ),
    (
        "game g(xs: list, last) { move to (without(xs, i), x) for i, x in enumerate(xs) if x + last != 5; move to nothing if last == 7 }",
        "([1, 2, 3, 4, 7, 2, 1], 0)",
    ),
    (
        "game g(m) { move to m - (1 << 7 * i) - (1 << 7 * j) for i in 0..8 if m >> 7 * i & 1 == 1 for j in 0..<i if m >> 7 * j & 1 == 1 and (i * i + j) % 3 != 0 }",
        "sum(1 << 7 * i for i in 0..8)",
    ),
    (
        "game g(m) { move to m % (1 << i) and (1 + i % 2) copies of m >> i + 2 for i in 0..11 if m >> i & 3 == 3; move to m & m - 1 if m > 0 }",
        "2047",
    ),
    ("move to n / k for k in 2..6 if n > 0", "1e6"),
    (
        "game g(a, b) { move to (a / 2, b) if a > 0; move to (a, b / 3) if b > 0; move to nim(a) and nim(b) }\ngame nim { take-any }",
        "(70, 40)",
    ),
    (
        "game g(xs: list) { move to with(xs, i, xs[i] - 1 + 0 / (sum(xs) - 17 + xs[0])) for i in 0..<len(xs) }",
        "[4, 4, 4, 3]",
    ),
    (
        "game g(xs: list) { move to with(xs, i, xs[i] - 1) for i in 0..<len(xs); move to [4, 4, 4] if xs == [3, 4, 1] }",
        "[4, 4, 4]",
    ),
];

fn outcome(solver: &mut Solver, position: &str) -> Outcome {
    let position = solver.position(position).unwrap();
    solver.measure(&position, Measure::Outcome).unwrap().0.outcome().unwrap()
}

#[test]
fn values_outcomes_and_errors_are_those_of_the_reference() {
    let misere = GAMES.iter().filter(|game| !game.0.contains("copies") && !game.0.contains("nim"));
    let misere = misere.map(|&(rules, position)| (format!("misere\n{rules}"), position));
    for (rules, text) in GAMES.iter().map(|&(rules, it)| (rules.to_owned(), it)).chain(misere) {
        let (mut fast, mut slow) = (solver(&rules), reference(&rules));
        let position = fast.position(text).unwrap();
        let expected = slow.solve(&position).map_err(|error| error.to_string());
        if let Ok(verdict) = &expected {
            // What is left of a search for a win must serve the search for values after it.
            assert_eq!(outcome(&mut fast, text), verdict.outcome, "{rules}");
            let winning = slow.winning_moves(&position, usize::MAX).unwrap();
            let some = fast.some_winning_move(&position).unwrap();
            assert!(some.map_or(winning.is_empty(), |it| winning.contains(&it)), "{rules}");
            assert_eq!(fast.winning_moves(&position, usize::MAX).unwrap(), winning, "{rules}");
        }
        let found = fast.solve(&position).map_err(|error| error.to_string());
        assert_eq!(
            found.map(|it| it.value).ok(),
            expected.as_ref().map(|it| it.value).ok(),
            "{rules}"
        );
        if !rules.starts_with("misere") {
            assert_eq!(fast.solve(&position).err().map(|it| it.to_string()), expected.err());
        }
    }
}

#[test]
fn a_search_for_a_win_stops_at_the_first() {
    let rules =
        "game g(xs: list) { move to with(xs, i, k) for i, x in enumerate(xs) for k in 0..<x }";
    let mut nim = solver(rules);
    assert_eq!(outcome(&mut nim, "[1e18]"), Outcome::Win);
    assert_eq!(outcome(&mut nim, "[2, 1e18, 1]"), Outcome::Win);
    let mut late = solver(
        "game g(xs: list) { move to [k] for k in 1..<xs[0] if xs[0] > 900; move to nothing if xs[0] < 500 }",
    );
    assert_eq!(outcome(&mut late, "[1e18]"), Outcome::Win);
    assert!(late.warnings().is_empty());
}

#[test]
fn a_short_win_is_found_among_endless_states() {
    let rules = "move to n + 1 if n > 1; move to n / p for p in prime_factors(n)";
    let climbing = "move to n + 1 if n > 2; move to n - 1 if n == 1 or n == 2; move to 2 if n == 4";
    for (rules, position, expected) in [
        (format!("loopy\ngame g(n in 1..) {{ {rules} }}"), "4", Outcome::Loss),
        (format!("loopy\ngame g(n in 1..) {{ {rules} }}"), "8", Outcome::Win),
        (climbing.to_owned(), "3", Outcome::Loss),
        (format!("misere\n{}", climbing.replace("to 2", "to 1")), "4", Outcome::Win),
    ] {
        let mut solver = solver(&rules);
        assert_eq!(outcome(&mut solver, position), expected, "{rules}");
        let played = solver.some_winning_move(&solver.position(position).unwrap()).unwrap();
        assert_eq!(played.is_some(), expected == Outcome::Win);
    }
}

#[test]
fn a_value_of_any_size_is_kept() {
    let (mut states, budget) = (States::new(None), Budget::default());
    for (state, value) in (0..).zip([0, 65_530, 65_531, 1 << 62]) {
        let key = states.key(&[state], &budget).unwrap();
        states.set_value(&key, value, &budget).unwrap();
        assert_eq!(states.value(&key, states.mark(&key), false), Some(value));
    }
}

#[test]
fn marks_outlast_the_ranks_of_their_keys() {
    let key = |n: u64| [(n % 11) << 56, (n / 11 % 13) | ((n / 143) << 32), 0, 7];
    let (mut marks, mut arrays) = (Marks::default(), 0);
    for n in 0..20_000 {
        let was_array = marks.is_array();
        marks.set(&key(n), n as u16 + 1, &Budget::default()).unwrap();
        arrays += usize::from(marks.is_array() && !was_array);
    }
    assert!((2..8).contains(&arrays), "{arrays}");
    assert!((0..20_000).all(|n| marks.get(&key(n)) == n as u16 + 1));
    assert_eq!(
        (marks.len(), marks.entries().count(), marks.get(&key(20_000))),
        (20_000, 20_000, 0)
    );
}

proptest! {
    #![proptest_config(cases(30))]

    #[test]
    fn marks_are_kept_as_the_keys_grow(
        keys in prop::collection::vec((0..300u64, 0..40u32, 0..200usize), 0..400),
        stranger in 0..2u64,
    ) {
        let (mut marks, mut expected) = (Marks::default(), std::collections::HashMap::new());
        for (mark, (number, shift, word)) in (1..).zip(keys) {
            let mut key = [number << MARK_BITS, 0, 0, 0];
            if let Some(word) = key.get_mut(word) {
                *word |= 1 << (MARK_BITS + shift);
            }
            prop_assert_eq!(marks.get(&key), expected.insert(key, mark).unwrap_or(0));
            marks.set(&key, mark, &Budget::default()).unwrap();
        }
        let keys = expected.keys().copied().take(200);
        let keys = Vec::from_iter(keys.flat_map(|key| [key, [key[0], key[1], key[2], stranger]]));
        for keys in keys.chunks(7) {
            let each = Vec::from_iter(keys.iter().map(|key| *expected.get(key).unwrap_or(&0)));
            prop_assert_eq!(marks.get_all(keys, &mut Default::default()).to_vec(), each);
        }
        prop_assert_eq!(marks.len(), expected.len());
        prop_assert_eq!(marks.entries().collect::<std::collections::HashMap<_, _>>(), expected);
    }
}
