//! The methods that skip moves, or take many at a time, alone and beside each other.

use proptest::prelude::*;
use proptest::sample::select;

use super::catalogue::compiled;
use super::check;
use crate::engine::grid::machine::Seen;
use crate::language::program::Symbols;
use crate::lower::{Lowerer, Order, Step};
use crate::testing::{cases, heap_rules, levels, solver};

#[test]
fn linear_loops_are_run_along_lines() {
    for rules in [
        "move to n - 3 * k and n - 2 * k for k in 1..n / 3",
        "move to k and 2 * k and n - 7 * k - 1 for k in 0..(n - 1) / 7 if 5 * k != n / 2",
        "move to i and n - i - 1 for i in 1..<n if i % 3 == 1",
        "move to k copies of (n - k) and k / 2 for k in 1..n",
        "move to (n - 4 * k if k < 20 else nothing) for k in 1..n",
    ] {
        let coverage = check(rules, &[210]);
        assert!(coverage.has_lines && coverage.left == 0, "{rules}\n{coverage:?}");
    }
}

#[test]
fn a_shape_keeps_its_kernel_under_a_guard_and_beside_other_rules() {
    for (rules, kernel) in [
        ("take-from-set squares if n % 7 != 0", "bit planes"),
        ("take-from-set squares union {n / 3 + 1}", "bit planes"),
        ("take-from-set (primes if n % 2 == 0 else {2, 5})", "bit planes"),
        ("move to n - k for k in 1..n / 2 if k != 3 and is_prime(n)", "sliding"),
        ("move to k for k in 0..n / 2 if n > 0 and n % 3 != 0", "sliding"),
        (
            "split-into-two unequal where r = n % 5 if r != 0; move to n / 3 if n > 0",
            "splits into two",
        ),
        ("take-from-set divisors(n) except {n}; move to n - popcount(n) if n > 0", "sieve"),
    ] {
        let method = compiled(rules, &[280]);
        assert!(method.contains(kernel), "{rules}\n{method}");
    }
}

#[test]
fn rays_may_have_guards() {
    for rules in [
        "move to (a - i * k, b - j * k) if a + b > 2 for i, j in [[1, 0], [0, 1]] for k in 1..max(a, b)",
        "move to (a, b - k) for k in 1..b if (a + b) % 3 != 0; move to (a - 1, b / 2)",
        "move to (a - i * k, b - k) for i in 0..2 for k in 1..b if (a * i + b) % 4 != 0",
    ] {
        let method = compiled(&format!("game g(a, b) {{ {rules} }}"), &[4, 110]);
        assert!(method.contains("rays in"), "{rules}\n{method}");
    }
}

#[test]
fn equal_quotients_are_skipped_only_if_no_more_of_the_divisor_is_seen() {
    for (target, is_skipped) in [
        ("(n % m) copies of (n / m + 1) and (m - n % m) copies of (n / m)", true),
        ("(n - 1) / m", true),
        ("n / m and n % m", false),
        ("n / m and (n - 1) / m", false),
        ("n / m - m % 3", false),
        ("(m - 4) copies of (n / m)", false),
    ] {
        let world = solver(&format!("move to {target} for m in 2..n")).analysis.world;
        let mut lowerer = Lowerer::new(&world, Order::Free);
        let mut rule =
            lowerer.rule(Symbols::MAIN, &world.program().rules(Symbols::MAIN).unwrap().rules[0]);
        lowerer.skip_equal_quotients(&mut rule);
        assert_eq!(matches!(rule.steps[0], Step::Branch(_)), is_skipped, "{target}");
    }
}

#[test]
fn intervals_are_followed_across_rows() {
    compiled(
        "game g(a, b) { move to (a - k, b) for k in 2..min(a, 99); move to (a, b - 1) }",
        &[150, 24],
    );
}

#[test]
fn a_long_table_is_looked_up_and_not_scanned() {
    let edges = "let E = [[v % 50 + 1, v % 47 % (v % 50 + 1)] for v in 0..1100]";
    for rule in ["b for a, b in E if a == n", "e[1] for e in E if n == e[0] and n != 9"] {
        let coverage = check(&format!("{edges}; move to {rule}"), &[50]);
        assert!(coverage.left == 0 && coverage.method.contains("one case"), "{coverage:?}");
    }
}

/// One of `templates`, with a small number for each `#`.
fn filled(templates: &'static [&'static str]) -> impl Strategy<Value = String> {
    (select(templates), prop::collection::vec(1..6u8, 8)).prop_map(|(template, numbers)| {
        numbers.iter().fold(template.to_owned(), |text, it| text.replacen('#', &it.to_string(), 1))
    })
}

const LINEAR: &[&str] = &[
    "move to n - # * k and n - # * k for k in 1..n / 5",
    "move to # * k and n - # * k - 1 for k in 0..n / 5 - 1 if k != n / 9 + #",
    "move to k / # and n - k for k in #..n if k % 2 == n % 2 or k > 9#",
    "move to (k + #) copies of (n - # * k) for k in 1..n / 5",
    "move to n - # * k + # for k in 1..n",
    "move to n - k and k - # for k in 1..n if (n - k) % 3 == # % 3",
    "move to n - k for k in isqrt(n) / #..n / 2 + n % # if k > 0",
    "move to n - k for k in 1..(n % 9# + 40) if k != n % 7",
    "move to n - k * k for k in 1..isqrt(n) * #",
    "move to n / m for m in 2..n * #",
    "move to (n - #) / m and # for m in #..n - # if n > 9",
    "move to (n % m) copies of (n / m + 1) and (m - n % m) copies of (n / m) for m in 2..n - #",
    "move to (m + 1) copies of (n / m - 1) for m in #..n / # if n % m != 0",
    "move to n / m - m % 2 for m in 2..n if (m + n % m) % 2 == 0 or n % m == 0",
];
const FEW_MOVES: &[&str] = &[
    "move to n - #",
    "move to n - 3#",
    "move to n - 1 - n * n % 4#",
    "move to n - k for k in 1..2# if (n + k) % 7 != #",
    "move to n - # and n - # and n / 9 if n > 5",
    "move to n / p for p in prime_factors(n)",
    "move to n - sum(prime_factors(n + #)) % 9 - 1",
    "take-from-set digits(n, # + 1)",
    "move to n + 2 if n == 9#",
    "move to 0 if 1 / (n - 10#) > 1",
];
const GUARDS: &[&str] = &["n % 3 != 1", "n * n % 7 < #", "n > 1#", "100 / (n - 6#) != 2"];
const PLANE: &[&str] = &[
    "move to (a - k, b) for k in 1..a if (a + b) % # != 1",
    "move to (a, b - k) for k in 1..b if a * b % 7 > #",
    "move to (a, k) for k in 0..<b",
    "move to (a - k, b - # * k) for k in 1..b if a != b - #",
    "move to (a, b - # * k) for k in 1..b if 9 / (b - a - 9#) < 5",
    "move to (a, b - k) for k in #..b / 2 + a * #",
    "move to (a - 1, k) for k in b / #..b - a",
    "move to (a - 1, b / #)",
    "move to (a, b - #) and (a / 2, b - 1) if b > 5",
    "move to (a, b - 1 - a % #)",
    "move to (a, b - 2 * k) and (a, k) for k in #..b / 2",
];

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn linear_loops_and_quotients(rule in filled(LINEAR), beside in filled(FEW_MOVES)) {
        check(&format!("{rule}; {beside}"), &[200]);
    }

    #[test]
    fn few_moves(rules in prop::collection::vec(filled(FEW_MOVES), 1..5)) {
        check(&rules.join("; "), &[300]);
    }

    #[test]
    fn guarded_shapes(game in heap_rules(), guard in filled(GUARDS), beside in filled(FEW_MOVES)) {
        let last = if game.contains(" j ") || game.contains("split") || game.contains("octal") { 24 } else { 110 };
        check(&game.replace("\n}", &format!(" if {guard}\n{beside}\n}}")), &[last]);
    }

    #[test]
    fn guarded_rays(rules in prop::collection::vec(filled(PLANE), 1..4)) {
        check(&format!("game g(a, b) {{ {} }}", rules.join("; ")), &[3, 110]);
    }

    #[test]
    fn a_list_is_searched_for_what_is_not_marked(
        lists in prop::collection::vec((1..300i32, prop::collection::vec(0..1i32 << 20, 0..2000)), 1..4),
        level in select(levels()),
    ) {
        let (mut seen, budget) = (Seen::default(), Default::default());
        for (bound, list) in lists {
            let list: Vec<i32> = list.iter().map(|value| value % bound).collect();
            seen.reset(512, &budget).unwrap();
            seen.room(list.len(), &budget).unwrap().copy_from_slice(&list);
            seen.keep(list.len());
            let mex = fearless_simd::dispatch!(level, simd => seen.mex(simd, 0, |_| 0));
            prop_assert_eq!(Some(mex as i32), (0..).find(|value| !list.contains(value)));
        }
    }
}
