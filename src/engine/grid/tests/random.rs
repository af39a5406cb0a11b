//! Random rules, many of which raise errors or have cycles.

use proptest::prelude::*;
use proptest::sample::select;

use super::check;
use crate::testing::{cases, reference, solver, values};

const DEFINITIONS: &str =
    "let T = [3, 1, 4, 1, 5, 9, 2, 6]; let f(x, y) = x * y - 1 if x < y else x / 2
    let r(x) = 0 if x < 1 else 1 + r(x / 3)";

fn fill(template: &str, parts: [&str; 3]) -> String {
    template.replace("$1", parts[0]).replace("$2", parts[1]).replace("$3", parts[2])
}

/// One of `templates`, with `$1` to `$3` filled in from `parts`.
pub(super) fn one_of(
    templates: &'static [&'static str],
    parts: [BoxedStrategy<String>; 3],
) -> BoxedStrategy<String> {
    (select(templates), parts)
        .prop_map(|(template, [a, b, c])| fill(template, [&a, &b, &c]))
        .boxed()
}

/// A leaf, or `templates` filled in with each other, a few deep.
pub(super) fn nested(
    leaf: BoxedStrategy<String>,
    templates: &'static [&'static str],
) -> BoxedStrategy<String> {
    leaf.prop_recursive(3, 8, 3, move |inner| {
        one_of(templates, [inner.clone(), inner.clone(), inner])
    })
    .boxed()
}

fn integer(variables: &'static [&'static str]) -> BoxedStrategy<String> {
    let constants =
        &["0", "1", "2", "3", "7", "(-5)", "64", "100003", "2147483647", "999999999989"];
    let leaf = prop_oneof![3 => select(variables), 2 => select(constants)].prop_map(String::from);
    let templates = &[
        "($1 + $2)",
        "($1 - $2)",
        "($1 * $2)",
        "($1 * $2 * $3)",
        "($1 / $2)",
        "($1 % $2)",
        "($1 / 7)",
        "($1 % 10)",
        "($1 % (abs($2) + 1))",
        "($1 & $2)",
        "($1 | $2)",
        "($1 xor $2)",
        "($1 >> $2)",
        "($1 << ($2 % 35))",
        "($1 ** ($2 % 3))",
        "min($1, $2)",
        "max($1, $2)",
        "gcd($1, $2)",
        "lcm($1, $2)",
        "isqrt(abs($1))",
        "popcount($1)",
        "bit_length(abs($1))",
        "T[$1 % 8]",
        "T[$1]",
        "[$1, $2][$3 % 2]",
        "f($1, $2)",
        "r($1)",
        "($1 if $2 < $3 else $2)",
        "sum(digits(abs($1), 3))",
        "sum(z * $1 for z in 0..$2 % 4)",
        "max($1 - z for z in 1..$2 % 5)",
        "xor_all([$1, $2, $3])",
    ];
    nested(leaf.boxed(), templates)
}

fn condition(variables: &'static [&'static str]) -> BoxedStrategy<String> {
    let tests = &[
        "$1 % 3 == 0",
        "$1 % 5 < 3",
        "$1 < $2",
        "$1 != $2",
        "$1 <= $2 <= $3",
        "$1 in T",
        "$1 in $2..$3",
        "$1 not in {$2, $3}",
        "is_prime($1)",
        "$1 % 99 in squares",
        "any(z == $1 % 4 for z in 0..$2 % 4)",
    ];
    let test = || one_of(tests, [(); 3].map(|()| integer(variables)));
    one_of(
        &["$1", "$1", "$1 and $2", "$1 or $2", "not ($1) or ($2) == ($3)"],
        [test(), test(), test()],
    )
}

fn heap_rule() -> BoxedStrategy<String> {
    let rules = &[
        "move to n - k for k in 1..n if $1",
        "move to $2 % n for k in 1..n if $1",
        "move to $2 % n for k in 1..min(n, 5)",
        "move to $2 for k in n / 2..n / 2 + 2 if $1",
        "move to n - k for k in T if $1",
        "move to k and $2 % n for k in 0..<n if $1",
        "move to ($2 % 4) copies of (n - k) for k in 1..n if $1",
        "move to each ($2 % n)..n - k for k in 1..min(n, 3)",
        "move to each (($2 + j) % n for j in 0..k % 3) for k in 1..n",
        "take-from-set {$2 % 300 for k in 1..n % 40 if $1}",
        "move to n - k for k in $3 % 9 + 1..$3 % 300 if $1",
        "move to n - k for k in divisors(n) except {$3} if $1",
    ];
    one_of(rules, [condition(&["n", "k"]), integer(&["n", "k"]), integer(&["n"])])
}

fn plane_rule() -> BoxedStrategy<String> {
    let rules = &[
        "move to (a - k, b) for k in 1..a if $1",
        "move to (a, b - k) for k in 1..b if $1",
        "move to (a - 1, $2 % 40) for k in 1..2",
        "move to (a - k, b + k) for k in 1..3 if $1",
        "move to (a - k, b - k) for k in 1..max(a, b)",
        "move to (a, k) for k in 0..<b",
        "move to (b - k, a) for k in 1..b if $1",
        "move to (a, k) and (a, $2 % b) for k in 0..<b",
        "move to ((a - k, b) if $1 else (a, b - k)) for k in $3 % 3 + 1..b % 7",
    ];
    one_of(rules, [condition(&["a", "b", "k"]), integer(&["a", "b", "k"]), integer(&["a", "b"])])
}

/// Checks the grid's own values, and that a table or its error is the reference engine's.
pub(super) fn agrees(heading: &str, rules: &[String], last: &[i64]) -> Result<(), TestCaseError> {
    let text = format!("{DEFINITIONS}\ngame {heading} {{ {} }}", rules.join("; "));
    check(&text, last);
    prop_assert_eq!(
        values(&mut solver(&text), last),
        values(&mut reference(&text), last),
        "{}",
        text
    );
    Ok(())
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn on_one_heap(rules in prop::collection::vec(heap_rule(), 1..3), last in select(&[40, 130, 270][..])) {
        agrees("g(n)", &rules, &[last])?;
    }

    #[test]
    fn in_two_coordinates(
        heading in select(&["g(a, b)", "g(a in 1.., b in 0..200)", "g(a, b in 0..a + 30)"][..]),
        rules in prop::collection::vec(plane_rule(), 1..4),
        last in select(&[[20, 26], [3, 110], [40, 4]][..]),
    ) {
        agrees(heading, &rules, &last)?;
    }

    #[test]
    fn between_two_piles(
        heading in select(&["g(a in 0..50, b in 0..110)", "g(a in 1..40, b in 0..a + 30)"][..]),
        mut rules in prop::collection::vec(plane_rule(), 0..3),
        last in select(&[[20, 26], [3, 110], [40, 4]][..]),
    ) {
        rules.push("move to (a + 1, b - 2); move to (a - 3, b + 2)".to_owned());
        agrees(heading, &rules, &last)?;
    }
}
