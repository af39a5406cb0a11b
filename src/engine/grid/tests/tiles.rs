//! Rules on digits, on bits and on short rows, whose batches are tiles.

use proptest::prelude::*;
use proptest::sample::select;

use super::check;
use super::random::{agrees, nested, one_of};
use crate::testing::cases;

#[test]
fn the_tile_suits_the_rule() {
    for (rules, last, grain) in [
        (
            "move to n / p / 10 * p + n % p for i in 0..3 for p in [10 ** i] if p <= n",
            &[2345][..],
            50,
        ),
        ("move to n - sum(n / 10 ** i % 10 for i in 0..4) if n > 0", &[12_000], 50),
        ("move to n - k * 3 ** i for i in 0..6 for k in 1..n / 3 ** i % 3", &[2000], 243),
        ("move to n xor 1 << i for i in 0..<11 if n >> i & 1 == 1", &[2047], 256),
        (
            "game g(n in 77..) { move to n xor 5 << i for i in 0..9 if n >> i & 4 != 0 }",
            &[2047],
            256,
        ),
        (
            "game g(a, b in 1..) { move to (a - 1, b xor 1 << i) for i in 0..8 if b >> i & 1 == 1 }",
            &[3, 511],
            256,
        ),
        (
            "game g(a, b, c) { move to (a, b - 1, c - 1); move to (a - 1, b, c - 2) }",
            &[2, 39, 50],
            51,
        ),
    ] {
        let coverage = check(rules, last);
        assert_eq!(
            (coverage.tile.map(|tile| tile % grain), coverage.left),
            (Some(0), 0),
            "{rules}"
        );
    }
}

#[test]
fn moves_of_every_length_into_a_batch_are_read_in_time() {
    for far in [30, 31, 32, 33, 63, 64, 65, 200, 255, 256, 257] {
        let rules = format!(
            "move to n - {far} if n % 7 != 3; move to n - {far} + n % 3; move to n / 2 if n > 0"
        );
        assert_eq!(check(&rules, &[900]).left, 0, "{rules}");
    }
    // Its values pass 64, which the blocks leave to the states.
    let large = "game g(a, b) { move to (k, b) for k in 0..<a; move to (a, b - 40 - b % 2); move to (a, b - 50) }";
    assert_eq!(check(large, &[70, 130]).left, 0);
}

#[test]
fn a_loop_that_few_lanes_stay_in_leaves_the_others_to_what_follows() {
    let rules = "game g(a, b) {
        move to (a - k * b - j, b) for j in 0..1 if b > 0 for k in 1..a / b
        move to (a - k - j, b) for k in 1..60 / (b + 1) for j in 0..3 / k - b % 2
    }";
    assert_eq!(check(rules, &[40, 200]).left, 0);
}

fn number(variables: &'static [&'static str]) -> BoxedStrategy<String> {
    let constants = &["1", "3", "(-7)", "255", "256", "1000", "1073741824"];
    let leaf = prop_oneof![4 => select(variables), 1 => select(constants)].prop_map(String::from);
    let templates = &[
        "($1 + $2)",
        "($1 - $2)",
        "($1 * $2)",
        "($1 * 10)",
        "($1 * -3)",
        "($1 / 10)",
        "($1 / 1000)",
        "($1 / 3)",
        "($1 % 10)",
        "($1 % 100)",
        "($1 % 512)",
        "($1 / 10 ** k)",
        "($1 % 3 ** k)",
        "(60 / ($1 % 10))",
        "($1 >> k)",
        "($1 >> 9)",
        "($1 << k)",
        "($1 & 1)",
        "($1 & 6 << k)",
        "($1 & $2)",
        "($1 | $2)",
        "($1 xor $2)",
        "($1 xor 1 << 3 * k)",
        "popcount($1)",
        "sum(digits(abs($1)))",
        "xor_all([$1, $2, $3])",
        "min($1, $2)",
        "T[$1 % 8]",
        "($1 if $2 % 10 < 4 else $3)",
    ];
    nested(leaf.boxed(), templates)
}

fn guarded(
    variables: &'static [&'static str],
    rules: &'static [&'static str],
) -> BoxedStrategy<String> {
    let tests =
        &["true", "$1 % 10 > 2", "$1 & 4 == 0", "$1 < $2", "$1 % 2 == 0 or $2 % 5 < 2 and $3 > 9"];
    let test = one_of(tests, [(); 3].map(|()| number(variables)));
    one_of(rules, [test, number(variables), number(variables)])
}

const HEAP_RULES: &[&str] = &[
    "move to n - 1 - $2 % 300 for k in 0..3 if $1",
    "move to n - 1 - $2 % 40 for k in 0..4 if $1",
    "move to $2 for k in 0..4 if $1 if $2 < n",
    "move to n - 10 ** k * j for k in 0..2 if $1 for j in 1..$2 % 4",
    "move to (n - 1 - $2 % 64) and (n - 40 - $3 % 5) for k in 0..2 if $1",
];

const BOX_RULES: &[&str] = &[
    "move to (a, b - 1, c - k) for k in 0..2 if $1",
    "move to (a, b, c - 1 - $2 % 4) for k in 0..1 if $1",
    "move to (a - 1, $2 % 12, $3 % 30) for k in 0..1 if $1",
    "move to (a, b - 1, c + 1 - k) for k in 0..1 if $1",
    "move to (a, b - 2, c / 2) and (a - 1, b, c) for k in 0..1 if $1",
];

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn on_one_heap(
        heading in select(&["g(n)", "g(n in 13..)", "g(n in -300..)"][..]),
        rules in prop::collection::vec(guarded(&["n"], HEAP_RULES), 1..3),
    ) {
        agrees(heading, &rules, &[1100])?;
    }

    #[test]
    fn on_short_rows(
        heading in select(&["g(a, b, c in 0..40)", "g(a, b in 2.., c in -3..33)", "g(a, b in 0..11, c in 0..b + 2)"][..]),
        rules in prop::collection::vec(guarded(&["a", "b", "c"], BOX_RULES), 1..4),
        last in select(&[[1, 11, 33], [4, 11, 9]][..]),
    ) {
        agrees(heading, &rules, &last)?;
    }
}
